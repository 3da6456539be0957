/* ELF objects, programs and shared libraries of the host. */
#include "inspect/elf_sections.h"

enum { DYNAMIC_ROW = 16, TAG_END = 0, TAG_NEEDED = 1, RELOCATION_ROW = 24 };

static bool read_needed(Elf *elf, const ElfSection *dynamic, HostFile *host) {
    ElfSection strings;
    if (!host_claim(host, dynamic->bytes) || !elf_section(elf, dynamic->link, &strings, host->contents)) {
        return false;
    }
    Window rows;
    Window names;
    window_open(&rows, dynamic->bytes);
    window_open(&names, strings.bytes);
    const uint8_t *row;
    for (uint64_t at = 0; (row = window_at(&rows, at, DYNAMIC_ROW)) != NULL && le64(row) != TAG_END;
         at += DYNAMIC_ROW) {
        if (le64(row) == TAG_NEEDED) {
            host_needs_library(host, &names, le64(row + 8));
        }
    }
    return true;
}

static int compare_addresses(const void *left, const void *right) {
    uint64_t a = ((const Wrapper *)left)->address;
    uint64_t b = ((const Wrapper *)right)->address;
    return (a > b) - (a < b);
}

static void apply_relocations(Region table, HostFile *host) {
    Window rows;
    window_open(&rows, table);
    const uint8_t *row;
    for (uint64_t at = 0; (row = window_at(&rows, at, RELOCATION_ROW)) != NULL; at += RELOCATION_ROW) {
        Wrapper key = {.address = le64(row)};
        Wrapper *pointer =
            bsearch(&key, host->wrappers.at, host->wrappers.len, sizeof key, compare_addresses);
        if (pointer) {
            pointer->value = le64(row + 16);
        }
    }
}

/* In an object, and in what LLVM's linker makes, a pointer is zero and its value is in a relocation. */
static bool relocate_wrappers(Elf *elf, HostFile *host) {
    bool has_blank = false;
    VEC_EACH (const Wrapper, pointer, &host->wrappers) {
        has_blank = has_blank || pointer->value == 0;
    }
    VEC_SORT(&host->wrappers, compare_addresses);
    for (uint64_t i = 0; has_blank && i < elf->section_count; i++) {
        ElfSection section;
        if (elf_section(elf, i, &section, host->contents) && section.type == ELF_RELOCATIONS &&
            (str_equal(section.name, ".rela.dyn") || str_equal(section.name, ".rela.nvFatBinSegment"))) {
            if (!host_claim(host, section.bytes)) {
                return false;
            }
            apply_relocations(section.bytes, host);
        }
    }
    return true;
}

bool read_elf(Region file, Contents *contents) {
    Elf elf;
    HostFile host = host_start(file, contents);
    bool ok = elf_open(&elf, file, contents);
    for (uint64_t i = 0; ok && i < elf.section_count; i++) {
        ElfSection section;
        ok = elf_section(&elf, i, &section, contents) &&
             (section.type == ELF_DYNAMIC
                  ? read_needed(&elf, &section, &host)
                  : host_read_section(&host, section.name, section.bytes, section.address));
    }
    return ok && (!host_needs_wrappers(&host) || relocate_wrappers(&elf, &host)) && host_finish(&host);
}
