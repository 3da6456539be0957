/* Arguments as one line of text. These are pure, so that every host tests them. */
#ifndef NVCC_ARCH_OS_COMMAND_LINE_H
#define NVCC_ARCH_OS_COMMAND_LINE_H

#include "base/base.h"

/* For a POSIX shell. */
const char *posix_command_line(const StrVec *words);

/* For Microsoft's C runtime, not for cmd.exe. The first word is a path. */
const char *windows_command_line(const StrVec *words);

/* The words that a program built with MSVC, as nvcc is, finds in its argv. */
StrVec windows_command_words(const char *line);

#endif
