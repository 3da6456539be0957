/* The folder of a shim: its nvcc, the links to the real toolkit, and the scripts that activate it. */
#ifndef NVCC_ARCH_SHIM_FOLDER_H
#define NVCC_ARCH_SHIM_FOLDER_H

#include "machine/machine.h"
#include "shim/shim.h"

typedef struct {
    const Shim *shim;
    const NvccLayout *layout;
    const char *summary; /* for people */
} ShimContent;

typedef struct {
    const char *nvcc;       /* null after an error */
    const char *activation; /* what to type */
    bool was_different;     /* it took the place of a shim with other settings */
} ShimWritten;

/* The real path of a folder that is new, empty or a shim; null after an error. */
const char *shim_folder_make(const char *path, Diags *diags);
/* Replaces what an earlier shim made there, and nothing else. */
ShimWritten shim_folder_write(const char *folder, const ShimContent *content, Diags *diags);

#endif
