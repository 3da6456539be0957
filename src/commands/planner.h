/* What do I build with, for these GPUs and drivers? */
#ifndef NVCC_ARCH_COMMANDS_PLANNER_H
#define NVCC_ARCH_COMMANDS_PLANNER_H

#include "verdict/verdict.h"

typedef struct {
    BuildQuestion question; /* with the machines that this build is for */
    Build build;
} PlannedBuild;

typedef VEC(PlannedBuild) PlannedBuildVec;

typedef struct {
    bool serves_all;
    PlannedBuild whole; /* for all the machines: the plan, or else the attempt that came nearest */
    PlannedBuildVec
        builds;        /* where no one toolkit serves all: the fewest that serve each machine that any can */
    bool rests_on_ptx; /* the attempt is one that would be made only if its toolkit were named */
    Diags diags;
} BuildPlan;

/* `toolkit` is null, to choose the newest whose SASS runs on every machine. Each machine has a GPU. */
BuildPlan judge_plan(const Request *request, const MachineVec *machines, const Toolkit *toolkit);
/* For a plan that does not serve all. */
FixVec plan_fixes(const BuildPlan *plan);

#endif
