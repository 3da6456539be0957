/* The input is what nvcc or a host compiler printed, or a host_config.h. */
#include "fuzz.h"
#include "machine/machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Policy *policy = fuzz_builtin_rules()->policy;
    const char *text = str_copy((const char *)data, size);
    Version version = nvcc_version_in(text);
    REQUIRE(version.count != 1);
    nvcc_targets_in(text, "");
    Toolkit toolkit = toolkit_unlisted(policy, version, nvcc_targets_in(text, "'"));
    CodeVec all = {0};
    toolkit_add_all(&toolkit, true, NULL, &all);
    HostCompiler compiler = host_compiler_in(text);
    REQUIRE(compiler.kind == COMPILER_UNKNOWN || compiler.version.text);
    for (int kind = COMPILER_UNKNOWN; kind <= COMPILER_MSVC; kind++) {
        REQUIRE(range_prose(host_config_range_in(text, (CompilerKind)kind)));
    }
    return 0;
}
