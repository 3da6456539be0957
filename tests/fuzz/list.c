/* The first byte picks the toolkit and modes; the rest is a list. */
#include "fuzz.h"
#include "verdict/verdict.h"

static const char *as_text(const CodeVec *codes) {
    StrVec items = codes_as_items(codes);
    return str_join(&items, ";");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    Request request = fuzz_request(fuzz_builtin_rules(), data[0]);
    SourceVec list = list_of("", str_copy((const char *)data + 1, size - 1));
    Diags diags = {0};
    Resolution resolution = resolve_list(&request, &list, &diags);
    REQUIRE(resolution.valid == !diags_errors(&diags));
    BuildQuestion question = {.request = request, .list = list, .format = (Format)(size % FORMAT_COUNT)};
    if (!resolution.valid && size < 64) {
        FixVec fixes =
            find_list_fixes(&(ListSearch){.build = question, .toolkits = toolkits_of_one(request.toolkit)});
        fixes_prose(&fixes, NULL, NULL);
    }
    if (resolution.codes.len) {
        Diags again = {0};
        SourceVec resolved = list_of("", as_text(&resolution.codes));
        request.unsupported = UNSUPPORTED_ERROR;
        Resolution second = resolve_list(&request, &resolved, &again);
        REQUIRE(str_equal(as_text(&second.codes), resolved.at[0].text));
    }
    return 0;
}
