#include "inspect/search.h"

#include <string.h>

#include "inspect/contents.h"

/* A container's magic number, version and header size. Its second byte is the rarest in programs. */
static const uint8_t signature[] = {0x50, 0xED, 0x55, 0xBA, 1, 0, CONTAINER_HEADER, 0};

enum { ENTRY_VERSION = 1 };

void search_start(Search *search, Region file) {
    memset(search, 0, offsetof(Search, block));
    search->file = file;
}

/* The first place where a whole container header starts, or null. */
static const uint8_t *find_header(const uint8_t *bytes, size_t size) {
    const uint8_t *last = bytes + size - CONTAINER_HEADER;
    for (const uint8_t *at = bytes; at <= last; at++) {
        const uint8_t *second = memchr(at + 1, signature[1], (size_t)(last - at) + 1);
        if (!second) {
            break;
        }
        at = second - 1;
        if (memcmp(at, signature, sizeof signature) == 0) {
            return at;
        }
    }
    return NULL;
}

static bool hold_block(Search *search) {
    if (search->offset + CONTAINER_HEADER <= extent_end(search->held)) {
        return true;
    }
    bool follows_container = search->found.len && extent_end(*VEC_LAST(&search->found)) == search->offset;
    size_t size = region_left(search->file, search->offset, follows_container ? SEARCH_GAP : SEARCH_BLOCK);
    search->held = (Extent){search->offset, size};
    return size >= CONTAINER_HEADER && region_read(search->file, search->offset, search->block, size);
}

static SearchStep look_for_container(Search *search) {
    if (search->found.len > CONTENTS_LIMIT || !hold_block(search)) {
        return SEARCH_ENDED;
    }
    const uint8_t *header = find_header(search->block + (search->offset - search->held.start),
                                        (size_t)(extent_end(search->held) - search->offset));
    if (!header) {
        search->offset = extent_end(search->held) - CONTAINER_HEADER + 1;
        return SEARCH_NOTHING;
    }
    uint64_t start = search->held.start + (uint64_t)(header - search->block);
    Region entries;
    if (!region_part(search->file, start + CONTAINER_HEADER, le64(header + 8), &entries)) {
        search->offset = start + sizeof signature;
        return SEARCH_NOTHING;
    }
    search->offset = start + CONTAINER_HEADER;
    search->container = (Extent){start, entries.size ? CONTAINER_HEADER + entries.size : 0};
    search->has_image = false;
    return SEARCH_CONTAINER;
}

/* A container counts only if sound entries fill it exactly. After one that is not, the search goes on there.
 */
static SearchStep check_entry(Search *search) {
    Region rest;
    Region payload;
    uint8_t header[ENTRY_HEADER];
    region_part(search->file, search->offset, extent_end(search->container) - search->offset, &rest);
    region_peek(rest, 0, header, sizeof header);
    ImageHeader entry = entry_of(header);
    if (entry.version >> 8 != ENTRY_VERSION || !entry_payload(&entry, rest, 0, &payload) || !payload.size ||
        (entry_is_known(&entry) && !entry_has_target(&entry))) {
        search->container = (Extent){0};
        return SEARCH_NOTHING;
    }
    search->entry = entry;
    search->has_image = search->has_image || entry_has_target(&entry);
    search->offset += entry.header_size + payload.size;
    if (search->offset == extent_end(search->container)) {
        if (search->has_image) {
            VEC_PUSH(&search->found, search->container);
        }
        search->container = (Extent){0};
    }
    return SEARCH_ENTRY;
}

SearchStep search_step(Search *search) {
    return search->container.size ? check_entry(search) : look_for_container(search);
}

ExtentVec search_containers(Region file) {
    Search search;
    search_start(&search, file);
    while (search_step(&search) != SEARCH_ENDED) {
    }
    return search.found;
}
