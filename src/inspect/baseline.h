/* A build against an earlier one. */
#ifndef NVCC_ARCH_INSPECT_BASELINE_H
#define NVCC_ARCH_INSPECT_BASELINE_H

#include "inspect/survey.h"

typedef struct {
    IntVec lost; /* GPUs that are served worse than they were, FUTURE_GPU among them */
    IntVec gained;
    LowestDriver old_driver;
    LowestDriver new_driver;
    bool is_strict;
} Comparison;

/* Any build would pass against one that has no GPU code to judge. False after that error. */
bool check_baseline(const Survey *old, const char *old_path, Diags *diags);
/* Over all GPUs, whichever the surveys name. */
Comparison compare_with_baseline(const Survey *survey, const Survey *old);
void report_comparison(const Policy *policy, const Comparison *comparison, const char *old_path,
                       Diags *diags);

#endif
