#include "inspect/elf_sections.h"

#include <string.h>

enum { ROW_SIZE = 64, TYPE_NULL = 0, TYPE_NO_BITS = 8, INDEX_ELSEWHERE = 0xFFFF, MACHINE_CUDA = 190 };

bool is_elf(const uint8_t *head) {
    return memcmp(head, "\177ELF\2\1", 6) == 0;
}

bool is_cubin(const uint8_t *head) {
    return is_elf(head) && le16(head + 18) == MACHINE_CUDA;
}

bool elf_section(Elf *elf, uint64_t index, ElfSection *section, Contents *contents) {
    const uint8_t *row = window_at(&elf->table, index * ROW_SIZE, ROW_SIZE);
    if (!row) {
        return damaged(contents, "its section table");
    }
    *section = (ElfSection){.type = le32(row + 4), .link = le32(row + 40), .address = le64(row + 16)};
    window_text(&elf->names, le32(row), section->name, sizeof section->name);
    bool is_stored = section->type != TYPE_NULL && section->type != TYPE_NO_BITS;
    /* A cubin has sections of its own types, such as for shared memory, that take no room either. */
    return region_part(elf->file, is_stored ? le64(row + 24) : 0, is_stored ? le64(row + 32) : 0,
                       &section->bytes) ||
           is_cubin(elf->header) || damaged(contents, "a section");
}

bool elf_open(Elf *elf, Region file, Contents *contents) {
    elf->file = file;
    if (!region_read(file, 0, elf->header, sizeof elf->header)) {
        return damaged(contents, "its header");
    }
    uint64_t offset = le64(elf->header + 40);
    if (offset == 0) {
        contents->fault = "its section table has been stripped";
        return false;
    }
    /* Numbers too large for the header are in the first row. */
    uint8_t first[ROW_SIZE];
    region_peek(file, offset, first, sizeof first);
    elf->section_count = le16(elf->header + 60) ? le16(elf->header + 60) : le64(first + 32);
    uint32_t names_index =
        le16(elf->header + 62) == INDEX_ELSEWHERE ? le32(first + 40) : le16(elf->header + 62);
    Region table;
    if (le16(elf->header + 58) != ROW_SIZE ||
        !region_table(file, offset, elf->section_count, ROW_SIZE, &table)) {
        return damaged(contents, "its section table");
    }
    window_open(&elf->table, table);
    window_open(&elf->names, (Region){file.source, 0, 0});
    ElfSection names = {0};
    if (!elf_section(elf, names_index, &names, contents)) {
        return false;
    }
    window_open(&elf->names, names.bytes);
    return names.bytes.size || damaged(contents, "its table of section names");
}
