/* An ELF file says only at its end where its sections are, and a large one in an archive can neither be held
 * in memory nor be read twice in time. An excerpt keeps, as the file goes by, the parts that its reader is
 * likely to ask for. A read of any other part fails, so an answer is either exact or known to be missing. */
#ifndef NVCC_ARCH_INSPECT_EXCERPT_H
#define NVCC_ARCH_INSPECT_EXCERPT_H

#include "inspect/stream.h"

/* Whether a file that starts with these bytes is a program or shared library, whose layout is regular enough.
 */
bool suits_excerpt(Region start);

/* Reads `size` bytes, of which `start` is a copy of the first. The excerpt lives in `room` and the current
 * arena. */
ByteSource excerpt_of(Stream stream, uint64_t size, Region start, uint8_t *room, size_t room_size);

#endif
