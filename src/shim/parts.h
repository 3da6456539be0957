/* What a shim holds beside its nvcc. */
#ifndef NVCC_ARCH_SHIM_PARTS_H
#define NVCC_ARCH_SHIM_PARTS_H

#include "machine/machine.h"
#include "shim/activate.h"

/* Marks the folder as a shim. After the summary it lists what was made, a line each. */
#define SHIM_RECORD "nvcc-arch-shim.txt"

typedef struct {
    const char *name;   /* within the folder */
    const char *target; /* of a link, or null */
    bool is_selective;  /* it is a folder of links to what is the toolkit's in `target` */
    Buf content;        /* of a file */
} Part;

typedef VEC(Part) PartVec;

PartVec shim_parts(const char *folder, const char *cuda, const NvccLayout *layout,
                   const Activation *activation);
bool part_write(const char *path, const Part *part);

#endif
