#include "inspect/libarchive.h"

#include <string.h>

#include "os/os.h"

Libarchive libarchive;

#ifdef NVCC_ARCH_LINKS_LIBARCHIVE

#define PROTOTYPE(Result, name, parameters) Result archive_##name parameters;
#define ADDRESS(Result, name, parameters) archive_##name,

LIBARCHIVE_FUNCTIONS(PROTOTYPE)

static void find_functions(void) {
    libarchive = (Libarchive){LIBARCHIVE_FUNCTIONS(ADDRESS)};
}

#else

#define NAME(Result, name, parameters) "archive_" #name,

static void find_functions(void) {
    static const char *const names[] = {LIBARCHIVE_FUNCTIONS(NAME)};
    void *library = os_load_libarchive(os_getenv("NVCC_ARCH_LIBARCHIVE"));
    OsFunction functions[COUNT_OF(names)];
    _Static_assert(sizeof functions == sizeof libarchive, "the struct is nothing but these pointers");
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        functions[i] = library ? os_find_function(library, names[i]) : NULL;
        if (!functions[i]) {
            return;
        }
    }
    memcpy(&libarchive, functions, sizeof libarchive);
}

#endif

bool libarchive_load(void) {
    static bool has_tried;
    if (!has_tried) {
        has_tried = true;
        os_prepare_libarchive();
        find_functions();
    }
    return libarchive.read_new != NULL;
}
