#include "inspect/region.h"

#include <string.h>

int extent_compare(const void *left, const void *right) {
    uint64_t a = ((const Extent *)left)->start;
    uint64_t b = ((const Extent *)right)->start;
    return (a > b) - (a < b);
}

static bool read_file(void *file, uint64_t offset, void *bytes, size_t size) {
    return os_read_at(file, offset, bytes, size);
}

static bool read_memory(void *memory, uint64_t offset, void *bytes, size_t size) {
    memcpy(bytes, (const uint8_t *)memory + offset, size);
    return true;
}

const char *source_open(ByteSource *source, const char *path) {
    OsFileInfo info = os_stat(path);
    if (info.kind != OS_REGULAR) {
        return info.kind == OS_MISSING ? os_error() : "it is not a regular file";
    }
    *source = (ByteSource){.read = read_file, .store = os_open(path), .path = path, .size = info.size};
    return source->store ? NULL : os_error();
}

void source_close(ByteSource *source) {
    os_close(source->store);
}

ByteSource source_of_memory(const uint8_t *bytes, size_t size) {
    return (ByteSource){.read = read_memory, .store = (void *)bytes, .size = size};
}

Region source_region(ByteSource *source) {
    return (Region){source, 0, source->size};
}

bool region_part(Region region, uint64_t offset, uint64_t size, Region *part) {
    bool fits = offset <= region.size && size <= region.size - offset;
    *part = (Region){region.source, fits ? region.start + offset : 0, fits ? size : 0};
    return fits;
}

bool region_table(Region region, uint64_t offset, uint64_t count, uint64_t row_size, Region *table) {
    return region_part(region, offset, count > region.size / row_size ? UINT64_MAX : count * row_size, table);
}

bool region_read(Region region, uint64_t offset, void *bytes, size_t size) {
    ByteSource *source = region.source;
    Region part;
    if (!region_part(region, offset, size, &part) || source->failed) {
        return false;
    }
    source->failed = !source->read(source->store, part.start, bytes, size);
    return !source->failed;
}

size_t region_left(Region region, uint64_t offset, size_t most) {
    uint64_t left = offset < region.size ? region.size - offset : 0;
    return left < most ? (size_t)left : most;
}

void region_peek(Region region, uint64_t offset, void *bytes, size_t size) {
    memset(bytes, 0, size);
    size_t there = region_left(region, offset, size);
    if (there) {
        region_read(region, offset, bytes, there);
    }
}

void window_open(Window *window, Region region) {
    window->region = region;
    window->offset = 0;
    window->size = 0;
}

const uint8_t *window_at(Window *window, uint64_t offset, size_t size) {
    if (offset < window->offset || size > window->size || offset - window->offset > window->size - size) {
        size_t there = region_left(window->region, offset, WINDOW_SIZE);
        if (there < size || !region_read(window->region, offset, window->bytes, there)) {
            return NULL;
        }
        window->offset = offset;
        window->size = there;
    }
    return window->bytes + (offset - window->offset);
}

int window_byte(Window *window, uint64_t offset) {
    const uint8_t *byte = window_at(window, offset, 1);
    return byte ? *byte : -1;
}

void window_text(Window *window, uint64_t offset, char *text, size_t size) {
    size_t there = region_left(window->region, offset, size - 1);
    const uint8_t *bytes = there ? window_at(window, offset, there) : NULL;
    memset(text, 0, size);
    if (bytes) {
        memcpy(text, bytes, there);
    }
}

const char *file_identity(OsFileInfo info) {
    return str_format("%llx:%llx", (unsigned long long)info.device, (unsigned long long)info.index);
}
