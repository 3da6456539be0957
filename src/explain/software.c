#include "explain/internal.h"
#include "verdict/verdict.h"

static void add_version(Page *page, const char *label, const char *key, Version version) {
    TABLE_ROW(&page->facts, label, version_known(version) ? version.text : "unknown");
    json_string(&page->out->json, key, version.text);
}

static void add_compiler(Page *page, const Toolkit *toolkit, CompilerKind kind) {
    Range range = policy_compiler_range(&toolkit->entry, kind);
    TABLE_ROW(&page->facts, kind == COMPILER_MSVC ? "msvc (_MSC_VER)" : compiler_words[kind],
              range_prose(range));
    if (!range_known(range)) {
        json_string(&page->out->json, compiler_words[kind], NULL);
        return;
    }
    json_open_object(&page->out->json, compiler_words[kind]);
    json_string(&page->out->json, "min", range.low.text);
    json_string(&page->out->json, "max", range.high.text);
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
    TABLE_ROW(&page->facts, "targets", str_join(&names, " "));
    if (deprecated.len) {
        TABLE_ROW(&page->facts, "deprecated", str_join(&deprecated, " "));
    }
    int default_arch = toolkit->entry.default_arch;
    TABLE_ROW(&page->facts, "default target",
              default_arch ? target_name(target_plain(default_arch)) : "unknown");
    json_strings(&page->out->json, "targets", &names);
}

static void add_advisory(Page *page, const Advisory *advisory) {
    TABLE_ROW(&page->facts, "advisory", str_format("%s [%s]", advisory->message, advisory->id));
}

void explain_toolkit(Page *page, const Toolkit *toolkit) {
    Platform platform = page->settings->platform;
    json_string(&page->out->json, "kind", "toolkit");
    json_string(&page->out->json, "cuda", toolkit->entry.version.text);
    add_targets(page, toolkit);
    add_version(page, "PTX ISA", "ptx_isa", toolkit_ptx_isa(toolkit));
    add_version(page, "shipped with driver", "driver", toolkit->entry.driver[platform]);
    add_version(page, "lowest driver for SASS", "sass_driver", lowest_driver_for_sass(toolkit, platform));
    add_version(page, "lowest driver for PTX", "ptx_driver", lowest_driver_for_ptx(toolkit, platform));
    for (int kind = COMPILER_GCC; kind <= COMPILER_MSVC; kind++) {
        add_compiler(page, toolkit, (CompilerKind)kind);
    }
    VEC_EACH (const Advisory, advisory, &toolkit->policy->advisories) {
        if (advisory->when.cuda.len && advisory_concerns(advisory, platform, toolkit)) {
            add_advisory(page, advisory);
        }
    }
    page->title = toolkit->name;
}

static void add_newest_toolkits(Page *page, Driver driver) {
    NewestToolkits newest = newest_toolkits(page->settings->rules, page->settings->platform,
                                            &(MachineVec){&(Machine){.driver = driver}, 1, 0});
    add_version(page, "runs SASS up to CUDA", "sass_cuda", newest.for_sass);
    add_version(page, "runs PTX up to CUDA", "ptx_cuda", newest.for_ptx);
}

static void add_gpus(Page *page, Driver driver) {
    StrVec capabilities = {0};
    const GpuCode *nothing =
        gpu_code_of(page->settings->rules, page->settings->platform, NULL, (ImageVec){0});
    VEC_EACH (const Architecture, architecture, &page->settings->policy->architectures) {
        Machine machine = {.gpu = {"", architecture->number}, .driver = driver};
        bool is_known = verdict_of(nothing, &machine).obstacle >= OBSTACLE_ADVISORY;
        if (is_known && !architecture->tegra && !architecture->unlisted) {
            VEC_PUSH(&capabilities, target_dotted(target_plain(architecture->number)));
        }
    }
    TABLE_ROW(&page->facts, "GPUs", str_join(&capabilities, " "));
    json_strings(&page->out->json, "gpus", &capabilities);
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
    json_string(&page->out->json, "kind", "driver");
    add_version(page, "branch", "branch", branch->branch);
    add_version(page, "reports CUDA", "cuda", branch->cuda);
    add_version(page, "newest PTX ISA", "ptx_isa", branch->ptx_isa);
    add_newest_toolkits(page, (Driver){.version = version});
    add_gpus(page, (Driver){.version = version});
    VEC_EACH (const Advisory, advisory, &policy->advisories) {
        if (ranges_hold(&advisory->when.driver, version_newest_of(version))) {
            add_advisory(page, advisory);
        }
    }
    page->title = str_format("driver %s", version.text);
}
