#include "commands/planner.h"

#include <string.h>

#include "arch/arch.h"
#include "verdict/verdict.h"

/* How far a toolkit gets with a machine. One that has code, and does not run, is stopped by the driver. */
typedef enum { REACH_NONE, REACH_KNOWS_GPU, REACH_HAS_CODE, REACH_RUNS } Reach;

/* How each toolkit serves each machine, if it builds for that machine alone. */
typedef struct {
    const Request *request;
    ToolkitVec toolkits;
    const MachineVec *machines;
    unsigned char *reaches; /* a row of Reach for each toolkit */
} Planner;

static Reach reach_of(const Planner *planner, size_t toolkit, size_t machine) {
    return (Reach)planner->reaches[toolkit * planner->machines->len + machine];
}

static BuildQuestion question_for(const Request *request, const MachineVec *machines) {
    return (BuildQuestion){.request = *request, .source = LIST_PLANNED, .machines = *machines};
}

/* PTX will do only for a GPU that no toolkit has SASS for. */
static bool needs_sass(const Planner *planner, int gpu) {
    VEC_EACH (const Toolkit, toolkit, &planner->toolkits) {
        BuildQuestion question =
            question_for(planner->request, &(MachineVec){&(Machine){.gpu = {"", gpu}}, 1, 0});
        Build build = judge_list(&question, toolkit);
        if (best_code_for(toolkit->policy, &build.codes, CODE_SASS, gpu)) {
            return true;
        }
    }
    return false;
}

static void fill_reaches_of_gpu(Planner *planner, const Machine *first) {
    int gpu = first->gpu.number;
    BuildQuestion question = question_for(planner->request, &(MachineVec){(Machine *)first, 1, 0});
    bool wants_sass = needs_sass(planner, gpu);
    for (size_t i = 0; i < planner->toolkits.len; i++) {
        const Toolkit *toolkit = &planner->toolkits.at[i];
        if (!jetpack_takes(toolkit->policy, gpu, toolkit->entry.version)) {
            continue;
        }
        Build build = judge_list(&question, toolkit);
        CodeVec codes = wants_sass ? codes_of_kind(&build.codes, CODE_SASS) : build.codes;
        bool has_code = !diags_errors(&build.diags) && codes_serve(toolkit->policy, &codes, gpu);
        Reach without = toolkit_has(toolkit, target_plain(toolkit_number_for(toolkit, gpu))) ? REACH_KNOWS_GPU
                                                                                             : REACH_NONE;
        for (size_t j = (size_t)(first - planner->machines->at); j < planner->machines->len; j++) {
            const Machine *machine = &planner->machines->at[j];
            if (machine->gpu.number == gpu) {
                Reach reach = !has_code                                 ? without
                              : site_passes(&question, &build, machine) ? REACH_RUNS
                                                                        : REACH_HAS_CODE;
                planner->reaches[i * planner->machines->len + j] = (unsigned char)reach;
            }
        }
    }
}

static Planner start_planner(const Request *request, const MachineVec *machines) {
    const Policy *policy = request->rules->policy;
    Planner planner = {.request = request,
                       .machines = machines,
                       .reaches = arena_alloc(policy->toolkits.len * machines->len)};
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        VEC_PUSH(&planner.toolkits, toolkit_listed(policy, entry));
    }
    bool is_seen[FUTURE_GPU] = {false};
    VEC_EACH (const Machine, machine, machines) {
        if (!is_seen[machine->gpu.number]) {
            Arena *scratch = scratch_begin();
            fill_reaches_of_gpu(&planner, machine);
            scratch_free(scratch);
        }
        is_seen[machine->gpu.number] = true;
    }
    return planner;
}

static size_t count_reached(const Planner *planner, size_t toolkit, const IntVec *machines, Reach least) {
    size_t count = 0;
    VEC_EACH (const int, machine, machines) {
        count += reach_of(planner, toolkit, (size_t)*machine) >= least;
    }
    return count;
}

/* The newest that runs on all these machines, or -1. */
static int newest_for(const Planner *planner, const IntVec *machines) {
    int toolkit = (int)planner->toolkits.len - 1;
    while (toolkit >= 0 && count_reached(planner, (size_t)toolkit, machines, REACH_RUNS) < machines->len) {
        toolkit--;
    }
    return toolkit;
}

/* The one with code for most machines, then that runs on most, then that knows most of their GPUs. Of equals
 * it is the newest, unless a driver stands in the way: the oldest asks least of that. */
static size_t nearest_for(const Planner *planner, const IntVec *machines) {
    size_t best = 0;
    uint64_t best_score = 0;
    for (size_t i = 0; i < planner->toolkits.len; i++) {
        uint64_t with_code = count_reached(planner, i, machines, REACH_HAS_CODE);
        uint64_t running = count_reached(planner, i, machines, REACH_RUNS);
        uint64_t score = (with_code * (machines->len + 1) + running) * (machines->len + 1) +
                         count_reached(planner, i, machines, REACH_KNOWS_GPU);
        best = score > best_score || (score == best_score && running == with_code) ? i : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

static IntVec sites_where(const Planner *planner, const IntVec *machines, size_t toolkit, bool runs) {
    IntVec chosen = {0};
    VEC_EACH (const int, machine, machines) {
        if ((reach_of(planner, toolkit, (size_t)*machine) == REACH_RUNS) == runs) {
            VEC_PUSH(&chosen, *machine);
        }
    }
    return chosen;
}

/* Some build must serve the machine that is stuck on the oldest toolkits, so each that can is tried; one that
 * serves no more than a newer one is passed over. Fills in `chosen` only where it succeeds. */
static bool cover(const Planner *planner, const IntVec *machines, size_t most, IntVec *chosen) {
    if (!machines->len || !most) {
        return !machines->len;
    }
    int stuck = machines->at[0];
    int newest = newest_for(planner, &(IntVec){&stuck, 1, 0});
    VEC_EACH (int, machine, machines) {
        int own = newest_for(planner, &(IntVec){machine, 1, 0});
        stuck = own < newest ? *machine : stuck;
        newest = own < newest ? own : newest;
    }
    for (int toolkit = newest; toolkit >= 0; toolkit--) {
        IntVec served = sites_where(planner, machines, (size_t)toolkit, true);
        IntVec rest = sites_where(planner, machines, (size_t)toolkit, false);
        if (reach_of(planner, (size_t)toolkit, (size_t)stuck) == REACH_RUNS &&
            newest_for(planner, &served) == toolkit && cover(planner, &rest, most - 1, chosen)) {
            VEC_PUSH(chosen, toolkit);
            return true;
        }
    }
    return false;
}

static PlannedBuild plan_with(const Request *request, const MachineVec *machines, const Toolkit *toolkit) {
    PlannedBuild planned = {.question = question_for(request, machines)};
    planned.build = judge_build(&planned.question, toolkit);
    return planned;
}

static int compare_newest_first(const void *a, const void *b) {
    return *(const int *)b - *(const int *)a;
}

/* Each machine goes to the newest of the builds that serves it. */
static PlannedBuildVec divide(const Planner *planner, IntVec machines) {
    IntVec chosen = {0};
    for (size_t most = 1; !cover(planner, &machines, most, &chosen); most++) {
    }
    VEC_SORT(&chosen, compare_newest_first);
    PlannedBuildVec builds = {0};
    VEC_EACH (const int, toolkit, &chosen) {
        IntVec served = sites_where(planner, &machines, (size_t)*toolkit, true);
        MachineVec own = {0};
        VEC_EACH (const int, machine, &served) {
            VEC_PUSH(&own, planner->machines->at[*machine]);
        }
        VEC_PUSH(&builds,
                 plan_with(planner->request, &own, &planner->toolkits.at[newest_for(planner, &served)]));
        machines = sites_where(planner, &machines, (size_t)*toolkit, false);
    }
    return builds;
}

/* The toolkit that comes nearest to it says why. */
static void report_unserved(const Planner *planner, int index, Diags *diags) {
    const Machine *machine = &planner->machines->at[index];
    if (diags_count_unkept(diags, LEVEL_ERROR)) {
        return;
    }
    size_t nearest = nearest_for(planner, &(IntVec){&index, 1, 0});
    PlannedBuild attempt =
        plan_with(planner->request, &(MachineVec){(Machine *)machine, 1, 0}, &planner->toolkits.at[nearest]);
    const Toolkit *toolkit = attempt.build.toolkit;
    const Policy *policy = planner->request->rules->policy;
    if (!jetpack_takes(policy, machine->gpu.number, toolkit->entry.version)) {
        diag_error(diags, DIAG_NO_ONE_TOOLKIT, "no toolkit serves %s", gpu_prose(&machine->gpu))->note =
            jetpack_note(policy, machine->gpu.number);
        return;
    }
    VEC_EACH (Diag *const, cause, &attempt.build.diags.kept) {
        if ((*cause)->level == LEVEL_ERROR) {
            Diag *diag = diag_error(diags, (*cause)->kind, "no toolkit serves %s with %s",
                                    gpu_prose(&machine->gpu), driver_prose(machine->driver));
            diag->code = (*cause)->code;
            diag->note = strstr((*cause)->message, toolkit->name)
                             ? (*cause)->message
                             : str_format("with %s, %s", toolkit->name, (*cause)->message);
            return;
        }
    }
    diag_error(diags, DIAG_NO_ONE_TOOLKIT, "no toolkit's SASS serves %s with %s", gpu_prose(&machine->gpu),
               driver_prose(machine->driver));
}

static BuildPlan plan_of_several(const Planner *planner, const IntVec *all) {
    size_t nearest = nearest_for(planner, all);
    BuildPlan plan = {.whole = plan_with(planner->request, planner->machines, &planner->toolkits.at[nearest]),
                      .rests_on_ptx = count_reached(planner, nearest, all, REACH_HAS_CODE) < all->len};
    IntVec servable = {0};
    VEC_EACH (int, machine, all) {
        if (newest_for(planner, &(IntVec){machine, 1, 0}) >= 0) {
            VEC_PUSH(&servable, *machine);
        } else {
            report_unserved(planner, *machine, &plan.diags);
        }
    }
    plan.builds = divide(planner, servable);
    if (plan.builds.len > 1) {
        diag_error(&plan.diags, DIAG_NO_ONE_TOOLKIT,
                   "no one toolkit serves all these GPUs and drivers; it takes %zu builds", plan.builds.len);
    }
    return plan;
}

BuildPlan judge_plan(const Request *request, const MachineVec *machines, const Toolkit *toolkit) {
    if (!toolkit) {
        Planner planner = start_planner(request, machines);
        IntVec all = {0};
        for (size_t i = 0; i < machines->len; i++) {
            VEC_PUSH(&all, (int)i);
        }
        int newest = newest_for(&planner, &all);
        if (newest < 0) {
            return plan_of_several(&planner, &all);
        }
        toolkit = &planner.toolkits.at[newest];
    }
    PlannedBuild whole = plan_with(request, machines, toolkit);
    return (BuildPlan){
        .serves_all = !diags_errors(&whole.build.diags), .whole = whole, .diags = whole.build.diags};
}

static bool boards_take(const void *subject, const Fix *fix, const BuildQuestion *changed,
                        const Build *build) {
    (void)subject;
    (void)fix;
    VEC_EACH (const Machine, machine, &changed->machines) {
        if (!jetpack_takes(build->toolkit->policy, machine->gpu.number, build->toolkit->entry.version)) {
            return false;
        }
    }
    return true;
}

FixVec plan_fixes(const BuildPlan *plan) {
    const Build *build = &plan->whole.build;
    FixQuestion question = {.build = plan->whole.question,
                            .toolkits = toolkits_of_one(build->toolkit),
                            .test = plan->rests_on_ptx ? boards_take : NULL};
    FixVec fixes = {0};
    if (diags_errors(&build->diags) || !boards_take(NULL, NULL, &question.build, build)) {
        fixes = find_fixes(&question);
    } else {
        VEC_PUSH(&fixes, (Fix){0});
    }
    VEC_EACH (Fix, fix, &fixes) {
        fix->cuda =
            plan->rests_on_ptx && !version_known(fix->cuda) ? build->toolkit->entry.version : fix->cuda;
    }
    return fixes;
}
