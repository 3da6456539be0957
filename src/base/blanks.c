#include "base/base.h"

const char *fill_blanks(const char *form, const Blank *blanks, size_t count) {
    Buf text = {0};
    while (*form) {
        const char *rest = NULL;
        for (size_t i = 0; i < count && !rest; i++) {
            rest = blanks[i].value ? str_after(form, blanks[i].name) : NULL;
            buf_add(&text, rest ? blanks[i].value : "");
        }
        buf_add_bytes(&text, form, rest ? 0 : 1);
        form = rest ? rest : form + 1;
    }
    return buf_text(&text);
}
