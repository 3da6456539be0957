/* A toolkit as the policy has it, against what its nvcc says. */
#ifndef NVCC_ARCH_COMMANDS_POLICY_H
#define NVCC_ARCH_COMMANDS_POLICY_H

#include "arch/arch.h"
#include "machine/machine.h"

/* The differences. */
Diags judge_policy_entry(const Toolkit *toolkit, const NvccFacts *real);

#endif
