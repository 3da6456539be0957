#include "arch/arch.h"

#include <string.h>

#include "base/base.h"

static const struct {
    const char *long_name;  /* after "--" */
    const char *short_name; /* after "-" */
    NvccOption option;
} options[] = {
    {"gpu-architecture", "arch", NVCC_ARCH},
    {"gpu-code", "code", NVCC_CODE},
    {"generate-code", "gencode", NVCC_GENCODE},
    {"options-file", "optf", NVCC_OPTIONS_FILE},
    {"relocatable-device-code", "rdc", NVCC_RDC},
    {"compiler-bindir", "ccbin", NVCC_HOST_COMPILER},
    {"x", "x", NVCC_LANGUAGE},
    {"dlink-time-opt", "dlto", NVCC_DLTO},
    {"lto", "lto", NVCC_DLTO},
    {"device-c", "dc", NVCC_DEVICE_C},
    {"ptx", "ptx", NVCC_PTX},
    {"optix-ir", "optix-ir", NVCC_PTX},
    {"cubin", "cubin", NVCC_CUBIN},
    {"ltoir", "ltoir", NVCC_LTOIR},
    {"compile", "c", NVCC_STOPS_BEFORE_LINK},
    {"device-w", "dw", NVCC_DEVICE_W},
    {"cuda", "cuda", NVCC_STOPS_BEFORE_LINK},
    {"fatbin", "fatbin", NVCC_STOPS_BEFORE_LINK},
    {"lib", "lib", NVCC_STOPS_BEFORE_LINK},
    {"preprocess", "E", NVCC_PREPROCESSES},
    {"generate-dependencies", "M", NVCC_PREPROCESSES},
    {"generate-nonsystem-dependencies", "MM", NVCC_PREPROCESSES},
    {"dryrun", "dryrun", NVCC_DRY_RUN},
    {"help", "h", NVCC_INFORMS},
    {"version", "V", NVCC_INFORMS},
    {"list-gpu-code", "code-ls", NVCC_INFORMS},
    {"list-gpu-arch", "arch-ls", NVCC_INFORMS},
    {"host-linker-script", "hls", NVCC_MAY_BE_VALUED},
    {"Ofast-compile", "Ofc", NVCC_MAY_BE_VALUED},
    /* Listed so that their values are never read as options. */
    {"apply-controls", "apply-controls", NVCC_VALUED},
    {"archive-options", "Xarchive", NVCC_VALUED},
    {"archiver-binary", "arbin", NVCC_VALUED},
    {"brief-diagnostics", "brief-diag", NVCC_VALUED},
    {"cicc-options", "Xcicc", NVCC_VALUED},
    {"compiler-options", "Xcompiler", NVCC_VALUED},
    {"compress-mode", "compress-mode", NVCC_VALUED},
    {"cudadevrt", "cudadevrt", NVCC_VALUED},
    {"cudafe-options", "Xcudafe", NVCC_VALUED},
    {"cudart", "cudart", NVCC_VALUED},
    {"default-stream", "default-stream", NVCC_VALUED},
    {"define-macro", "D", NVCC_VALUED},
    {"dependency-drive-prefix", "ddp", NVCC_VALUED},
    {"dependency-output", "MF", NVCC_VALUED},
    {"dependency-target-name", "MT", NVCC_VALUED},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", NVCC_VALUED},
    {"device-stack-protector", "device-stack-protector", NVCC_VALUED},
    {"diag-error", "diag-error", NVCC_VALUED},
    {"diag-suppress", "diag-suppress", NVCC_VALUED},
    {"diag-warn", "diag-warn", NVCC_VALUED},
    {"dopt", "dopt", NVCC_VALUED},
    {"drive-prefix", "dp", NVCC_VALUED},
    {"entries", "e", NVCC_VALUED},
    {"fatbin-options", "Xfatbin", NVCC_VALUED},
    {"fdevice-sanitize", "fdevice-sanitize", NVCC_VALUED},
    {"fdevice-time-trace", "fdevice-time-trace", NVCC_VALUED},
    {"fmad", "fmad", NVCC_VALUED},
    {"frandom-seed", "frandom-seed", NVCC_VALUED},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", NVCC_VALUED},
    {"ftemplate-depth", "ftemplate-depth", NVCC_VALUED},
    {"ftz", "ftz", NVCC_VALUED},
    {"include-path", "I", NVCC_VALUED},
    {"input-drive-prefix", "idp", NVCC_VALUED},
    {"jump-table-density", "jtd", NVCC_VALUED},
    {"keep-dir", "keep-dir", NVCC_VALUED},
    {"libdevice-directory", "ldir", NVCC_VALUED},
    {"library", "l", NVCC_VALUED},
    {"library-path", "L", NVCC_VALUED},
    {"linker-options", "Xlinker", NVCC_VALUED},
    {"machine", "m", NVCC_VALUED},
    {"maxrregcount", "maxrregcount", NVCC_VALUED},
    {"nvasm-options", "Xnvasm", NVCC_VALUED},
    {"nvdisasm-options", "Xnvdisasm", NVCC_VALUED},
    {"nvlink-options", "Xnvlink", NVCC_VALUED},
    {"nvprune-options", "Xnvprune", NVCC_VALUED},
    {"optimization-info", "opt-info", NVCC_VALUED},
    {"optimize", "O", NVCC_VALUED},
    {"output-directory", "odir", NVCC_VALUED},
    {"output-file", "o", NVCC_VALUED},
    {"pre-include", "include", NVCC_VALUED},
    {"prec-div", "prec-div", NVCC_VALUED},
    {"prec-sqrt", "prec-sqrt", NVCC_VALUED},
    {"ptxas-options", "Xptxas", NVCC_VALUED},
    {"qpp-config", "qpp-config", NVCC_VALUED},
    {"run-args", "run-args", NVCC_VALUED},
    {"sanitize", "sanitize", NVCC_VALUED},
    {"split-compile", "split-compile", NVCC_VALUED},
    {"split-compile-extended", "split-compile-extended", NVCC_VALUED},
    {"static-global-template-stub", "static-global-template-stub", NVCC_VALUED},
    {"std", "std", NVCC_VALUED},
    {"system-include", "isystem", NVCC_VALUED},
    {"target-directory", "target-dir", NVCC_VALUED},
    {"threads", "t", NVCC_VALUED},
    {"tileiras-options", "Xtileiras", NVCC_VALUED},
    {"time", "time", NVCC_VALUED},
    {"undefine-macro", "U", NVCC_VALUED},
    {"version-ident", "dQ", NVCC_VALUED},
    {"Werror", "Werror", NVCC_VALUED},
};

NvccOption nvcc_option_of(const char *word, const char **value) {
    bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    size_t size = strcspn(name, "=");
    *value = name[size] ? name + size + 1 : NULL;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *known = is_long ? options[i].long_name : options[i].short_name;
        if (*known == *name && strncmp(known, name, size) == 0 && !known[size]) {
            return options[i].option;
        }
    }
    return NVCC_SWITCH;
}

bool nvcc_is_input_name(const char *word) {
    static const char *const extensions[] = {".cu",  ".cuh", ".cup", ".c",   ".cc",    ".cpp",    ".cxx",
                                             ".i",   ".ii",  ".o",   ".obj", ".a",     ".lib",    ".so",
                                             ".res", ".gpu", ".ptx", ".h",   ".cubin", ".fatbin", NULL};
    const char *extension = strrchr(word, '.');
    return extension && str_index(extensions, extension) >= 0;
}
