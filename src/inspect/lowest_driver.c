#include "inspect/lowest_driver.h"

static void raise_to(LowestDriver *lowest, Version driver) {
    lowest->branch = version_compare(driver, lowest->branch) > 0 ? driver : lowest->branch;
    lowest->is_exact = lowest->is_exact && version_known(driver);
}

static void raise_for_image(const Policy *policy, Image image, LowestDriver *lowest) {
    if (image.is_zstd) {
        raise_to(lowest, lowest_driver_for_zstd(policy));
    }
    if (image.kind == CODE_PTX) {
        Version driver = lowest_driver_for_isa(policy, image.ptx_isa);
        raise_to(lowest, driver);
        raise_to(lowest, version_known(driver) ? driver : VEC_LAST(&policy->drivers)->branch);
    }
}

/* With no GPU in mind, a module's PTX counts only where it has no SASS. */
static void raise_for_any_gpu(const Policy *policy, const ImageVec *images, LowestDriver *lowest) {
    bool has_sass = false;
    VEC_EACH (const Image, image, images) {
        has_sass |= image->kind == CODE_SASS;
    }
    VEC_EACH (const Image, image, images) {
        if (image->kind == (has_sass ? CODE_SASS : CODE_PTX)) {
            raise_for_image(policy, *image, lowest);
        }
    }
}

static void raise_for_gpu(const Survey *survey, const FileFacts *facts, const ImageVec *images, Gpu gpu,
                          LowestDriver *lowest) {
    const Policy *policy = survey->question.context->policy;
    Deployment deployment = deployment_of(survey, facts, &(Machine){.gpu = gpu});
    Version for_gpu = lowest_driver_for_gpu(policy, gpu.number);
    raise_for_image(policy, verdict_of(&deployment, images).image, lowest);
    if (version_known(for_gpu) && !policy_is_tegra(policy, gpu.number)) {
        raise_to(lowest, for_gpu);
    }
}

static void raise_for_file(const Survey *survey, const FileFacts *facts, LowestDriver *lowest) {
    if (facts->toolkit) {
        raise_to(lowest, lowest_driver_for_sass(facts->toolkit, platform_of(survey, facts)));
    }
    lowest->is_exact = lowest->is_exact && (facts->toolkit || facts->code->is_ptx_file);
    VEC_EACH (const ModuleGroup, group, &facts->code->groups) {
        if (!group_is_loaded(facts, group)) {
            continue;
        }
        if (!survey_has_gpus(survey)) {
            raise_for_any_gpu(survey->question.context->policy, &group->images, lowest);
            continue;
        }
        VEC_EACH (const Machine, machine, &survey->question.machines) {
            Deployment deployment = deployment_of(survey, facts, &(Machine){.gpu = machine->gpu});
            bool is_replaced = is_link_input(group->role) &&
                               verdict_of(&deployment, &facts->links.results).image.target.number;
            raise_for_gpu(survey, facts, is_replaced ? &facts->links.results : &group->images, machine->gpu,
                          lowest);
        }
    }
}

LowestDriver survey_lowest_driver(const Survey *survey) {
    LowestDriver lowest = {.is_exact = true};
    for (size_t i = 0; i < survey->inventory->codes.len; i++) {
        if (survey->facts[i].modules) {
            raise_for_file(survey, &survey->facts[i], &lowest);
        }
    }
    lowest.branch = version_known(lowest.branch) ? version_leading(str_format("%d", lowest.branch.part[0]))
                                                 : lowest.branch;
    return lowest;
}
