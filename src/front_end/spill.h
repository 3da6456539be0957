/* Shortens a command line that the system refuses, by moving arguments into options files. */
#ifndef NVCC_ARCH_FRONT_END_SPILL_H
#define NVCC_ARCH_FRONT_END_SPILL_H

#include "arch/arch.h"

/* Returns the path of a new file that holds `text`, or null. */
typedef const char *FileWriter(const char *text);

/* Appends to `shorter` arguments that mean the same to nvcc, in the same order. Those that an options file
 * cannot hold stay, between as many files as it takes. False where a file cannot be written. */
bool spill_arguments(const StrVec *arguments, const FileSyntax *syntax, FileWriter *write_file,
                     StrVec *shorter);

/* Why arguments that are still too long after that cannot be run. */
const char *spill_obstacle(const StrVec *arguments, const FileSyntax *syntax);

#endif
