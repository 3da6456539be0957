#include "verdict/verdict.h"

#include "arch/arch.h"

static const char *obstacle_cause(const Deployment *deployment, const Verdict *verdict) {
    const char *driver = driver_prose(deployment->driver);
    switch (verdict->obstacle) {
    case OBSTACLE_DRIVER_TOO_NEW:
        return str_format("%s no longer supports that GPU", driver);
    case OBSTACLE_DRIVER_TOO_OLD_FOR_TOOLKIT:
        return str_format("%s is too old for %s", driver, deployment->toolkit->name);
    case OBSTACLE_DRIVER_TOO_OLD_FOR_GPU:
        return str_format("%s is too old to know that GPU", driver);
    case OBSTACLE_DRIVER_TOO_OLD_FOR_ZSTD:
        return str_format("%s is too old for code that is compressed with zstd", driver);
    case OBSTACLE_PTX_TOO_NEW:
        return version_known(verdict->image.ptx_isa)
                   ? str_format("its PTX (ISA %s) is too new for %s", verdict->image.ptx_isa.text, driver)
                   : str_format("its PTX is too new for %s", driver);
    default:
        return "it has neither SASS nor PTX for that GPU";
    }
}

Diag *report_obstacle(const Deployment *deployment, const Gpu *gpu, const Verdict *verdict,
                      const char *subject, Level level, Diags *diags) {
    Diag *diag =
        diag_add(diags, level, DIAG_NO_KERNEL_IMAGE, "%s will not run on %s: %s", subject, gpu_prose(gpu),
                 verdict->advisory ? verdict->advisory->message : obstacle_cause(deployment, verdict));
    diag->code = verdict_code(verdict);
    diag->help = verdict->advisory ? verdict->advisory->help : NULL;
    bool is_about_driver = !verdict->advisory && verdict->obstacle != OBSTACLE_NO_KERNEL_IMAGE;
    if (is_about_driver && policy_is_tegra(deployment->rules->policy, gpu->number)) {
        diag->note = "on a Jetson, a newer driver comes only with a newer JetPack";
    }
    return diag;
}

const char *specific_code_note(const Policy *policy, const ImageVec *images, int gpu) {
    StrVec families = {0};
    VEC_EACH (const Image, image, images) {
        Architecture own = policy_architecture_or_blank(policy, image->target.number);
        if (image->target.suffix == SUFFIX_NONE ||
            own.f_family == policy_architecture_or_blank(policy, gpu).f_family) {
            return NULL;
        }
        const char *family =
            str_format("%s (%s)", own.family ? own.family : "one GPU", code_name(CODE_SASS, image->target));
        if (!str_vec_has(&families, family)) {
            VEC_PUSH(&families, family);
        }
    }
    return families.len
               ? str_format("this code is for %s alone: its sources use instructions that other GPUs lack",
                            str_join_prose(&families, "and"))
               : NULL;
}

const char *jetpack_note(const Policy *policy, int gpu) {
    return str_format("its JetPack takes only CUDA %s",
                      range_prose(policy_architecture(policy, gpu)->jetpack_cuda));
}

void report_driver_warnings(const Deployment *deployment, const Verdict *verdict, Diags *diags) {
    Diags found = {0};
    VEC_EACH (const AdvisoryRule, rule, &deployment->rules->advisories) {
        if (rule->advisory->level == ADVISORY_WARNING &&
            driver_advisory_holds(deployment, rule, verdict->image)) {
            advisory_report(rule->advisory, &found);
        }
    }
    if (deployment->toolkit && verdict->is_unpromised && verdict->runs != RUNS_NO) {
        IntVec gpu = {(int[]){deployment->gpu}, 1, 0};
        diag_warning(&found, DIAG_UNPROMISED, "%s runs %s that %s built, but NVIDIA does not promise that",
                     gpus_prose(deployment->rules->policy, &gpu), code_name(CODE_SASS, verdict->image.target),
                     deployment->toolkit->name)
            ->help = str_format("add \"%d-real\" to the list", deployment->gpu);
    }
    if (policy_is_tegra(deployment->rules->policy, deployment->gpu) &&
        version_known(deployment->driver.version) && !version_known(deployment->driver.cuda)) {
        diag_warning(
            &found, DIAG_NO_DRIVER,
            "driver tests were skipped for Tegra GPUs, whose drivers are not numbered like the others");
    }
    diags_append_new(diags, &found);
}

void report_verdict(const Deployment *deployment, const Gpu *gpu, const ImageVec *images,
                    const Verdict *verdict, const char *subject, Diags *diags) {
    Diags found = {0};
    /* An advisory on the build itself came with the list. */
    if (verdict->runs == RUNS_NO && !(verdict->advisory && !verdict->advisory->when.driver.len)) {
        Diag *diag = report_obstacle(deployment, gpu, verdict, subject, LEVEL_ERROR, &found);
        if (verdict->obstacle == OBSTACLE_NO_KERNEL_IMAGE) {
            diag->note = specific_code_note(deployment->rules->policy, images, gpu->number);
        }
    }
    const Policy *policy = deployment->rules->policy;
    if (verdict->runs != RUNS_NO && deployment->toolkit &&
        !jetpack_takes(policy, gpu->number, deployment->toolkit->entry.version)) {
        diag_warning(&found, DIAG_JETPACK, "%s may not start on %s: no JetPack for it has %s", subject,
                     gpu_prose(gpu), deployment->toolkit->name)
            ->note = jetpack_note(policy, gpu->number);
    }
    diags_append_new(diags, &found);
    report_driver_warnings(deployment, verdict, diags);
}

static void report_driver_against_toolkit(const Deployment *deployment, const ImageVec *images,
                                          Diags *diags) {
    const Toolkit *toolkit = deployment->toolkit;
    bool has_ptx = false;
    VEC_EACH (const Image, image, images) {
        has_ptx |= image->kind == CODE_PTX;
    }
    if (driver_is_too_old(toolkit, deployment->platform, deployment->driver)) {
        Verdict verdict = {.obstacle = OBSTACLE_DRIVER_TOO_OLD_FOR_TOOLKIT};
        diag_error(diags, DIAG_DRIVER_TOO_OLD, "%s", obstacle_cause(deployment, &verdict));
    } else if (has_ptx && !driver_compiles_ptx(toolkit, deployment->driver)) {
        Version needed = lowest_driver_for_ptx(toolkit, deployment->platform);
        diag_warning(diags, DIAG_PTX_TOO_NEW, "%s cannot compile the PTX of %s",
                     driver_prose(deployment->driver), toolkit->name)
            ->note = version_known(needed) ? str_format("that takes driver %s or newer", needed.text) : NULL;
    }
}

static void report_driver_against_zstd(const Deployment *deployment, const ImageVec *images, Diags *diags) {
    bool is_needed = false;
    bool has_other = false;
    VEC_EACH (const Image, image, images) {
        is_needed |= image->is_zstd && image->kind == CODE_SASS;
        has_other |= !image->is_zstd;
    }
    if ((is_needed || (images->len && !has_other)) &&
        !driver_loads_zstd(deployment->rules->policy, deployment->driver)) {
        Verdict verdict = {.obstacle = OBSTACLE_DRIVER_TOO_OLD_FOR_ZSTD};
        diag_error(diags, DIAG_DRIVER_TOO_OLD, "%s", obstacle_cause(deployment, &verdict));
    }
}

void report_driver_alone(const Deployment *deployment, const ImageVec *images, Diags *diags) {
    Diags found = {0};
    report_driver_against_zstd(deployment, images, &found);
    if (deployment->toolkit) {
        report_driver_against_toolkit(deployment, images, &found);
    }
    VEC_EACH (const AdvisoryRule, rule, &deployment->rules->advisories) {
        bool holds = !rule->archs.len && driver_advisory_holds(deployment, rule, (Image){0});
        VEC_EACH (const Image, image, images) {
            holds = holds || driver_advisory_holds(deployment, rule, *image);
        }
        if (holds) {
            advisory_report(rule->advisory, &found)->note =
                str_format("this is about %s", driver_prose(deployment->driver));
        }
    }
    diags_append_new(diags, &found);
}
