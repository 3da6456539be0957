/* What the files of commands/ share. */
#ifndef NVCC_ARCH_COMMANDS_INTERNAL_H
#define NVCC_ARCH_COMMANDS_INTERNAL_H

#include "cli/cli.h"

extern const CliCommand flags_command;
extern const CliCommand check_command;
extern const CliCommand plan_command;
extern const CliCommand list_command;
extern const CliCommand policy_command;
/* For the CMake package alone, so neither help nor a spelling hint names it. */
extern const CliCommand cmake_command;

/* planner.c: what do I build with, for these GPUs and drivers? */

typedef struct {
    bool serves_all;
    VEC(Build) builds; /* the one that serves all, or else the fewest that serve each machine that any can */
    VerdictVec verdicts; /* for each machine: of its own build, or else of the toolkit that comes nearest */
    FixVec fixes;
    Diags diags;
} Plan;

/* `toolkit` is null, to choose the newest whose SASS runs on every machine. Each machine has a GPU. */
Plan judge_plan(const Request *request, const MachineVec *machines, const Toolkit *toolkit);

/* policy.c: how a toolkit as the policy has it differs from what its nvcc says. */
Diags judge_policy_entry(const Toolkit *toolkit, const NvccFacts *real);

#endif
