#include "doctor/this_machine.h"

#include "arch/arch.h"
#include "front_end/front_end.h"
#include "verdict/verdict.h"

bool name_machine(MachineQuestion *question, const MachineVec *machines) {
    VEC_EACH (const Machine, machine, machines) {
        Version earlier = question->named_driver.version;
        if (earlier.text && machine->driver.version.text &&
            !str_equal(earlier.text, machine->driver.version.text)) {
            return false;
        }
        question->named_driver = earlier.text ? question->named_driver : machine->driver;
        if (machine->gpu.number) {
            VEC_PUSH(&question->named_gpus, machine->gpu);
        }
    }
    return true;
}

/* A machine that merely has no driver or GPU can still build. */
static void report_trouble(const MachineQuestion *question, MachineState *state) {
    const ThisMachine *machine = question->machine;
    Level absence = question->requires_gpu ? LEVEL_ERROR : LEVEL_WARNING;
    bool is_about_gpus = machine->state < DRIVER_NO_LIBRARY;
    bool is_replaced = is_about_gpus ? question->named_gpus.len > 0 : driver_is_known(question->named_driver);
    if (machine->state != DRIVER_WORKS && !is_replaced) {
        diag_add(&state->diags, machine->state > DRIVER_STUB ? LEVEL_ERROR : absence,
                 is_about_gpus ? DIAG_NO_GPU : DIAG_NO_DRIVER, "%s", machine->trouble)
            ->help = machine->remedy;
    } else if (!state->gpus.len) {
        Diag *diag = diag_add(&state->diags, absence, DIAG_NO_GPU, "no GPU was found");
        diag->note = machine->trouble;
        diag->help = "name one with --gpu";
    }
}

static void report_unknown_version(const Policy *policy, const ThisMachine *machine, Diags *diags) {
    if (machine->nvml_trouble) {
        diag_error(diags, DIAG_NO_DRIVER, "%s", machine->nvml_trouble)->help =
            "reboot; if it happens again, install the driver again";
    }
    VEC_EACH (const Advisory, advisory, &policy->advisories) {
        if (advisory->when.driver.len && version_known(machine->cuda) && !version_known(machine->version)) {
            diag_warning(diags, DIAG_NO_DRIVER,
                         "the driver's version is unknown, so advisories on drivers were not tested")
                ->help = "give it with --driver";
            return;
        }
    }
}

MachineState judge_machine(const Policy *policy, const MachineQuestion *question) {
    const ThisMachine *machine = question->machine;
    MachineState state = {.gpus = question->named_gpus, .driver = question->named_driver};
    if (machine) {
        state.gpus = state.gpus.len ? state.gpus : machine->gpus;
        report_trouble(question, &state);
    }
    if (machine && !driver_is_known(state.driver)) {
        report_unknown_version(policy, machine, &state.diags);
    }
    MachineVec named = {0};
    VEC_EACH (const Gpu, gpu, &question->named_gpus) {
        VEC_PUSH(&named, (Machine){.gpu = *gpu, .driver = state.driver});
    }
    if (!named.len) {
        VEC_PUSH(&named, (Machine){.gpu = {"", 0}, .driver = state.driver});
    }
    state.machines = machine ? this_machine_fill(machine, &named, LEVEL_WARNING, &state.diags) : named;
    state.driver = state.machines.at[0].driver;
    state.numbers = machine_numbers(&state.machines);
    return state;
}

static const char *origins_of_flags(const Command *command) {
    StrVec origins = {0};
    VEC_EACH (const Occurrence, occurrence, &command->arch_options) {
        Span span = command_span(command, occurrence);
        const char *origin = source_origin(&span.source);
        if (!str_vec_has(&origins, origin)) {
            VEC_PUSH(&origins, origin);
        }
    }
    return str_join_prose(&origins, "and");
}

static bool warn_of_refused_flags(const Request *request, const Command *bare, const char *help,
                                  Diags *diags) {
    Diags found = {0};
    Command copy = command_copy(bare);
    rewrite_command(request, &(RewriteSettings){0}, &copy, &found);
    bool is_refused = diags_errors(&found);
    if (is_refused) {
        add_help(&found, help);
        diags_append_as_warnings(diags, &found);
    }
    return is_refused;
}

void judge_default_target(const PackageQuestion *question, const Command *bare, const Build *fitted,
                          Diags *diags) {
    const Settings *settings = question->settings;
    CodeVec codes = codes_or_default(fitted->toolkit, &(Resolution){.valid = true});
    StrVec items = codes_as_items(&fitted->codes);
    const char *origin = "nvcc's default";
    const char *help = str_format("build with the list \"%s\", as in CUDAARCHS", str_join(&items, ";"));
    if (bare->arch_options.len) {
        Request request = request_for(settings, fitted->toolkit);
        StrVec flags = emit_nvcc(&settings->policy->platforms[settings->platform], &fitted->codes);
        codes = command_codes(&request, bare);
        origin = str_format("the code named in %s", origins_of_flags(bare));
        help = str_format("put %s in place of the architecture flags there", str_join(&flags, " "));
        if (warn_of_refused_flags(&request, bare, help, diags)) {
            return;
        }
    }
    const GpuCode *code =
        gpu_code_of(settings->rules, settings->platform, fitted->toolkit, images_of_codes(&codes));
    Diags found = {0};
    for (size_t i = 0; codes.len && i < question->machines.len; i++) {
        const Machine *machine = &question->machines.at[i];
        Verdict verdict = verdict_of(code, machine);
        if (machine->gpu.number && verdict.runs == RUNS_NO) {
            const char *subject = str_format("%s, %s,", origin, codes_prose(&codes));
            report_obstacle(&verdict, subject, LEVEL_WARNING, &found)->help = help;
        }
    }
    diags_append_new(diags, &found);
}

/* The package replaces the driver's library, and leaves the kernel's part, which must know the GPU. */
static bool passes_with_compat(const PackageQuestion *question, const ListSearch *failing) {
    const Toolkit *toolkit = &failing->toolkits.at[0];
    const Packages *packages = question->packages;
    const GpuCode *nothing =
        gpu_code_of(question->settings->rules, question->settings->platform, NULL, (ImageVec){0});
    BuildQuestion changed = failing->build;
    changed.machines = (MachineVec){0};
    VEC_EACH (const Machine, machine, &failing->build.machines) {
        const char *brand = gpu_brand(packages, question->settings->rules, &machine->gpu);

        if (!brand || !str_equal(brand, packages->forward_compatible) ||
            verdict_of(nothing, machine).obstacle != OBSTACLE_NO_KERNEL_IMAGE) {
            return false;
        }
        VEC_PUSH(&changed.machines, (Machine){.gpu = machine->gpu, .driver.cuda = toolkit->entry.version});
    }
    Build build = judge_build(&changed, toolkit);
    return !diags_errors(&build.diags);
}

/* A toolkit's image excepts just the branches that its cuda-compat works on. */
const char *forward_compatibility(const PackageQuestion *question, const ListSearch *failing) {
    Version cuda = failing->toolkits.at[0].entry.version;
    Driver driver = failing->build.machines.at[0].driver;
    const DriverBranch *branch = driver_branch(question->settings->policy, 0, driver);
    const RangeVec *branches =
        &toolkit_image(packages_find(question->packages, "nvidia/cuda"), cuda)->also_starts_on;
    if (!branch || version_compare(branch->cuda, cuda) >= 0 ||
        driver_platform(question->settings->platform, driver) != PLATFORM_LINUX ||
        (branches->len && !ranges_hold(branches, branch->branch)) || !passes_with_compat(question, failing)) {
        return NULL;
    }
    return str_format("keep the driver, install cuda-compat-%d-%d and put its folder on LD_LIBRARY_PATH%s",
                      cuda.part[0], cuda.part[1],
                      branches->len ? "" : ", if NVIDIA's table for that package has this branch");
}
