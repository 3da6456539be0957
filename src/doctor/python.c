/* `doctor`: the active Python environment. */
#include <string.h>

#include "cli/cli.h"
#include "doctor/internal.h"
#include "doctor/python.h"
#include "packages/packages.h"
#include "verdict/verdict.h"

static const char *show_verdicts(const VerdictVec *verdicts, Json *json) {
    StrVec outcomes = {0};
    json_open_array(json, "verdicts");
    VEC_EACH (const Verdict, result, verdicts) {
        if (result->machine->gpu.number && !result->unknown) {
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

static void show_environment(const PythonEnvironment *environment, const PythonAnswer *answer, Table *screen,
                             Json *json) {
    TABLE_ROW(screen, "Python", str_format("%s (from %s)", environment->root, environment->variable));
    json_open_object(json, "python");
    json_string(json, "root", environment->root);
    json_string(json, "torch_cuda", answer->framework_cuda.text);
    json_open_array(json, "frameworks");
    VEC_EACH (const Installation, framework, &answer->frameworks) {
        const Distribution *distribution = framework->distribution;
        json_open_object(json, NULL);
        json_string(json, "name", distribution->name);
        json_string(json, "version", distribution->version);
        const char *outcome = show_verdicts(&framework->verdicts, json);
        json_close_object(json);
        if (!framework->verdicts.len) {
            outcome =
                distribution->lacks_cuda
                    ? ": not built for CUDA"
                    : str_format(": not in the tables; `nvcc-arch inspect %s` tells", environment->folder);
        }
        TABLE_ROW(screen, "", str_format("%s %s%s", distribution->name, distribution->version, outcome));
    }
    json_close_array(json);
    json_close_object(json);
}

void examine_python(const PackageQuestion *question, const Toolkit *toolkit, Table *screen, Output *out) {
    PythonEnvironment environment = python_probe(question->packages);
    if (environment.root) {
        PythonAnswer answer = judge_python(question, &environment, toolkit);
        diags_append_new(&out->diags, &answer.diags);
        show_environment(&environment, &answer, screen, &out->json);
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

static void warn_of_other_toolkit(const char *name, Version cuda, const Toolkit *toolkit, Diags *diags) {
    if (toolkit && version_known(cuda) && cuda.part[0] != toolkit->entry.version.part[0]) {
        diag_warning(diags, DIAG_TOOLKIT_MISMATCH,
                     "%s was built with CUDA %s, so it builds no extension with the nvcc of %s", name,
                     cuda.text, toolkit->name)
            ->help = str_format("point CUDA_HOME at a toolkit of CUDA %d, or install a %s for CUDA %d",
                                cuda.part[0], name, toolkit->entry.version.part[0]);
    }
}

static void judge_bundled_compiler(const PackageQuestion *question, const PythonCompiler *compiler,
                                   Diags *diags) {
    Diags found = {0};
    VEC_EACH (const Machine, machine, &question->machines) {
        Version first = gpu_first_toolkit(question->settings->policy, machine->gpu.number);
        if (version_known(compiler->cuda) && version_compare(compiler->cuda, first) < 0) {
            diag_warning(&found, DIAG_TOO_NEW, "the %s in %s is from CUDA %d.%d, which cannot compile for %s",
                         compiler->name, compiler->package, compiler->cuda.part[0], compiler->cuda.part[1],
                         gpu_prose(&machine->gpu))
                ->help = str_format("update it, or the framework that brings it, to one for CUDA %s or newer",
                                    first.text);
        }
    }
    diags_append_new(diags, &found);
}

PythonAnswer judge_python(const PackageQuestion *question, const PythonEnvironment *environment,
                          const Toolkit *toolkit) {
    const char *framework = question->packages->framework.name;
    PythonAnswer answer = {0};
    VEC_EACH (const Package, package, &question->packages->packages) {
        VEC_EACH (const Distribution, distribution, &environment->distributions) {
            if (is_distribution_of(package, distribution->name)) {
                VEC_PUSH(&answer.frameworks, judge_distribution(question, distribution, &answer.diags));
                if (!version_known(answer.framework_cuda) && str_equal(distribution->name, framework)) {
                    answer.framework_cuda = VEC_LAST(&answer.frameworks)->cuda;
                }
            }
        }
    }
    warn_of_other_toolkit(framework, answer.framework_cuda, toolkit, &answer.diags);
    VEC_EACH (const PythonCompiler, compiler, &environment->compilers) {
        judge_bundled_compiler(question, compiler, &answer.diags);
    }
    return answer;
}
