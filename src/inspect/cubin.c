/* A cubin: an ELF file that is one SASS image. */
#include "inspect/elf_sections.h"

#include <string.h>

enum { SECOND_LAYOUT = 8, ELF_VERSION = 1, PROGRAM_ROW = 56 };
enum { FIRST_LAYOUT_FLAG_A = 0x800, SECOND_LAYOUT_FLAG_A = 0x8 };

static Target target_in_header(const uint8_t *header) {
    uint32_t flags = le32(header + 48);
    bool is_second = header[8] >= SECOND_LAYOUT;
    bool is_a = flags & (is_second ? SECOND_LAYOUT_FLAG_A : FIRST_LAYOUT_FLAG_A);
    return (Target){(int)(flags >> (is_second ? 8 : 0) & 0xFF), is_a ? SUFFIX_A : SUFFIX_NONE};
}

/* The note holds the version and options of the tool that made the file. Nothing else tells an f target. */
static void read_tool_note(Region note, Target *target, Contents *contents) {
    char text[WINDOW_SIZE] = {0};
    region_peek(note, 0, text, sizeof text - 1);
    for (const char *part = text; part < text + sizeof text; part += strlen(part) + 1) {
        const char *release = strstr(part, ", release ");
        const char *arch = strstr(part, "-arch sm_");
        Target named;
        if (release && !version_known(contents->toolkit)) {
            contents->toolkit = version_leading(release + strlen(", release "));
        }
        if (arch && target_scan(arch + strlen("-arch sm_"), &named) && named.number == target->number) {
            *target = named;
            return;
        }
    }
}

static bool read_target_and_toolkit(Region file, Target *target, Contents *contents) {
    Elf elf;
    if (!elf_open(&elf, file, contents)) {
        return false;
    }
    *target = target_in_header(elf.header);
    Region programs; /* they come last, so this finds a file that is cut */
    if (!target->number ||
        !region_table(file, le64(elf.header + 32), le16(elf.header + 56), PROGRAM_ROW, &programs)) {
        return damaged(contents, "its header");
    }
    int version = le16(elf.header + 20); /* the toolkit's, in the first layout */
    if (version > ELF_VERSION) {
        contents->toolkit = version_make(version / 10, version % 10);
    }
    ElfSection section;
    for (uint64_t i = 0; i < elf.section_count && elf_section(&elf, i, &section, contents); i++) {
        if (str_equal(section.name, ".note.nv.tkinfo")) {
            read_tool_note(section.bytes, target, contents);
            break;
        }
    }
    return true;
}

Version cubin_toolkit(Region cubin) {
    uint8_t head[HEAD_SIZE];
    region_peek(cubin, 0, head, sizeof head);
    Contents own = {0};
    Target target;
    return is_cubin(head) && read_target_and_toolkit(cubin, &target, &own) ? own.toolkit : (Version){0};
}

bool read_cubin(Region file, Contents *contents) {
    Target target;
    Contents own = {0};
    bool ok = read_target_and_toolkit(file, &target, &own);
    contents->fault = own.fault;
    note_toolkit(contents, own.toolkit);
    return ok && add_module(contents, 0, ROLE_PLAIN) &&
           add_image(contents, (StoredImage){.bytes = file.size, .target = target, .kind = CODE_SASS});
}
