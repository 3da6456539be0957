/* Build tools differ in whether they go by PATH or by CUDA_HOME, so one project can get two toolkits. */
#ifndef NVCC_ARCH_DOCTOR_TOOLKIT_H
#define NVCC_ARCH_DOCTOR_TOOLKIT_H

#include "base/base.h"

/* A path is null where there is no such thing. */
typedef struct {
    const char *home;
    const char *in_home; /* its nvcc */
    const char *bin;     /* the folder of that */
    const char *on_path;
    Version home_release; /* both are unknown where the two are one file */
    Version path_release;
} CudaHome;

Diags judge_cuda_home(const CudaHome *found);

#endif
