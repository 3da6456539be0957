/* --expect and --extra: the code that the lists stand for, and how each file differs from it. */
#include "inspect/survey.h"

/* Whether the list means the same on every toolkit. A word that can be no name is refused on all. */
static bool list_has_only_targets(const Policy *policy, const SourceVec *list) {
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
 * clash, and this project's rules do not apply. With a null `ptx`, its PTX is as it was written. */
static CodeVec codes_of_any_toolkit(const Rules *rules, const SourceVec *list, const PtxMode *ptx,
                                    Diags *diags) {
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

static CodeVec codes_as_stored(const CodeVec *codes) {
    CodeVec stored = {0};
    VEC_EACH (const Code, code, codes) {
        Target target = code_image_target(code);
        VEC_PUSH(&stored, (Code){code->kind, target, target, NULL});
    }
    codes_normalise(&stored);
    return stored;
}

static Status read_expected_list(const SurveyQuestion *question, const Options *options, OptionId id,
                                 CodeVec *codes, Diags *diags) {
    const Settings *settings = question->settings;
    SourceVec list = list_of(option_setting(options, id).label, str_join(&options->values[id], ";"));
    if (list_has_only_targets(settings->policy, &list) && !option_value(options, OPTION_UNSUPPORTED)) {
        *codes = codes_of_any_toolkit(settings->rules, &list,
                                      option_value(options, OPTION_PTX) ? &settings->ptx : NULL, diags);
    } else {
        const Toolkit *toolkit =
            question->assumed ? question->assumed : find_toolkit(settings->policy, options, diags).toolkit;
        if (!toolkit) {
            return STATUS_UNSURE;
        }
        ToolkitVec toolkits = toolkits_of_one(toolkit);
        BuildQuestion asked = {.request = request_for(settings, NULL), .list = list};
        asked.request.native = native_gpus_for(settings, &toolkits, &list, diags);
        Build build = judge_build(&asked, toolkit);
        diags_append(diags, &build.diags);
        *codes = build.codes;
    }
    *codes = codes_as_stored(codes);
    return status_of(diags);
}

Status read_expectation(const SurveyQuestion *question, const Options *options, Expectation *expectation,
                        Diags *diags) {
    const char *extra = option_value(options, OPTION_EXTRA);
    expectation->tolerates_any = extra && str_equal_nocase(str_trim(extra), "any");
    expectation->is_linked = option_value(options, OPTION_EXPECT_LINKED);
    Status status = read_expected_list(question, options, OPTION_EXPECT, &expectation->codes, diags);
    if (status != STATUS_YES || !extra || expectation->tolerates_any) {
        return status;
    }
    return read_expected_list(question, options, OPTION_EXTRA, &expectation->tolerated, diags);
}

/* The comparison */

static bool link_had_input(const FileFacts *facts, Target linked) {
    VEC_EACH (const ModuleGroup, group, &facts->code->groups) {
        if (is_link_input(group->role) && feeds_link(&facts->judged, &group->images, linked)) {
            return true;
        }
    }
    return !facts->has_link_inputs;
}

/* After a device link its result is the SASS that counts, and of its inputs only the PTX. Without
 * `is_linked`, it gives what the compiles made. */
static CodeVec codes_held(const FileFacts *facts, bool is_linked) {
    CodeVec codes = {0};
    VEC_EACH (const ModuleGroup, group, &facts->code->groups) {
        VEC_EACH (const Image, image, &group->images) {
            if (group->role == ROLE_PLAIN ||
                (is_link_input(group->role) && (!is_linked || image->kind == CODE_PTX)) ||
                (group->role == ROLE_LINKED && is_linked && link_had_input(facts, image->target))) {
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
        if (code->kind != CODE_PTX) {
            twin.kind = code->kind == CODE_SASS ? CODE_LTO : CODE_SASS;
        }
        if ((with_ptx || code->kind != CODE_PTX) && !codes_have(others, code) && !codes_have(others, &twin)) {
            VEC_PUSH(&names, code_name(code->kind, code->target));
        }
    }
    return names;
}

static Mismatch mismatch_of(const Expectation *expectation, const FileFacts *facts, bool is_linked) {
    CodeVec held = codes_held(facts, is_linked);
    CodeVec allowed = {0};
    codes_append(&allowed, &expectation->codes);
    codes_append(&allowed, expectation->tolerates_any ? &held : &expectation->tolerated);
    codes_normalise(&allowed);
    bool with_ptx = compares_ptx(expectation, facts);
    return (Mismatch){.missing = names_lacking(&expectation->codes, &held, with_ptx),
                      .extra = names_lacking(&held, &allowed, with_ptx),
                      .held = held.len ? codes_prose(&held) : NULL};
}

static StrVec keep_names(const StrVec *names) {
    StrVec kept = {arena_alloc(names->len * sizeof *names->at), names->len, 0};
    for (size_t i = 0; i < kept.len; i++) {
        kept.at[i] = str_clone(names->at[i]);
    }
    return kept;
}

const Mismatch *mismatches_of(const Survey *survey, const Expectation *expectation) {
    Mismatch *mismatches = arena_alloc(survey->facts.len * sizeof *mismatches);
    VEC_EACH (const FileFacts, facts, &survey->facts) {
        Arena *scratch = scratch_begin();
        bool has_inputs = count_modules(facts->code, ROLE_INPUT);
        Mismatch found =
            mismatch_of(expectation, facts, has_inputs || count_modules(facts->code, ROLE_LINKED));
        Mismatch relinked = has_inputs ? mismatch_of(expectation, facts, false) : found;
        scratch_leave(scratch);
        mismatches[facts->code->index] =
            (Mismatch){keep_names(&found.missing), keep_names(&found.extra), str_clone(found.held),
                       !relinked.missing.len && !relinked.extra.len};
        scratch_free(scratch);
    }
    return mismatches;
}

static void report_thin_cover(const Expectation *expectation, const BuiltFile *file, Level level,
                              Diags *diags) {
    size_t modules = count_modules(file->code, ROLE_PLAIN);
    StrVec thin = {0};
    VEC_EACH (const Tally, tally, &file->tallies) {
        Code code = {tally->kind, tally->target, tally->target, NULL};
        if (tally->role == ROLE_PLAIN && tally->modules < modules && codes_have(&expectation->codes, &code)) {
            VEC_PUSH(&thin, str_format("%s in %zu", code_name(code.kind, code.target), tally->modules));
        }
    }
    if (thin.len) {
        diag_add(diags, level, DIAG_PARTIAL, "of its %zu modules, %s has only %s", modules, file->path,
                 str_join_prose(&thin, "and"));
    }
}

static void report_mismatch(const BuiltFile *file, const Mismatch *mismatch, Diags *diags) {
    if (mismatch->missing.len) {
        Diag *diag = diag_error(diags, DIAG_MISSING_CODE, "%s is missing %s", file->path,
                                str_join_prose(&mismatch->missing, "and"));
        if (mismatch->held) {
            diag->note = str_format("it holds %s", mismatch->held);
        } else if (count_modules(file->code, ROLE_EMBEDDED)) {
            diag->note = "it holds only embedded code, which is not compared";
        } else {
            diag->note = "it holds no GPU code that can run";
        }
        diag->help = mismatch->relink_mends ? RELINK_HELP : NULL;
    }
    if (mismatch->extra.len) {
        diag_error(diags, DIAG_EXTRA_CODE, "%s has extra code: %s", file->path,
                   str_join_prose(&mismatch->extra, "and"));
    }
}

void report_mismatches(const Survey *survey, const Expectation *expectation, const Mismatch *mismatches,
                       Diags *diags) {
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        Arena *scratch = scratch_begin();
        Diags found = {0};
        report_mismatch(file, &mismatches[file->code->index], &found);
        report_thin_cover(expectation, file, survey->question.is_strict ? LEVEL_ERROR : LEVEL_WARNING,
                          &found);
        scratch_leave(scratch);
        diags_copy_new(diags, &found);
        scratch_free(scratch);
    }
}
