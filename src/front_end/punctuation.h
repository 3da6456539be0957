/* The brackets and quotes that nvcc takes in an architecture option, as measured on releases 11.8 to 13.3. */
#ifndef NVCC_ARCH_FRONT_END_PUNCTUATION_H
#define NVCC_ARCH_FRONT_END_PUNCTUATION_H

#include "arch/arch.h"
#include "front_end/front_end.h"

/* The option's value as this toolkit's nvcc gets to see it. */
const char *value_as_seen(const Command *command, const Occurrence *occurrence, const Toolkit *toolkit);

/* Why nvcc refuses the option for its punctuation alone, or null. */
const char *punctuation_fault(const Command *command, const Occurrence *occurrence, const Toolkit *toolkit);

#endif
