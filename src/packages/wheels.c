#include "packages/packages.h"

#include "arch/arch.h"

static bool wheel_covers(const Policy *policy, const WheelIndex *index, int gpu) {
    CodeVec codes = {0};
    VEC_EACH (const Architecture, built, &policy->architectures) {
        Target target = target_plain(built->number);
        if (target_is_mainstream(policy, target) &&
            ranges_hold(&index->archs, version_of_number(built->number))) {
            VEC_PUSH(&codes, code_make(policy, CODE_SASS, target, NULL));
        }
    }
    if (index->ptx && codes.len) {
        Target highest = VEC_LAST(&codes)->target;
        VEC_PUSH(&codes, code_make(policy, CODE_PTX, highest, NULL));
    }
    return codes_serve(policy, &codes, gpu);
}

Wheels judge_wheels(const PackageQuestion *given, const Gpu *gpu) {
    const Policy *policy = given->settings->policy;
    PackageQuestion question = *given;
    question.machines = (MachineVec){&(Machine){.gpu = *gpu}, 1, 0};
    Offer newest = newest_offer(&question, packages_find(question.packages, "torch"));
    Spec spec = spec_parse(question.packages, newest.spec ? newest.spec : "");
    Wheels wheels = {.release = spec.release, .command = newest.command};
    StrVec decided = {0};
    VEC_EACH (const WheelIndex, index, &policy->pytorch) {
        if (index->archs.len) {
            VEC_PUSH(&decided, index->name);
        }
        if (wheel_covers(policy, index, gpu->number)) {
            VEC_PUSH(&wheels.indexes, index->name);
        }
    }
    spec.variant = NULL;
    PackageAnswer answer = judge_package(&question, &spec);
    VEC_EACH (const JudgedVariant, judged, &answer.variants) {
        const char *name = spec_format("cu{major}{minor}", spec.release, judged->variant.build.cuda, NULL);
        if (judged->runs < RUNS_UNKNOWN && !str_vec_has(&decided, name)) {
            VEC_PUSH(&wheels.indexes, name);
        }
    }
    str_vec_sort(&wheels.indexes);
    return wheels;
}
