#include "verdict/verdict.h"

#include "arch/arch.h"

GenerationVec judge_generations(const Deployment *deployment, const ImageVec *images) {
    GenerationVec generations = {0};
    Deployment each = *deployment;
    VEC_EACH (const Architecture, architecture, &deployment->rules->policy->architectures) {
        if (architecture_is_product(architecture) && !(architecture->tegra && driver_is_known(each.driver))) {
            each.gpu = architecture->number;
            const char *name =
                architecture->such_as ? architecture->such_as : code_name(CODE_SASS, target_plain(each.gpu));
            VEC_PUSH(&generations, (Generation){{name, each.gpu}, verdict_of(&each, images)});
        }
    }
    return generations;
}

Verdict judge_future_gpu(const Deployment *deployment, const ImageVec *images) {
    Deployment future = *deployment;
    future.gpu = future_gpu(deployment->rules, images);
    future.driver = (Driver){0};
    return verdict_of(&future, images);
}

/* One generation that is not served is no failure, but a driver on which none is served is. An advisory on
 * the build itself is no fault of the driver. */
void judge_driver(Deployment deployment, const ImageVec *images, Diags *diags) {
    Diags found = {0};
    report_driver_alone(&deployment, images, &found);
    GenerationVec generations = judge_generations(&deployment, images);
    const Generation *refused = NULL;
    bool suits_any = false;
    VEC_EACH (const Generation, each, &generations) {
        const Advisory *advisory = each->verdict.advisory;
        suits_any = suits_any || each->verdict.runs != RUNS_NO || (advisory && !advisory->when.driver.len);
        refused = !refused && !advisory && each->verdict.image.target.number ? each : refused;
    }
    if (!suits_any && refused && !diags_errors(&found)) {
        const char *subject = str_format("the %s build runs on no GPU with %s; it", deployment.toolkit->name,
                                         driver_prose(deployment.driver));
        deployment.gpu = refused->gpu.number;
        report_obstacle(&deployment, &refused->gpu, &refused->verdict, subject, LEVEL_ERROR, &found);
    }
    diags_append_new(diags, &found);
}
