/* Leaves out the code that no GPU needs. */
#include "arch/arch.h"

typedef struct {
    const Policy *policy;
    IntVec gpus; /* those that count */
    CodeVec codes;
} Minimiser;

static bool names_chip(const CodeVec *codes, const Architecture *gpu) {
    VEC_EACH (const Code, code, codes) {
        if (code->target.number == gpu->number || code->target.number == gpu->was) {
            return true;
        }
    }
    return false;
}

/* A Tegra GPU counts only where the list has its target. */
static IntVec gpus_that_count(const Policy *policy, const CodeVec *codes) {
    IntVec counted = {0};
    IntVec gpus = gpus_in_question(policy, codes);
    VEC_EACH (const int, gpu, &gpus) {
        Architecture architecture = policy_architecture_or_blank(policy, *gpu);
        if (!architecture.tegra || names_chip(codes, &architecture)) {
            VEC_PUSH(&counted, *gpu);
        }
    }
    return counted;
}

static bool is_covered(const Minimiser *minimiser, const Code *code, const CodeVec *others) {
    VEC_EACH (const int, gpu, &minimiser->gpus) {
        if (code_serves(minimiser->policy, code, *gpu) && !codes_serve(minimiser->policy, others, *gpu)) {
            return false;
        }
    }
    return true;
}

/* The other codes that may do the job of the one at `index`. */
static CodeVec stand_ins(const CodeVec *codes, size_t index) {
    const Code *code = &codes->at[index];
    CodeVec others = {0};
    VEC_EACH (const Code, other, codes) {
        bool is_as_good =
            other->kind != CODE_PTX && (code_is_plain(code) || code_image_target(other).suffix == SUFFIX_F);
        if (other != code && (code->kind == CODE_PTX || is_as_good)) {
            VEC_PUSH(&others, *other);
        }
    }
    return others;
}

/* Returns whether it went. */
static bool remove_if_needless(Minimiser *minimiser, size_t index) {
    CodeVec *codes = &minimiser->codes;
    CodeVec others = stand_ins(codes, index);
    if (codes->at[index].target.suffix == SUFFIX_A || !is_covered(minimiser, &codes->at[index], &others)) {
        return false;
    }
    codes->len--;
    for (size_t i = index; i < codes->len; i++) {
        codes->at[i] = codes->at[i + 1];
    }
    return true;
}

/* For future GPUs. Where its own SASS went, it follows to the number that took its place. */
static Code ptx_to_keep(Minimiser *minimiser, const CodeVec *original) {
    const Policy *policy = minimiser->policy;
    Code *newest = NULL;
    VEC_EACH (Code, code, &minimiser->codes) {
        newest = code->kind == CODE_PTX && code_is_plain(code) ? code : newest;
    }
    if (!newest) {
        return (Code){0};
    }
    const Code *had = best_code_for(policy, original, CODE_SASS, newest->target.number);
    const Code *has = best_code_for(policy, &minimiser->codes, CODE_SASS, newest->target.number);
    if (had && has && had->target.number == newest->target.number) {
        *newest = code_make(policy, CODE_PTX, target_plain(has->target.number), newest->item);
    }
    return *newest;
}

CodeVec codes_minimal(const Policy *policy, const CodeVec *codes) {
    Minimiser minimiser = {policy, gpus_that_count(policy, codes), {0}};
    codes_append(&minimiser.codes, codes);
    for (size_t i = codes->len; i-- > 0;) {
        if (codes->at[i].kind != CODE_PTX) {
            remove_if_needless(&minimiser, i);
        }
    }
    Code kept = ptx_to_keep(&minimiser, codes);
    codes_normalise(&minimiser.codes);
    for (size_t i = 0; i < minimiser.codes.len;) {
        const Code *code = &minimiser.codes.at[i];
        bool may_go = code->kind == CODE_PTX && code_compare(code, &kept) != 0;
        i += may_go && remove_if_needless(&minimiser, i) ? 0 : 1;
    }
    return minimiser.codes;
}
