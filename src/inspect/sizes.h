/* The bytes of each target in many files. */
#ifndef NVCC_ARCH_INSPECT_SIZES_H
#define NVCC_ARCH_INSPECT_SIZES_H

#include "inspect/inventory.h"

typedef struct {
    CodeKind kind;
    Target target;
    uint64_t bytes;
    uint64_t needless; /* of those, what a build with --minimal would leave out */
    uint64_t old_bytes;
} TargetSize;

typedef VEC(TargetSize) TargetSizeVec;

/* Without link stubs, in the order of a resolved list. `old` is an earlier build, or null. */
TargetSizeVec sizes_of(const Policy *policy, const Inventory *inventory, const Inventory *old);

#endif
