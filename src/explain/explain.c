/* `explain`: tells what kind of thing was asked about. */
#include "explain/internal.h"

#include <string.h>

#include "arch/arch.h"
#include "cli/cli.h"
#include "verdict/verdict.h"

/* What follows "cuda" in "cuda-12.4", "CUDA 12.4" or "cuda12.4"; null for other text. */
static const char *after_kind(const char *thing, const char *kind) {
    const char *rest = str_after(str_lower(thing), kind);
    return rest ? rest + strspn(rest, "-_ ") : NULL;
}

static Status explain_toolkit_named(Page *page, const char *text) {
    const Toolkit *toolkit = toolkit_named(page->settings->policy, text, &page->out->diags);
    if (toolkit) {
        explain_toolkit(page, toolkit);
    }
    return toolkit ? STATUS_YES : STATUS_UNSURE;
}

static Status explain_driver_named(Page *page, const char *text) {
    Version version;
    if (!driver_named(page->settings->policy, text, &version, &page->out->diags)) {
        return STATUS_UNSURE;
    }
    explain_driver(page, version);
    return status_of(&page->out->diags);
}

static Status explain_hardware(Page *page, const char *thing) {
    const Rules *rules = page->settings->rules;
    Diags *diags = &page->out->diags;
    Item item = item_parse(thing);
    const Family *family = policy_family(rules->policy, thing);
    const Feature *feature = policy_feature(rules->policy, thing);
    if (item.kind == ITEM_TARGET && target_lifetime(rules->policy, item.target).first) {
        explain_target(page, item.target);
    } else if (family) {
        explain_family(page, family);
    } else if (feature) {
        explain_feature(page, feature);
    } else if (item.kind == ITEM_TARGET && !is_model_number(rules, thing)) {
        report_unknown_target(rules->policy, &item, CODE_SASS, item.target, diags);
    } else {
        Gpu gpu = gpu_named(rules, thing, diags);
        if (gpu.number) {
            explain_gpu(page, &gpu);
        } else {
            suggest_feature(rules->policy, thing, *VEC_LAST(&diags->kept));
        }
    }
    return status_of(diags);
}

static Status explain_name(Page *page, const char *thing) {
    const Policy *policy = page->settings->policy;
    const char *toolkit = after_kind(thing, "cuda");
    const char *driver = after_kind(thing, "driver");
    Version bare = {0};
    Item item = item_parse(thing);
    /* A dotted number that no GPU has can only be a toolkit or a driver. */
    if (version_parse(thing, &bare) && bare.count > 1 && !policy_architecture(policy, item.target.number)) {
        toolkit = policy_toolkit(policy, bare) ? thing : NULL;
        driver = policy_driver_branch(policy, bare) ? thing : NULL;
    }
    return toolkit  ? explain_toolkit_named(page, toolkit)
           : driver ? explain_driver_named(page, driver)
                    : explain_hardware(page, thing);
}

static Status explain(Page *page, const char *thing) {
    /* No GPU's name has this many words, though a line of lspci has. */
    enum { SENTENCE = 8 };
    if (str_equal(thing, "-")) {
        return explain_log(page);
    }
    if (explain_message(page, thing)) {
        return STATUS_YES;
    }
    if (is_spec(page->packages.packages, thing)) {
        return explain_package(page, thing);
    }
    Diags before = page->out->diags;
    Status status = explain_name(page, thing);
    bool fails = diags_errors(&page->out->diags);
    bool is_prose = strstr(str_lower(thing), "error") ||
                    (str_split(thing, " \n").len >= SENTENCE && !strstr(thing, "NVIDIA Corporation"));
    if (fails && strspn(thing, "0123456789") == strlen(thing) &&
        explain_message(page, str_format("error %s", thing))) {
        page->out->diags = before;
        return STATUS_YES;
    }
    if (is_prose && fails) {
        page->out->diags = before;
        return report_unknown_message(str_format("\"%s\"", str_brief(thing)), &page->out->diags);
    }
    return status;
}

/* A bare number can be a toolkit or a driver as well as a GPU. */
static void offer_other_reading(const Policy *policy, const char *thing, const char *title, Output *out) {
    Version bare;
    if (!version_parse(thing, &bare) || (title && (str_after(title, "CUDA") || str_after(title, "driver")))) {
        return;
    }
    const DriverBranch *branch = policy_driver_branch(policy, bare);
    if (bare.count > 1 && policy_toolkit(policy, bare)) {
        diag_add(&out->diags, LEVEL_NOTE, DIAG_UNKNOWN_ARCH, "for the toolkit, ask for cuda-%s", thing);
    } else if (branch && branch->branch.part[0] == bare.part[0]) {
        diag_add(&out->diags, LEVEL_NOTE, DIAG_UNKNOWN_ARCH, "for the driver, ask for driver-%s", thing);
    }
}

static Status run(const Options *options, Output *out) {
    const Settings *settings =
        expect_operands(options, 1, SIZE_MAX, &out->diags) ? load_settings(options, &out->diags) : NULL;
    if (!settings) {
        return STATUS_UNSURE;
    }
    Page page = {
        .settings = settings, .packages = package_question(settings, options, &out->diags), .out = out};
    if (diags_errors(&out->diags)) {
        return STATUS_UNSURE;
    }
    const char *thing = str_trim(str_join(&options->operands, " "));
    HostCompiler compiler = host_compiler_named(thing);
    Status status = compiler.kind ? explain_compiler(&page, options, &compiler) : explain(&page, thing);
    offer_other_reading(settings->policy, thing, page.title, out);
    if (page.title) {
        json_string(&out->json, "name", page.title);
        buf_printf(&out->text, "%s\n", printable(page.title));
        table_draw(&page.facts, "  ", &out->text);
    }
    if (page.footer) {
        buf_printf(&out->text, "%s\n", page.footer);
    }
    return status;
}

const CliCommand explain_command = {
    .name = "explain",
    .run = run,
    .options = OPTION_BIT(OPTION_CPU),
    .operands = "THING",
    .summary = "a target, GPU, family, feature, toolkit, driver, compiler, package or error",
    .details =
        "A GPU's name may be typed in any way: \"NVIDIA GeForce RTX 4090\", 2080ti, a100, rtx 6000 ada.\n"
        "A toolkit is cuda-VERSION, a driver driver-VERSION, and a package is written as for pip or docker.\n"
        "A host compiler is such as gcc-14 or msvc-1944.\n"
        "An error message is given as it was printed; - reads a whole log from stdin.\n",
};
