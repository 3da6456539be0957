#include "arch/arch.h"

static bool same_chip(const Architecture *a, const Architecture *b) {
    return a->number == b->number || (b->number && (a->was == b->number || a->becomes == b->number));
}

/* The rule for code with a suffix, which is the same for SASS and PTX. */
static bool specific_runs_on(Suffix suffix, const Architecture *code, const Architecture *gpu) {
    return same_chip(code, gpu) ||
           (suffix == SUFFIX_F && code->f_family == gpu->f_family && gpu->number >= code->number);
}

bool sass_runs_on(const Policy *policy, Target sass, int gpu) {
    Architecture code = policy_architecture_or_blank(policy, sass.number);
    Architecture device = policy_architecture_or_blank(policy, gpu);
    if (sass.suffix != SUFFIX_NONE) {
        return specific_runs_on(sass.suffix, &code, &device);
    }
    if (code.tegra || device.tegra) {
        return same_chip(&code, &device);
    }
    return gpu / 10 == sass.number / 10 && gpu >= sass.number;
}

bool ptx_runs_on(const Policy *policy, Target ptx, int gpu) {
    Architecture code = policy_architecture_or_blank(policy, ptx.number);
    Architecture device = policy_architecture_or_blank(policy, gpu);
    return specific_runs_on(ptx.suffix, &code, &device) || (ptx.suffix == SUFFIX_NONE && gpu >= ptx.number);
}
