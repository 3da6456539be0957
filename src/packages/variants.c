/* The builds that the tables have for a SPEC, and the verdict on each. */
#include "packages/internal.h"

#include <string.h>

static const char *const host_prose[] = {"Linux on x86-64", "Linux on Arm", "Windows"};

/* `help` may be null. */
static void report_unknown_package(const Packages *packages, const char *message, const char *help,
                                   Diags *diags) {
    Diag *diag = diag_error(diags, DIAG_UNKNOWN_PACKAGE, "%s", message);
    diag->note = str_format("the tables are from %s", packages->date);
    diag->help = help ? help : "`nvcc-arch inspect` on its files gives the certain answer";
}

/* Its release is its toolkit's, so one that has no row gets a blank one. */
static const PackageBuild *toolkit_image(const Package *package, Version cuda) {
    PackageBuild *found = ARENA_NEW(PackageBuild);
    VEC_EACH (const PackageBuild, build, &package->builds) {
        if (ranges_hold(&build->releases, cuda)) {
            *found = *build;
        }
    }
    found->cuda = version_make(cuda.part[0], cuda.part[1]);
    return found;
}

const RangeVec *forward_compatible_branches(const Packages *packages, Version cuda) {
    VEC_EACH (const Package, package, &packages->packages) {
        if (package->is_toolkit_image) {
            return &toolkit_image(package, cuda)->also_starts_on;
        }
    }
    return ARENA_NEW(RangeVec);
}

/* Returns why the list does not say what is built, or null. */
static const char *read_images(const SourceVec *list, ImageVec *images) {
    ItemVec items = {0};
    Diags ignored = {0};
    bool is_read = items_parse(list, &items, &ignored);
    VEC_EACH (Item *const, each, &items) {
        const Item *item = *each;
        is_read = is_read && item->kind == ITEM_TARGET;
        if (item->sass) {
            VEC_PUSH(images, (Image){.kind = CODE_SASS, .target = item->target});
        }
        if (item->ptx) {
            VEC_PUSH(images, (Image){.kind = CODE_PTX, .target = item->target});
        }
    }
    if (is_read) {
        return NULL;
    }
    *images = (ImageVec){0};
    return str_equal(list->at[0].text, "unknown")
               ? "is not known"
               : str_format("must name each target by its number (%s)", source_origin(&list->at[0]));
}

static const GpuCode *code_for(const Settings *settings, const Variant *variant, Host host) {
    const SourceVec *list = &variant->build.archs[host];
    bool is_toolkit = variant->package->is_toolkit_image;
    bool is_unpublished = !is_toolkit && (!list->len || (is_image(variant->package) && host != HOST_X86_64));
    ImageVec images = {0};
    const char *why = NULL;
    if (is_toolkit) {
        CodeVec codes = {0};
        toolkit_add_all(variant->toolkit, false, NULL, &codes);
        images = images_of_codes(&codes);
    } else if (!is_unpublished) {
        why = read_images(list, &images);
    }
    GpuCode *code = gpu_code_of(settings->rules, settings->platform, variant->toolkit, images);
    code->is_unpublished = is_unpublished;
    if (is_unpublished) {
        code->unknown = str_format("the tables have no build of %s for %s", variant->name, host_prose[host]);
    } else if (why) {
        code->unknown = str_format("the list of %s for %s %s", variant->name, host_prose[host], why);
    } else if (!variant->toolkit) {
        code->unknown_driver =
            str_format("the toolkit of %s is not known, so the driver cannot be judged", variant->name);
    }
    return code;
}

Variant variant_of(const PackageQuestion *question, const Spec *spec, const PackageBuild *build) {
    const Package *package = spec->package;
    const Package *base = packages_find(question->packages, package->devel_base);
    Variant variant = {.name = spec->text, .package = package, .release = spec->release, .build = *build};
    if (!spec->tag && !spec->index && version_known(build->cuda)) {
        variant.name = spec_format(package->spec, spec->release, build->cuda, NULL);
    }
    if (build->cuda.count > 1) {
        variant.toolkit =
            toolkit_of_version(question->settings->policy, build->cuda, (TargetVec){0}, &(Diags){0});
    }
    if (base && spec->tag && strstr(spec->tag, question->packages->devel_tag)) {
        variant.base = toolkit_image(base, build->cuda);
    } else if (package->is_toolkit_image) {
        variant.base = build;
    }
    for (int host = 0; host < HOST_COUNT; host++) {
        variant.code[host] = code_for(question->settings, &variant, (Host)host);
    }
    return variant;
}

static void add_variant(VariantVec *variants, Variant variant) {
    VEC_EACH (Variant, earlier, variants) {
        if (version_compare(earlier->build.cuda, variant.build.cuda) == 0) {
            *earlier = variant;
            return;
        }
    }
    VEC_PUSH(variants, variant);
}

static bool has_targets_of(const Toolkit *toolkit, const Variant *variant) {
    for (int host = 0; host < HOST_COUNT; host++) {
        VEC_EACH (const Image, image, &variant->code[host]->images) {
            if (!toolkit_has(toolkit, image->target)) {
                return false;
            }
        }
    }
    return true;
}

/* Where the tables lack a build's toolkit, its targets still rule some out. */
static bool may_be_of_named_toolkit(const Policy *policy, const Spec *spec, const Variant *variant) {
    if (!spec->variant || version_known(variant->build.cuda)) {
        return true;
    }
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        Toolkit toolkit = toolkit_listed(policy, entry);
        if (spec_allows_toolkit(spec, entry->version) && has_targets_of(&toolkit, variant)) {
            return true;
        }
    }
    return false;
}

static VariantVec find_variants(const PackageQuestion *question, const Spec *spec) {
    const Policy *policy = question->settings->policy;
    VariantVec variants = {0};
    const Package *held = packages_find(question->packages, spec->package->holds);
    if (spec->package->is_toolkit_image) {
        if (policy_toolkit(policy, spec->release)) {
            VEC_PUSH(&variants, variant_of(question, spec, toolkit_image(spec->package, spec->release)));
        }
        return variants;
    }
    VEC_EACH (const PackageBuild, build, &(held ? held : spec->package)->builds) {
        if (spec_names_row(spec, build) && (!held || spec->variant)) {
            Variant variant = variant_of(question, spec, build);
            if (may_be_of_named_toolkit(policy, spec, &variant)) {
                add_variant(&variants, variant);
            }
        }
    }
    return variants;
}

static const char *known_names(const Packages *packages) {
    StrVec names = {0};
    VEC_EACH (const Package, package, &packages->packages) {
        VEC_PUSH(&names, package->name);
    }
    return str_join_prose(&names, "and");
}

static const char *other_variants(const PackageQuestion *question, Spec spec) {
    spec.variant = NULL;
    VariantVec variants = find_variants(question, &spec);
    StrVec names = {0};
    VEC_EACH (const Variant, variant, &variants) {
        /* Any other is named as it was typed, with the variant that is lacking. */
        if (!str_equal(variant->name, spec.text)) {
            VEC_PUSH(&names, variant->name);
        }
    }
    return names.len ? str_format("; they have %s", str_join_prose(&names, "and")) : "";
}

VariantVec spec_variants(const PackageQuestion *question, const Spec *spec, Diags *diags) {
    const Packages *packages = question->packages;
    const char *text = str_brief(spec->text);
    const char *trouble = NULL;
    VariantVec variants = {0};
    if (spec->package && spec->is_several) {
        report_unknown_package(packages, str_format("\"%s\" names more than one package", text),
                               "give one at a time", diags);
        return variants;
    }
    if (!spec->package) {
        trouble = str_format("the tables lack \"%s\"; they have %s", text, known_names(packages));
    } else if (!spec->is_for_cuda) {
        trouble = str_format("\"%s\" is not one of the published builds for CUDA", text);
    } else if (spec->release.count < 2) {
        trouble = str_format("\"%s\" does not name one release of %s", text, spec->package->name);
    } else {
        variants = find_variants(question, spec);
        trouble =
            str_format("the tables lack %s%s", text, variants.len ? "" : other_variants(question, *spec));
    }
    if (!variants.len) {
        report_unknown_package(packages, trouble, NULL, diags);
    }
    return variants;
}

static bool takes_arm(const PackageQuestion *question, const Gpu *gpu) {
    return policy_is_tegra(question->settings->policy, gpu->number) ||
           (question->follows_gpus && packages_arm_only(question->packages, gpu->name));
}

/* On Windows, containers are those of Linux. */
static Host host_of(const PackageQuestion *question, bool is_container, const Gpu *gpu) {
    if (question->settings->platform == PLATFORM_WINDOWS && !is_container) {
        return HOST_WINDOWS;
    }
    return !question->is_cpu_chosen && takes_arm(question, gpu) ? HOST_ARM : question->cpu;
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
    if (verdict->runs != RUNS_NO) {
        verdict->runs = RUNS_UNKNOWN;
    }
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

VerdictVec generation_verdicts(const PackageQuestion *question, const Variant *variant, Driver driver) {
    MachineVec machines = generation_machines(question->settings->policy, driver);
    VerdictVec verdicts = {0};
    VEC_EACH (const Machine, machine, &machines) {
        if (question->cpu == HOST_ARM || !takes_arm(question, &machine->gpu)) {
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

static Variant judge_variant(const PackageQuestion *question, const Variant *variant) {
    Variant judged = *variant;
    judged.verdicts = (VerdictVec){0};
    judged.runs = RUNS_SASS;
    judged.diags = (Diags){0};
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
        if (VEC_LAST(&answer.variants)->runs < answer.runs) {
            answer.runs = VEC_LAST(&answer.variants)->runs;
        }
    }
    /* One variant that runs is enough, and what stands against the others is then no error. */
    VEC_EACH (const Variant, judged, &answer.variants) {
        if (judged->runs == answer.runs || (answer.runs == RUNS_UNKNOWN && judged->runs == RUNS_NO)) {
            diags_append_new(&answer.diags, &judged->diags);
        }
    }
    if (answer.runs == RUNS_UNPUBLISHED) {
        answer.runs = RUNS_UNKNOWN;
    }
    return answer;
}

/* The first machine that gets the build for x86-64 only because nothing was chosen; else null. */
static const Machine *arm_machine(const PackageQuestion *question, const Package *package) {
    VEC_EACH (const Machine, machine, &question->machines) {
        if (!question->is_cpu_chosen && !package->is_toolkit_image &&
            host_of(question, is_image(package), &machine->gpu) == HOST_X86_64 &&
            packages_arm_only(question->packages, machine->gpu.name)) {
            return machine;
        }
    }
    return NULL;
}

static void warn_of_other_cpu(const PackageQuestion *question, const VariantVec *variants, Diags *diags) {
    const Machine *machine = arm_machine(question, variants->at->package);
    if (!machine) {
        return;
    }
    Diag *diag = diag_warning(diags, DIAG_USAGE,
                              "this is the build for x86-64, but the %s comes with an Arm processor",
                              machine->gpu.name);
    PackageQuestion on_arm = *question;
    on_arm.cpu = HOST_ARM;
    on_arm.is_cpu_chosen = true;
    if (judge_variants(&on_arm, variants).runs < RUNS_UNKNOWN) {
        diag->help = "give --cpu arm";
    } else {
        diag->note = "with --cpu arm, this check does not pass";
    }
}

PackageAnswer judge_package(const PackageQuestion *question, const Spec *spec) {
    PackageAnswer answer = {.runs = RUNS_UNKNOWN};
    VariantVec variants = spec_variants(question, spec, &answer.diags);
    if (variants.len) {
        answer = judge_variants(question, &variants);
        warn_of_other_cpu(question, &variants, &answer.diags);
    }
    return answer;
}
