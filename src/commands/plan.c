/* `plan`: what to build with, for the GPUs that the code must run on. */
#include "arch/arch.h"
#include "cli/cli.h"
#include "commands/planner.h"
#include "packages/packages.h"

static const char *list_text(const Build *build) {
    StrVec items = codes_as_items(&build->codes);
    return str_join(&items, ";");
}

static const char *cmake_list(const Build *build) {
    CodeVec codes = codes_for_format(build->toolkit->policy, FORMAT_CMAKE, &build->codes);
    StrVec items = emit_words(FORMAT_CMAKE, NULL, &codes);
    return str_join(&items, ";");
}

static const char *site_word(const Machine *machine) {
    return machine->has_own_driver && machine->driver.version.text
               ? str_format("%s@%s", machine->gpu.name, machine->driver.version.text)
               : machine->gpu.name;
}

static void draw_build(const PlannedBuild *planned, Buf *text) {
    /* Beyond this many machines, one row stands for all of a capability. */
    enum { SCREENFUL = 24 };
    const Build *build = &planned->build;
    const MachineVec *machines = &planned->question.machines;
    buf_printf(text, "build with %s, for the list %s\n", build->toolkit->name, list_text(build));
    size_t unshown[FUTURE_GPU] = {0};
    VEC_EACH (const Machine, machine, machines) {
        unshown[machine->gpu.number]++;
    }
    Table table = {0};
    for (size_t i = 0; i < build->verdicts.len; i++) {
        const Machine *machine = &machines->at[i];
        size_t *count = &unshown[machine->gpu.number];
        size_t others = machines->len > SCREENFUL && *count ? *count - 1 : 0;
        if (*count) {
            TABLE_ROW(&table, gpu_prose(&machine->gpu),
                      str_format("%s%s", driver_prose(machine->driver),
                                 others ? str_format(", and %zu more of that capability", others) : ""),
                      verdict_brief(&build->verdicts.at[i]));
            *count -= others + 1;
        }
    }
    table_draw(&table, "  ", text);
}

static void json_verdicts(const Context *context, const PlannedBuild *planned, Json *json) {
    const Build *build = &planned->build;
    json_open_array(json, "verdicts");
    for (size_t i = 0; i < planned->question.machines.len; i++) {
        const Machine *machine = &planned->question.machines.at[i];
        Deployment deployment = deployment_for(context, build->toolkit, machine->gpu.number, machine->driver);
        Verdict verdict = build->refusal ? verdict_of_refusal(build->refusal) : build->verdicts.at[i];
        json_open_verdict(json, &deployment, &machine->gpu, &verdict);
        json_close_object(json);
    }
    json_close_array(json);
}

static void draw_builds(const PlannedBuildVec *builds, Output *out) {
    json_open_array(&out->json, "builds");
    VEC_EACH (const PlannedBuild, planned, builds) {
        draw_build(planned, &out->text);
        StrVec gpus = {0};
        VEC_EACH (const Machine, machine, &planned->question.machines) {
            VEC_PUSH(&gpus, site_word(machine));
        }
        json_open_object(&out->json, NULL);
        json_string(&out->json, "cuda", planned->build.toolkit->entry.version.text);
        json_string(&out->json, "list", cmake_list(&planned->build));
        json_strings(&out->json, "gpus", &gpus);
        json_close_object(&out->json);
    }
    json_close_array(&out->json);
}

static const char *offer_prose(const Offer *offer) {
    const char *how = offer->command ? offer->command : offer->spec;
    return !how                    ? "none is known to run on all"
           : offer->fit == FIT_PTX ? str_format("%s  # runs from PTX", how)
                                   : how;
}

static void draw_packages(const PackageQuestion *question, Output *out) {
    OfferVec offers = newest_offers(question, &out->diags);
    Table table = {0};
    json_open_array(&out->json, "packages");
    VEC_EACH (const Offer, offer, &offers) {
        json_open_object(&out->json, NULL);
        json_string(&out->json, "name", offer->package->name);
        json_string(&out->json, "spec", offer->spec);
        json_string(&out->json, "command", offer->command);
        json_close_object(&out->json);
        TABLE_ROW(&table, offer->package->name, offer_prose(offer));
    }
    json_close_array(&out->json);
    buf_printf(&out->text, "install, for %s\n", hosts_prose(question));
    table_draw(&table, "  ", &out->text);
    buf_printf(&out->text, "%s\n", tables_caveat(question->packages));
}

/* This machine's GPUs, under the drivers of `given` or else its own. None, after an error, where no GPU is
 * known. */
static MachineVec local_sites(const Context *context, const MachineVec *given, Diags *diags) {
    ThisMachine here = this_machine_probe(context->rules->catalogue);
    NativeGpus native = native_gpus(&here, diags);
    MachineVec machines = {0};
    DriverVec drivers = {0};
    if (!native.numbers.len) {
        Diag *diag = diag_error(diags, DIAG_NO_GPU, "no GPU was named, and none was found");
        diag->note = native.why_none;
        diag->help = "name the GPUs with --gpu or --fleet";
        return machines;
    }
    VEC_EACH (const Gpu, gpu, &here.gpus) {
        VEC_PUSH(&machines, (Machine){.gpu = *gpu});
    }
    VEC_EACH (const Machine, machine, given) {
        VEC_PUSH(&drivers, driver_is_known(machine->driver) ? machine->driver : this_machine_driver(&here));
    }
    return machines_under(&machines, &drivers);
}

static bool read_sites(const Context *context, const Options *options, MachineVec *machines, Diags *diags) {
    MachineVec given = given_machines(context, options, WITH_POLICY_FLEET, diags);
    *machines = given.len && !given.at[0].gpu.number ? local_sites(context, &given, diags) : given;
    return machines->len;
}

static Status run(const Options *options, Output *out) {
    const Context *context =
        expect_operands(options, 0, 0, &out->diags) ? load_context(options, &out->diags) : NULL;
    Request request;
    MachineVec machines = {0};
    if (!context || !read_request(context, options, &request, &out->diags) ||
        !read_sites(context, options, &machines, &out->diags)) {
        return STATUS_UNSURE;
    }
    bool is_named = option_value(options, OPTION_CUDA) || option_value(options, OPTION_NVCC);
    const Toolkit *toolkit = is_named ? find_toolkit(context->policy, options, &out->diags).toolkit : NULL;
    PackageQuestion packages = package_question(context, options, &out->diags);
    if (diags_errors(&out->diags)) {
        return STATUS_UNSURE;
    }
    packages.machines = machines;
    packages.follows_gpus = true;
    request.choices.minimal = !option_value(options, OPTION_NO_MINIMAL);
    BuildPlan plan = judge_plan(&request, &machines, toolkit);
    const Build *build = &plan.whole.build;
    diags_append(&out->diags, &plan.diags);
    json_string(&out->json, "cuda", plan.serves_all || toolkit ? build->toolkit->entry.version.text : NULL);
    json_string(&out->json, "list", plan.serves_all ? cmake_list(build) : NULL);
    json_verdicts(context, &plan.whole, &out->json);
    if (plan.serves_all) {
        draw_build(&plan.whole, &out->text);
    } else {
        draw_builds(&plan.builds, out);
        offer_fixes(out, plan_fixes(&plan));
    }
    draw_packages(&packages, out);
    return plan.serves_all ? STATUS_YES : STATUS_NO;
}

const CliCommand plan_command = {
    .name = "plan",
    .run = run,
    .options = OPTION_BIT(OPTION_GPU) | OPTION_BIT(OPTION_DRIVER) | OPTION_BIT(OPTION_FLEET) |
               OPTION_BIT(OPTION_CPU) | CHOICE_OPTIONS,
    .offers_fixes = true,
    .operands = "",
    .summary = "what to build with and to install, for GPUs, a fleet or this machine",
    .details = "It takes the newest toolkit whose SASS runs on every machine, or the one in --cuda, and the "
               "minimal list.\n"
               "Where no one toolkit serves all, it exits 1 and shows the fewest builds that do.\n"
               "It also names the newest frameworks and container image that run on all.\n",
};
