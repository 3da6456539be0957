#include "os/os.h"

#include <dlfcn.h>
#include <locale.h>
#include <unistd.h>

const char *const os_libarchive_advice = "install libarchive (libarchive13 on Debian and Ubuntu)";

struct OsSpool {
    int descriptor;
};

/* It gives names in the locale's encoding, and none that the encoding cannot hold. */
void os_prepare_libarchive(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
}

void *os_load_libarchive(const char *path) {
    return dlopen(path ? path : "libarchive.so.13", RTLD_LAZY);
}

OsSpool *os_spool_open(void) {
    const char *folder = os_getenv("TMPDIR");
    Buf path = {0};
    buf_printf(&path, "%s/nvcc-arch-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkstemp(path.at);
    if (descriptor < 0) {
        return NULL;
    }
    unlink(path.at);
    OsSpool *spool = ARENA_NEW(OsSpool);
    spool->descriptor = descriptor;
    return spool;
}

bool os_spool_write(OsSpool *spool, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(spool->descriptor, (const char *)bytes + done, size - done);
        if (written < 0) {
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

bool os_spool_read(OsSpool *spool, uint64_t offset, void *bytes, size_t size) {
    return pread(spool->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

void os_spool_close(OsSpool *spool) {
    close(spool->descriptor);
}
