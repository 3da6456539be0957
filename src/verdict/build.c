#include "verdict/verdict.h"

#include "arch/arch.h"

static bool describes_sources(const Choices *choices) {
    return choices->supports.len || choices->needs.len;
}

static Deployment deployment_at(const BuildQuestion *question, const Build *build, const Machine *machine) {
    return (Deployment){question->request.rules, question->request.platform, build->toolkit,
                        machine->gpu.number, machine->driver};
}

static void judge_sites(const BuildQuestion *question, Build *build) {
    const char *subject =
        question->names_toolkit ? str_format("the %s build", build->toolkit->name) : "this build";
    /* Only where the user has not said what the sources need do the images tell. */
    const ImageVec *telling = describes_sources(&question->request.choices) ? &(ImageVec){0} : &build->images;
    VEC_EACH (const Machine, machine, &question->machines) {
        Deployment deployment = deployment_at(question, build, machine);
        VEC_PUSH(&build->verdicts, verdict_of(&deployment, &build->images));
        if (machine->gpu.number) {
            report_verdict(&deployment, &machine->gpu, telling, VEC_LAST(&build->verdicts), subject,
                           &build->diags);
        } else {
            judge_driver(deployment, &build->images, &build->diags);
        }
    }
}

/* Only plain SASS shows that the sources compile as plain PTX of that number. */
static bool highest_is_plain(const CodeVec *codes) {
    VEC_EACH (const Code, code, codes) {
        if (code->target.number == VEC_LAST(codes)->target.number && code_is_plain(code)) {
            return true;
        }
    }
    return false;
}

static void warn_of_no_ptx(const BuildQuestion *question, Build *build) {
    Deployment deployment = deployment_at(question, build, &(Machine){0});
    if (!judge_future_gpu(&deployment, &build->images).image.target.number) {
        diag_warning(&build->diags, DIAG_NO_PTX, "future GPUs get nothing, because the list has no plain PTX")
            ->help =
            highest_is_plain(&build->codes) ? "add it for the highest target, as --ptx highest does" : NULL;
    }
}

static Resolution resolve_for_sites(const Request *given, const MachineVec *machines, Diags *diags) {
    Rules any_target = *given->rules;
    any_target.allow = (Filter){0};
    Request request = {.rules = &any_target,
                       .toolkit = given->toolkit,
                       .platform = given->platform,
                       .unsupported = UNSUPPORTED_NEAREST,
                       .native.numbers = machine_numbers(machines)};
    if (!request.native.numbers.len) {
        return (Resolution){.valid = true};
    }
    Diags found = {0};
    SourceVec list = list_of("", "native");
    Resolution resolution = resolve_list(&request, &list, &found);
    VEC_EACH (Diag *const, diag, &found.kept) {
        (*diag)->span = (Span){0};
        /* The verdict tells of a GPU that the toolkit has given up. */
        if ((*diag)->kind != DIAG_REMOVED) {
            diags_keep(diags, *diag);
        }
    }
    return resolution;
}

/* A GPU that the toolkit has nothing for is named all the same, for the resolver to say why. */
static SourceVec planned_list(const Request *request, const MachineVec *machines) {
    const Toolkit *toolkit = request->toolkit;
    CodeVec codes = {0};
    IntVec gpus = machine_numbers(machines);
    VEC_EACH (const int, gpu, &gpus) {
        Code best = best_plain_code_for(toolkit, &request->rules->allow, *gpu);
        VEC_PUSH(&codes,
                 best.target.number ? best : code_make(toolkit->policy, CODE_SASS, target_plain(*gpu), NULL));
    }
    codes_normalise(&codes);
    StrVec items = {0};
    VEC_EACH (const Code, code, &codes) {
        const char *kind = code->kind == CODE_PTX ? "-virtual" : code == VEC_LAST(&codes) ? "" : "-real";
        VEC_PUSH(&items, str_format("%s%s", target_name(code->target), kind));
    }
    return list_of("for these GPUs: ", str_join(&items, ";"));
}

/* For OFF: the resolver gives the advisories on a list's targets, and has not seen nvcc's default. */
static void report_advisory_on_default(const BuildQuestion *question, Build *build) {
    Deployment deployment = deployment_at(question, build, &(Machine){0});
    const Advisory *advisory = blocking_advisory(&deployment, &build->images, (Image){0});
    if (advisory && !diags_errors(&build->diags)) {
        advisory_report(advisory, &build->diags);
    }
}

Build judge_list(const BuildQuestion *question, const Toolkit *toolkit) {
    Build build = {.toolkit = toolkit};
    Request request = question->request;
    request.toolkit = toolkit;
    if (question->source == LIST_PLANNED) {
        SourceVec list = planned_list(&request, &question->machines);
        build.resolution = resolve_list(&request, &list, &build.diags);
    } else if (question->source == LIST_NEAREST) {
        build.resolution = resolve_for_sites(&request, &question->machines, &build.diags);
    } else if (question->list.len) {
        build.resolution = resolve_list(&request, &question->list, &build.diags);
    } else {
        diag_error(&build.diags, DIAG_EMPTY, "no architecture list was given")->help =
            "give one as an argument, in CUDAARCHS, or as `default` in nvcc-arch.yaml";
    }
    if (!build.resolution.valid) {
        build.refusal = diags_first_error(&build.diags)->code;
        return build;
    }
    warn_of_deprecated(toolkit, &build.resolution.codes, &build.diags);
    build.codes = codes_or_default(toolkit, &build.resolution);
    build.images = images_of_codes(&build.codes);
    if (question->source == LIST_GIVEN && question->machines.len && !build.resolution.codes.len) {
        report_advisory_on_default(question, &build);
    }
    build.is_inexpressible =
        !check_format(question->format, question->lto, &build.resolution.codes, &build.diags);
    if (question->lto && version_compare(toolkit->entry.version, toolkit->policy->lto_since) < 0) {
        diag_error(&build.diags, DIAG_TOO_NEW, "%s has no device LTO", toolkit->name)->note =
            str_format("it came with CUDA %s", toolkit->policy->lto_since.text);
    }
    return build;
}

Build judge_build(const BuildQuestion *question, const Toolkit *toolkit) {
    Build build = judge_list(question, toolkit);
    if (build.refusal) {
        return build;
    }
    if (question->looks_ahead) {
        warn_of_no_ptx(question, &build);
    }
    judge_sites(question, &build);
    return build;
}

Verdict verdict_at(const BuildQuestion *question, const Build *build, const Machine *machine) {
    Deployment deployment = deployment_at(question, build, machine);
    return verdict_of(&deployment, &build->images);
}

bool site_passes(const BuildQuestion *question, const Build *build, const Machine *machine) {
    if (machine->gpu.number) {
        return verdict_at(question, build, machine).runs != RUNS_NO;
    }
    Arena *scratch = scratch_begin();
    Diags diags = {0};
    judge_driver(deployment_at(question, build, machine), &build->images, &diags);
    scratch_free(scratch);
    return !diags_errors(&diags);
}

Version lowest_driver(const BuildQuestion *question, const Build *build, CodeKind kind) {
    const Policy *policy = build->toolkit->policy;
    Platform platform = question->request.platform;
    Version lowest = kind == CODE_PTX ? lowest_driver_for_ptx(build->toolkit, platform)
                                      : lowest_driver_for_sass(build->toolkit, platform);
    VEC_EACH (const Machine, machine, &question->machines) {
        if (machine->gpu.number && !policy_is_tegra(policy, machine->gpu.number)) {
            Version for_gpu = lowest_driver_for_gpu(policy, machine->gpu.number);
            lowest = version_known(lowest) && version_compare(for_gpu, lowest) > 0 ? for_gpu : lowest;
        }
    }
    return lowest;
}
