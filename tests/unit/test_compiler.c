#include "check.h"
#include "doctor/internal.h"

static const char *chosen(CompilerSettings settings) {
    settings.usual = "gcc";
    CompilerChoice choice = choose_compiler(&settings);
    return str_format("%s %s%s", choice.name, choice.variable ? choice.variable : "-",
                      choice.allows_unsupported ? " allowed" : "");
}

static void choices(void) {
    CHECK_TEXT(chosen((CompilerSettings){0}), "gcc -");
    CHECK_TEXT(chosen((CompilerSettings){.nvcc_ccbin = "/a/new", .cudahostcxx = "b"}), "/a/new NVCC_CCBIN");
    CHECK_TEXT(chosen((CompilerSettings){.nvcc_ccbin = "/a/new", .dry_run = "#$ \"/a\"/new -E"}),
               "/a/new NVCC_CCBIN");
    CHECK_TEXT(chosen((CompilerSettings){.nvcc_ccbin = "/a/new", .cudahostcxx = "b", .dry_run = "#$ gcc -E"}),
               "b CUDAHOSTCXX");
    CHECK_TEXT(chosen((CompilerSettings){.prepend_flags = "-allow-unsupported-compiler -ccbin a",
                                         .append_flags = "--compiler-bindir=\"b c\""}),
               "b c NVCC_APPEND_FLAGS allowed");
    CHECK_TEXT(chosen((CompilerSettings){.prepend_flags = "-Xcompiler -ccbin=a -ccbin"}), "gcc -");
}

static bool takes(const Toolkit *toolkit, const char *name) {
    HostCompiler compiler = host_compiler_named(name);
    return range_holds(host_compiler_range(NULL, &toolkit->entry, compiler.kind).versions, compiler.version);
}

static void ranges(const Toolkit *toolkit) {
    CHECK(takes(toolkit, "msvc-1939") && !takes(toolkit, "MSVC 19.40"));
    CHECK(takes(toolkit, "gcc12.9") && !takes(toolkit, "gcc-13"));
    CHECK(!host_compiler_named("gcc").kind && !host_compiler_named("gtx-980").kind);
}

static const char *said(const Checkup *checkup) {
    Diags diags = {0};
    report_compiler(checkup, &diags);
    const Diag *diag = diags.kept.len ? diags.kept.at[0] : NULL;
    return diag ? str_format("%s: %s; %s", level_name(diag->level), diag->message,
                             diag->help ? diag->help : diag->note)
                : "nothing";
}

static void reports(const Toolkit *toolkit) {
    FoundToolkit found = {toolkit, {.path = "/nvcc"}};
    Checkup checkup = {.found = found,
                       .choice = {.name = "g++", .variable = "NVCC_CCBIN"},
                       .compiler = host_compiler_named("gcc-12"),
                       .compiler_range = host_compiler_range(NULL, &toolkit->entry, COMPILER_GCC)};
    checkup.compiler.path = "/g++";
    CHECK_TEXT(said(&checkup), "nothing");
    checkup.compiler.refusal = "nvcc fatal : no";
    CHECK_TEXT(said(&checkup), "error: a dry run of nvcc fails with the host compiler /g++; nvcc fatal : no");
    checkup.compiler = host_compiler_named("gcc-14");
    CHECK_TEXT(said(&checkup),
               "error: CUDA 12.2 does not take gcc 14; install gcc up to 12, and name it in NVCC_CCBIN");
    checkup.choice.allows_unsupported = true;
    CHECK(str_after(said(&checkup), "warning: CUDA 12.2 does not take"));
    checkup = (Checkup){.found = found, .choice = {.name = "gcc"}};
    CHECK(str_after(said(&checkup), "error: the host compiler gcc was not found"));
    checkup.found.nvcc.path = NULL;
    CHECK(str_after(said(&checkup), "warning: the host compiler gcc was not found"));
}

int main(void) {
    Diags diags = {0};
    const Toolkit *toolkit = toolkit_named(policy_load(NULL, "", 0, &diags), "12.2", &diags);
    choices();
    ranges(toolkit);
    reports(toolkit);
    return check_status();
}
