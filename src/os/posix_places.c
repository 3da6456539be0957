/* Where this program and the toolkits are on POSIX. */
#define _DEFAULT_SOURCE /* NOLINT: the C library's own switch, for MAP_POPULATE */
#include "os/os.h"

#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *started_as = "";

/* Every run fills this much with the policy, and one call costs less than a fault for each page. */
static void supply_first_memory(void) {
#ifdef MAP_POPULATE
    enum { SIZE = 192 * 1024 };
    void *memory =
        mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (memory != MAP_FAILED) {
        arena_supply(memory, SIZE);
    }
#endif
}

StrVec os_start(int argc, char **argv) {
    supply_first_memory();
    StrVec arguments = {0};
    for (int i = 0; i < argc; i++) {
        VEC_PUSH(&arguments, argv[i]);
    }
    started_as = argc > 0 ? argv[0] : "";
    return arguments;
}

const char *os_current_folder(void) {
    return os_real_path(".");
}

const char *os_own_path(void) {
    char path[PATH_MAX];
    ssize_t size = readlink("/proc/self/exe", path, sizeof path);
    /* A chroot or build sandbox may have no /proc. */
    const char *found = size > 0 ? str_copy(path, (size_t)size) : path_find_program(started_as);
    return found ? found : started_as;
}

StrVec os_toolkit_roots(void) {
    StrVec roots = str_split("/usr/local/cuda /opt/cuda /usr/lib/cuda", " ");
    StrVec versioned = path_versioned_entries("/usr/local", "cuda-");
    str_vec_append(&roots, &versioned);
    return roots;
}
