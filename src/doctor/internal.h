/* The parts of `doctor`. Each adds rows to the screen, its JSON keys and its diagnostics. */
#ifndef NVCC_ARCH_DOCTOR_INTERNAL_H
#define NVCC_ARCH_DOCTOR_INTERNAL_H

#include "cli/cli.h"
#include "machine/machine.h"
#include "packages/packages.h"

/* doctor_toolkit.c */
void examine_toolkits(const Options *options, const FoundToolkit *found, Table *screen, Output *out);
CompilerChoice examine_host_compiler(const FoundToolkit *found, Table *screen, Output *out);
/* Needs a real nvcc. */
void try_build(const Settings *settings, const FoundToolkit *found, const CodeVec *codes,
               const CompilerChoice *compiler, Table *screen, Output *out);

/* doctor_python.c: the toolkit may be null. */
void examine_python(const PackageQuestion *question, const Toolkit *toolkit, Table *screen, Output *out);

#endif
