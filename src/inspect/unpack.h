/* Goes through an archive and those within it, in place, and hands over each member that is of interest. */
#ifndef NVCC_ARCH_INSPECT_UNPACK_H
#define NVCC_ARCH_INSPECT_UNPACK_H

#include "inspect/contents.h"

/* Of one archive with all that it holds. A large container image has 3 levels, 300,000 members and 30 GiB. */
enum { NESTING_LIMIT = 8, UNPACKED_MEMBER_LIMIT = 2000000, UNPACKED_GIB_LIMIT = 256, GROWTH_LIMIT = 200 };

/* Calls come in a scratch arena. A path is like "x.whl!/pkg/lib.so". */
typedef struct {
    void *context;
    bool is_named; /* by the user, and not just met in a folder */
    /* Whether a member that is no built file is wanted all the same. */
    bool (*wants)(const char *path);
    /* Where a read of the region fails, it does nothing and returns false, and the member may come again. */
    bool (*on_member)(void *context, const char *path, Region bytes);
    /* For an inner archive. The direct members of a named one are its parts, as of a .conda or an image. */
    void (*on_fault)(void *context, const char *path, const char *fault, bool is_named_part);
    void (*on_progress)(void *context, const char *path, uint64_t bytes);
} Unpacker;

/* Returns why it could not be read to its end, or null. */
const char *unpack(const Unpacker *unpacker, const char *path, Region file, BinaryFormat format);

#endif
