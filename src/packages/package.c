#include "packages/packages.h"

#include "arch/arch.h"
#include "verdict/verdict.h"

/* On Windows, containers are those of Linux. */
static Host host_of(const PackageQuestion *question, bool is_container, const Gpu *gpu) {
    if (question->settings->platform == PLATFORM_WINDOWS && !is_container) {
        return HOST_WINDOWS;
    }
    bool is_arm = policy_is_tegra(question->settings->policy, gpu->number) ||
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
 * branch. Returns the help where that cannot be told. */
static const char *test_start(const PackageQuestion *question, const Variant *variant, Verdict *verdict) {
    const Machine *machine = verdict->machine;
    const PackageBuild *rule = variant->base;
    const DriverBranch *branch =
        driver_branch(question->settings->policy, machine->gpu.number, machine->driver);
    if (!rule || !branch || version_compare(branch->cuda, rule->cuda) >= 0 || verdict->unknown ||
        (verdict->runs == RUNS_NO && machine->gpu.number)) {
        return NULL;
    }
    bool is_excepted = ranges_hold(&rule->also_starts_on, branch->branch);
    const char *brand = is_excepted && rule->brands.len
                            ? gpu_brand(question->packages, question->settings->rules, &machine->gpu)
                            : "";
    if (rule->also_starts_on.len && brand) {
        if (!is_excepted || (*brand && !str_vec_has(&rule->brands, brand))) {
            *verdict = (Verdict){
                .code = verdict->code, .machine = machine, .runs = RUNS_NO, .obstacle = OBSTACLE_CONTAINER};
        }
        return NULL;
    }
    verdict->runs = verdict->runs == RUNS_NO ? RUNS_NO : RUNS_UNKNOWN;
    verdict->unknown =
        str_format("whether %s starts on %s depends on %s, which is not known", variant->name,
                   driver_prose(machine->driver), brand ? "the image's own rule" : "the GPU's brand");
    return brand ? str_format(
                       "`docker inspect` shows it as NVIDIA_REQUIRE_CUDA; a driver of CUDA %s needs none",
                       rule->cuda.text)
                 : "give the GPU by its whole name";
}

static const GpuCode *code_on(const PackageQuestion *question, const Variant *variant,
                              const Machine *machine) {
    return variant->code[host_of(question, is_image(variant->package), &machine->gpu)];
}

Verdict variant_verdict(const PackageQuestion *question, const Variant *variant, const Machine *machine) {
    Verdict verdict = verdict_of(code_on(question, variant, machine), machine);
    test_start(question, variant, &verdict);
    return verdict;
}

Version variant_lowest_driver(const GpuCode *code, const Variant *variant) {
    const DriverBranch *own =
        variant->base ? policy_branch_for_cuda(code->rules->policy, variant->base->cuda) : NULL;
    LowestDriver lowest = {0};
    lowest_driver_add(&lowest, code, &(MachineVec){0});
    return own ? own->branch : lowest.version;
}

VerdictVec generation_verdicts(const PackageQuestion *question, const Variant *variant, Driver driver) {
    const Policy *policy = question->settings->policy;
    MachineVec machines = generation_machines(policy, driver);
    VerdictVec verdicts = {0};
    VEC_EACH (const Machine, machine, &machines) {
        if (question->cpu == HOST_ARM || !policy_is_tegra(policy, machine->gpu.number)) {
            VEC_PUSH(&verdicts, variant_verdict(question, variant, machine));
        }
    }
    return verdicts;
}

static void report_variant(const Variant *variant, const Verdict *verdict, Diags *diags) {
    const Machine *machine = verdict->machine;
    if (verdict->obstacle == OBSTACLE_CONTAINER) {
        diag_error(diags, DIAG_CONTAINER_REFUSED, "%s will not start%s%s: the container runtime refuses %s",
                   variant->name, machine->gpu.number ? " on " : "", gpu_prose(&machine->gpu),
                   driver_prose(machine->driver))
            ->note = str_format("the image asks for a driver of CUDA %s, and does not except this one",
                                variant->base->cuda.text);
    } else if (!verdict->code->unknown) {
        report_verdict(verdict, variant->name, diags);
    }
    VEC_EACH (Diag *const, diag, &diags->kept) {
        if ((*diag)->kind == DIAG_UNPROMISED) {
            (*diag)->message = str_format("with %s, %s", variant->name, (*diag)->message);
        }
    }
}

static JudgedVariant judge_variant(const PackageQuestion *question, const Variant *variant) {
    JudgedVariant judged = {.variant = *variant};
    VEC_EACH (const Machine, machine, &question->machines) {
        Verdict verdict = verdict_of(code_on(question, variant, machine), machine);
        const char *help = test_start(question, variant, &verdict);
        Diags found = {0};
        report_variant(variant, &verdict, &found);
        if (verdict.unknown && verdict.runs != RUNS_NO) {
            report_unknown_package(question->packages, verdict.unknown, help, &found);
        }
        if (verdict.runs > judged.runs) {
            judged.runs = verdict.runs;
        }
        diags_append_new(&judged.diags, &found);
        VEC_PUSH(&judged.verdicts, verdict);
    }
    return judged;
}

PackageAnswer judge_variants(const PackageQuestion *question, const VariantVec *variants) {
    PackageAnswer answer = {.runs = RUNS_UNPUBLISHED};
    VEC_EACH (const Variant, variant, variants) {
        VEC_PUSH(&answer.variants, judge_variant(question, variant));
        Runs runs = VEC_LAST(&answer.variants)->runs;
        answer.runs = runs < answer.runs ? runs : answer.runs;
    }
    /* One variant that runs is enough, and what stands against the others is then no error. */
    VEC_EACH (const JudgedVariant, judged, &answer.variants) {
        if (judged->runs == answer.runs || (answer.runs == RUNS_UNKNOWN && judged->runs == RUNS_NO)) {
            diags_append_new(&answer.diags, &judged->diags);
        }
    }
    answer.runs = answer.runs == RUNS_UNPUBLISHED ? RUNS_UNKNOWN : answer.runs;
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
    PackageAnswer answer = {.runs = RUNS_UNKNOWN};
    VariantVec variants = spec_variants(question->settings, question->packages, spec, &answer.diags);
    if (variants.len) {
        answer = judge_variants(question, &variants);
        warn_of_other_cpu(question, spec->package, &answer.diags);
    }
    return answer;
}
