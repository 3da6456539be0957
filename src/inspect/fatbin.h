/* The headers in a fat binary, for its reader and for the search alike. */
#ifndef NVCC_ARCH_INSPECT_FATBIN_H
#define NVCC_ARCH_INSPECT_FATBIN_H

#include "inspect/region.h"

#define CONTAINER_MAGIC 0xBA55ED50U

enum { CONTAINER_HEADER = 16, SHORTEST_ENTRY_HEADER = 48, ENTRY_HEADER = 64, HIGHEST_NUMBER = 999 };
enum { KIND_PTX = 1, KIND_SASS = 2, KIND_LTO = 8 };
enum { FLAG_A = 0x100000, FLAG_F = 0x200000, FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000 };
enum { LARGEST_SAMPLE = 8 << 20 };

typedef struct {
    unsigned kind;
    unsigned version; /* of this header */
    uint32_t header_size;
    uint32_t number;
    uint64_t payload_size;
    uint64_t unpacked_size;
    uint64_t flags;
    uint16_t major; /* the version of the code: the ISA of PTX, the layout of SASS */
    uint16_t minor;
} ImageHeader;

static inline ImageHeader entry_of(const uint8_t header[ENTRY_HEADER]) {
    uint64_t flags = le64(header + 40);
    return (ImageHeader){.kind = le16(header),
                         .version = le16(header + 2),
                         .header_size = le32(header + 4),
                         .number = le32(header + 28),
                         .payload_size = le64(header + 8),
                         .unpacked_size = le64(header + (flags & (FLAG_LZ4 | FLAG_ZSTD) ? 56 : 8)),
                         .flags = flags,
                         .major = le16(header + 26),
                         .minor = le16(header + 24)};
}

static inline bool entry_is_known(const ImageHeader *entry) {
    return entry->kind == KIND_PTX || entry->kind == KIND_SASS || entry->kind == KIND_LTO;
}

static inline bool entry_has_target(const ImageHeader *entry) {
    return entry->number > 0 && entry->number <= HIGHEST_NUMBER;
}

/* Whether its payload is a cubin that is to be asked for its toolkit. A link may join the code of several
 * toolkits, whose headers differ in size, so one of each size is asked. `sizes` has a bit for those that
 * were. */
static inline bool take_as_sample(const ImageHeader *entry, uint64_t *sizes) {
    uint64_t bit = (uint64_t)1 << (entry->header_size / 8 % 64);
    bool is_sample = !(*sizes & bit) && entry->kind == KIND_SASS &&
                     !(entry->flags & (FLAG_LZ4 | FLAG_ZSTD)) && entry->payload_size <= LARGEST_SAMPLE;
    *sizes |= is_sample ? bit : 0;
    return is_sample;
}

/* False unless the entry at `offset` lies within `entries`. */
static inline bool entry_payload(const ImageHeader *entry, Region entries, uint64_t offset, Region *payload) {
    return entry->header_size >= SHORTEST_ENTRY_HEADER &&
           region_part(entries, offset + entry->header_size, entry->payload_size, payload);
}

#endif
