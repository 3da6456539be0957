/* The pages of facts that come from the policy. */
#include "explain/internal.h"

void page_begin(Page *page, const char *kind, const char *title) {
    page->title = title;
    page_fact(page, NULL, "kind", kind);
}

static const char *or_unknown(const char *text) {
    return text ? text : "unknown";
}

void page_fact(Page *page, const char *label, const char *key, const char *value) {
    if (page->out->as_json && key) {
        json_string(&page->out->json, key, value);
    } else if (!page->out->as_json && label) {
        TABLE_ROW(&page->facts, label, or_unknown(value));
    }
}

/* A fact that is words in the text, and an array in JSON. */
static void page_list(Page *page, const char *label, const char *key, const StrVec *values) {
    if (page->out->as_json) {
        json_strings(&page->out->json, key, values);
    } else {
        page_fact(page, label, NULL, values->len ? str_join(values, " ") : "none is known");
    }
}

/* A fact that is `prose` in the text, and two keys in JSON. */
static void page_range(Page *page, const char *label, const char *prose, const char *key, Range range) {
    page_fact(page, label, NULL, prose);
    page_fact(page, NULL, str_format("first_%s", key), range.low.text);
    page_fact(page, NULL, str_format("last_%s", key), range.high.text);
}

static const char *capability(int number) {
    return target_dotted(target_plain(number));
}

/* ---- Targets, GPUs, families and features ---- */

static void add_capability(Page *page, const Architecture *architecture) {
    page_fact(page, "compute capability", "cc", capability(architecture->number));
    page_fact(page, "family", NULL,
              str_format("%s%s", or_unknown(architecture->family), architecture->tegra ? " (Tegra)" : ""));
    page_fact(page, NULL, "family", architecture->family);
}

static void add_toolkits_and_drivers(Page *page, const Architecture *architecture, Version first,
                                     Target target) {
    const Policy *policy = page->settings->policy;
    const ToolkitEntry *last = target_lifetime(policy, target).last;
    Range toolkits = {.low = first};
    if (last && last != VEC_LAST(&policy->toolkits)) {
        toolkits.high = last->version;
    }
    page_range(page, "toolkits", range_known(toolkits) ? str_format("CUDA %s", range_prose(toolkits)) : NULL,
               "cuda", toolkits);
    int other = architecture->was ? architecture->was : architecture->becomes;
    Lifetime lifetime = target_lifetime(policy, target_plain(other));
    if (lifetime.first) {
        page_fact(page, "other number", NULL,
                  str_format("%d in %s", other, lifetime_prose(policy, lifetime)));
    }
    Range drivers = drivers_of_gpu(policy, architecture->number);
    page_range(page, "drivers", architecture->tegra ? "the one in JetPack" : range_prose(drivers), "driver",
               drivers);
}

static const char *gpus_served(const Policy *policy, Target target,
                               bool (*runs_on)(const Policy *, Target, int)) {
    StrVec capabilities = {0};
    VEC_EACH (const Architecture, gpu, &policy->architectures) {
        if (!gpu->unlisted && runs_on(policy, target, gpu->number)) {
            VEC_PUSH(&capabilities, capability(gpu->number));
        }
    }
    return capabilities.len ? str_join(&capabilities, ", ") : "no known GPU";
}

static void add_list(Page *page, Target target) {
    const char *name = target_name(target);
    page_fact(page, "list to use", NULL, str_format("%s, or %s-real for SASS alone", name, name));
    page_fact(page, NULL, "list", name);
}

void explain_target(Page *page, Target target) {
    const Policy *policy = page->settings->policy;
    Architecture architecture = policy_architecture_or_blank(policy, target.number);
    page_begin(page, "target", code_name(CODE_SASS, target));
    add_capability(page, &architecture);
    page_fact(page, "such as", NULL, architecture.such_as);
    add_toolkits_and_drivers(page, &architecture, target_first_toolkit(policy, target), target);
    page_fact(page, "its SASS runs on", NULL, gpus_served(policy, target, sass_runs_on));
    page_fact(page, "its PTX runs on", NULL,
              target.suffix ? gpus_served(policy, target, ptx_runs_on)
                            : str_format("%s and every newer GPU", capability(architecture.virtual_number)));
    add_list(page, target);
}

void explain_gpu(Page *page, const Gpu *gpu) {
    const Policy *policy = page->settings->policy;
    Architecture architecture = policy_architecture_or_blank(policy, gpu->number);
    Target target = target_plain(gpu->number);
    page_begin(page, "gpu", gpu->name);
    add_capability(page, &architecture);
    add_toolkits_and_drivers(page, &architecture, gpu_first_toolkit(policy, gpu->number), target);
    add_list(page, target);
}

void explain_family(Page *page, const Family *family) {
    const Policy *policy = page->settings->policy;
    StrVec members = {0};
    VEC_EACH (const int, number, &family->members) {
        Target target = target_plain(*number);
        Lifetime lifetime = target_lifetime(policy, target);
        VEC_PUSH(&members, target_name(target));
        TABLE_ROW(&page->facts, code_name(CODE_SASS, target),
                  policy_architecture_or_blank(policy, *number).such_as,
                  lifetime.first ? lifetime_prose(policy, lifetime) : "no toolkit");
    }
    page_begin(page, "family", family->name);
    page_list(page, NULL, "members", &members);
}

static const char *capabilities_of(const Policy *policy, const TargetVec *targets) {
    StrVec gpus = {0};
    VEC_EACH (const Architecture, architecture, &policy->architectures) {
        bool has = false;
        VEC_EACH (const Target, target, targets) {
            has = has || target->number == architecture->number;
        }
        if (has && !architecture->unlisted) {
            VEC_PUSH(&gpus, capability(architecture->number));
        }
    }
    return gpus.len ? str_join(&gpus, " ") : "none";
}

void explain_feature(Page *page, const Feature *feature) {
    const Policy *policy = page->settings->policy;
    page_begin(page, "feature", feature->name);
    page_fact(page, "means", "means", feature->means);
    TargetVec seen = {0};
    StrVec all = {0};
    const char *first_cuda = NULL;
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        Toolkit toolkit = toolkit_listed(policy, entry);
        StrVec added = {0};
        VEC_EACH (const Target, target, &toolkit.targets) {
            if (target_has_features(&toolkit, *target, &(FeatureVec){&feature, 1, 0}) &&
                !targets_have(&seen, *target)) {
                VEC_PUSH(&seen, *target);
                VEC_PUSH(&added, target_name(*target));
            }
        }
        if (added.len) {
            page_fact(page, str_format("targets from %s", toolkit.name), NULL, str_join(&added, " "));
        }
        if (added.len && !all.len) {
            first_cuda = entry->version.text;
        }
        str_vec_append(&all, &added);
    }
    page_fact(page, "GPUs, by capability", NULL, capabilities_of(policy, &seen));
    page_fact(page, "to choose them", NULL, str_format("--needs %s", feature->name));
    page_fact(page, NULL, "first_cuda", first_cuda);
    page_list(page, NULL, "targets", &all);
}

/* ---- Toolkits and drivers ---- */

static void add_compiler(Page *page, const Toolkit *toolkit, CompilerKind kind) {
    Range range = host_compiler_range(NULL, &toolkit->entry, kind).versions;
    page_fact(page, kind == COMPILER_MSVC ? "msvc (_MSC_VER)" : compiler_words[kind], NULL,
              range_prose(range));
    if (!range_known(range)) {
        page_fact(page, NULL, compiler_words[kind], NULL);
        return;
    }
    json_open_object(&page->out->json, compiler_words[kind]);
    page_fact(page, NULL, "min", range.low.text);
    page_fact(page, NULL, "max", range.high.text);
    json_close_object(&page->out->json);
}

static void add_targets(Page *page, const Toolkit *toolkit) {
    StrVec names = {0};
    StrVec deprecated = {0};
    VEC_EACH (const Target, target, &toolkit->targets) {
        VEC_PUSH(&names, target_name(*target));
        if (toolkit_deprecates(toolkit, target->number)) {
            VEC_PUSH(&deprecated, target_name(*target));
        }
    }
    page_list(page, "targets", "targets", &names);
    if (deprecated.len) {
        page_fact(page, "deprecated", NULL, str_join(&deprecated, " "));
    }
    int default_arch = toolkit->entry.default_arch;
    page_fact(page, "default target", NULL, default_arch ? target_name(target_plain(default_arch)) : NULL);
}

static void add_advisory(Page *page, const Advisory *advisory) {
    page_fact(page, "advisory", NULL, str_format("%s [%s]", advisory->message, advisory->id));
}

void explain_toolkit(Page *page, const Toolkit *toolkit) {
    Platform platform = page->settings->platform;
    page_begin(page, "toolkit", toolkit->name);
    page_fact(page, NULL, "cuda", toolkit->entry.version.text);
    add_targets(page, toolkit);
    page_fact(page, "PTX ISA", "ptx_isa", toolkit_ptx_isa(toolkit).text);
    page_fact(page, "shipped with driver", "driver", toolkit->entry.driver[platform].text);
    page_fact(page, "lowest driver for SASS", "sass_driver", lowest_driver_for_sass(toolkit, platform).text);
    page_fact(page, "lowest driver for PTX", "ptx_driver", lowest_driver_for_ptx(toolkit, platform).text);
    for (int kind = COMPILER_GCC; kind <= COMPILER_MSVC; kind++) {
        add_compiler(page, toolkit, (CompilerKind)kind);
    }
    VEC_EACH (const Advisory, advisory, &toolkit->policy->advisories) {
        if (advisory->when.cuda.len && advisory_concerns(advisory, platform, toolkit)) {
            add_advisory(page, advisory);
        }
    }
}

static void add_gpus(Page *page, Driver driver) {
    StrVec capabilities = {0};
    const GpuCode *nothing =
        gpu_code_of(page->settings->rules, page->settings->platform, NULL, (ImageVec){0});
    VEC_EACH (const Architecture, architecture, &page->settings->policy->architectures) {
        Machine machine = {.gpu = {"", architecture->number}, .driver = driver};
        bool is_known = verdict_of(nothing, &machine).obstacle >= OBSTACLE_ADVISORY;
        if (is_known && !architecture->tegra && !architecture->unlisted) {
            VEC_PUSH(&capabilities, capability(architecture->number));
        }
    }
    page_list(page, "GPUs", "gpus", &capabilities);
}

void explain_driver(Page *page, Version version) {
    const Policy *policy = page->settings->policy;
    const DriverBranch *branch = policy_driver_branch(policy, version);
    if (!branch) {
        diag_error(&page->out->diags, DIAG_DRIVER_TOO_OLD,
                   "driver %s is older than any that the policy knows (%s)", version.text,
                   policy->drivers.at[0].branch.text);
        return;
    }
    if (version.part[0] > VEC_LAST(&policy->drivers)->branch.part[0]) {
        diag_warning(&page->out->diags, DIAG_UNKNOWN_TOOLKIT,
                     "driver %s is newer than the policy; it does at least what %s does", version.text,
                     branch->branch.text);
    }
    page_begin(page, "driver", str_format("driver %s", version.text));
    page_fact(page, "branch", "branch", branch->branch.text);
    page_fact(page, "reports CUDA", "cuda", branch->cuda.text);
    page_fact(page, "newest PTX ISA", "ptx_isa", branch->ptx_isa.text);
    Machine machine = {.driver.version = version};
    NewestToolkits newest =
        newest_toolkits(page->settings->rules, page->settings->platform, &(MachineVec){&machine, 1, 0});
    page_fact(page, "runs SASS up to CUDA", "sass_cuda", newest.for_sass.text);
    page_fact(page, "runs PTX up to CUDA", "ptx_cuda", newest.for_ptx.text);
    add_gpus(page, machine.driver);
    VEC_EACH (const Advisory, advisory, &policy->advisories) {
        if (ranges_hold(&advisory->when.driver, version_newest_of(version))) {
            add_advisory(page, advisory);
        }
    }
}

/* ---- Host compilers. The MSVC toolchain file asks in this way too. ---- */

/* The newer from the nearest on, and then the older. */
static StrVec others_by_nearness(const StrVec *ascending, Version own) {
    StrVec others = {0};
    VEC_EACH (const char *, version, ascending) {
        if (version_compare(version_leading(*version), own) > 0) {
            VEC_PUSH(&others, *version);
        }
    }
    for (size_t i = ascending->len; i-- > 0;) {
        if (version_compare(version_leading(ascending->at[i]), own) < 0) {
            VEC_PUSH(&others, ascending->at[i]);
        }
    }
    return others;
}

static void add_acceptance(Page *page, const FoundToolkit *found, const HostCompiler *compiler) {
    Range range = host_compiler_range(found->nvcc.path, &found->toolkit->entry, compiler->kind).versions;
    const char *answer = "unknown";
    if (range_known(range)) {
        answer = range_holds(range, compiler->version) ? "yes" : "no";
    }
    page_fact(page, str_format("%s takes it", found->toolkit->name), NULL,
              range_known(range) ? str_format("%s (%s)", answer, range_prose(range)) : answer);
    page_fact(page, NULL, "cuda", found->toolkit->entry.version.text);
    page_fact(page, NULL, "accepted", answer);
    page_fact(page, NULL, "min", range.low.text);
    page_fact(page, NULL, "max", range.high.text);
}

void explain_compiler(Page *page, const Options *options, const HostCompiler *compiler) {
    const Policy *policy = page->settings->policy;
    StrVec toolkits = {0};
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        Range range = host_compiler_range(NULL, entry, compiler->kind).versions;
        if (range_known(range) && range_holds(range, compiler->version)) {
            VEC_PUSH(&toolkits, entry->version.text);
        }
    }
    page_begin(page, "compiler", str_format("%s %s", compiler_words[compiler->kind], compiler->version.text));
    page_list(page, "toolkits that take it", "toolkits", &toolkits);
    if (!option_value(options, OPTION_CUDA) && !option_value(options, OPTION_NVCC)) {
        return;
    }
    FoundToolkit found = find_toolkit(policy, options, &page->out->diags);
    if (found.toolkit) {
        StrVec others = others_by_nearness(&toolkits, found.toolkit->entry.version);
        add_acceptance(page, &found, compiler);
        page_list(page, NULL, "other_toolkits", &others);
    }
}
