/* `inspect`: reads the GPU code in built files, folders and archives, and judges it. The bytes come through
 * region.h, the readers are in formats.h, and survey.h has what is made of their findings. */
#ifndef NVCC_ARCH_INSPECT_INSPECT_H
#define NVCC_ARCH_INSPECT_INSPECT_H

#include "cli/cli.h"

extern const CliCommand inspect_command;

#endif
