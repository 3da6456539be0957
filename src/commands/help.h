/* The texts of `help` and --help. */
#ifndef NVCC_ARCH_COMMANDS_HELP_H
#define NVCC_ARCH_COMMANDS_HELP_H

#include "cli/cli.h"

/* `commands` ends with null. */
const char *overview_help(const CliCommand *const *commands);
const char *command_help(const CliCommand *command);
extern const char lists_help[];

#endif
