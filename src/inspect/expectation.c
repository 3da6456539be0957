#include "inspect/expectation.h"

/* A word that can be no name is refused on any toolkit, so it needs none either. */
bool list_has_only_targets(const Policy *policy, const SourceVec *list) {
    ItemVec items = {0};
    Diags ignored = {0};
    items_parse(list, &items, &ignored);
    VEC_EACH (Item *const, item, &items) {
        const char *name = (*item)->name;
        bool is_nonsense =
            (*item)->kind == ITEM_NAME && !char_is_letter(*name) && !policy_profile(policy, name);
        if ((*item)->kind != ITEM_TARGET && !is_nonsense) {
            return false;
        }
    }
    return true;
}

/* Has every target that any toolkit ever had, and lets higher numbers pass. */
static Toolkit any_toolkit(const Policy *policy) {
    Toolkit toolkit = toolkit_unlisted(policy, VEC_LAST(&policy->toolkits)->version, (TargetVec){0});
    toolkit.targets = (TargetVec){0};
    VEC_EACH (const Architecture, architecture, &policy->architectures) {
        for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++) {
            Target target = {architecture->number, (Suffix)suffix};
            if (target_lifetime(policy, target).first) {
                VEC_PUSH(&toolkit.targets, target);
            }
        }
    }
    return toolkit;
}

/* The file may come from any toolkit and any project, and from several compiles, so 100 and 100f do not
 * clash, and this project's rules do not apply. */
CodeVec codes_of_any_toolkit(const Rules *rules, const SourceVec *list, const PtxMode *ptx, Diags *diags) {
    Rules any_project = *rules;
    any_project.allow = (Filter){0};
    Toolkit toolkit = any_toolkit(rules->policy);
    Request request = {.rules = &any_project, .toolkit = &toolkit, .advice = ADVICE_NONE};
    if (ptx) {
        request.ptx = *ptx;
        return resolve_list(&request, list, diags).codes;
    }
    return resolve_as_written(&request, list, diags).codes;
}

CodeVec codes_as_stored(const CodeVec *codes) {
    CodeVec stored = {0};
    VEC_EACH (const Code, code, codes) {
        Target target = code_image_target(code);
        VEC_PUSH(&stored, (Code){code->kind, target, target, NULL});
    }
    codes_normalise(&stored);
    return stored;
}

static bool link_had_input(const FileFacts *facts, Target linked) {
    VEC_EACH (const ModuleGroup, group, &facts->code->groups) {
        if (is_link_input(group->role) && feeds_link(&facts->judged, &group->images, linked)) {
            return true;
        }
    }
    return !facts->has_link_inputs;
}

/* After a device link its result is the SASS that counts, and of its inputs only the PTX. */
static CodeVec codes_held(const FileFacts *facts) {
    bool is_linked = count_modules(facts->code, ROLE_LINKED) || count_modules(facts->code, ROLE_INPUT);
    CodeVec codes = {0};
    VEC_EACH (const ModuleGroup, group, &facts->code->groups) {
        VEC_EACH (const Image, image, &group->images) {
            if (group->role == ROLE_PLAIN ||
                (is_link_input(group->role) && (!is_linked || image->kind == CODE_PTX)) ||
                (group->role == ROLE_LINKED && link_had_input(facts, image->target))) {
                VEC_PUSH(&codes, (Code){image->kind, image->target, image->target, NULL});
            }
        }
    }
    codes_normalise(&codes);
    return codes;
}

static bool compares_ptx(const Expectation *expectation, const FileFacts *facts) {
    bool is_link_alone = count_modules(facts->code, ROLE_LINKED) && !count_modules(facts->code, ROLE_PLAIN) &&
                         !facts->has_link_inputs;
    return !codes_have_kind(&expectation->codes, CODE_SASS) || !(is_link_alone || expectation->is_linked);
}

/* LTO code is what the SASS of the same target will be made from, so each stands for the other. */
static StrVec names_lacking(const CodeVec *codes, const CodeVec *others, bool with_ptx) {
    StrVec names = {0};
    VEC_EACH (const Code, code, codes) {
        Code twin = *code;
        twin.kind = code->kind == CODE_SASS ? CODE_LTO : code->kind == CODE_LTO ? CODE_SASS : CODE_PTX;
        if ((with_ptx || code->kind != CODE_PTX) && !codes_have(others, code) && !codes_have(others, &twin)) {
            VEC_PUSH(&names, code_name(code->kind, code->target));
        }
    }
    return names;
}

Mismatch compare_with_expected(const Expectation *expectation, const FileFacts *facts) {
    CodeVec held = codes_held(facts);
    CodeVec allowed = {0};
    codes_append(&allowed, &expectation->codes);
    codes_append(&allowed, expectation->tolerates_any ? &held : &expectation->tolerated);
    codes_normalise(&allowed);
    bool with_ptx = compares_ptx(expectation, facts);
    return (Mismatch){names_lacking(&expectation->codes, &held, with_ptx),
                      names_lacking(&held, &allowed, with_ptx), held};
}

static void report_thin_cover(const Expectation *expectation, const BuiltFile *file, Diags *diags) {
    size_t modules = count_modules(file->code, ROLE_PLAIN);
    StrVec thin = {0};
    VEC_EACH (const Tally, tally, &file->tallies) {
        Code code = {tally->kind, tally->target, tally->target, NULL};
        if (tally->role == ROLE_PLAIN && tally->modules < modules && codes_have(&expectation->codes, &code)) {
            VEC_PUSH(&thin, str_format("%s in %zu", code_name(code.kind, code.target), tally->modules));
        }
    }
    if (thin.len) {
        diag_add(diags, expectation->is_strict ? LEVEL_ERROR : LEVEL_WARNING, DIAG_PARTIAL,
                 "of its %zu modules, %s has only %s", modules, file->path, str_join_prose(&thin, "and"));
    }
}

void report_mismatch(const Expectation *expectation, const BuiltFile *file, const Mismatch *mismatch,
                     Diags *diags) {
    if (mismatch->missing.len) {
        Diag *diag = diag_error(diags, DIAG_MISSING_CODE, "%s is missing %s", file->path,
                                str_join_prose(&mismatch->missing, "and"));
        diag->note = mismatch->held.len ? str_format("it holds %s", codes_prose(&mismatch->held))
                     : count_modules(file->code, ROLE_EMBEDDED)
                         ? "it holds only embedded code, which is not compared"
                         : "it holds no GPU code that can run";
        if (count_modules(file->code, ROLE_INPUT)) {
            diag->help = "give the device link the same targets as the compiles";
        }
    }
    if (mismatch->extra.len) {
        diag_error(diags, DIAG_EXTRA_CODE, "%s has extra code: %s", file->path,
                   str_join_prose(&mismatch->extra, "and"));
    }
    report_thin_cover(expectation, file, diags);
}
