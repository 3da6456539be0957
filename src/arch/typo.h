/* Names the mistake in an item that means nothing. */
#ifndef NVCC_ARCH_ARCH_TYPO_H
#define NVCC_ARCH_ARCH_TYPO_H

#include "arch/arch.h"
#include "policy/policy.h"

typedef struct {
    const char *note;
    const char *correction; /* may be null */
} Hint;

Hint typo_hint(const Policy *policy, Catalogue *catalogue, const Item *item);
/* Where `text` is a toolkit's version ("11.8", "118", "cu118"), a note that says so; else null. */
const char *toolkit_version_note(const Policy *policy, const char *text);

#endif
