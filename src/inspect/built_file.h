/* Where one built file runs: the shared verdict, for each of its modules. */
#ifndef NVCC_ARCH_INSPECT_BUILT_FILE_H
#define NVCC_ARCH_INSPECT_BUILT_FILE_H

#include "inspect/links.h"

/* What follows from a file's code whatever the GPU. */
typedef struct {
    const GpuCode *code;
    const Toolkit *toolkit; /* that built it, or null */
    Links links;
    size_t modules; /* that are judged: not stubs, nor the toolkit's own link inputs */
    bool chooses;   /* among its modules at run time */
    /* Where it does, the modules that span the most generations of GPUs are its common code. */
    bool common_is_embedded;
    int common_span;
    size_t common_needed; /* so many of those run on a GPU that it is meant for */
} FileFacts;

typedef struct {
    Verdict verdict;              /* the ISA of its image has no text */
    size_t running[RUNS_PTX + 1]; /* modules, by how they run */
    const ModuleGroup *refused;   /* the one that the obstacle is of */
} FileVerdict;

FileFacts file_facts(const Policy *policy, const GpuCode *code, const Toolkit *toolkit);
bool group_is_judged(const FileFacts *facts, const ModuleGroup *group);
/* Whether the driver may have to load it: it is judged, or was linked from what is. */
bool group_is_loaded(const FileFacts *facts, const ModuleGroup *group);
/* Normalised. */
CodeVec codes_of_group(const Policy *policy, const ModuleGroup *group);
/* Why it has GPU code and yet no module to judge; else null. */
const char *why_unjudged(const FileFacts *facts);

/* For a file with modules to judge. Allocates nothing. */
FileVerdict judge_file(const Deployment *deployment, const FileFacts *facts);
size_t count_running(const FileVerdict *verdict);

#endif
