/* Where the toolkits are on Windows. */
#include "os/windows_text.h"

#include <string.h>

#include "base/base.h"
#include "os/os.h"

typedef struct {
    Version version;
    const char *root;
} Install;

typedef VEC(Install) InstallVec;

/* The installer of CUDA X.Y sets CUDA_PATH_VX_Y. */
static void note_install(InstallVec *installs, const char *entry) {
    const char *name = str_copy(entry, strcspn(entry, "="));
    const char *numbers = str_after(str_lower(name), "cuda_path_v");
    StrVec parts = str_split(numbers ? numbers : "", "_");
    Install install = {.root = numbers ? os_getenv(name) : NULL};
    if (install.root && version_parse(str_join(&parts, "."), &install.version)) {
        VEC_PUSH(installs, install);
    }
}

static int compare_newest_first(const void *a, const void *b) {
    return version_compare(((const Install *)b)->version, ((const Install *)a)->version);
}

static InstallVec announced_installs(void) {
    InstallVec installs = {0};
    WCHAR *block = GetEnvironmentStringsW();
    for (const WCHAR *entry = block; entry && *entry; entry += lstrlenW(entry) + 1) {
        note_install(&installs, from_wide(entry));
    }
    FreeEnvironmentStringsW(block);
    VEC_SORT(&installs, compare_newest_first);
    return installs;
}

StrVec os_toolkit_roots(void) {
    InstallVec installs = announced_installs();
    StrVec roots = {0};
    VEC_EACH (const Install, install, &installs) {
        VEC_PUSH(&roots, install->root);
    }
    /* Unlike ProgramFiles, this names the 64-bit folder under a 32-bit parent such as MSBuild too. */
    const char *programs = os_getenv("ProgramW6432");
    const char *folder =
        path_join(programs ? programs : "C:\\Program Files", "NVIDIA GPU Computing Toolkit\\CUDA");
    StrVec versioned = path_versioned_entries(folder, "v");
    str_vec_append(&roots, &versioned);
    return roots;
}
