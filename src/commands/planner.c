/* Chooses the fewest and newest toolkits that serve some machines. */
#include "commands/internal.h"

#include <string.h>

/* What a toolkit builds for one GPU alone. */
typedef struct {
    Build build;
    bool has_code;  /* that will do, the driver aside */
    bool knows_gpu; /* and its board can have the toolkit */
} GpuBuild;

/* Machines and toolkits go by their indices. */
typedef struct {
    const Request *request;
    ToolkitVec toolkits;
    const MachineVec *machines;
    GpuBuild *builds[FUTURE_GPU]; /* by a GPU's number: one for each toolkit */
    bool *serves;                 /* for each toolkit, a row with each machine */
} Planner;

static BuildQuestion question_for(const Request *request, MachineVec machines) {
    return (BuildQuestion){.request = *request, .source = LIST_PLANNED, .machines = machines};
}

static const GpuBuild *build_for(const Planner *planner, size_t toolkit, int machine) {
    return &planner->builds[planner->machines->at[machine].gpu.number][toolkit];
}

static bool serves(const Planner *planner, size_t toolkit, int machine) {
    return planner->serves[toolkit * planner->machines->len + (size_t)machine];
}

/* PTX will do only for a GPU that no toolkit has SASS for. */
static GpuBuild *builds_for_gpu(const Planner *planner, Gpu gpu) {
    const Policy *policy = planner->request->rules->policy;
    Machine machine = {.gpu = gpu};
    BuildQuestion question = question_for(planner->request, (MachineVec){&machine, 1, 0});
    GpuBuild *builds = arena_alloc(planner->toolkits.len * sizeof *builds);
    bool needs_sass = false;
    for (size_t i = 0; i < planner->toolkits.len; i++) {
        builds[i].build = judge_list(&question, &planner->toolkits.at[i]);
        needs_sass = needs_sass || best_code_for(policy, &builds[i].build.codes, CODE_SASS, gpu.number);
    }
    for (size_t i = 0; i < planner->toolkits.len; i++) {
        const Toolkit *toolkit = &planner->toolkits.at[i];
        const Build *build = &builds[i].build;
        CodeVec codes = needs_sass ? codes_of_kind(&build->codes, CODE_SASS) : build->codes;
        if (!verdict_of(build->code, &machine).lacks_jetpack) {
            builds[i].has_code = !diags_errors(&build->diags) && codes_serve(policy, &codes, gpu.number);
            builds[i].knows_gpu = builds[i].has_code ||
                                  toolkit_has(toolkit, target_plain(toolkit_number_for(toolkit, gpu.number)));
        }
    }
    return builds;
}

static const Planner *start_planner(const Request *request, const MachineVec *machines) {
    const Policy *policy = request->rules->policy;
    Planner *planner = ARENA_NEW(Planner);
    planner->request = request;
    planner->machines = machines;
    planner->serves = arena_alloc(policy->toolkits.len * machines->len * sizeof(bool));
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        VEC_PUSH(&planner->toolkits, toolkit_listed(policy, entry));
    }
    for (size_t i = 0; i < machines->len; i++) {
        const Machine *machine = &machines->at[i];
        GpuBuild **builds = &planner->builds[machine->gpu.number];
        if (!*builds) {
            *builds = builds_for_gpu(planner, machine->gpu);
        }
        for (size_t toolkit = 0; toolkit < planner->toolkits.len; toolkit++) {
            const GpuBuild *own = &(*builds)[toolkit];
            planner->serves[toolkit * machines->len + i] =
                own->has_code && verdict_of(own->build.code, machine).runs != RUNS_NO;
        }
    }
    return planner;
}

static IntVec machines_where(const Planner *planner, const IntVec *machines, size_t toolkit,
                             bool are_served) {
    IntVec chosen = {0};
    VEC_EACH (const int, machine, machines) {
        if (serves(planner, toolkit, *machine) == are_served) {
            VEC_PUSH(&chosen, *machine);
        }
    }
    return chosen;
}

/* The newest that serves all these machines, or -1. */
static int newest_for(const Planner *planner, const IntVec *machines) {
    for (int toolkit = (int)planner->toolkits.len - 1; toolkit >= 0; toolkit--) {
        size_t served = 0;
        while (served < machines->len && serves(planner, (size_t)toolkit, machines->at[served])) {
            served++;
        }
        if (served == machines->len) {
            return toolkit;
        }
    }
    return -1;
}

/* The one with code for most machines, then that serves most, then that knows most of their GPUs. Of equals
 * it is the newest, unless a driver stands in the way: the oldest asks least of that. */
static size_t nearest_for(const Planner *planner, const IntVec *machines) {
    size_t best = 0;
    uint64_t best_score = 0;
    for (size_t toolkit = 0; toolkit < planner->toolkits.len; toolkit++) {
        uint64_t with_code = 0;
        uint64_t served = 0;
        uint64_t known = 0;
        VEC_EACH (const int, machine, machines) {
            with_code += build_for(planner, toolkit, *machine)->has_code;
            served += serves(planner, toolkit, *machine);
            known += build_for(planner, toolkit, *machine)->knows_gpu;
        }
        uint64_t score = (with_code * (machines->len + 1) + served) * (machines->len + 1) + known;
        if (score > best_score || (score == best_score && served == with_code)) {
            best = toolkit;
            best_score = score;
        }
    }
    return best;
}

/* Some build must serve the machine that is stuck on the oldest toolkits, so each that can is tried; one that
 * serves no more than a newer one is passed over. Fills in `chosen` only where it succeeds. */
static bool cover(const Planner *planner, const IntVec *machines, size_t most, IntVec *chosen) {
    if (!machines->len || !most) {
        return !machines->len;
    }
    int stuck = 0;
    int newest = (int)planner->toolkits.len;
    VEC_EACH (int, machine, machines) {
        int own = newest_for(planner, &(IntVec){machine, 1, 0});
        if (own < newest) {
            stuck = *machine;
            newest = own;
        }
    }
    for (int toolkit = newest; toolkit >= 0; toolkit--) {
        IntVec served = machines_where(planner, machines, (size_t)toolkit, true);
        IntVec rest = machines_where(planner, machines, (size_t)toolkit, false);
        if (serves(planner, (size_t)toolkit, stuck) && newest_for(planner, &served) == toolkit &&
            cover(planner, &rest, most - 1, chosen)) {
            VEC_PUSH(chosen, toolkit);
            return true;
        }
    }
    return false;
}

static int compare_newest_first(const void *a, const void *b) {
    return *(const int *)b - *(const int *)a;
}

/* Each machine goes to the newest of the builds that serves it. */
static void divide(const Planner *planner, IntVec machines, Plan *plan) {
    IntVec chosen = {0};
    for (size_t most = 1; !cover(planner, &machines, most, &chosen); most++) {
    }
    VEC_SORT(&chosen, compare_newest_first);
    VEC_EACH (const int, toolkit, &chosen) {
        IntVec served = machines_where(planner, &machines, (size_t)*toolkit, true);
        BuildQuestion question = question_for(planner->request, (MachineVec){0});
        VEC_EACH (const int, machine, &served) {
            VEC_PUSH(&question.machines, planner->machines->at[*machine]);
        }
        Build build = judge_build(&question, &planner->toolkits.at[newest_for(planner, &served)]);
        for (size_t i = 0; i < served.len; i++) {
            plan->verdicts.at[served.at[i]] = build.verdicts.at[i];
        }
        VEC_PUSH(&plan->builds, build);
        machines = machines_where(planner, &machines, (size_t)*toolkit, false);
    }
}

/* The verdict of the toolkit that comes nearest to the machine says why. */
static void report_unserved(const Request *request, const Verdict *verdict, Diags *diags) {
    Machine machine = *verdict->machine;
    const Toolkit *toolkit = verdict->code->toolkit;
    const char *gpu = gpu_prose(&machine.gpu);
    if (verdict->lacks_jetpack) {
        diag_error(diags, DIAG_NO_ONE_TOOLKIT, "no toolkit serves %s", gpu)->note =
            jetpack_note(toolkit->policy, machine.gpu.number);
        return;
    }
    BuildQuestion question = question_for(request, (MachineVec){&machine, 1, 0});
    Build build = judge_build(&question, toolkit);
    const Diag *cause = diags_first_error(&build.diags);
    if (!cause) {
        diag_error(diags, DIAG_NO_ONE_TOOLKIT, "no toolkit's SASS serves %s with %s", gpu,
                   driver_prose(machine.driver));
        return;
    }
    Diag *diag =
        diag_error(diags, cause->kind, "no toolkit serves %s with %s", gpu, driver_prose(machine.driver));
    diag->code = cause->code;
    diag->note = strstr(cause->message, toolkit->name)
                     ? cause->message
                     : str_format("with %s, %s", toolkit->name, cause->message);
}

/* Where some toolkit has code for every GPU, other drivers let it serve all. A toolkit is no fix: each has
 * been tried, and one that passes only by its PTX is worse than the builds that are shown. */
static FixVec driver_fixes(const Planner *planner, const IntVec *all) {
    size_t nearest = nearest_for(planner, all);
    VEC_EACH (const int, machine, all) {
        if (!build_for(planner, nearest, *machine)->has_code) {
            return (FixVec){0};
        }
    }
    return find_list_fixes(&(ListSearch){.build = question_for(planner->request, *planner->machines),
                                         .toolkits = toolkits_of_one(&planner->toolkits.at[nearest]),
                                         .kept = CHANGE_CUDA});
}

static Plan plan_of_several(const Planner *planner, const IntVec *all) {
    Plan plan = {.verdicts = {arena_alloc(all->len * sizeof(Verdict)), all->len, all->len}};
    IntVec servable = {0};
    VEC_EACH (int, machine, all) {
        IntVec alone = {machine, 1, 0};
        if (newest_for(planner, &alone) >= 0) {
            VEC_PUSH(&servable, *machine);
            continue;
        }
        const Build *nearest = &build_for(planner, nearest_for(planner, &alone), *machine)->build;
        plan.verdicts.at[*machine] = verdict_of(nearest->code, &planner->machines->at[*machine]);
        if (!diags_count_unkept(&plan.diags, LEVEL_ERROR)) {
            report_unserved(planner->request, &plan.verdicts.at[*machine], &plan.diags);
        }
    }
    divide(planner, servable, &plan);
    if (plan.builds.len > 1) {
        diag_error(&plan.diags, DIAG_NO_ONE_TOOLKIT,
                   "no one toolkit serves all these GPUs and drivers; it takes %zu builds", plan.builds.len);
    }
    plan.fixes = driver_fixes(planner, all);
    return plan;
}

Plan judge_plan(const Request *request, const MachineVec *machines, const Toolkit *toolkit) {
    if (!toolkit) {
        const Planner *planner = start_planner(request, machines);
        IntVec all = {0};
        for (size_t i = 0; i < machines->len; i++) {
            VEC_PUSH(&all, (int)i);
        }
        int newest = newest_for(planner, &all);
        if (newest < 0) {
            return plan_of_several(planner, &all);
        }
        toolkit = &planner->toolkits.at[newest];
    }
    BuildQuestion question = question_for(request, *machines);
    Build build = judge_build(&question, toolkit);
    Plan plan = {.serves_all = !diags_errors(&build.diags), .verdicts = build.verdicts, .diags = build.diags};
    if (plan.serves_all) {
        VEC_PUSH(&plan.builds, build);
    } else {
        plan.fixes = find_list_fixes(&(ListSearch){.build = question, .toolkits = toolkits_of_one(toolkit)});
    }
    return plan;
}
