/* The driver that built files need. */
#ifndef NVCC_ARCH_INSPECT_LOWEST_DRIVER_H
#define NVCC_ARCH_INSPECT_LOWEST_DRIVER_H

#include "inspect/survey.h"

typedef struct {
    Version branch; /* unknown where no file tells */
    bool is_exact;  /* else a file does not tell all that it needs */
} LowestDriver;

/* The oldest branch that loads all the files, and knows the GPUs of the machines. */
LowestDriver survey_lowest_driver(const Survey *survey);

#endif
