/* The search for fixes, put to built files. Each gives a help line, or null where nothing helps. */
#ifndef NVCC_ARCH_INSPECT_SURVEY_FIXES_H
#define NVCC_ARCH_INSPECT_SURVEY_FIXES_H

#include "inspect/survey.h"

/* The driver that, in place of those at fault, stands in no file's way. */
const char *driver_help(const Survey *survey);
/* What makes modules like `refused` run on all the machines: a new build of their file, another driver, or
 * both. Where there are other files, drivers that fail any are left to driver_help(). */
const char *build_help(const Survey *survey, const FileFacts *facts, const Module *refused);
/* For a verdict that is unpromised. */
const char *unpromised_help(const Verdict *verdict);

#endif
