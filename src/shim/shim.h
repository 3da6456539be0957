#ifndef NVCC_ARCH_SHIM_SHIM_H
#define NVCC_ARCH_SHIM_SHIM_H

#include "base/base.h"
#include "cli/cli.h"
#include "machine/machine.h"

/* A shim's nvcc is a copy of this program with its settings at the end of the file. So it needs no other
 * file, and a cache that looks at the compiler's bytes sees the settings. */

/* `nvcc` stays first, because another release reads it to make the shim again. */
typedef struct {
    const char *nvcc;
    const char *compiler; /* the file behind it, where it is a script; else the same */
    const char *stamp;    /* of that file */
    const char *cuda;
    const char *targets; /* what a toolkit outside the policy named, with spaces between */
    const char *remake;  /* the options that made it, but for --nvcc */
    const char *unsupported;
    const char *ptx;
    const char *native; /* the GPUs' numbers, with spaces between */
    const char *fleet;  /* the same */
    /* These are null where they were not set. */
    const char *why_no_gpu;
    const char *minimal; /* the option, or its opposite */
    const char *native_fallback;
    const char *override;
    const char *default_list; /* CUDAARCHS */
    const char *policy_file;
    Buf policy; /* its content */
} Shim;

/* Null unless the program at `path` is a shim's nvcc. */
const Shim *shim_read(const char *path);
/* Adds to the bytes of this program. */
void shim_append(const Shim *shim, Buf *program);

/* Differs once the file has been replaced. */
const char *shim_stamp(const char *path);

/* What a shim will change, and what it has in place of the variables, policy and machine around a build. */

/* An empty list is not set. */
typedef struct {
    Request request;
    SourceVec override;
    SourceVec default_list;
    bool minimises_override;
} ShimQuestion;

/* A sentence for each change. It resolves each list that a compile could use, so that a bad one is an error
 * now and not in the build. */
StrVec judge_shim(const ShimQuestion *question, Diags *diags);

/* False, after an error, where no shim can be bound to this nvcc. */
bool judge_shim_layout(const char *nvcc, const NvccLayout *layout, Diags *diags);
/* For one that was just made, and then asked its version with this failure or none. */
void judge_new_shim(const char *failure, bool was_different, Diags *diags);
/* Warns where `nvcc`, which may be null, is a shim that will replace the targets that it is given. */
void judge_shim_as_nvcc(const char *nvcc, Diags *diags);

/* For the shim's nvcc at `path`, whose toolkit now gives this release or this failure. False, after an error,
 * where that has gone or changed. */
bool judge_shim_toolkit(const Shim *shim, const char *path, Version now, const char *failure, Diags *diags);

/* These two are null after an error. */
const Settings *shim_context(const Shim *shim, Diags *diags);
const Toolkit *shim_toolkit(const Shim *shim, const Policy *policy, Diags *diags);
bool shim_minimises_override(const Shim *shim);
NativeGpus shim_native_gpus(const Shim *shim);

#endif
