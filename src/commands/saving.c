#include "commands/saving.h"

#include "arch/arch.h"

Saving judge_saving(const Policy *policy, const CodeVec *codes) {
    Saving saving = {.minimal = codes_minimal(policy, codes)};
    VEC_EACH (const Code, code, codes) {
        if (code->kind != CODE_SASS || codes_have(&saving.minimal, code)) {
            continue;
        }
        VEC_PUSH(&saving.saved, *code);
        const Code *stand_in = best_code_for(policy, &saving.minimal, CODE_SASS, code->target.number);
        if (stand_in && stand_in->target.number != code->target.number &&
            (!saving.newer.len || target_equal(stand_in->target, saving.stand_in))) {
            saving.stand_in = stand_in->target;
            VEC_PUSH(&saving.newer, target_name(code->target));
        }
    }
    return saving;
}
