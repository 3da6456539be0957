/* `doctor`: whether this machine can build CUDA code, and run what it builds. */
#ifndef NVCC_ARCH_DOCTOR_DOCTOR_H
#define NVCC_ARCH_DOCTOR_DOCTOR_H

#include "cli/cli.h"

extern const CliCommand doctor_command;

#endif
