#include "check.h"
#include "doctor/toolkit.h"
#include "machine/machine.h"
#include "verdict/verdict.h"

static const char *chosen(CompilerSettings settings) {
    settings.usual = "gcc";
    CompilerChoice choice = choose_compiler(&settings);
    return str_format("%s %s%s", choice.name, choice.variable ? choice.variable : "-",
                      choice.allows_unsupported ? " allowed" : "");
}

static void choices(void) {
    CHECK_TEXT(chosen((CompilerSettings){0}), "gcc -");
    CHECK_TEXT(chosen((CompilerSettings){.nvcc_ccbin = "/a/new", .cudahostcxx = "b"}), "/a/new NVCC_CCBIN");
    CHECK_TEXT(chosen((CompilerSettings){.nvcc_ccbin = "/a/new", .plan = "#$ \"/a\"/new -E"}),
               "/a/new NVCC_CCBIN");
    CHECK_TEXT(chosen((CompilerSettings){.nvcc_ccbin = "/a/new", .cudahostcxx = "b", .plan = "#$ gcc -E"}),
               "b CUDAHOSTCXX");
    CHECK_TEXT(chosen((CompilerSettings){.prepend_flags = "-allow-unsupported-compiler -ccbin a",
                                         .append_flags = "--compiler-bindir=\"b c\""}),
               "b c NVCC_APPEND_FLAGS allowed");
    CHECK_TEXT(chosen((CompilerSettings){.prepend_flags = "-Xcompiler -ccbin=a -ccbin"}), "gcc -");
}

static CompilerFit fit_of(const Toolkit *toolkit, const char *in_header, const char *name) {
    Range range = {0};
    CHECK(!*in_header || range_parse(in_header, &range));
    HostCompiler compiler = host_compiler_named(name);
    return judge_compiler_fit(toolkit, range, &compiler);
}

static void fits(const Toolkit *toolkit) {
    CHECK(fit_of(toolkit, "", "msvc-1939").is_accepted && !fit_of(toolkit, "", "MSVC 19.40").is_accepted);
    CHECK(fit_of(toolkit, "", "gcc12.9").is_accepted && !fit_of(toolkit, "", "gcc-13").is_accepted);
    CompilerFit fit = fit_of(toolkit, "..13", "gcc-13");
    CHECK(fit.is_accepted && fit.is_from_header);
    fit = fit_of(toolkit, "", "msvc-1912");
    CHECK_TEXT(str_join(&fit.other_toolkits, " "),
               "12.3 12.4 12.5 12.6 12.8 12.9 12.1 12.0 11.8 11.7 11.6 11.5 11.4 11.3 11.2 10.1 9.2");
    CHECK(!host_compiler_named("gcc").kind && !host_compiler_named("gtx-980").kind);
}

static const char *said(Diags diags) {
    const Diag *diag = diags.kept.len ? diags.kept.at[0] : NULL;
    return diag ? str_format("%s: %s; %s", level_name(diag->level), diag->message,
                             diag->help ? diag->help : diag->note)
                : "nothing";
}

static void answers(const Toolkit *toolkit) {
    CompilerQuestion question = {.toolkit = toolkit,
                                 .choice = {.name = "g++", .variable = "NVCC_CCBIN"},
                                 .compiler = host_compiler_named("gcc-12")};
    question.compiler.path = "/g++";
    CHECK_TEXT(said(judge_compiler(&question).diags), "nothing");
    question.compiler.refusal = "nvcc fatal : no";
    CHECK_TEXT(said(judge_compiler(&question).diags),
               "error: a dry run of nvcc fails with the host compiler /g++; nvcc fatal : no");
    question.compiler = host_compiler_named("gcc-14");
    CHECK_TEXT(said(judge_compiler(&question).diags), "error: CUDA 12.2 does not take gcc 14; install gcc up "
                                                      "to 12, and name it in NVCC_CCBIN");
    question.choice.allows_unsupported = true;
    CHECK(str_after(said(judge_compiler(&question).diags), "warning: CUDA 12.2 does not take"));
    question = (CompilerQuestion){.toolkit = toolkit, .choice = {.name = "gcc"}};
    CHECK(str_after(said(judge_compiler(&question).diags), "error: the host compiler gcc was not found"));
    question.is_assumed = true;
    CHECK(str_after(said(judge_compiler(&question).diags), "warning: the host compiler gcc was not found"));
}

static void homes(void) {
    CHECK_TEXT(said(judge_cuda_home(&(CudaHome){.on_path = "/b/nvcc"})), "nothing");
    CHECK(strstr(said(judge_cuda_home(&(CudaHome){.home = "/a"})), "holds no bin/nvcc"));
    CudaHome found = {"/a", "/a/bin/nvcc", "/a/bin", "/b/nvcc", version_make(12, 2), version_make(12, 2)};
    CHECK_TEXT(said(judge_cuda_home(&found)), "nothing");
    found.path_release = version_make(12, 4);
    CHECK_TEXT(said(judge_cuda_home(&found)),
               "warning: PATH and CUDA_HOME disagree: /b/nvcc and /a/bin/nvcc; put /a/bin first on PATH");
}

int main(void) {
    Diags diags = {0};
    const Toolkit *toolkit = toolkit_named(policy_load(NULL, "", 0, &diags), "12.2", &diags);
    choices();
    fits(toolkit);
    answers(toolkit);
    homes();
    return check_status();
}
