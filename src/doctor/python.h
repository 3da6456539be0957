/* Whether a Python environment's frameworks run here, and can build extensions. All of it only warns. */
#ifndef NVCC_ARCH_DOCTOR_PYTHON_H
#define NVCC_ARCH_DOCTOR_PYTHON_H

#include "doctor/python_files.h"
#include "packages/packages.h"

typedef struct {
    VEC(Installation) frameworks;
    Version framework_cuda; /* of the tables' `framework`; unknown where it is not there for CUDA */
    Diags diags;
} PythonAnswer;

/* `toolkit` is that of nvcc, and may be null. */
PythonAnswer judge_python(const PackageQuestion *question, const PythonEnvironment *environment,
                          const Toolkit *toolkit);

#endif
