/* Fat binaries: containers of entries, each a header and a payload. Of the payloads, only samples are
 * read. */
#include "inspect/fatbin.h"

#include "inspect/formats.h"

/* Measured: a cubin without kernels has 760 to 872 bytes, and one with an empty kernel 1,544 or more. In the
 * second layout they have about 1,400 plus the linker's options, and 2,856 or more. */
enum { SMALLEST_STUB = 640, FIRST_LAYOUT_KERNEL = 1280, SECOND_LAYOUT_KERNEL = 2688, SECOND_LAYOUT = 8 };

bool is_fatbin(const uint8_t *head) {
    return le32(head) == CONTAINER_MAGIC;
}

static bool has_stub_size(const ImageHeader *entry) {
    return entry->kind == KIND_SASS && entry->unpacked_size >= SMALLEST_STUB &&
           entry->unpacked_size < (entry->minor < SECOND_LAYOUT ? FIRST_LAYOUT_KERNEL : SECOND_LAYOUT_KERNEL);
}

/* Embedded code may come from other toolkits than the file, so it is asked only where nothing came before it.
 */
static bool tells_toolkit(const Contents *contents, Role role) {
    return role != ROLE_EMBEDDED || contents->modules.len <= 1;
}

static void note_layout(const ImageHeader *entry, Contents *contents) {
    if (tells_toolkit(contents, VEC_LAST(&contents->modules)->role) && entry->kind == KIND_SASS &&
        entry->major == 1 && entry->minor >= SECOND_LAYOUT &&
        (!contents->second_layout || (int)entry->number < contents->second_layout)) {
        contents->second_layout = (int)entry->number;
    }
}

static bool add_entry(const ImageHeader *entry, Contents *contents) {
    if (!entry_is_known(entry)) {
        VEC_LAST(&contents->modules)->has_unknown_image = true;
        return true;
    }
    if (!entry_has_target(entry)) {
        return damaged(contents, "the target of an image");
    }
    Suffix suffix = entry->flags & FLAG_A ? SUFFIX_A : entry->flags & FLAG_F ? SUFFIX_F : SUFFIX_NONE;
    StoredImage image = {.bytes = entry->payload_size,
                         .target = {(int)entry->number, suffix},
                         .kind = entry->kind == KIND_LTO ? CODE_LTO : CODE_SASS,
                         .is_zstd = entry->flags & FLAG_ZSTD};
    if (entry->kind == KIND_PTX) {
        image.kind = CODE_PTX;
        image.isa_major = entry->major;
        image.isa_minor = entry->minor;
    }
    note_layout(entry, contents);
    Container *module = VEC_LAST(&contents->modules);
    module->has_stub_size = (module->has_stub_size || !module->image_count) && has_stub_size(entry);
    return add_image(contents, image);
}

/* `first` is the first entry's header where it has been read already, else null. */
static bool read_entries(Region entries, const uint8_t *first, uint64_t *sampled, Contents *contents) {
    uint8_t buffer[ENTRY_HEADER];
    for (uint64_t offset = 0; offset < entries.size;) {
        const uint8_t *header = first && offset == 0 ? first : buffer;
        if (header == buffer) {
            region_peek(entries, offset, buffer, sizeof buffer);
        }
        ImageHeader entry = entry_of(header);
        Region payload;
        if (!entry_payload(&entry, entries, offset, &payload)) {
            return damaged(contents, "an image");
        }
        if (take_as_sample(&entry, sampled)) {
            note_toolkit(contents, cubin_toolkit(payload));
        }
        if (!add_entry(&entry, contents)) {
            return false;
        }
        offset += entry.header_size + payload.size;
    }
    return true;
}

/* Linkers put zeros between containers: mostly a few, which `head` holds. */
static uint64_t skip_padding(Region region, uint64_t offset, const uint8_t *head, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (head[i]) {
            return offset + i;
        }
    }
    Window window;
    window_open(&window, region);
    while (window_byte(&window, offset) == 0) {
        offset++;
    }
    return offset;
}

bool read_containers(Region region, uint64_t address, Role role, Contents *contents) {
    uint64_t sampled = role != ROLE_EMBEDDED || !contents->modules.len ? 0 : UINT64_MAX;
    for (uint64_t offset = 0; offset < region.size;) {
        /* System calls are nearly all of the time, so one fetches both headers. */
        uint8_t head[CONTAINER_HEADER + ENTRY_HEADER];
        region_peek(region, offset, head, sizeof head);
        if (head[0] == 0 && !region.source->failed) {
            offset = skip_padding(region, offset, head, sizeof head);
            continue;
        }
        unsigned header_size = le16(head + 6);
        Region entries;
        if (!is_fatbin(head) || header_size < CONTAINER_HEADER ||
            !region_part(region, offset + header_size, le64(head + 8), &entries)) {
            return damaged(contents, "a container of GPU code");
        }
        if (!add_module(contents, address + offset, role) ||
            !read_entries(entries, header_size == CONTAINER_HEADER ? head + header_size : NULL, &sampled,
                          contents)) {
            return false;
        }
        offset += header_size + entries.size;
    }
    return true;
}

bool read_fatbin(Region file, Contents *contents) {
    return read_containers(file, 0, ROLE_PLAIN, contents);
}
