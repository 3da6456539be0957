/* The active Python environment, from its files. None of its code is run. */
#ifndef NVCC_ARCH_DOCTOR_PYTHON_FILES_H
#define NVCC_ARCH_DOCTOR_PYTHON_FILES_H

#include "packages/packages.h"

/* A compiler that a package brings, and calls at run time. */
typedef struct {
    const char *name;
    const char *package;
    Version cuda;
} PythonCompiler;

typedef struct {
    const char *root; /* null where none is active */
    const char *variable;
    const char *folder; /* of its packages */
    VEC(Distribution) distributions;
    VEC(PythonCompiler) compilers;
} PythonEnvironment;

PythonEnvironment python_probe(const Packages *packages);

/* The text that a Python file assigns to a name at its top level; null where it assigns none. */
const char *python_string_in(const char *source, const char *name);

#endif
