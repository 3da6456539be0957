/* From the paths that were named to the files in them, each once. */
#ifndef NVCC_ARCH_INSPECT_WALK_H
#define NVCC_ARCH_INSPECT_WALK_H

#include "inspect/inventory.h"

typedef struct {
    bool is_check;  /* the files are to be compared with a list */
    bool is_strict; /* what cannot be read is an error, wherever it is */
    bool is_quick;  /* embedded code is not searched for */
    /* Told of each further `bytes` that were gone through, in a scratch arena. */
    void (*on_progress)(const char *path, uint64_t bytes);
} WalkOptions;

/* Adds the files that were named, and those with GPU code in the folders and archives that were. False after
 * an error. */
bool walk_paths(const StrVec *paths, const WalkOptions *options, Inventory *inventory, Diags *diags);

#endif
