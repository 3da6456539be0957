/* Turns codes into the flags that suit what a command makes. */
#ifndef NVCC_ARCH_FRONT_END_FIT_H
#define NVCC_ARCH_FRONT_END_FIT_H

#include "arch/arch.h"
#include "front_end/front_end.h"

CodeVec without_ptx(const CodeVec *codes);

/* A link of objects takes -dlto with the ordinary flags. */
bool compiles_with_dlto(const Command *command);
/* Whether the command takes only one target, or turns on LTO in a way that no -gencode may stand beside. */
bool command_takes_targets_whole(const Command *command);

/* Returns why the codes cannot be fitted; or null, having added to `flags` and dropped any -dlto that they
 * replace. */
const char *fit_codes(Command *command, const PlatformSyntax *syntax, const CodeVec *codes, StrVec *flags);
bool is_cubin_of_several(const Command *command, const CodeVec *codes);

/* Why nvcc refuses the command's own flags, which give `codes`, for what the command makes; or null. */
const char *own_flags_misfit(const Command *command, const CodeVec *codes);

#endif
