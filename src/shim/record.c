#include "shim/shim.h"

#include <string.h>

#include "os/os.h"

/* After the program come the texts, each with its NUL; the policy; their size in decimal; and this mark. */
static const char mark[] = " bytes of settings for an nvcc-arch shim\n";

enum { SIZE_DIGITS = 9, ENDING_SIZE = SIZE_DIGITS + sizeof mark - 1 };

static const size_t text_offsets[] = {
    offsetof(Shim, nvcc),
    offsetof(Shim, compiler),
    offsetof(Shim, stamp),
    offsetof(Shim, cuda),
    offsetof(Shim, targets),
    offsetof(Shim, remake),
    offsetof(Shim, unsupported),
    offsetof(Shim, ptx),
    offsetof(Shim, native),
    offsetof(Shim, fleet),
    offsetof(Shim, why_no_gpu),
    offsetof(Shim, minimal),
    offsetof(Shim, native_fallback),
    offsetof(Shim, override),
    offsetof(Shim, default_list),
    offsetof(Shim, policy_file),
};

void shim_append(const Shim *shim, Buf *program) {
    size_t start = program->len;
    for (size_t i = 0; i < COUNT_OF(text_offsets); i++) {
        const char *text;
        memcpy(&text, (const char *)shim + text_offsets[i], sizeof text);
        buf_add(program, text ? text : "");
        buf_add_char(program, '\0');
    }
    buf_add_bytes(program, buf_text(&shim->policy), shim->policy.len);
    buf_printf(program, "%0*zu%s", SIZE_DIGITS, program->len - start, mark);
}

static const Shim *unpack(const char *bytes, const char *end) {
    Shim *shim = ARENA_NEW(Shim);
    for (size_t i = 0; i < COUNT_OF(text_offsets) && bytes < end; i++) {
        const char *text = *bytes || text_offsets[i] < offsetof(Shim, why_no_gpu) ? bytes : NULL;
        memcpy((char *)shim + text_offsets[i], &text, sizeof text);
        bytes += strlen(bytes) + 1;
    }
    buf_add_bytes(&shim->policy, bytes, bytes < end ? (size_t)(end - bytes) : 0);
    return shim;
}

static const Shim *read_settings(OsFile *file, uint64_t end) {
    char ending[ENDING_SIZE + 1] = {0};
    if (!os_read_at(file, end, ending, ENDING_SIZE) || !str_equal(ending + SIZE_DIGITS, mark)) {
        return NULL;
    }
    size_t size = strtoul(ending, NULL, 10);
    char *bytes = size && size <= end ? arena_alloc(size + 1) : NULL;
    return bytes && os_read_at(file, end - size, bytes, size) ? unpack(bytes, bytes + size) : NULL;
}

const Shim *shim_read(const char *path) {
    uint64_t size = os_stat(path).size;
    OsFile *file = size > ENDING_SIZE ? os_open(path) : NULL;
    if (!file) {
        return NULL;
    }
    const Shim *shim = read_settings(file, size - ENDING_SIZE);
    os_close(file);
    return shim;
}

const char *shim_stamp(const char *path) {
    return str_format("%llu %lld", (unsigned long long)os_stat(path).size, (long long)os_modified(path));
}
