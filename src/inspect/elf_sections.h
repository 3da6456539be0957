/* The section table of a 64-bit little-endian ELF file, for host files and cubins alike. */
#ifndef NVCC_ARCH_INSPECT_ELF_SECTIONS_H
#define NVCC_ARCH_INSPECT_ELF_SECTIONS_H

#include "inspect/host.h"

enum { ELF_RELOCATIONS = 4, ELF_DYNAMIC = 6 };

typedef struct {
    Region file;
    uint8_t header[HEAD_SIZE];
    uint64_t section_count;
    Window table;
    Window names;
} Elf;

typedef struct {
    char name[SECTION_NAME_SIZE];
    uint32_t type;
    uint32_t link;
    uint64_t address;
    Region bytes; /* empty where it takes no room in the file */
} ElfSection;

bool elf_open(Elf *elf, Region file, Contents *contents);
bool elf_section(Elf *elf, uint64_t index, ElfSection *section, Contents *contents);

#endif
