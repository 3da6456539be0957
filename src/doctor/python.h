/* Whether a Python environment's frameworks run here, and can build extensions. All of it only warns. */
#ifndef NVCC_ARCH_DOCTOR_PYTHON_H
#define NVCC_ARCH_DOCTOR_PYTHON_H

#include "doctor/python_files.h"
#include "packages/packages.h"

typedef struct {
    const Distribution *distribution;
    PackageAnswer answer; /* of one variant; of none where the tables do not know this build */
} Framework;

typedef struct {
    VEC(Framework) frameworks;
    Version torch_cuda; /* unknown without a torch for CUDA */
    Diags diags;
} PythonAnswer;

/* `toolkit` is that of nvcc, and may be null. */
PythonAnswer judge_python(const PackageQuestion *question, const PythonEnvironment *environment,
                          const Toolkit *toolkit);

#endif
