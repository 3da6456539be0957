/* The search for fixes, put to a built file. */
#ifndef NVCC_ARCH_INSPECT_SURVEY_FIXES_H
#define NVCC_ARCH_INSPECT_SURVEY_FIXES_H

#include "inspect/survey.h"

/* Each gives a help line, or null where nothing helps. */

/* The driver that, in place of those at fault, stands in no file's way. */
const char *driver_advice(const Survey *survey);
/* What makes modules like `refused` run at all the machines: a new build of their file, another driver, or
 * both. Where there are other files, drivers that fail any are left to driver_advice(). */
const char *build_advice(const Survey *survey, const FileFacts *facts, const ModuleGroup *refused);

#endif
