#include "check.h"
#include "machine/machine.h"

static void nvcc_versions(void) {
    CHECK_TEXT(nvcc_version_in("Cuda compilation tools, release 12.9, V12.9.86\r\n").text, "12.9.86");
    CHECK_TEXT(nvcc_version_in("tools, release 7.0, V6.5.1").text, "7.0");
    CHECK(!version_known(nvcc_version_in("clang version 14.0.6, release soon")));
}

static void nvcc_target_names(void) {
    TargetVec targets = nvcc_targets_in("such as sm_50: 'sm_100f',\n'sm_75','sm_75','sm_80x','sm_1000'", "'");
    CHECK(targets.len == 2 && targets_have(&targets, (Target){100, SUFFIX_F}) &&
          targets_have(&targets, target_plain(75)));
}

static void compiler_versions(void) {
    HostCompiler clang =
        host_compiler_in("#define __GNUC__ 4\n#define __clang_major__ 18\n#define __clang_minor__ 1\n");
    CHECK(clang.kind == COMPILER_CLANG);
    CHECK_TEXT(clang.version.text, "18.1");
    CHECK_TEXT(host_compiler_in("#define __GNUC_MINOR__ 2\n#define __GNUC__ 12\n").version.text, "12.2");
    CHECK_TEXT(
        host_compiler_in("Microsoft (R) C/C++ Optimizing Compiler Version 19.40.33811 for x64").version.text,
        "1940");
    CHECK_TEXT(host_compiler_in("Microsoft (R) 32-Bit C/C++-Optimierungscompiler Version 16.00.40219.01")
                   .version.text,
               "1600");
    CHECK(host_compiler_in("Microsoft 777777.77").kind == COMPILER_UNKNOWN);
    CHECK(host_compiler_in("Microsoft").kind == COMPILER_UNKNOWN);
}

static void compiler_ranges(void) {
    static const char header[] = "#if _MSC_VER < 1910 || _MSC_VER >= 1940\n"
                                 "#error -- unsupported Microsoft Visual Studio version!\n"
                                 "#if (__clang_major__ >= 30)\n#error -- unsupported HOS clang version!\n"
                                 "#if (__clang_major__ >= 17) || (__clang_major__ < 3)\n"
                                 "#error -- unsupported clang version!\n";
    CHECK_TEXT(range_prose(host_config_range_in(header, COMPILER_MSVC)), "1910 to 1939");
    CHECK_TEXT(range_prose(host_config_range_in(header, COMPILER_CLANG)), "3 to 16");
    CHECK_TEXT(range_prose(host_config_range_in(header, COMPILER_GCC)), "unknown");
}

int main(void) {
    nvcc_versions();
    nvcc_target_names();
    compiler_versions();
    compiler_ranges();
    return check_status();
}
