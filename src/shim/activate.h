/* The scripts and files by which builds find a shim. */
#ifndef NVCC_ARCH_SHIM_ACTIVATE_H
#define NVCC_ARCH_SHIM_ACTIVATE_H

#include "base/base.h"

typedef struct {
    const char *name;
    const char *text;
} Script;

typedef struct {
    VEC(Script) scripts; /* to be put in the folder */
    const char *command; /* runs one of them */
} Activation;

Activation shim_activation(const char *folder);

#endif
