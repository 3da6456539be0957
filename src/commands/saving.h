/* What --minimal would do. */
#ifndef NVCC_ARCH_COMMANDS_SAVING_H
#define NVCC_ARCH_COMMANDS_SAVING_H

#include "arch/arch.h"

typedef struct {
    CodeVec minimal;
    CodeVec saved;   /* the SASS that would go */
    Target stand_in; /* the oldest that would do the work of newer targets */
    StrVec newer;    /* those targets */
} Saving;

Saving judge_saving(const Policy *policy, const CodeVec *codes);

#endif
