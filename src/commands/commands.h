/* Finds a command by its name, and runs it. */
#ifndef NVCC_ARCH_COMMANDS_COMMANDS_H
#define NVCC_ARCH_COMMANDS_COMMANDS_H

#include "cli/cli.h"

/* `arguments` starts with the command's name. */
Status cli_run_command(const StrVec *arguments);

#endif
