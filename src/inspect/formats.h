/* What the readers of the formats share. Each adds to the contents, and returns false after a fault. */
#ifndef NVCC_ARCH_INSPECT_FORMATS_H
#define NVCC_ARCH_INSPECT_FORMATS_H

#include "inspect/contents.h"

/* The first bytes of a file, zeroed past its end, are enough to tell every format but PTX. */
enum { HEAD_SIZE = 64 };

bool is_elf(const uint8_t *head);
bool is_cubin(const uint8_t *head);
bool is_pe(Region file, const uint8_t *head);
bool is_coff(const uint8_t *head);
bool is_fatbin(const uint8_t *head);
bool is_ptx(Region file);

bool read_elf(Region file, Contents *contents);
bool read_cubin(Region file, Contents *contents);
bool read_pe(Region file, Contents *contents);
bool read_coff(Region file, Contents *contents);
bool read_static_library(Region file, Contents *contents);
bool read_fatbin(Region file, Contents *contents);
bool read_ptx(Region file, Contents *contents);

BinaryFormat format_of(Region file);
/* Passes over other formats, such as an import stub. No linker looks into a library within a library. */
bool read_object(Region file, Contents *contents);
/* A run of containers that the host file loads at `address`. */
bool read_containers(Region region, uint64_t address, Role role, Contents *contents);

/* The toolkit that made a cubin; unknown where it does not tell. */
Version cubin_toolkit(Region cubin);

bool add_module(Contents *contents, uint64_t address, Role role);
/* To the last module. */
bool add_image(Contents *contents, StoredImage image);
void note_toolkit(Contents *contents, Version toolkit);
/* Records that `part`, such as "its section table", is cut or corrupt. Returns false. */
bool damaged(Contents *contents, const char *part);

#endif
