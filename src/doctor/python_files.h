/* The active Python environment, from its files. None of its code is run. */
#ifndef NVCC_ARCH_DOCTOR_PYTHON_FILES_H
#define NVCC_ARCH_DOCTOR_PYTHON_FILES_H

#include "base/base.h"

typedef struct {
    const char *name; /* in lower case, with hyphens */
    const char *version;
    bool is_from_conda; /* and so a build of conda's own */
    /* The rest only torch tells. Its version is the one that it calls itself: "2.9.0+cu128". */
    Version cuda;
    const char *archs; /* "sm_80 sm_90 compute_90", or null */
    bool lacks_cuda;
} Distribution;

/* A compiler that a package brings, and calls at run time. */
typedef struct {
    const char *what; /* "NVRTC" or "ptxas" */
    const char *package;
    Version cuda;
} BundledCompiler;

typedef struct {
    const char *root; /* null where none is active */
    const char *variable;
    const char *site; /* the folder of its packages */
    VEC(Distribution) distributions;
    VEC(BundledCompiler) compilers;
} PythonEnvironment;

PythonEnvironment python_probe(void);

/* The text that a Python file assigns to a name at its top level; null where it assigns none. */
const char *python_string_in(const char *source, const char *name);

#endif
