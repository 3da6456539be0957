/* What do I build with, for these GPUs and drivers? */
#ifndef NVCC_ARCH_COMMANDS_PLANNER_H
#define NVCC_ARCH_COMMANDS_PLANNER_H

#include "verdict/verdict.h"

typedef struct {
    bool serves_all;
    VEC(Build) builds; /* the one that serves all, or else the fewest that serve each machine that any can */
    VerdictVec verdicts; /* for each machine: of its own build, or else of the toolkit that comes nearest */
    FixVec fixes;
    Diags diags;
} Plan;

/* `toolkit` is null, to choose the newest whose SASS runs on every machine. Each machine has a GPU. */
Plan judge_plan(const Request *request, const MachineVec *machines, const Toolkit *toolkit);

#endif
