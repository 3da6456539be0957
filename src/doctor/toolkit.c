/* `doctor`: the side that builds. */
#include "doctor/toolkit.h"
#include "doctor/internal.h"
#include "doctor/trial.h"
#include "machine/machine.h"
#include "os/os.h"

static void show_nvcc(const FoundToolkit *found, const Nvcc *nvcc, Version version, Table *screen,
                      Output *out) {
    bool is_in_use = found->nvcc.path && path_same_file(nvcc->path, found->nvcc.path);
    const char *what = version_known(version) ? str_format("CUDA %s", version.text) : "version unknown";
    TABLE_ROW(screen, is_in_use ? "nvcc in use" : "other nvcc",
              str_format("%s (%s, from %s)", nvcc->path, what, nvcc->origin));
    json_open_object(&out->json, NULL);
    json_string(&out->json, "path", nvcc->path);
    json_string(&out->json, "cuda",
                version_known(version) ? version_make(version.part[0], version.part[1]).text : NULL);
    json_string(&out->json, "version", version.text);
    json_string(&out->json, "origin", nvcc->origin);
    json_bool(&out->json, "in_use", is_in_use);
    json_close_object(&out->json);
}

static Version release_of(const char *nvcc) {
    NvccQuestion question = nvcc_ask_version(nvcc);
    return nvcc_await_version(&question);
}

static void show_all_nvccs(const Options *options, const FoundToolkit *found, Table *screen, Output *out) {
    NvccVec all = nvcc_find_all((NvccSearch){.option = option_value(options, OPTION_NVCC)});
    VEC_EACH (const Nvcc, nvcc, &all) {
        Version version = {0};
        if (!found->nvcc.path || !path_same_file(nvcc->path, found->nvcc.path)) {
            version = release_of(nvcc->path);
        } else if (found->toolkit) {
            version = found->toolkit->release;
        }
        show_nvcc(found, nvcc, version, screen, out);
    }
}

static CudaHome find_cuda_home(void) {
    CudaHome found = {.home = os_getenv("CUDA_HOME"), .on_path = nvcc_on_path()};
    found.in_home = found.home ? nvcc_in_root(found.home) : NULL;
    if (found.in_home && found.on_path && !path_same_file(found.in_home, found.on_path)) {
        found.bin = path_parent(found.in_home);
        found.home_release = release_of(found.in_home);
        found.path_release = release_of(found.on_path);
    }
    return found;
}

void examine_toolkits(const Options *options, const FoundToolkit *found, Table *screen, Output *out) {
    bool is_assumed = option_value(options, OPTION_CUDA);
    json_open_array(&out->json, "toolkits");
    if (!is_assumed) {
        show_all_nvccs(options, found, screen, out);
        CudaHome home = find_cuda_home();
        Diags diags = judge_cuda_home(&home);
        diags_append(&out->diags, &diags);
    }
    json_close_array(&out->json);
    json_string(&out->json, "cuda", found->toolkit ? found->toolkit->entry.version.text : NULL);
    TABLE_ROW(screen, "toolkit version",
              found->toolkit ? str_format("%s (%s)", found->toolkit->release.text,
                                          is_assumed ? "assumed" : "what nvcc builds with")
                             : "none");
}

static CompilerChoice chosen_compiler(const char *nvcc) {
    CompilerSettings settings = {os_traits.host_compiler,        os_getenv("NVCC_CCBIN"),
                                 os_getenv("CUDAHOSTCXX"),       os_getenv("NVCC_PREPEND_FLAGS"),
                                 os_getenv("NVCC_APPEND_FLAGS"), NULL};
    if (nvcc && settings.nvcc_ccbin) {
        nvcc_dry_run(nvcc, &(StrVec){0}, &settings.plan);
    }
    return choose_compiler(&settings);
}

static void show_compiler(const CompilerQuestion *question, const CompilerFit *fit, Table *screen) {
    const HostCompiler *compiler = &question->compiler;
    if (!compiler->kind) {
        TABLE_ROW(screen, "host compiler",
                  compiler->path ? str_format("%s (unknown)", compiler->path) : "none");
        return;
    }
    TABLE_ROW(screen, "host compiler",
              str_format("%s (%s %s; %s says %s)", compiler->path, compiler_words[compiler->kind],
                         compiler->version.text, fit->is_from_header ? "host_config.h" : "the policy",
                         range_prose(fit->range)));
    if (question->choice.variable) {
        TABLE_ROW(screen, "",
                  str_format("from %s%s", question->choice.variable,
                             question->choice.is_for_cmake ? ", which only CMake reads" : ""));
    }
}

CompilerChoice examine_host_compiler(const FoundToolkit *found, Table *screen, Output *out) {
    const char *nvcc = found->nvcc.path;
    CompilerChoice choice = chosen_compiler(nvcc);
    HostCompiler compiler = host_compiler_probe(nvcc, choice.name, choice.variable != NULL);
    CompilerQuestion question = {found->toolkit, !nvcc, choice, compiler,
                                 host_config_range(nvcc, compiler.kind)};
    CompilerAnswer answer = judge_compiler(&question);
    diags_append(&out->diags, &answer.diags);
    show_compiler(&question, &answer.fit, screen);
    json_open_object(&out->json, "host_compiler");
    json_string(&out->json, "path", compiler.path);
    json_string(&out->json, "kind", compiler_words[compiler.kind]);
    json_string(&out->json, "version", compiler.version.text);
    json_close_object(&out->json);
    return choice;
}

void try_build(const Settings *settings, const FoundToolkit *found, const CodeVec *codes,
               const CompilerChoice *compiler, Table *screen, Output *out) {
    TrialRequest request = trial_request(settings, found->nvcc.path, found->toolkit, codes, compiler);
    Trials trials = trials_run(&request);
    TrialAnswer answer = judge_trials(&trials);
    diags_append(&out->diags, &answer.diags);
    out->fixes = diags_errors(&answer.diags) ? (FixVec){0} : out->fixes;
    TABLE_ROW(screen, "trial build",
              trials.plain.not_started ? "not made"
              : !answer.builds         ? "fails"
              : answer.links_lto       ? "compiles and links, also with device LTO"
                                       : "compiles and links, but not with device LTO");
    json_open_object(&out->json, "trial");
    json_bool(&out->json, "builds", answer.builds);
    json_bool(&out->json, "links_lto", answer.builds && answer.links_lto);
    json_close_object(&out->json);
}

Diags judge_cuda_home(const CudaHome *found) {
    Diags diags = {0};
    if (found->home && !found->in_home) {
        diag_warning(&diags, DIAG_TOOLKIT_MISMATCH, "CUDA_HOME is %s, which holds no bin/nvcc", found->home)
            ->help = "set it to a toolkit's folder, or unset it";
    } else if (found->in_home && found->on_path &&
               version_compare(found->home_release, found->path_release) != 0) {
        diag_warning(&diags, DIAG_TOOLKIT_MISMATCH, "PATH and CUDA_HOME disagree: %s and %s", found->on_path,
                     found->in_home)
            ->help = str_format("put %s first on PATH", found->bin);
    }
    return diags;
}
