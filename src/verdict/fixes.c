#include "verdict/verdict.h"

#include "arch/arch.h"

enum { CHANGE_LIST = 1, CHANGE_CUDA = 2, CHANGE_DRIVER = 4 };

typedef struct {
    FixQuestion question; /* with like machines once */
    const Policy *policy;
    const Toolkit *failing; /* the first toolkit that fails */
    ReadableList readable;
    CodeVec meant;
    bool is_cut_to_nothing; /* the sources are for other GPUs than the list's */
    bool is_inexpressible;  /* so an older toolkit may pass just by shrinking a range */
    bool must_keep_gpus;    /* a smaller change would do if it gave some up */
    bool *driver_failed;    /* for each machine: as it was asked, its driver stood in the way */
} Search;

/* One combination of a list and toolkits, which is then tried under drivers. */
typedef struct {
    BuildQuestion question;
    VEC(Build) builds;
    Fix fix;
} Attempt;

/* Another toolkit is not chosen for what NVIDIA does not promise, nor one that a Jetson cannot have. */
static bool passes_at(const Attempt *attempt, const Machine *machine) {
    VEC_EACH (const Build, build, &attempt->builds) {
        if (!site_passes(&attempt->question, build, machine) ||
            (version_known(attempt->fix.cuda) &&
             (verdict_at(&attempt->question, build, machine).is_unpromised ||
              !jetpack_takes(build->toolkit->policy, machine->gpu.number, attempt->fix.cuda)))) {
            return false;
        }
    }
    return true;
}

static bool passes(const Search *search, const Attempt *attempt, const MachineVec *machines) {
    VEC_EACH (const Machine, machine, machines) {
        if (!passes_at(attempt, machine)) {
            return false;
        }
    }
    BuildQuestion changed = attempt->question;
    changed.machines = *machines;
    VEC_EACH (const Build, build, &attempt->builds) {
        if (search->question.test &&
            !search->question.test(search->question.subject, &attempt->fix, &changed, build)) {
            return false;
        }
    }
    return true;
}

/* The machines that are to get another driver. False where one of them cannot: it names none, or is a Jetson.
 */
static bool find_faulty_sites(const Search *search, const Attempt *attempt, MachineVec *faulty,
                              MachineVec *others) {
    const MachineVec *machines = &attempt->question.machines;
    bool *fails = arena_alloc(machines->len * sizeof(bool));
    StrVec shared = {0}; /* a driver that was given for all GPUs is replaced for all */
    for (size_t i = 0; i < machines->len; i++) {
        const Machine *machine = &machines->at[i];
        fails[i] = search->driver_failed[i] || !passes_at(attempt, machine);
        if (fails[i] &&
            (!driver_is_known(machine->driver) || policy_is_tegra(search->policy, machine->gpu.number))) {
            return false;
        }
        if (fails[i] && !machine->has_own_driver && machine->driver.version.text) {
            VEC_PUSH(&shared, machine->driver.version.text);
        }
    }
    for (size_t i = 0; i < machines->len; i++) {
        const Machine *machine = &machines->at[i];
        bool shares = !machine->has_own_driver &&
                      (machine->driver.version.text ? str_vec_has(&shared, machine->driver.version.text)
                                                    : driver_is_known(machine->driver));
        MachineVec *group = fails[i] || shares ? faulty : others;
        VEC_PUSH(group, *machine);
    }
    /* The further test may be what fails, and then any driver may be at fault. */
    if (!faulty->len && machines->len && driver_is_known(machines->at[0].driver)) {
        *faulty = *others;
        *others = (MachineVec){0};
    }
    return faulty->len > 0;
}

typedef struct {
    const Search *search;
    Attempt *attempt;
    MachineVec faulty;
    MachineVec others;
} DriverAttempt;

static bool passes_with_driver(const void *subject, Version driver) {
    const DriverAttempt *each = subject;
    MachineVec machines = {0};
    VEC_EACH (const Machine, machine, &each->faulty) {
        Machine changed = machine_with_driver(machine, driver);
        if (!passes_at(each->attempt, &changed)) {
            return false;
        }
        VEC_PUSH(&machines, changed);
    }
    machines_append(&machines, &each->others);
    each->attempt->fix.driver = driver;
    return !each->search->question.test || passes(each->search, each->attempt, &machines);
}

static bool try_drivers(const Search *search, Attempt *attempt) {
    DriverAttempt each = {.search = search, .attempt = attempt};
    if (!find_faulty_sites(search, attempt, &each.faulty, &each.others)) {
        return false;
    }
    Driver present = each.faulty.at[0].driver;
    Version lowest = lowest_driver_for_sass(VEC_LAST(&attempt->builds)->toolkit,
                                            driver_platform(attempt->question.request.platform, present));
    return find_driver(&(DriverSearch){search->policy, present, lowest, passes_with_driver, &each},
                       &attempt->fix);
}

/* What a list gives before the options that choose targets; none where it is not valid. */
static CodeVec codes_before_choices(const BuildQuestion *question, const SourceVec *list,
                                    const Toolkit *toolkit) {
    Request request = request_without_choices(&question->request, toolkit);
    return codes_of_list(&request, list);
}

/* False where the attempt does not build what the user meant. Else notes what it gives up. */
static bool compare_with_meant(const Search *search, const Toolkit *toolkit, Attempt *attempt) {
    CodeVec codes = codes_before_choices(&attempt->question, &attempt->question.list, toolkit);
    if (!codes.len) {
        return true;
    }
    bool may_shrink = (attempt->fix.list || search->is_inexpressible) && version_known(attempt->fix.cuda);
    IntVec lost = gpus_given_up(search->policy, &search->meant, &codes);
    IntVec slowed = may_shrink ? gpus_left_to_ptx(search->policy, &search->meant, &codes) : (IntVec){0};
    StrVec losses = str_vec_from(&search->readable.left_out, 0);
    if (lost.len) {
        VEC_PUSH(&losses, gpus_prose(search->policy, &lost));
    }
    if (slowed.len) {
        VEC_PUSH(&losses, str_format("the SASS for %s", gpus_prose(search->policy, &slowed)));
    }
    attempt->fix.loss = losses.len ? str_join_prose(&losses, "and") : NULL;
    attempt->fix.loses_gpus = lost.len || slowed.len;
    bool has_gpus = machines_have_gpus(&attempt->question.machines);
    /* A GPU that must be served is worth both changes and a loss, whatever the list says. */
    bool may_lose = !search->must_keep_gpus && (!may_shrink || has_gpus);
    return (may_lose || !attempt->fix.loses_gpus) &&
           keeps_meaning(search->policy, &search->meant, &codes, has_gpus);
}

static bool try_list(const Search *search, unsigned changes, const ToolkitVec *toolkits, const char *list,
                     Fix *fix) {
    Attempt attempt = {.question = search->question.build, .fix = {.list = list}};
    attempt.question.list = list ? list_of("", list) : attempt.question.list;
    attempt.fix.cuda = changes & CHANGE_CUDA ? toolkits->at[0].entry.version : attempt.fix.cuda;
    VEC_EACH (const Toolkit, toolkit, toolkits) {
        VEC_PUSH(&attempt.builds, judge_list(&attempt.question, toolkit));
        if (diags_errors(&VEC_LAST(&attempt.builds)->diags)) {
            return false;
        }
    }
    bool works = (changes == CHANGE_DRIVER || compare_with_meant(search, toolkits->at, &attempt)) &&
                 (changes & CHANGE_DRIVER ? try_drivers(search, &attempt)
                                          : passes(search, &attempt, &attempt.question.machines));
    attempt.fix.codes = attempt.builds.len ? attempt.builds.at[0].codes : attempt.fix.codes;
    *fix = works ? attempt.fix : *fix;
    return works;
}

static bool try_toolkits(const Search *search, unsigned changes, const ToolkitVec *toolkits, Fix *fix) {
    Arena *scratch = scratch_begin();
    bool works = !(changes & CHANGE_LIST) && try_list(search, changes, toolkits, NULL, fix);
    StrVec lists = changes & CHANGE_LIST ? propose_lists(&search->question.build, &search->readable, toolkits)
                                         : (StrVec){0};
    for (size_t i = 0; i < lists.len && !works; i++) {
        works = try_list(search, changes, toolkits, lists.at[i], fix);
    }
    scratch_leave(scratch);
    if (works) {
        fix->list = str_clone(fix->list);
        fix->loss = str_clone(fix->loss);
        CodeVec codes = fix->codes;
        fix->codes = (CodeVec){0};
        VEC_EACH (const Code, code, &codes) {
            VEC_PUSH(&fix->codes, (Code){code->kind, code->target, code->from, NULL});
        }
    }
    scratch_free(scratch);
    return works;
}

static void find_installed(const Search *search, Fix *fix) {
    VEC_EACH (const InstalledToolkit, installed, &search->question.installed) {
        ToolkitVec toolkits = toolkits_of_one(installed->toolkit);
        Fix other = {0};
        unsigned changes = CHANGE_CUDA | (version_known(fix->driver) ? CHANGE_DRIVER : 0);
        bool is_better =
            !fix->installed || version_compare(installed->toolkit->entry.version, fix->cuda) == 0;
        if (is_better && try_list(search, changes, &toolkits, fix->list, &other) &&
            version_compare(other.driver, fix->driver) == 0) {
            fix->installed = installed->path;
            fix->installed_cuda = installed->toolkit->entry.version;
        }
    }
}

static bool try_changes(const Search *search, unsigned changes, Fix *fix) {
    if (!(changes & CHANGE_CUDA)) {
        return try_toolkits(search, changes, &search->question.toolkits, fix);
    }
    ToolkitEntryRefs entries = toolkits_near(search->policy, search->failing->entry.version);
    VEC_EACH (const ToolkitEntry *const, entry, &entries) {
        Toolkit toolkit = toolkit_listed(search->policy, *entry);
        if (try_toolkits(search, changes, &(ToolkitVec){&toolkit, 1, 0}, fix)) {
            find_installed(search, fix);
            return true;
        }
    }
    return false;
}

static void judge_as_asked(Search *search) {
    const BuildQuestion *question = &search->question.build;
    search->driver_failed = arena_alloc(question->machines.len * sizeof(bool));
    VEC_EACH (const Toolkit, toolkit, &search->question.toolkits) {
        Arena *scratch = scratch_begin();
        Build build = judge_list(question, toolkit);
        bool fails = diags_errors(&build.diags) > 0;
        search->is_cut_to_nothing |= build.resolution.is_cut_to_nothing;
        search->is_inexpressible |= build.is_inexpressible;
        for (size_t i = 0; i < question->machines.len && !build.refusal; i++) {
            const Machine *machine = &question->machines.at[i];
            bool site_fails = !site_passes(question, &build, machine);
            search->driver_failed[i] |=
                site_fails && driver_is_known(machine->driver) &&
                verdict_at(question, &build, machine).obstacle < OBSTACLE_NO_KERNEL_IMAGE;
            fails = fails || site_fails;
        }
        scratch_free(scratch);
        search->failing = fails && !search->failing ? toolkit : search->failing;
    }
    search->failing = search->failing ? search->failing : search->question.toolkits.at;
}

static bool can_change(const Search *search, unsigned changes) {
    const BuildQuestion *build = &search->question.build;
    bool has_driver = false;
    VEC_EACH (const Machine, machine, &build->machines) {
        has_driver = has_driver || driver_is_known(machine->driver);
    }
    bool list_suits = changes & CHANGE_LIST
                          ? search->readable.list.len &&
                                (!search->is_cut_to_nothing || machines_have_gpus(&build->machines))
                          : !search->readable.is_changed;
    return list_suits && (has_driver || !(changes & CHANGE_DRIVER));
}

static bool includes_any(unsigned changes, const IntVec *others) {
    VEC_EACH (const int, other, others) {
        if ((changes & (unsigned)*other) == (unsigned)*other) {
            return true;
        }
    }
    return false;
}

FixVec find_fixes(const FixQuestion *question) {
    static const unsigned choices[] = {CHANGE_LIST,
                                       CHANGE_CUDA,
                                       CHANGE_DRIVER,
                                       CHANGE_LIST | CHANGE_CUDA,
                                       CHANGE_LIST | CHANGE_DRIVER,
                                       CHANGE_CUDA | CHANGE_DRIVER,
                                       CHANGE_LIST | CHANGE_CUDA | CHANGE_DRIVER};
    Search search = {.question = *question, .policy = question->build.request.rules->policy};
    search.question.build.machines = distinct_sites(&question->build.machines);
    judge_as_asked(&search);
    search.readable = readable_list(&search.question.build, search.failing);
    search.meant = codes_before_choices(&search.question.build, &search.readable.list, search.failing);
    search.meant = search.meant.len ? search.meant : search.readable.meant;
    FixVec found[2] = {{0}};   /* that lose nothing, and the others */
    IntVec helpful[2] = {{0}}; /* the changes of those that keep all GPUs, and of the others */
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        search.must_keep_gpus = includes_any(choices[i], &helpful[1]);
        Fix fix = {0};
        if (!includes_any(choices[i], &helpful[0]) && can_change(&search, choices[i]) &&
            try_changes(&search, choices[i], &fix)) {
            FixVec *group = &found[fix.loss != NULL];
            VEC_PUSH(group, fix);
            IntVec *changes = &helpful[fix.loses_gpus];
            VEC_PUSH(changes, (int)choices[i]);
        }
    }
    VEC_EACH (const Fix, fix, &found[1]) {
        VEC_PUSH(&found[0], *fix);
    }
    return found[0];
}
