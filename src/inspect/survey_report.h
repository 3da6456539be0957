/* A survey as diagnostics. Files that fail alike share one, and a piece of advice is given once. */
#ifndef NVCC_ARCH_INSPECT_SURVEY_REPORT_H
#define NVCC_ARCH_INSPECT_SURVEY_REPORT_H

#include "inspect/survey.h"

void report_survey(const Survey *survey, Diags *diags);
/* The GPU code that could not be judged. False after an error. */
bool report_unjudged(const Survey *survey, Diags *diags);

#endif
