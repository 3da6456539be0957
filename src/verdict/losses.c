#include "verdict/verdict.h"

#include "arch/arch.h"

/* A range that matches nothing names no GPU by the PTX that stands in for it. */
IntVec gpus_given_up(const Policy *policy, const CodeVec *meant, const CodeVec *codes) {
    CodeVec named = {0};
    VEC_EACH (const Code, code, meant) {
        if (code->kind != CODE_PTX || !code->item->matches_nothing) {
            VEC_PUSH(&named, *code);
        }
    }
    return gpus_lost(policy, &named, codes);
}

IntVec gpus_left_to_ptx(const Policy *policy, const CodeVec *meant, const CodeVec *codes) {
    IntVec gpus = {0};
    VEC_EACH (const Code, code, meant) {
        int gpu = code->target.number;
        if (code->kind == CODE_SASS && (!gpus.len || *VEC_LAST(&gpus) != gpu) &&
            !best_code_for(policy, codes, CODE_SASS, gpu) && codes_serve(policy, codes, gpu)) {
            VEC_PUSH(&gpus, gpu);
        }
    }
    return gpus;
}

bool keeps_meaning(const Policy *policy, const CodeVec *meant, const CodeVec *codes, bool serves_sites) {
    bool serves_any = serves_sites || !meant->len;
    CodeVec specific = {0};
    VEC_EACH (const Code, code, codes) {
        if (!code_is_plain(code)) {
            VEC_PUSH(&specific, *code);
        }
    }
    VEC_EACH (const Code, code, meant) {
        int gpu = code->target.number;
        bool is_served = codes_serve(policy, codes, gpu);
        if (is_served && !code_is_plain(code) && !codes_serve(policy, &specific, gpu)) {
            return false;
        }
        serves_any = serves_any || is_served;
    }
    return serves_any && (codes_have_plain_ptx(codes) || !codes_have_plain_ptx(meant));
}
