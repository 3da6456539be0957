#include "verdict/verdict.h"

#include <limits.h>

#include "arch/arch.h"

const char *const runs_words[] = {"sass", "ptx", "partial", "no", NULL};

ImageVec images_of_codes(const CodeVec *codes) {
    ImageVec images = {0};
    VEC_EACH (const Code, code, codes) {
        VEC_PUSH(&images, (Image){.kind = code->kind, .target = code_image_target(code)});
    }
    return images;
}

const char *verdict_code(const Verdict *verdict) {
    static const char *const codes[] = {
        [OBSTACLE_DRIVER_TOO_NEW] = "driver-too-new",
        [OBSTACLE_DRIVER_TOO_OLD_FOR_TOOLKIT] = "driver-too-old",
        [OBSTACLE_DRIVER_TOO_OLD_FOR_GPU] = "driver-too-old",
        [OBSTACLE_DRIVER_TOO_OLD_FOR_ZSTD] = "driver-too-old",
        [OBSTACLE_PTX_TOO_NEW] = "ptx-too-new",
        [OBSTACLE_NO_KERNEL_IMAGE] = "no-kernel-image",
    };
    return verdict->obstacle == OBSTACLE_NOT_BUILT ? verdict->refusal
           : verdict->advisory                     ? verdict->advisory->id
                                                   : codes[verdict->obstacle];
}

Verdict verdict_of_refusal(const char *code) {
    return (Verdict){.runs = RUNS_NO, .obstacle = OBSTACLE_NOT_BUILT, .refusal = code};
}

static int greater(int a, int b) {
    return a > b ? a : b;
}

int future_gpu(const Rules *rules, const ImageVec *images) {
    int highest = VEC_LAST(&rules->policy->architectures)->number;
    VEC_EACH (const Image, image, images) {
        highest = greater(highest, image->target.number);
    }
    VEC_EACH (const AdvisoryRule, rule, &rules->advisories) {
        VEC_EACH (const FilterRule, range, &rule->archs) {
            highest = greater(highest, range->high == INT_MAX ? range->low : range->high);
        }
    }
    return (highest / 10 + 1) * 10;
}

static Version isa_of(const Deployment *deployment, const Image *image) {
    return version_known(image->ptx_isa) || !deployment->toolkit ? image->ptx_isa
                                                                 : toolkit_ptx_isa(deployment->toolkit);
}

static bool is_too_new(const Deployment *deployment, const Image *ptx) {
    if (version_known(ptx->ptx_isa)) {
        return !driver_compiles_isa(deployment->rules->policy, deployment->driver, ptx->ptx_isa);
    }
    return deployment->toolkit && !driver_compiles_ptx(deployment->toolkit, deployment->driver);
}

static bool is_borrowed(const Deployment *deployment, Target sass) {
    const Architecture *gpu = policy_architecture(deployment->rules->policy, deployment->gpu);
    return gpu && deployment->toolkit && sass.suffix == SUFFIX_NONE &&
           ranges_hold(&gpu->borrowed, version_of_number(sass.number)) &&
           version_compare(deployment->toolkit->entry.version, gpu->borrows_since) >= 0;
}

/* SASS is preferred, then PTX that the driver can compile, then any PTX; within each, the newest target. */
static Verdict choose_image(const Deployment *deployment, const ImageVec *images) {
    const Policy *policy = deployment->rules->policy;
    Verdict best = {.runs = RUNS_NO, .obstacle = OBSTACLE_NO_KERNEL_IMAGE};
    VEC_EACH (const Image, image, images) {
        Verdict own = {.runs = RUNS_SASS, .image = *image};
        if (image->kind == CODE_PTX && ptx_runs_on(policy, image->target, deployment->gpu)) {
            own.obstacle = is_too_new(deployment, image) ? OBSTACLE_PTX_TOO_NEW : OBSTACLE_NONE;
            own.runs = own.obstacle ? RUNS_NO : RUNS_PTX;
            own.image.ptx_isa = isa_of(deployment, image);
        } else if (image->kind == CODE_SASS && is_borrowed(deployment, image->target)) {
            own.is_unpromised = true;
        } else if (image->kind != CODE_SASS || !sass_runs_on(policy, image->target, deployment->gpu)) {
            continue;
        }
        if (own.runs < best.runs ||
            (own.runs == best.runs && target_compare(image->target, best.image.target) > 0)) {
            best = own;
        }
    }
    return best;
}

static bool concerns_image(const Deployment *deployment, const AdvisoryRule *rule, Image image) {
    return filter_holds(&rule->archs, target_plain(deployment->gpu)) ||
           (image.target.number && filter_holds(&rule->archs, image.target));
}

bool driver_advisory_holds(const Deployment *deployment, const AdvisoryRule *rule, Image image) {
    return version_known(deployment->driver.version) &&
           ranges_hold(&rule->advisory->when.driver, version_newest_of(deployment->driver.version)) &&
           advisory_concerns(rule->advisory, deployment->platform, deployment->toolkit) &&
           concerns_image(deployment, rule, image);
}

/* An advisory that names no driver is about the build, and so about every GPU that would run it. */
static bool build_advisory_holds(const Deployment *deployment, const AdvisoryRule *rule,
                                 const ImageVec *images) {
    bool has_target = !rule->archs.len;
    VEC_EACH (const Image, image, images) {
        has_target = has_target || filter_holds(&rule->archs, image->target);
    }
    return has_target && !rule->advisory->when.driver.len &&
           advisory_concerns(rule->advisory, deployment->platform, deployment->toolkit);
}

const Advisory *blocking_advisory(const Deployment *deployment, const ImageVec *images, Image image) {
    VEC_EACH (const AdvisoryRule, rule, &deployment->rules->advisories) {
        if (rule->advisory->level == ADVISORY_ERROR && (driver_advisory_holds(deployment, rule, image) ||
                                                        build_advisory_holds(deployment, rule, images))) {
            return rule->advisory;
        }
    }
    return NULL;
}

/* `image` is the one that the GPU would use. */
static Obstacle driver_obstacle(const Deployment *deployment, const Image *image) {
    const Policy *policy = deployment->rules->policy;
    Driver driver = deployment->driver;
    if (driver_has_dropped(policy, driver, deployment->gpu)) {
        return OBSTACLE_DRIVER_TOO_NEW;
    }
    if (deployment->toolkit && driver_is_too_old(deployment->toolkit, deployment->platform, driver)) {
        return OBSTACLE_DRIVER_TOO_OLD_FOR_TOOLKIT;
    }
    if (driver_predates(policy, driver, deployment->gpu)) {
        return OBSTACLE_DRIVER_TOO_OLD_FOR_GPU;
    }
    return image->is_zstd && !driver_loads_zstd(policy, driver) ? OBSTACLE_DRIVER_TOO_OLD_FOR_ZSTD
                                                                : OBSTACLE_NONE;
}

Verdict verdict_of(const Deployment *deployment, const ImageVec *images) {
    Deployment by_table = *deployment;
    by_table.driver = driver_by_table(deployment->rules->policy, deployment->gpu, deployment->driver);
    Verdict verdict = choose_image(&by_table, images);
    Obstacle obstacle = driver_obstacle(&by_table, &verdict.image);
    const Advisory *advisory = obstacle ? NULL : blocking_advisory(deployment, images, verdict.image);
    obstacle = advisory ? OBSTACLE_ADVISORY : obstacle;
    return obstacle ? (Verdict){.runs = RUNS_NO,
                                .obstacle = obstacle,
                                .image = verdict.image,
                                .advisory = advisory}
                    : verdict;
}
