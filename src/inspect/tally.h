/* The images of a file, added up by target and kind. */
#ifndef NVCC_ARCH_INSPECT_TALLY_H
#define NVCC_ARCH_INSPECT_TALLY_H

#include "inspect/contents.h"

typedef struct {
    Role role;
    CodeKind kind;
    Target target;
    size_t count;
    size_t modules; /* a module can hold two images of one target, built from different virtual ones */
    uint64_t bytes;
    Version isa; /* the newest, of PTX */
} Tally;

typedef VEC(Tally) TallyVec;

/* In the order of roles, and then of a resolved list. */
TallyVec tally_images(const Contents *contents);
/* Adds up the roles from `first` to `last`, as if all were the first. */
TallyVec tally_roles(const TallyVec *tallies, Role first, Role last);
/* Unknown unless it is PTX. It has no text. */
Version image_isa(const StoredImage *image);

#endif
