#include "arch/arch.h"

bool code_serves(const Policy *policy, const Code *code, int gpu) {
    return code->kind == CODE_PTX ? ptx_runs_on(policy, code->target, gpu)
                                  : sass_runs_on(policy, code_image_target(code), gpu);
}

bool codes_serve(const Policy *policy, const CodeVec *codes, int gpu) {
    VEC_EACH (const Code, code, codes) {
        if (code_serves(policy, code, gpu)) {
            return true;
        }
    }
    return false;
}

bool code_is_plain(const Code *code) {
    return code_image_target(code).suffix == SUFFIX_NONE;
}

bool codes_have_plain_ptx(const CodeVec *codes) {
    VEC_EACH (const Code, code, codes) {
        if (code->kind == CODE_PTX && code_is_plain(code)) {
            return true;
        }
    }
    return false;
}

CodeVec codes_of_kind(const CodeVec *codes, CodeKind kind) {
    CodeVec chosen = {0};
    VEC_EACH (const Code, code, codes) {
        if (code->kind == kind) {
            VEC_PUSH(&chosen, *code);
        }
    }
    return chosen;
}

bool architecture_is_product(const Architecture *architecture) {
    return !architecture->unlisted && !architecture->becomes;
}

IntVec gpus_in_question(const Policy *policy, const CodeVec *codes) {
    bool is_in[FUTURE_GPU + 1] = {[FUTURE_GPU] = true};
    VEC_EACH (const Architecture, architecture, &policy->architectures) {
        is_in[architecture->number] = architecture_is_product(architecture);
    }
    VEC_EACH (const Code, code, codes) {
        is_in[code->target.number] |= !policy_architecture_or_blank(policy, code->target.number).becomes;
    }
    IntVec gpus = {0};
    for (int gpu = 1; gpu <= FUTURE_GPU; gpu++) {
        if (is_in[gpu]) {
            VEC_PUSH(&gpus, gpu);
        }
    }
    return gpus;
}

IntVec gpus_lost(const Policy *policy, const CodeVec *before, const CodeVec *after) {
    IntVec lost = {0};
    IntVec gpus = gpus_in_question(policy, before);
    VEC_EACH (const int, gpu, &gpus) {
        if (codes_serve(policy, before, *gpu) && !codes_serve(policy, after, *gpu)) {
            VEC_PUSH(&lost, *gpu);
        }
    }
    return lost;
}

const char *gpus_prose(const Policy *policy, const IntVec *gpus) {
    StrVec names = {0};
    VEC_EACH (const int, gpu, gpus) {
        const char *example = architecture_example(policy_architecture(policy, *gpu));
        const char *capability = target_dotted(target_plain(*gpu));
        VEC_PUSH(&names, *gpu == FUTURE_GPU ? "future GPUs"
                         : example          ? str_format("%s (%s)", example, capability)
                                            : capability);
    }
    return str_join_prose(&names, "and");
}

const Code *best_code_for(const Policy *policy, const CodeVec *candidates, CodeKind kind, int gpu) {
    const Code *best = NULL;
    VEC_EACH (const Code, code, candidates) {
        if (code->kind == kind && code_serves(policy, code, gpu) &&
            (!best || target_compare(code->target, best->target) > 0)) {
            best = code;
        }
    }
    return best;
}

Code plain_code_for(const Toolkit *toolkit, const Filter *allow, CodeKind kind, int gpu, Item *item) {
    Target own = target_plain(toolkit_number_for(toolkit, gpu));
    if (toolkit_has(toolkit, own) && filter_holds(allow, own)) {
        return code_make(toolkit->policy, kind, own, item);
    }
    Arena *scratch = scratch_begin();
    CodeVec candidates = {0};
    VEC_EACH (const Target, target, &toolkit->targets) {
        if (target_is_mainstream(toolkit->policy, *target) && filter_holds(allow, *target)) {
            VEC_PUSH(&candidates, code_make(toolkit->policy, kind, *target, item));
        }
    }
    const Code *best = best_code_for(toolkit->policy, &candidates, kind, gpu);
    Code code = best ? *best : (Code){.kind = kind};
    scratch_free(scratch);
    return code;
}

Code best_plain_code_for(const Toolkit *toolkit, const Filter *allow, int gpu) {
    Code sass = plain_code_for(toolkit, allow, CODE_SASS, gpu, NULL);
    return sass.target.number ? sass : plain_code_for(toolkit, allow, CODE_PTX, gpu, NULL);
}

Target specific_target_for(const Toolkit *toolkit, Target written, int gpu) {
    const Policy *policy = toolkit->policy;
    if (policy_architecture_or_blank(policy, written.number).f_family !=
        policy_architecture_or_blank(policy, gpu).f_family) {
        return (Target){0};
    }
    Target same_suffix = {toolkit_number_for(toolkit, gpu), written.suffix};
    if (toolkit_has(toolkit, same_suffix)) {
        return same_suffix;
    }
    Target best = {0};
    VEC_EACH (const Target, target, &toolkit->targets) {
        best = target->suffix != SUFFIX_NONE && sass_runs_on(policy, *target, gpu) ? *target : best;
    }
    return best;
}

static bool has_feature(const Toolkit *toolkit, Target target, const Feature *feature) {
    Version number = version_of_number(target.number);
    VEC_EACH (const FeatureStart, start, &feature->since) {
        if (ranges_hold(&start->archs, number) && version_compare(toolkit->entry.version, start->cuda) < 0) {
            return false;
        }
    }
    return ranges_hold(&feature->archs, number) &&
           (!feature->suffixes || feature->suffixes & 1U << target.suffix);
}

bool target_has_features(const Toolkit *toolkit, Target target, const FeatureVec *features) {
    bool has_all = toolkit_has(toolkit, target);
    VEC_EACH (const Feature *const, feature, features) {
        has_all = has_all && has_feature(toolkit, target, *feature);
    }
    return has_all;
}
