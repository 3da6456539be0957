/* Fits a list to what its sources are written for (--supports) and to the instructions that they use
 * (--needs). */
#include "arch/arch.h"
#include "arch/steps.h"

typedef struct {
    const Toolkit *toolkit;
    const FeatureVec *needs;
    CodeVec supported; /* that the toolkit has */
    CodeVec usable;    /* those of them with all the features */
} Sources;

static void add_supported(Sources *sources, CodeKind kind, Target target) {
    Code code = code_make(sources->toolkit->policy, kind, target, NULL);
    if (toolkit_has(sources->toolkit, target)) {
        VEC_PUSH(&sources->supported, code);
    }
    if (target_has_features(sources->toolkit, target, sources->needs)) {
        VEC_PUSH(&sources->usable, code);
    }
}

static void add_supported_range(Sources *sources, const Item *range) {
    const Policy *policy = sources->toolkit->policy;
    VEC_EACH (const Target, target, &sources->toolkit->targets) {
        Architecture architecture = policy_architecture_or_blank(policy, target->number);
        if (target->suffix == SUFFIX_NONE && !architecture.unlisted &&
            item_range_holds(range, target->number)) {
            add_supported(sources, CODE_SASS, *target);
            if (!architecture.tegra) {
                add_supported(sources, CODE_PTX, *target);
            }
        }
    }
}

/* Sources for an f target also build as the a targets that it would have served. */
static void add_supported_code(Sources *sources, const Code *code) {
    const Toolkit *toolkit = sources->toolkit;
    add_supported(sources, code->kind, code->target);
    if (code->target.suffix != SUFFIX_F || toolkit_has(toolkit, code->target)) {
        return;
    }
    VEC_EACH (const Target, target, &toolkit->targets) {
        if (target->suffix == SUFFIX_A && code_serves(toolkit->policy, code, target->number)) {
            add_supported(sources, code->kind, *target);
        }
    }
}

static void read_supported(const Request *request, Sources *sources, Diags *diags) {
    const Policy *policy = request->rules->policy;
    ItemVec items = expand_list(request, &request->choices.supports, diags);
    VEC_EACH (Item *const, each, &items) {
        const Item *item = *each;
        bool is_unheard_of = item->kind == ITEM_TARGET && !target_lifetime(policy, item->target).first &&
                             item->target.number <= VEC_LAST(&policy->architectures)->number;
        if (is_unheard_of) {
            diag_warning(diags, DIAG_UNKNOWN_ARCH, "no CUDA toolkit has %s; passing it over",
                         code_name(CODE_SASS, item->target))
                ->span = item->span;
        }
        if (item->kind == ITEM_RANGE) {
            add_supported_range(sources, item);
            continue;
        }
        VEC_EACH (const Code, code, &item->codes) {
            add_supported_code(sources, code);
        }
    }
}

static bool has_target(const CodeVec *codes, Target target) {
    VEC_EACH (const Code, code, codes) {
        if (target_equal(code->target, target)) {
            return true;
        }
    }
    return false;
}

/* Null where it goes. */
static const Code *supported_code(const Sources *sources, const Code *code) {
    const Policy *policy = sources->toolkit->policy;
    int gpu = code->target.number;
    bool builds_as_plain = has_target(&sources->supported, target_plain(code->from.number)) &&
                           target_has_features(sources->toolkit, code->from, sources->needs);
    if (!code_is_plain(code) && builds_as_plain) {
        return code;
    }
    if (code->kind != CODE_PTX) {
        const Code *sass = best_code_for(policy, &sources->usable, CODE_SASS, gpu);
        bool keeps_pair = sass && target_equal(sass->target, code->target) && builds_as_plain;
        return keeps_pair ? code : sass ? sass : best_code_for(policy, &sources->usable, CODE_PTX, gpu);
    }
    if (has_target(&sources->usable, code->target)) {
        return code;
    }
    const Code *older = NULL;
    VEC_EACH (const Code, ptx, &sources->usable) {
        bool fits = code_is_plain(code) && ptx->kind == CODE_PTX && code_is_plain(ptx) &&
                    code_serves(policy, ptx, gpu);
        older = fits && (!older || ptx->target.number > older->target.number) ? ptx : older;
    }
    return older;
}

/* The toolkit's targets are in order of age, and within a number of portability. None where it goes. */
static Target target_with_features(const Sources *sources, const Code *code) {
    const Toolkit *toolkit = sources->toolkit;
    for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++) {
        Target variant = {code->target.number, (Suffix)suffix};
        if (target_has_features(toolkit, variant, sources->needs)) {
            return variant;
        }
    }
    VEC_EACH (const Target, target, &toolkit->targets) {
        bool is_product = !policy_architecture_or_blank(toolkit->policy, target->number).unlisted;
        if (is_product && code_serves(toolkit->policy, code, target->number) &&
            target_has_features(toolkit, *target, sources->needs)) {
            return *target;
        }
    }
    return (Target){0};
}

/* Its target is none where it goes. */
static Code fitted_code(const Sources *sources, bool has_supports, const Code *code) {
    if (has_supports) {
        const Code *supported = supported_code(sources, code);
        return supported ? (Code){supported->kind, supported->target, supported->from, code->item}
                         : (Code){0};
    }
    if (target_has_features(sources->toolkit, code->from, sources->needs)) {
        return *code;
    }
    Target target = code->kind == CODE_PTX ? (Target){0} : target_with_features(sources, code);
    return code_make(sources->toolkit->policy, code->kind, target, code->item);
}

/* nvcc refuses plain SASS beside the f SASS of its number, which serves the same GPUs. */
static CodeVec without_new_clashes(const CodeVec *before, const CodeVec *after) {
    CodeVec kept = {0};
    VEC_EACH (const Code, code, after) {
        Target family = {code->target.number, SUFFIX_F};
        Code twin = {CODE_SASS, family, family, NULL};
        bool clashes = code->kind == CODE_SASS && code_is_plain(code) && codes_have(after, &twin);
        if (!clashes || (codes_have(before, code) && codes_have(before, &twin))) {
            VEC_PUSH(&kept, *code);
        }
    }
    return kept;
}

const char *choices_prose(const Choices *choices) {
    StrVec parts = {0};
    if (choices->only.len) {
        VEC_PUSH(&parts, str_format("--only %s", list_brief(&choices->only)));
    }
    if (choices->supports.len) {
        VEC_PUSH(&parts, str_format("--supports %s", list_brief(&choices->supports)));
    }
    StrVec features = {0};
    VEC_EACH (const Feature *const, feature, &choices->needs) {
        VEC_PUSH(&features, (*feature)->name);
    }
    if (features.len) {
        VEC_PUSH(&parts, str_format("--needs %s", str_join(&features, ",")));
    }
    return str_join(&parts, " with ");
}

static bool has_number(const CodeVec *codes, int number) {
    return has_target(codes, target_plain(number)) || has_target(codes, (Target){number, SUFFIX_F}) ||
           has_target(codes, (Target){number, SUFFIX_A});
}

/* `gone` is the code that nothing took the place of. */
static void report_losses(const Request *request, const CodeVec *before, const CodeVec *after,
                          const CodeVec *gone, Diags *diags) {
    const Policy *policy = request->rules->policy;
    const char *cause =
        choices_prose(&(Choices){.supports = request->choices.supports, .needs = request->choices.needs});
    CodeVec sass = codes_of_kind(before, CODE_SASS);
    CodeVec gone_sass = codes_of_kind(gone, CODE_SASS);
    IntVec lost[2] = {{0}}; /* that had SASS, and that had only PTX */
    IntVec gpus = gpus_in_question(policy, before);
    VEC_EACH (const int, gpu, &gpus) {
        if (has_number(&gone_sass, *gpu) ||
            (codes_serve(policy, before, *gpu) && !codes_serve(policy, after, *gpu))) {
            IntVec *group = &lost[!codes_serve(policy, &sass, *gpu)];
            VEC_PUSH(group, *gpu);
        }
    }
    if (lost[0].len) {
        diag_warning(diags, DIAG_LEFT_OUT, "%s leaves out the code for %s", cause,
                     gpus_prose(policy, &lost[0]));
    }
    if (lost[1].len || (request->choices.supports.len && codes_have_plain_ptx(gone))) {
        CodeVec ptx = codes_of_kind(gone, CODE_PTX);
        diag_warning(diags, DIAG_NO_PTX, "%s leaves out %s", cause, ptx.len ? codes_prose(&ptx) : "some PTX")
            ->note = lost[1].len ? str_format("no code is left for %s", gpus_prose(policy, &lost[1])) : NULL;
    }
}

CodeVec fit_to_sources(const Request *request, const CodeVec *codes, Diags *diags) {
    Sources sources = {.toolkit = request->toolkit, .needs = &request->choices.needs};
    bool has_supports = request->choices.supports.len > 0;
    if (has_supports) {
        read_supported(request, &sources, diags);
    }
    CodeVec fitted = {0};
    CodeVec gone = {0};
    VEC_EACH (const Code, code, codes) {
        Code result = fitted_code(&sources, has_supports, code);
        if (result.target.number) {
            VEC_PUSH(&fitted, result);
        } else {
            VEC_PUSH(&gone, *code);
        }
    }
    codes_normalise(&fitted);
    fitted = without_new_clashes(codes, &fitted);
    if (fitted.len && !diags_errors(diags)) {
        report_losses(request, codes, &fitted, &gone, diags);
    }
    return fitted;
}

bool sources_build_as(const Request *request, Target target) {
    Sources sources = {.toolkit = request->toolkit, .needs = &request->choices.needs};
    if (!request->choices.supports.len) {
        return !sources.needs->len || target_has_features(request->toolkit, target, sources.needs);
    }
    Diags reported_before = {0};
    read_supported(request, &sources, &reported_before);
    return has_target(&sources.usable, target);
}
