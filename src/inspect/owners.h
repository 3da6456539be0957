/* Which installed package a file belongs to, by the lists that pip and conda keep. */
#ifndef NVCC_ARCH_INSPECT_OWNERS_H
#define NVCC_ARCH_INSPECT_OWNERS_H

#include "base/base.h"
#include "inspect/region.h"

typedef struct {
    Map by_path;
} Owners;

/* NAME.dist-info/RECORD, or conda-meta/NAME.json */
bool is_package_list(const char *path);
/* Works in the current arena, and copies what is kept to `home`. */
void owners_read(Owners *owners, Arena *home, const char *path, Region list);
/* Null where no list has it. */
const char *owner_of(const Owners *owners, const char *path);

#endif
