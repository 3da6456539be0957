#include "arch/arch.h"

#include "arch/steps.h"

/* The sources are compiled for the virtual target, so they must support that too. */
static bool is_in_only(const void *only, const Code *code) {
    return filter_holds(only, code->target) && filter_holds(only, code->from);
}

static bool is_not_ptx(const void *context, const Code *code) {
    (void)context;
    return code->kind != CODE_PTX;
}

/* Of the highest number that the sources build as plain code. It has no item where there is none. */
static Code highest_ptx(const Request *request, const ItemVec *items, Diags *diags) {
    Code highest = {0};
    bool has_codes = false;
    VEC_EACH (Item *const, item, items) {
        VEC_EACH (const Code, code, &(*item)->codes) {
            Target plain = target_plain(code->target.number);
            has_codes = true;
            if (plain.number > highest.target.number && sources_build_as(request, plain)) {
                highest = code_make(request->rules->policy, CODE_PTX, plain, code->item);
            }
        }
    }
    if (has_codes && !highest.item) {
        diag_warning(diags, DIAG_NO_PTX, "the PTX mode is \"highest\", but %s rules out plain PTX",
                     choices_prose(&request->choices));
    }
    return highest;
}

static void apply_ptx_mode(const Request *request, const ItemVec *items, Diags *diags) {
    Code kept = request->ptx == PTX_HIGHEST ? highest_ptx(request, items, diags) : (Code){0};
    VEC_EACH (Item *const, each, items) {
        Item *item = *each;
        CodeVec removed = take_failing(item, is_not_ptx, NULL);
        codes_normalise(&removed);
        bool is_served = kept.item && codes_have(&removed, &kept);
        if (removed.len && !item->codes.len && !is_served) {
            diag_warning(diags, DIAG_NO_PTX, "\"%s\" is left without code, because the PTX mode is \"%s\"",
                         item->text, ptx_words[request->ptx])
                ->span = item->span;
        }
    }
    if (kept.item) {
        VEC_PUSH(&kept.item->codes, kept);
    }
}

static bool is_allowed(const void *allow, const Code *code) {
    return filter_holds(allow, code->target);
}

static void check_allowed(const Request *request, Item *item, Diags *diags) {
    const Rules *rules = request->rules;
    CodeVec refused = take_failing(item, is_allowed, &rules->allow);
    /* Such an item has its error already, and its codes are only substitutes that nobody asked for. */
    bool was_refused = item->changed && request->unsupported == UNSUPPORTED_ERROR && diags_errors(diags);
    if (refused.len && !was_refused) {
        codes_normalise(&refused);
        const char *message = str_format("the project's policy does not allow %s", codes_prose(&refused));
        refuse_item(item, DIAG_NOT_ALLOWED, message, diags)->note =
            str_format("%s%s", rules->policy->allow.at[0].label, list_brief(&rules->policy->allow));
    }
}

/* Whether the list is OFF, and nothing else. */
static bool is_off_alone(const ItemVec *items, Diags *diags) {
    size_t off_count = 0;
    VEC_EACH (Item *const, item, items) {
        off_count += (*item)->kind == ITEM_OFF;
    }
    VEC_EACH (Item *const, item, items) {
        if ((*item)->kind == ITEM_OFF && off_count < items->len) {
            refuse_item(*item, DIAG_SYNTAX, str_format("\"%s\" must stand alone", (*item)->text), diags);
        }
    }
    return off_count > 0 && off_count == items->len;
}

static void report_nothing_left(const Request *request, Diags *diags) {
    const TargetVec *targets = &request->toolkit->targets;
    diag_error(diags, DIAG_EMPTY, "no target is left to build")->note =
        request->ptx == PTX_NONE ? "the PTX mode is \"none\""
                                 : str_format("%s has targets from %d to %d", request->toolkit->name,
                                              targets->at[0].number, VEC_LAST(targets)->number);
}

static void apply_only(const Request *request, const ItemVec *items, Diags *diags) {
    const Rules *rules = request->rules;
    Filter only = filter_parse(rules, &request->choices.only, FILTER_OF_OPTION, diags);
    CodeVec before = gather_codes(items);
    VEC_EACH (Item *const, item, items) {
        take_failing(*item, is_in_only, &only);
    }
    CodeVec after = gather_codes(items);
    if (after.len && request->ptx == PTX_LISTED && codes_have_plain_ptx(&before) &&
        !codes_have_plain_ptx(&after)) {
        diag_warning(diags, DIAG_NO_PTX, "--only %s leaves no PTX, so future GPUs get nothing",
                     list_brief(&request->choices.only))
            ->help = "--ptx highest gives PTX for the newest target that is left";
    }
}

/* Returns whether there was code, and the sources support none of it. */
static bool apply_choices(const Request *request, const ItemVec *items, Diags *diags) {
    const Choices *choices = &request->choices;
    CodeVec before = gather_codes(items);
    if (choices->only.len) {
        apply_only(request, items, diags);
    }
    if (choices->supports.len || choices->needs.len || choices->minimal || choices->from.text) {
        CodeVec codes = gather_codes(items);
        codes = choices->supports.len || choices->needs.len ? fit_to_sources(request, &codes, diags) : codes;
        codes = choices->minimal ? codes_minimal(request->rules->policy, &codes) : codes;
        codes = choices->from.text ? build_from_one(request, &codes, diags) : codes;
        scatter_codes(items, &codes);
    }
    if (!before.len || gather_codes(items).len || diags_errors(diags)) {
        return false;
    }
    StrVec had = codes_as_items(&before);
    diag_error(diags, DIAG_EMPTY, "%s leaves nothing to build", choices_prose(choices))->note =
        str_format("before it, the list was %s with %s", str_join(&had, ";"), request->toolkit->name);
    return true;
}

static void check_all_pairs(const Request *request, const ItemVec *items, Diags *diags) {
    VEC_EACH (Item *const, item, items) {
        check_pairs(request, *item, diags);
    }
}

static void check_all_allowed(const Request *request, const ItemVec *items, Diags *diags) {
    VEC_EACH (Item *const, item, items) {
        check_allowed(request, *item, diags);
    }
}

static bool is_outside(const void *filter, const Code *code) {
    return !filter_holds(filter, code_image_target(code));
}

/* So that a corrected list goes without what an advisory forbids. */
static void take_forbidden(const AdvisoryRule *rule, const ItemVec *items) {
    VEC_EACH (Item *const, item, items) {
        (*item)->changed |= take_failing(*item, is_outside, &rule->archs).len > 0;
    }
}

/* Those that name a driver are for the verdict. */
static void give_advisories(const Request *request, const Resolution *resolution, Diags *diags) {
    VEC_EACH (const AdvisoryRule, rule, &request->rules->advisories) {
        const Advisory *advisory = rule->advisory;
        if (advisory->when.driver.len || !advisory_concerns(advisory, request->platform, request->toolkit) ||
            request->advice > (advisory->level == ADVISORY_ERROR ? ADVICE_ERRORS : ADVICE_ALL)) {
            continue;
        }
        const Code *hit = NULL;
        VEC_EACH (const Code, code, &resolution->codes) {
            hit = !hit && rule->archs.len && !is_outside(&rule->archs, code) ? code : hit;
        }
        if (hit || !rule->archs.len) {
            advisory_report(advisory, diags)->span = hit ? hit->item->span : (Span){0};
        }
        if (hit && advisory->level == ADVISORY_ERROR) {
            take_forbidden(rule, &resolution->items);
        }
    }
}

static Resolution conclude(const Request *request, const ItemVec *items, bool may_be_empty, Diags *diags) {
    Resolution resolution = {.codes = gather_codes(items), .items = *items};
    if (!resolution.codes.len && !may_be_empty && !diags_errors(diags)) {
        report_nothing_left(request, diags);
    }
    if (diags_errors(diags)) {
        return (Resolution){.items = *items};
    }
    resolution.valid = true;
    give_advisories(request, &resolution, diags);
    return resolution;
}

Resolution resolve_list(const Request *request, const SourceVec *list, Diags *diags) {
    Diags own = {0};
    ItemVec items = expand_list(request, list, &own);
    bool is_off = is_off_alone(&items, &own);
    keep_specific_codes(request, &items, &own);
    handle_unsupported(request, &items, &own);
    check_all_pairs(request, &items, &own);
    bool is_cut_to_nothing = apply_choices(request, &items, &own);
    if (request->ptx != PTX_LISTED) {
        apply_ptx_mode(request, &items, &own);
    }
    check_all_allowed(request, &items, &own);
    remove_clashes(&items, &own);
    Resolution resolution = conclude(request, &items, is_off, &own);
    resolution.is_cut_to_nothing = is_cut_to_nothing;
    diags_append(diags, &own);
    return resolution;
}

CodeVec codes_of_list(const Request *request, const SourceVec *list) {
    Diags ignored = {0};
    return resolve_list(request, list, &ignored).codes;
}

Resolution resolve_flags(const Request *request, const ItemVec *flags, Diags *diags) {
    Request as_given = *request;
    as_given.ptx = PTX_LISTED;
    /* Only nvcc itself knows which combinations a toolkit outside the policy takes. */
    bool judges_combinations = request->toolkit->basis == TOOLKIT_LISTED;
    handle_unsupported(&as_given, flags, diags);
    if (judges_combinations) {
        check_all_pairs(request, flags, diags);
    }
    check_all_allowed(request, flags, diags);
    if (judges_combinations) {
        remove_clashes(flags, diags);
    }
    bool nvcc_chooses = !flags->len;
    VEC_EACH (Item *const, flag, flags) {
        nvcc_chooses |= (*flag)->kind == ITEM_LEFT_TO_NVCC;
    }
    return conclude(&as_given, flags, nvcc_chooses, diags);
}

Resolution resolve_as_written(const Request *request, const SourceVec *list, Diags *diags) {
    ItemVec items = expand_list(request, list, diags);
    return resolve_flags(request, &items, diags);
}

bool check_unused_flag(const Request *request, Item *flag, Diags *diags) {
    Request dropping = *request;
    dropping.unsupported = request->unsupported == UNSUPPORTED_ERROR ? UNSUPPORTED_ERROR : UNSUPPORTED_DROP;
    handle_unsupported(&dropping, &(ItemVec){&flag, 1, 0}, diags);
    return flag->changed;
}

bool list_needs_gpus(const Request *request, const SourceVec *list) {
    Arena *scratch = scratch_begin();
    Diags ignored = {0};
    ItemVec items = flatten_list(request, list, &ignored);
    bool needs_gpus = false;
    VEC_EACH (Item *const, item, &items) {
        needs_gpus = needs_gpus || (*item)->kind == ITEM_NATIVE;
    }
    scratch_free(scratch);
    return needs_gpus;
}

CodeVec codes_or_default(const Toolkit *toolkit, const Resolution *resolution) {
    CodeVec codes = resolution->codes;
    if (resolution->valid && !codes.len) {
        int number = toolkit->entry.default_arch;
        Target target = number ? target_plain(number) : toolkit->targets.at[0];
        VEC_PUSH(&codes, code_make(toolkit->policy, CODE_SASS, target, NULL));
        VEC_PUSH(&codes, code_make(toolkit->policy, CODE_PTX, target, NULL));
    }
    return codes;
}

void warn_of_deprecated(const Toolkit *toolkit, const CodeVec *codes, Diags *diags) {
    StrVec names = {0};
    int previous = 0;
    VEC_EACH (const Code, code, codes) {
        if (code->target.number != previous && toolkit_deprecates(toolkit, code->target.number)) {
            VEC_PUSH(&names, code_name(code->kind, code->target));
        }
        previous = code->target.number;
    }
    if (names.len) {
        diag_warning(diags, DIAG_DEPRECATED, "%s deprecates %s", toolkit->name, str_join_prose(&names, "and"))
            ->note = "a deprecated target still builds, but is gone from the next major release";
    }
}
