/* Tells the format of a file, and reads one that has no members. */
#include "inspect/formats.h"

#include <string.h>

enum { TAR_MARK = 257, SMALLEST_ZIP = 22 };

static bool is_compressed(const uint8_t *head) {
    static const char *const marks[] = {"\x1F\x8B\x08",
                                        "\x28\xB5\x2F\xFD",
                                        "\xFD\x37zXZ",
                                        "\x04\x22\x4D\x18",
                                        "\x50\x2A\x4D\x18" /* as pzstd starts */,
                                        "LZIP\1",
                                        "\x1F\x9D"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (memcmp(head, marks[i], strlen(marks[i])) == 0) {
            return true;
        }
    }
    return memcmp(head, "BZh", 3) == 0 && memcmp(head + 4, "1AY&SY", 6) == 0;
}

static BinaryFormat archive_format_of(const uint8_t *head, uint64_t size) {
    if (size >= SMALLEST_ZIP && (memcmp(head, "PK\3\4", 4) == 0 || memcmp(head, "PK\5\6", 4) == 0)) {
        return BINARY_ZIP;
    }
    if (memcmp(head + TAR_MARK, "ustar", 6) == 0 || memcmp(head + TAR_MARK, "ustar  ", 8) == 0) {
        return BINARY_TAR;
    }
    if (memcmp(head, "!<arch>\ndebian-binary", 21) == 0) {
        return BINARY_DEB;
    }
    return is_compressed(head) ? BINARY_COMPRESSED : BINARY_FOREIGN;
}

static bool is_static_library(const uint8_t *head) {
    return memcmp(head, "!<arch>\n", 8) == 0 || memcmp(head, "!<thin>\n", 8) == 0;
}

BinaryFormat format_of(Region file) {
    uint8_t head[TAR_BLOCK];
    region_peek(file, 0, head, sizeof head);
    BinaryFormat archive = archive_format_of(head, file.size);
    return archive                   ? archive
           : is_cubin(head)          ? BINARY_CUBIN
           : is_elf(head)            ? BINARY_ELF
           : is_pe(file, head)       ? BINARY_PE
           : is_coff(head)           ? BINARY_COFF
           : is_static_library(head) ? BINARY_STATIC_LIBRARY
           : is_fatbin(head)         ? BINARY_FATBIN
           : is_ptx(file)            ? BINARY_PTX
                                     : BINARY_FOREIGN;
}

bool read_object(Region file, Contents *contents) {
    static bool (*const readers[BINARY_FORMAT_COUNT])(Region, Contents *) = {
        [BINARY_ELF] = read_elf,       [BINARY_PE] = read_pe,       [BINARY_COFF] = read_coff,
        [BINARY_FATBIN] = read_fatbin, [BINARY_CUBIN] = read_cubin, [BINARY_PTX] = read_ptx,
    };
    BinaryFormat format = format_of(file);
    return !readers[format] || readers[format](file, contents);
}
