/* What would let nvcc take a command that the front end refuses. */
#ifndef NVCC_ARCH_FRONT_END_COMMAND_HELP_H
#define NVCC_ARCH_FRONT_END_COMMAND_HELP_H

#include "front_end/question.h"

/* Gives the last error a help that mends the whole command, where there is such a change. */
void add_command_help(const CommandQuestion *question, const InstalledVec *installed, const Diags *diags);

#endif
