#include "verdict/verdict.h"

#include "arch/arch.h"

bool override_list(BuildQuestion *question, const Toolkit *toolkit, const SourceVec *override, Diags *diags) {
    Request request = question->request;
    request.toolkit = toolkit;
    Diags faults = {0}; /* an override is the way past a list that is not valid */
    ItemVec items = question->list.len ? expand_list(&request, &question->list, &faults) : (ItemVec){0};
    CodeVec own = gather_codes(&items);
    request.overridden =
        (Overridden){own, own.len && !diags_errors(&faults), request.overridden.is_relocatable};
    VEC_EACH (const Code, code, &own) {
        request.overridden.is_all_specific &= !code_is_plain(code);
    }
    bool is_off = items.len == 1 && items.at[0]->kind == ITEM_OFF;
    if (is_off || !override_applies(&request, override)) {
        diag_warning(diags, DIAG_OVERRIDE, "%s does not replace %s%s", source_origin(override->at),
                     question->list.at[0].label, list_brief(&question->list))
            ->note = is_off ? "a build that says OFF writes its own flags"
                            : "it has only a and f targets, and none of them serves those GPUs";
        return false;
    }
    question->request.overridden = request.overridden;
    question->list = *override;
    return true;
}
