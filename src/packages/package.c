#include "packages/packages.h"

#include "arch/arch.h"
#include "verdict/verdict.h"

/* On Windows, containers are those of Linux. */
static Host host_of(const PackageQuestion *question, bool is_container, const Gpu *gpu) {
    if (question->context->platform == PLATFORM_WINDOWS && !is_container) {
        return HOST_WINDOWS;
    }
    bool is_arm = policy_is_tegra(question->context->policy, gpu->number) ||
                  (question->follows_gpus && packages_arm_only(question->packages, gpu->name));
    return is_arm && !question->is_cpu_chosen ? HOST_ARM : question->cpu;
}

const char *hosts_prose(const PackageQuestion *question) {
    StrVec hosts = {0};
    VEC_EACH (const Machine, machine, &question->machines) {
        const char *host = host_prose[host_of(question, false, &machine->gpu)];
        if (!str_vec_has(&hosts, host)) {
            VEC_PUSH(&hosts, host);
        }
    }
    return str_join_prose(&hosts, "and");
}

const char *gpu_brand(const Packages *packages, const Rules *rules, const Gpu *gpu) {
    GpuMatch match = gpu_match(rules->catalogue, gpu->name);
    const char *brand = NULL;
    VEC_EACH (const GpuModel *const, model, &match.models) {
        const char *own = packages_brand(packages, (*model)->name);
        if (!own || (brand && brand != own)) {
            return NULL;
        }
        brand = own;
    }
    return brand;
}

/* The container runtime wants a driver of the image's own CUDA, unless the image excepts the brand and
 * branch. */
static void test_start(const PackageQuestion *question, const Variant *variant, const Machine *machine,
                       PackageVerdict *result) {
    const Policy *policy = question->context->policy;
    const PackageBuild *rule = variant->base;
    const DriverBranch *branch =
        driver_branch(policy, driver_by_table(policy, machine->gpu.number, machine->driver));
    if (!branch || version_compare(branch->cuda, rule->cuda) >= 0) {
        return;
    }
    bool is_excepted = ranges_hold(&rule->also_starts_on, branch->branch);
    const char *brand = is_excepted && rule->brands.len
                            ? gpu_brand(question->packages, question->context->rules, &machine->gpu)
                            : "";
    if (!rule->also_starts_on.len || !brand) {
        result->unknown =
            str_format("whether %s starts on %s depends on %s, which is not known", variant->name,
                       driver_prose(machine->driver), brand ? "the image's own rule" : "the GPU's brand");
        result->help =
            brand ? str_format(
                        "`docker inspect` shows it as NVIDIA_REQUIRE_CUDA; a driver of CUDA %s needs none",
                        rule->cuda.text)
                  : "give the GPU by its whole name";
    } else if (!is_excepted || (*brand && !str_vec_has(&rule->brands, brand))) {
        result->verdict = verdict_of_refusal("container-refused");
    }
}

PackageVerdict variant_verdict(const PackageQuestion *question, const Variant *variant,
                               const Machine *machine) {
    const HostCode *code = &variant->code[host_of(question, is_image(variant->package), &machine->gpu)];
    PackageVerdict result = {
        .images = code->images, .unknown = code->unknown, .is_unpublished = code->is_unpublished};
    result.deployment =
        deployment_for(question->context, variant->toolkit, machine->gpu.number, machine->driver);
    if (!result.unknown && machine->gpu.number) {
        result.verdict = verdict_of(&result.deployment, &result.images);
    }
    if (result.unknown || result.verdict.runs == RUNS_NO) {
        return result;
    }
    if (!variant->toolkit && driver_is_known(machine->driver)) {
        result.unknown =
            str_format("the toolkit of %s is not known, so the driver cannot be judged", variant->name);
    } else if (variant->base) {
        test_start(question, variant, machine, &result);
    }
    return result;
}

Version variant_lowest_driver(const Context *context, const Variant *variant) {
    const DriverBranch *own =
        variant->base ? policy_branch_for_cuda(context->policy, variant->base->cuda) : NULL;
    return own                ? own->branch
           : variant->toolkit ? lowest_driver_for_sass(variant->toolkit, context->platform)
                              : (Version){0};
}

MachineVec generation_sites(const PackageQuestion *question, Driver driver) {
    Deployment deployment = deployment_for(question->context, NULL, 0, driver);
    GenerationVec generations = judge_generations(&deployment, &(ImageVec){0});
    MachineVec machines = {0};
    VEC_EACH (const Generation, each, &generations) {
        if (question->cpu == HOST_ARM || !policy_is_tegra(question->context->policy, each->gpu.number)) {
            VEC_PUSH(&machines, (Machine){.gpu = each->gpu, .driver = driver});
        }
    }
    return machines;
}

static void report_site(const Variant *variant, const Machine *machine, const PackageVerdict *result,
                        Diags *diags) {
    Diags found = {0};
    if (result->verdict.advisory && !result->verdict.advisory->when.driver.len) {
        advisory_report(result->verdict.advisory, &found);
    } else if (result->verdict.refusal) {
        diag_error(&found, DIAG_CONTAINER_REFUSED, "%s will not start%s%s: the container runtime refuses %s",
                   variant->name, machine->gpu.number ? " on " : "", gpu_prose(&machine->gpu),
                   driver_prose(machine->driver))
            ->note = str_format("the image asks for a driver of CUDA %s, and does not except this one",
                                variant->base->cuda.text);
    } else if (machine->gpu.number) {
        report_verdict(&result->deployment, &machine->gpu, &result->images, &result->verdict, variant->name,
                       &found);
    } else {
        report_driver_alone(&result->deployment, &result->images, &found);
    }
    /* That warning is worded for a list of the user's own. */
    VEC_EACH (Diag *const, diag, &found.kept) {
        if ((*diag)->kind == DIAG_UNPROMISED) {
            (*diag)->message = str_format("with %s, %s", variant->name, (*diag)->message);
            (*diag)->help = NULL;
        }
    }
    diags_append_new(diags, &found);
}

static Fit fit_of(const Machine *machine, const PackageVerdict *result) {
    Diags found = {0};
    if (!machine->gpu.number && result->images.len) {
        report_driver_alone(&result->deployment, &result->images, &found);
    }
    return result->is_unpublished                                    ? FIT_UNPUBLISHED
           : result->verdict.runs == RUNS_NO || diags_errors(&found) ? FIT_NO
           : result->unknown                                         ? FIT_UNKNOWN
           : result->verdict.runs == RUNS_SASS                       ? FIT_SASS
                                                                     : FIT_PTX;
}

Fit variant_fit(const PackageQuestion *question, const Variant *variant, const Machine *machine) {
    PackageVerdict result = variant_verdict(question, variant, machine);
    return fit_of(machine, &result);
}

static JudgedVariant judge_variant(const PackageQuestion *question, const Variant *variant) {
    JudgedVariant judged = {.variant = *variant};
    VEC_EACH (const Machine, machine, &question->machines) {
        PackageVerdict result = variant_verdict(question, variant, machine);
        Fit fit = fit_of(machine, &result);
        Diags found = {0};
        if (result.images.len) {
            report_site(variant, machine, &result, &found);
        }
        if (result.unknown && fit != FIT_NO) {
            report_unknown_package(question->packages, result.unknown, result.help, &found);
        }
        judged.fit = fit > judged.fit ? fit : judged.fit;
        diags_append_new(&judged.diags, &found);
        VEC_PUSH(&judged.verdicts, result);
    }
    return judged;
}

PackageAnswer judge_variants(const PackageQuestion *question, const VariantVec *variants) {
    PackageAnswer answer = {.fit = FIT_UNPUBLISHED};
    VEC_EACH (const Variant, variant, variants) {
        VEC_PUSH(&answer.variants, judge_variant(question, variant));
        Fit fit = VEC_LAST(&answer.variants)->fit;
        answer.fit = fit < answer.fit ? fit : answer.fit;
    }
    /* One variant that runs is enough, and what stands against the others is then no error. */
    VEC_EACH (const JudgedVariant, judged, &answer.variants) {
        if (judged->fit == answer.fit || (answer.fit == FIT_UNKNOWN && judged->fit == FIT_NO)) {
            diags_append_new(&answer.diags, &judged->diags);
        }
    }
    answer.fit = answer.fit == FIT_UNPUBLISHED ? FIT_UNKNOWN : answer.fit;
    return answer;
}

static void warn_of_other_cpu(const PackageQuestion *question, const Package *package, Diags *diags) {
    VEC_EACH (const Machine, machine, &question->machines) {
        if (!question->is_cpu_chosen && !package->is_toolkit_image &&
            host_of(question, is_image(package), &machine->gpu) == HOST_X86_64 &&
            packages_arm_only(question->packages, machine->gpu.name)) {
            diag_warning(diags, DIAG_USAGE,
                         "this is the build for x86-64, but the %s comes with an Arm processor",
                         machine->gpu.name)
                ->help = "give --cpu arm";
            return;
        }
    }
}

PackageAnswer judge_package(const PackageQuestion *question, const Spec *spec) {
    PackageAnswer answer = {.fit = FIT_UNKNOWN};
    VariantVec variants = spec_variants(question->context->policy, question->packages, spec, &answer.diags);
    if (variants.len) {
        answer = judge_variants(question, &variants);
        warn_of_other_cpu(question, spec->package, &answer.diags);
    }
    return answer;
}
