/* The search for fixes, put to a list: another list, toolkit, driver or setting. */
#include "verdict/internal.h"

typedef struct {
    const ListSearch *search;
    const Policy *policy;
    const Toolkit *failing; /* the first toolkit that fails */
    ReadableList readable;
    CodeVec meant;
    bool is_cut_to_nothing; /* the sources are for other GPUs than the list's */
    bool is_inexpressible;  /* so an older toolkit may pass just by shrinking a range */
    bool *driver_failed;    /* for each machine: as it was asked, its driver stood in the way */
} FailingList;

/* One combination of a list and toolkits. */
typedef struct {
    const FailingList *failing;
    BuildQuestion question;
    VEC(Build) builds;
    Fix fix;
} ChangedList;

/* Another toolkit is not chosen for what NVIDIA does not promise, nor one that a Jetson cannot have. */
static bool passes_on(const ChangedList *changed, const Machine *machine) {
    bool has_other_toolkit = version_known(changed->fix.cuda);
    VEC_EACH (const Build, build, &changed->builds) {
        Verdict verdict = build_verdict(build, machine);
        if (verdict.runs == RUNS_NO ||
            (has_other_toolkit && (verdict.is_unpromised || verdict.lacks_jetpack))) {
            return false;
        }
    }
    const GpuCode *as_built = changed->failing->search->as_built;
    if (!as_built || changed->fix.list || has_other_toolkit) {
        return true;
    }
    Verdict verdict = verdict_of(as_built, machine);
    return !verdict_fails(&verdict) && !verdict_blames_driver(&verdict);
}

static bool passes(const void *changed, const MachineVec *machines) {
    VEC_EACH (const Machine, machine, machines) {
        if (!passes_on(changed, machine)) {
            return false;
        }
    }
    return true;
}

static bool is_at_fault(const void *subject, const Machine *machine) {
    const ChangedList *changed = subject;
    return changed->failing->driver_failed[machine - changed->question.machines.at] ||
           !passes_on(changed, machine);
}

/* What a list gives before the options that choose targets; none where it is not valid. */
static CodeVec codes_before_choices(const BuildQuestion *question, const SourceVec *list,
                                    const Toolkit *toolkit) {
    Request request = request_without_choices(&question->request, toolkit);
    return codes_of_list(&request, list);
}

/* A range that matches nothing names no GPU by the PTX that stands in for it. */
static IntVec gpus_given_up(const Policy *policy, const CodeVec *meant, const CodeVec *codes) {
    CodeVec named = {0};
    VEC_EACH (const Code, code, meant) {
        if (code->kind != CODE_PTX || !code->item->matches_nothing) {
            VEC_PUSH(&named, *code);
        }
    }
    return gpus_lost(policy, &named, codes);
}

/* Those that were to have SASS, and have only PTX. */
static IntVec gpus_left_to_ptx(const Policy *policy, const CodeVec *meant, const CodeVec *codes) {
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

/* Whether `codes` still serve a GPU that was named, in the list or as a machine, have PTX if that was asked
 * for, and give no GPU plain code in place of a or f code. */
static bool keeps_meaning(const Policy *policy, const CodeVec *meant, const CodeVec *codes,
                          bool serves_machines) {
    bool serves_any = serves_machines || !meant->len;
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

/* Whether a machine that the list did not serve is now served, but by PTX alone. */
static bool adds_only_ptx(const FailingList *failing, const CodeVec *codes) {
    IntVec gpus = machine_numbers(&failing->search->build.machines);
    VEC_EACH (const int, gpu, &gpus) {
        if (!codes_serve(failing->policy, &failing->meant, *gpu) &&
            codes_serve(failing->policy, codes, *gpu) &&
            !best_code_for(failing->policy, codes, CODE_SASS, *gpu)) {
            return true;
        }
    }
    return false;
}

/* False where the change does not build what the user meant. Else notes what it gives up. */
static bool compare_with_meant(ChangedList *changed, Attempt attempt) {
    const FailingList *failing = changed->failing;
    const Toolkit *toolkit = changed->builds.at[0].toolkit;
    const MachineVec *machines = &changed->question.machines;
    Fix *fix = &changed->fix;
    CodeVec codes = codes_before_choices(&changed->question, &changed->question.list, toolkit);
    if (!codes.len) {
        return true;
    }
    bool may_shrink = (fix->list || failing->is_inexpressible) && version_known(fix->cuda);
    IntVec lost = gpus_given_up(failing->policy, &failing->meant, &codes);
    IntVec slowed = may_shrink ? gpus_left_to_ptx(failing->policy, &failing->meant, &codes) : (IntVec){0};
    StrVec losses = str_vec_from(&failing->readable.left_out, 0);
    if (lost.len) {
        VEC_PUSH(&losses, gpus_prose(failing->policy, &lost));
    }
    if (slowed.len) {
        VEC_PUSH(&losses, str_format("the SASS for %s", gpus_prose(failing->policy, &slowed)));
    }
    fix->loss = losses.len ? str_join_prose(&losses, "and") : NULL;
    if (lost.len || slowed.len) {
        fix->cost = COST_GPUS;
    } else if (fix->list && adds_only_ptx(failing, &codes)) {
        fix->cost = COST_SPEED;
    }
    /* A GPU that must be served is worth both changes and a loss, whatever the list says. */
    bool may_lose = !may_shrink || machines_have_gpus(machines);
    return fix->cost < attempt.limit && (may_lose || fix->cost < COST_GPUS) &&
           keeps_meaning(failing->policy, &failing->meant, &codes,
                         machines_have_gpus(machines) || fix->setting);
}

static bool builds(ChangedList *changed, const ToolkitVec *toolkits) {
    const ListSearch *search = changed->failing->search;
    VEC_EACH (const Toolkit, toolkit, toolkits) {
        Build build = judge_list(&changed->question, toolkit);
        if (diags_errors(&build.diags) ||
            (search->test && !search->test(search->subject, &changed->fix, &changed->question, &build))) {
            return false;
        }
        VEC_PUSH(&changed->builds, build);
    }
    return changed->builds.len;
}

/* A null `list` is the user's own. */
static bool try_list(const FailingList *failing, Attempt attempt, const ToolkitVec *toolkits,
                     const char *list, Fix *fix) {
    static const char *const verbs[] = {"give", "set", "make the shim again with", "configure with"};
    ChangedList changed = {.failing = failing, .question = failing->search->build, .fix.list = list};
    BuildQuestion *question = &changed.question;
    if (list) {
        question->list = list_of("", list);
    }
    if (attempt.changes & CHANGE_CUDA) {
        changed.fix.cuda = toolkits->at[0].entry.version;
    }
    if (attempt.changes & CHANGE_SETTING) {
        question->request.unsupported = UNSUPPORTED_NEAREST;
        changed.fix.setting =
            str_format("%s %s", verbs[question->route],
                       spell_setting(question->route, "--unsupported", "NVCC_ARCH_UNSUPPORTED", "nearest"));
    }
    if (!builds(&changed, toolkits) ||
        (attempt.changes != CHANGE_DRIVER && !compare_with_meant(&changed, attempt))) {
        return false;
    }
    Driver driver = question->machines.len ? question->machines.at[0].driver : (Driver){0};
    Version lowest =
        lowest_driver_for_sass(VEC_LAST(toolkits), driver_platform(question->request.platform, driver));
    Candidate candidate = {failing->policy, &question->machines, lowest, &changed, is_at_fault, passes};
    if (!candidate_passes(&candidate, attempt.changes, &changed.fix)) {
        return false;
    }
    *fix = changed.fix;
    fix->codes = changed.builds.at[0].codes;
    return true;
}

static bool try_toolkits(const FailingList *failing, Attempt attempt, const ToolkitVec *toolkits, Fix *fix) {
    Arena *scratch = scratch_begin();
    bool works = false;
    if (attempt.changes & CHANGE_LIST) {
        StrVec lists = edited_lists(&failing->search->build, &failing->readable, toolkits);
        for (size_t i = 0; i < lists.len && !works; i++) {
            works = try_list(failing, attempt, toolkits, lists.at[i], fix);
        }
    } else {
        works = try_list(failing, attempt, toolkits, NULL, fix);
    }
    scratch_leave(scratch);
    if (works) {
        fix->list = str_clone(fix->list);
        fix->loss = str_clone(fix->loss);
        fix->setting = str_clone(fix->setting);
        fix->codes = codes_clone(&fix->codes);
    }
    scratch_free(scratch);
    return works;
}

static void find_installed(const FailingList *failing, Attempt attempt, Fix *fix) {
    VEC_EACH (const InstalledToolkit, installed, &failing->search->installed) {
        ToolkitVec toolkits = toolkits_of_one(installed->toolkit);
        Fix other = {0};
        bool is_better =
            !fix->installed || version_compare(installed->toolkit->entry.version, fix->cuda) == 0;
        if (is_better && try_list(failing, attempt, &toolkits, fix->list, &other) &&
            version_compare(other.driver, fix->driver) == 0) {
            fix->installed = installed->path;
            fix->installed_cuda = installed->toolkit->entry.version;
        }
    }
}

static bool propose(const void *subject, Attempt attempt, Fix *fix) {
    const FailingList *failing = subject;
    if (failing->readable.is_changed && !(attempt.changes & CHANGE_LIST)) {
        return false;
    }
    if (!(attempt.changes & CHANGE_CUDA)) {
        return try_toolkits(failing, attempt, &failing->search->toolkits, fix);
    }
    ToolkitEntryRefs entries = toolkits_near(failing->policy, failing->failing->entry.version);
    VEC_EACH (const ToolkitEntry *const, entry, &entries) {
        Toolkit toolkit = toolkit_listed(failing->policy, *entry);
        if (try_toolkits(failing, attempt, &(ToolkitVec){&toolkit, 1, 0}, fix)) {
            find_installed(failing, attempt, fix);
            return true;
        }
    }
    return false;
}

/* Returns whether it fails. */
static bool judge_as_asked(FailingList *failing, const Toolkit *toolkit) {
    const BuildQuestion *question = &failing->search->build;
    Arena *scratch = scratch_begin();
    Build build = judge_list(question, toolkit);
    bool fails = diags_errors(&build.diags) > 0;
    failing->is_cut_to_nothing |= build.is_cut_to_nothing;
    failing->is_inexpressible |= build.is_inexpressible;
    for (size_t i = 0; i < question->machines.len; i++) {
        Verdict verdict = build_verdict(&build, &question->machines.at[i]);
        failing->driver_failed[i] |= verdict_blames_driver(&verdict);
        fails = fails || verdict.runs == RUNS_NO;
    }
    scratch_free(scratch);
    return fails;
}

static unsigned possible_changes(const FailingList *failing) {
    const BuildQuestion *question = &failing->search->build;
    unsigned changes = CHANGE_CUDA;
    VEC_EACH (const Machine, machine, &question->machines) {
        changes |= driver_is_known(machine->driver) ? CHANGE_DRIVER : 0;
    }
    if (failing->readable.list.len &&
        (!failing->is_cut_to_nothing || machines_have_gpus(&question->machines))) {
        changes |= CHANGE_LIST;
    }
    if (question->route != ROUTE_COMMAND && question->request.unsupported != UNSUPPORTED_NEAREST) {
        changes |= CHANGE_SETTING;
    }
    return changes & ~failing->search->kept;
}

FixVec find_list_fixes(const ListSearch *search) {
    const BuildQuestion *question = &search->build;
    FailingList failing = {.search = search,
                           .policy = question->request.rules->policy,
                           .driver_failed = arena_alloc(question->machines.len * sizeof(bool))};
    VEC_EACH (const Toolkit, toolkit, &search->toolkits) {
        if (judge_as_asked(&failing, toolkit) && !failing.failing) {
            failing.failing = toolkit;
        }
    }
    if (!failing.failing) {
        failing.failing = search->toolkits.at;
    }
    failing.readable = readable_list(question, failing.failing);
    failing.meant = codes_before_choices(question, &failing.readable.list, failing.failing);
    if (!failing.meant.len) {
        failing.meant = failing.readable.meant;
    }
    return find_fixes(possible_changes(&failing), propose, &failing);
}
