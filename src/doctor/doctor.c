/* `doctor`: the side that runs, and the whole. */
#include "doctor/internal.h"

#include "cli/cli.h"
#include "doctor/this_machine.h"
#include "front_end/front_end.h"
#include "verdict/verdict.h"

typedef struct {
    const Settings *settings;
    MachineQuestion question;
    MachineState state;
    PackageQuestion packages; /* with this machine's machines */
    Table screen;
    Output *out;
} Doctor;

static void show_system(Doctor *doctor, const ThisMachine *machine) {
    if (machine->is_wsl) {
        TABLE_ROW(&doctor->screen, "system",
                  "WSL: the driver is that of Windows; install and update it there");
    }
    if (machine->is_jetson) {
        TABLE_ROW(&doctor->screen, "system",
                  "Jetson: the driver comes with JetPack, and is judged by its CUDA version");
    }
}

static void show_driver(Doctor *doctor) {
    const Policy *policy = doctor->settings->policy;
    const IntVec *numbers = &doctor->state.numbers;
    Json *json = &doctor->out->json;
    Driver driver = doctor->state.driver;
    const DriverBranch *branch = driver_branch(policy, numbers->len ? numbers->at[0] : 0, driver);
    const char *cuda = version_known(driver.cuda) || !branch ? driver.cuda.text : branch->cuda.text;
    if (!driver.version.text && !cuda) {
        TABLE_ROW(&doctor->screen, "driver", "none");
        json_string(json, "driver", NULL);
        return;
    }
    TABLE_ROW(&doctor->screen, "driver",
              str_format("%s%s", driver.version.text ? driver.version.text : "version unknown",
                         driver_is_known(doctor->question.named_driver) ? " (assumed)" : ""));
    TABLE_ROW(&doctor->screen, "driver's \"CUDA version\"",
              cuda ? str_format("%s (the newest that it supports in full; not a toolkit)", cuda) : "unknown");
    json_open_object(json, "driver");
    json_string(json, "version", driver.version.text);
    json_string(json, "cuda", cuda);
    json_close_object(json);
}

static bool has_gpus_from_pci(const Doctor *doctor) {
    return !doctor->question.named_gpus.len && doctor->question.machine->gpus_from_pci;
}

static void list_gpus(const Doctor *doctor) {
    Json *json = &doctor->out->json;
    json_open_array(json, "gpus");
    VEC_EACH (const Gpu, gpu, &doctor->state.gpus) {
        json_open_object(json, NULL);
        json_string(json, "name", gpu->name);
        json_string(json, "cc", gpu->number ? target_dotted(target_plain(gpu->number)) : NULL);
        json_string(json, "source",
                    doctor->question.named_gpus.len ? "option"
                    : has_gpus_from_pci(doctor)     ? "pci"
                                                    : "driver");
        json_close_object(json);
    }
    json_close_array(json);
}

static BuildQuestion build_question(const Doctor *doctor, const Options *options, const Toolkit *toolkit) {
    BuildQuestion question = {.request = request_for(doctor->settings, toolkit),
                              .list = given_list(doctor->settings->policy, options)};
    question.machines = doctor->state.numbers.len ? doctor->state.machines : (MachineVec){0};
    question.source = question.list.len ? LIST_GIVEN : LIST_NEAREST;
    if (doctor->question.named_gpus.len) {
        question.request.native.numbers = doctor->state.numbers;
    } else if (toolkit && list_needs_gpus(&question.request, &question.list)) {
        question.request.native = native_gpus(doctor->question.machine, &doctor->out->diags);
    }
    return question;
}

static void show_list(Doctor *doctor, const SourceVec *list, const Build *build) {
    StrVec items = codes_as_items(&build->codes);
    TABLE_ROW(&doctor->screen, "list",
              str_format("%s (%s)", items.len ? str_join(&items, ";") : "not valid",
                         list->len ? str_format("from %s", source_origin(&list->at[0]))
                                   : "none given; as near to these GPUs as this toolkit gets"));
}

static void show_gpus(Doctor *doctor, const Build *build) {
    Json *json = &doctor->out->json;
    size_t judged = 0;
    json_open_array(json, "verdicts");
    for (size_t i = 0; i < doctor->state.gpus.len; i++) {
        const Gpu *gpu = &doctor->state.gpus.at[i];
        const char *outcome = "";
        if (gpu->number && !build->refusal && judged < build->verdicts.len) {
            const Verdict *verdict = &build->verdicts.at[judged++];
            json_open_verdict(json, verdict);
            json_close_object(json);
            outcome = str_format(": %s", verdict_brief(verdict));
        }
        TABLE_ROW(&doctor->screen, str_format("GPU %zu", i),
                  str_format("%s%s%s", gpu_prose(gpu),
                             has_gpus_from_pci(doctor) ? ", found by its PCI id" : "", outcome));
    }
    json_close_array(json);
    if (!doctor->state.gpus.len) {
        TABLE_ROW(&doctor->screen, "GPU", "none");
    }
}

/* Where something else is wrong too, a fix helps with the build but is no whole remedy. */
static void offer_build_fixes(Doctor *doctor, const Options *options, ListSearch question,
                              const Diags *diags) {
    question.installed = other_toolkits_here(doctor->settings->policy, options);
    FixVec fixes = find_list_fixes(&question);
    const char *help = fixes_prose(&fixes, NULL, NULL);
    const char *compat = forward_compatibility(&doctor->packages, &question);
    add_help(diags, help && compat ? str_format("%s; or %s", help, compat) : help ? help : compat);
    doctor->out->fixes = diags_errors(&doctor->out->diags) ? (FixVec){0} : fixes;
}

static Build examine_build(Doctor *doctor, const Options *options, const Toolkit *toolkit) {
    BuildQuestion question = build_question(doctor, options, toolkit);
    Build build = {0};
    if (toolkit && (question.list.len || question.machines.len)) {
        build = judge_build(&question, toolkit);
        show_list(doctor, &question.list, &build);
    }
    show_gpus(doctor, &build);
    if (!build.verdicts.len || build.refusal) {
        const GpuCode *code = gpu_code_of(doctor->settings->rules, doctor->settings->platform, toolkit,
                                          images_of_codes(&build.codes));
        Machine driver = {.driver = doctor->state.driver};
        Verdict verdict = verdict_of(code, &driver);
        report_verdict(&verdict, NULL, &build.diags);
    }
    question.machines = doctor->state.machines;
    if (toolkit && diags_errors(&build.diags)) {
        offer_build_fixes(doctor, options,
                          (ListSearch){.build = question, .toolkits = toolkits_of_one(toolkit)},
                          &build.diags);
    } else if (build.toolkit && !question.list.len) {
        Command bare = call_command(&(Call){0}, &(Diags){0});
        judge_default_target(&doctor->packages, &bare, &build, &build.diags);
    }
    diags_append(&doctor->out->diags, &build.diags);
    return build;
}

static void recommend_toolkit(Doctor *doctor) {
    const MachineState *state = &doctor->state;
    bool has_facts = state->numbers.len || driver_is_known(state->driver);
    NewestToolkits newest =
        has_facts ? newest_toolkits(doctor->settings->rules, doctor->settings->platform, &state->machines)
                  : (NewestToolkits){0};
    json_string(&doctor->out->json, "newest_suitable_cuda", newest.for_sass.text);
    bool differs = version_known(newest.for_ptx) && version_compare(newest.for_ptx, newest.for_sass) != 0;
    const char *remark = differs ? str_format(" (%s if it must run from PTX)", newest.for_ptx.text) : "";
    if (has_facts) {
        TABLE_ROW(&doctor->screen, "newest toolkit that suits",
                  newest.for_sass.text ? str_format("%s%s", newest.for_sass.text, remark) : "none");
    }
}

static bool read_options(Doctor *doctor, const Options *options) {
    Diags *diags = &doctor->out->diags;
    MachineVec machines = given_machines(doctor->settings, options, WITHOUT_POLICY_FLEET, diags);
    doctor->packages = package_question(doctor->settings, options, diags);
    doctor->question.requires_gpu = option_value(options, OPTION_REQUIRE_GPU);
    if (!name_machine(&doctor->question, &machines)) {
        diag_error(diags, DIAG_USAGE, "a machine has one driver")->help = "`nvcc-arch check` takes several";
    }
    return !diags_errors(diags);
}

static void examine_machine(Doctor *doctor) {
    if (!doctor->question.named_gpus.len || !driver_is_known(doctor->question.named_driver)) {
        ThisMachine *machine = ARENA_NEW(ThisMachine);
        *machine = this_machine_probe(doctor->settings->rules->catalogue);
        doctor->question.machine = machine;
        show_system(doctor, machine);
    }
    doctor->state = judge_machine(doctor->settings->policy, &doctor->question);
    doctor->packages.machines = doctor->state.machines;
    diags_append(&doctor->out->diags, &doctor->state.diags);
    show_driver(doctor);
    list_gpus(doctor);
}

static Status run(const Options *options, Output *out) {
    const Settings *settings = load_settings(options, &out->diags);
    Doctor doctor = {.settings = settings, .out = out};
    if (!settings || !read_options(&doctor, options)) {
        return STATUS_UNSURE;
    }
    FoundToolkit found = find_toolkit(settings->policy, options, &out->diags);
    examine_toolkits(options, &found, &doctor.screen, out);
    CompilerChoice compiler =
        found.toolkit ? examine_host_compiler(&found, &doctor.screen, out) : (CompilerChoice){0};
    /* What is known to stop every build needs no trial. */
    bool tries = found.nvcc.path && !diags_errors(&out->diags) && !option_value(options, OPTION_QUICK);
    examine_machine(&doctor);
    Build build = examine_build(&doctor, options, found.toolkit);
    if (tries) {
        try_build(settings, &found, build.refusal ? &(CodeVec){0} : &build.codes, &compiler, &doctor.screen,
                  out);
    } else {
        json_string(&out->json, "trial", NULL);
    }
    recommend_toolkit(&doctor);
    examine_python(&doctor.packages, found.toolkit, &doctor.screen, out);
    table_draw(&doctor.screen, "", &out->text);
    return found.toolkit ? status_of(&out->diags) : STATUS_UNSURE;
}

static void finish(const Options *options, Output *out, Status status) {
    (void)options;
    out->closing = status != STATUS_YES ? "FAIL\n" : out->diags.count[LEVEL_WARNING] ? "WARN\n" : "PASS\n";
}

const CliCommand doctor_command = {
    .name = "doctor",
    .run = run,
    .finish = finish,
    .options = OPTION_BIT(OPTION_GPU) | OPTION_BIT(OPTION_DRIVER) | OPTION_BIT(OPTION_FLEET) |
               OPTION_BIT(OPTION_REQUIRE_GPU) | OPTION_BIT(OPTION_QUICK) | OPTION_BIT(OPTION_CPU),
    .offers_fixes = true,
    .operands = "[LIST]",
    .summary = "check this machine: toolkit, host compiler, driver, GPUs, Python environment",
    .details = "It ends in PASS, WARN or FAIL. With no list anywhere, it asks whether the toolkit can serve "
               "the GPUs.\n"
               "It has nvcc compile and link a tiny program for the list, unless --quick is given.\n"
               "--gpu, --driver and --cuda take the place of what was found, to ask \"what if\".\n",
};
