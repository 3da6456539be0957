/* What is kept of the files that were read: little enough for a hundred thousand of them. */
#ifndef NVCC_ARCH_INSPECT_INVENTORY_H
#define NVCC_ARCH_INSPECT_INVENTORY_H

#include "inspect/tally.h"
#include "verdict/verdict.h"

/* Modules with the same role and the same images, which thus run on the same GPUs. */
typedef struct {
    Role role;
    size_t count;
    ImageVec images; /* never empty; their ISAs have no text */
} ModuleGroup;

/* All that decides where a file runs. Files that agree in it share one. */
typedef struct {
    size_t index; /* in the inventory */
    VEC(ModuleGroup) groups;
    const char *runtime;
    Version toolkit;
    int second_layout;
    size_t unknown_modules; /* that have only images of a kind that is not known here */
    bool links_are_empty;   /* what its device links made is too small for a kernel */
    bool is_ptx_file;
    bool is_for_windows;
    bool is_quick;
} FileCode;

typedef struct {
    const char *path;
    const char *package; /* that installed it, or null */
    const FileCode *code;
    TallyVec tallies;
    uint64_t size;
    BinaryFormat
        format;    /* BINARY_FOREIGN is a folder; it and an archive are listed only for having no GPU code */
    bool is_named; /* itself, or the archive that it is in */
} BuiltFile;

typedef struct {
    VEC(BuiltFile) files;
    VEC(const FileCode *) codes;
    Map codes_by_key;
} Inventory;

/* Works in the current arena, and copies what is kept to `home`, where the inventory lives. */
void inventory_add(Inventory *inventory, Arena *home, const char *path, const Contents *contents,
                   bool is_named);

size_t count_modules(const FileCode *code, Role role);

#endif
