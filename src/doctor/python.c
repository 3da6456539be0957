/* `doctor`: the active Python environment. */
#include <string.h>

#include "cli/cli.h"
#include "doctor/internal.h"
#include "doctor/python.h"
#include "packages/packages.h"
#include "verdict/verdict.h"

static const char *show_verdicts(const PackageQuestion *question, const PackageAnswer *answer, Json *json) {
    StrVec outcomes = {0};
    json_open_array(json, "verdicts");
    for (size_t i = 0; answer->variants.len && i < question->machines.len; i++) {
        const Gpu *gpu = &question->machines.at[i].gpu;
        const Verdict *result = &answer->variants.at[0].verdicts.at[i];
        if (gpu->number && !result->unknown) {
            json_open_verdict(json, result);
            json_close_object(json);
            if (!str_vec_has(&outcomes, verdict_brief(result))) {
                VEC_PUSH(&outcomes, verdict_brief(result));
            }
        }
    }
    json_close_array(json);
    return outcomes.len ? str_format(": %s", str_join(&outcomes, ", ")) : "";
}

static void show_environment(const PackageQuestion *question, const PythonEnvironment *environment,
                             const PythonAnswer *answer, Table *screen, Json *json) {
    TABLE_ROW(screen, "Python", str_format("%s (from %s)", environment->root, environment->variable));
    json_open_object(json, "python");
    json_string(json, "root", environment->root);
    json_string(json, "torch_cuda", answer->torch_cuda.text);
    json_open_array(json, "frameworks");
    VEC_EACH (const Framework, framework, &answer->frameworks) {
        const Distribution *distribution = framework->distribution;
        json_open_object(json, NULL);
        json_string(json, "name", distribution->name);
        json_string(json, "version", distribution->version);
        const char *outcome = show_verdicts(question, &framework->answer, json);
        json_close_object(json);
        if (!framework->answer.variants.len) {
            outcome =
                distribution->lacks_cuda
                    ? ": not built for CUDA"
                    : str_format(": not in the tables; `nvcc-arch inspect %s` tells", environment->site);
        }
        TABLE_ROW(screen, "", str_format("%s %s%s", distribution->name, distribution->version, outcome));
    }
    json_close_array(json);
    json_close_object(json);
}

void examine_python(const PackageQuestion *question, const Toolkit *toolkit, Table *screen, Output *out) {
    PythonEnvironment environment = python_probe();
    if (environment.root) {
        PythonAnswer answer = judge_python(question, &environment, toolkit);
        diags_append_new(&out->diags, &answer.diags);
        show_environment(question, &environment, &answer, screen, &out->json);
    } else {
        json_string(&out->json, "python", NULL);
    }
    const char *list = os_getenv("TORCH_CUDA_ARCH_LIST");
    if (list) {
        Diags diags = judge_torch_list(question, toolkit, list);
        diags_append_new(&out->diags, &diags);
        TABLE_ROW(screen, "TORCH_CUDA_ARCH_LIST", str_brief(list));
    }
}

/* A build that tells its own targets is believed. The tables are for the published builds alone, and a torch
 * that names no variant was built by someone else. */
static VariantVec variants_installed(const PackageQuestion *question, const Distribution *distribution,
                                     const Spec *spec) {
    VariantVec variants = {0};
    if (distribution->archs) {
        VEC_PUSH(&variants, installed_variant(question->settings, question->packages, spec,
                                              distribution->cuda, distribution->archs));
    } else if (!distribution->is_from_conda && (spec->variant || !strstr(spec->package->spec, "{major}"))) {
        variants = spec_variants(question->settings, question->packages, spec, &(Diags){0});
    }
    return variants;
}

static PackageAnswer judge_framework(const PackageQuestion *question, const Distribution *distribution,
                                     Diags *diags) {
    Spec spec =
        spec_parse(question->packages, str_format("%s==%s", distribution->name, distribution->version));
    VariantVec variants = variants_installed(question, distribution, &spec);
    PackageAnswer answer = judge_variants(question, &variants);
    if (answer.runs == RUNS_UNKNOWN) {
        return (PackageAnswer){.runs = RUNS_UNKNOWN};
    }
    if (answer.runs == RUNS_NO) {
        spec.release = version_leading(distribution->version); /* also of a nightly build */
        find_package_fixes(question, &spec, &answer);
    }
    diags_append_as_warnings(diags, &answer.diags);
    return answer;
}

static Version torch_cuda(const Framework *framework) {
    const PackageAnswer *answer = &framework->answer;
    return !str_equal(framework->distribution->name, "torch") ? (Version){0}
           : answer->variants.len                             ? answer->variants.at[0].variant.build.cuda
                                                              : framework->distribution->cuda;
}

static void compare_torch(Version torch, const Toolkit *toolkit, Diags *diags) {
    if (toolkit && version_known(torch) && torch.part[0] != toolkit->entry.version.part[0]) {
        diag_warning(diags, DIAG_TOOLKIT_MISMATCH,
                     "torch was built with CUDA %s, so it builds no extension with the nvcc of %s",
                     torch.text, toolkit->name)
            ->help = str_format("point CUDA_HOME at a toolkit of CUDA %d, or install a torch for CUDA %d",
                                torch.part[0], toolkit->entry.version.part[0]);
    }
}

static void judge_bundled_compiler(const PackageQuestion *question, const BundledCompiler *compiler,
                                   Diags *diags) {
    Diags found = {0};
    VEC_EACH (const Machine, machine, &question->machines) {
        Version first = gpu_first_toolkit(question->settings->policy, machine->gpu.number);
        if (version_known(compiler->cuda) && version_compare(compiler->cuda, first) < 0) {
            diag_warning(&found, DIAG_TOO_NEW, "the %s in %s is from CUDA %d.%d, which cannot compile for %s",
                         compiler->what, compiler->package, compiler->cuda.part[0], compiler->cuda.part[1],
                         gpu_prose(&machine->gpu))
                ->help = str_format("update it, or the framework that brings it, to one for CUDA %s or newer",
                                    first.text);
        }
    }
    diags_append_new(diags, &found);
}

PythonAnswer judge_python(const PackageQuestion *question, const PythonEnvironment *environment,
                          const Toolkit *toolkit) {
    PythonAnswer answer = {0};
    VEC_EACH (const Package, package, &question->packages->packages) {
        VEC_EACH (const Distribution, distribution, &environment->distributions) {
            if (is_distribution_of(package, distribution->name)) {
                Framework framework = {distribution, judge_framework(question, distribution, &answer.diags)};
                VEC_PUSH(&answer.frameworks, framework);
                answer.torch_cuda =
                    version_known(answer.torch_cuda) ? answer.torch_cuda : torch_cuda(&framework);
            }
        }
    }
    compare_torch(answer.torch_cuda, toolkit, &answer.diags);
    VEC_EACH (const BundledCompiler, compiler, &environment->compilers) {
        judge_bundled_compiler(question, compiler, &answer.diags);
    }
    return answer;
}
