/* The members of one archive, in order, through libarchive, which must have been loaded. */
#ifndef NVCC_ARCH_INSPECT_ARCHIVE_H
#define NVCC_ARCH_INSPECT_ARCHIVE_H

#include "inspect/contents.h"
#include "inspect/stream.h"

typedef struct Archive Archive;

typedef struct {
    const char *name; /* valid until the next member */
    uint64_t size;
    bool has_size; /* all do but the content of a file that is only compressed */
    bool is_file;  /* and not a folder or link */
} Member;

/* Neither gives null. A zip file needs a region, since its list of members is at its end. */
Archive *archive_of_region(Region region, BinaryFormat format);
Archive *archive_of_stream(Stream stream, BinaryFormat format);
/* False at the end, and after a fault. */
bool archive_next(Archive *archive, Member *member);
/* Of the current member. */
Stream archive_stream(Archive *archive);
/* Why it cannot be read to its end, or null. */
const char *archive_fault(const Archive *archive);
void archive_close(Archive *archive);

#endif
