#include "shim/activate.h"

#include <string.h>

#include "os/os.h"

static const char *const folder_variables[] = {
    "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT", "CUDA_TOOLKIT_ROOT_DIR", NULL,
};

/* Without CUDA_NVCC_EXECUTABLE, FindCUDA follows nvcc's own account of where it is. */
static const char *const nvcc_variables[] = {"CUDACXX", "CUDA_NVCC_EXECUTABLE", "NVCC", NULL};

/* Each variable's line is `before`, its name, and then one of the other two. */
typedef struct {
    const char *before;
    const char *folder;
    const char *nvcc;
} Assignment;

static const char *assignments(Assignment assignment) {
    Buf text = {0};
    for (const char *const *name = folder_variables; *name; name++) {
        buf_printf(&text, "%s%s%s", assignment.before, *name, assignment.folder);
    }
    for (const char *const *name = nvcc_variables; *name; name++) {
        buf_printf(&text, "%s%s%s", assignment.before, *name, assignment.nvcc);
    }
    return buf_text(&text);
}

static const char *quoted(const char *text) {
    return os_traits.command_line(&(StrVec){&text, 1, 0});
}

/* A sourced script cannot tell where it is. After a move, PATH would lead on to some other nvcc. */
static const char *for_sh(const char *folder) {
    Assignment assignment = {"export ", "=\"$nvcc_arch_shim\"\n", "=\"$nvcc_arch_shim/bin/nvcc\"\n"};
    return str_format("# Read this with \".\" to make builds find the shim.\n"
                      "nvcc_arch_shim=%s\n"
                      "if [ ! -x \"$nvcc_arch_shim/bin/nvcc\" ]; then\n"
                      "    echo \"the shim is no longer in $nvcc_arch_shim; make it again\" >&2\n"
                      "    return 1\n"
                      "fi\n"
                      "%sexport PATH=\"$nvcc_arch_shim/bin:$PATH\"\n"
                      "unset nvcc_arch_shim\n",
                      quoted(folder), assignments(assignment));
}

/* These two ask where they are, so no code page has to hold the path. */
static const char *for_cmd(void) {
    Assignment assignment = {"@set \"", "=%NVCC_ARCH_SHIM%\"\r\n", "=%NVCC_ARCH_SHIM%\\bin\\nvcc.exe\"\r\n"};
    return str_format("@set \"NVCC_ARCH_SHIM=%%~dp0\"\r\n"
                      "@set \"NVCC_ARCH_SHIM=%%NVCC_ARCH_SHIM:~0,-1%%\"\r\n"
                      "%s@set \"PATH=%%NVCC_ARCH_SHIM%%\\bin;%%PATH%%\"\r\n"
                      "@set NVCC_ARCH_SHIM=\r\n",
                      assignments(assignment));
}

static const char *for_powershell(void) {
    Assignment assignment = {"$env:", " = $PSScriptRoot\r\n", " = \"$PSScriptRoot\\bin\\nvcc.exe\"\r\n"};
    return str_format("%s$env:PATH = \"$PSScriptRoot\\bin;$env:PATH\"\r\n", assignments(assignment));
}

/* Meson records a bare "nvcc" for any later shell, unless a file names it. Such a file has no escapes. */
static void add_meson_file(Activation *activation, const char *nvcc) {
    if (!strpbrk(nvcc, "'\r\n")) {
        VEC_PUSH(&activation->scripts, (Script){"meson.ini", str_format("[binaries]\ncuda = '%s'\n", nvcc)});
    }
}

Activation shim_activation(const char *folder) {
    Activation activation = {0};
    bool is_windows = str_equal(os_traits.platform, "windows");
    add_meson_file(&activation, str_format("%s/bin/nvcc%s", folder, is_windows ? ".exe" : ""));
    if (is_windows) {
        VEC_PUSH(&activation.scripts, (Script){"activate.bat", for_cmd()});
        VEC_PUSH(&activation.scripts, (Script){"activate.ps1", for_powershell()});
        activation.command = str_format("call \"%s\\activate.bat\"", folder);
    } else {
        VEC_PUSH(&activation.scripts, (Script){"activate", for_sh(folder)});
        activation.command = str_format(". %s", quoted(str_format("%s/activate", folder)));
    }
    return activation;
}
