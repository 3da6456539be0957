/* What one built file gives the verdict to judge. */
#ifndef NVCC_ARCH_INSPECT_BUILT_FILE_H
#define NVCC_ARCH_INSPECT_BUILT_FILE_H

#include "inspect/inventory.h"

/* What follows from a file's code whatever the GPU. */
typedef struct {
    const FileCode *code;
    GpuCode judged;                  /* without stubs, and the toolkit's own link inputs */
    VEC(const ModuleGroup *) groups; /* for each of its modules */
    size_t modules;                  /* how many translation units those are */
    bool has_link_inputs;            /* that are the user's own */
    VerdictVec verdicts;             /* on the survey's machines; none without modules */
} FileFacts;

/* The toolkit that built it may be null. */
FileFacts file_facts(const Rules *rules, Platform platform, const Toolkit *toolkit, const FileCode *code);
bool is_link_input(Role role);
/* Normalised. */
CodeVec codes_of_images(const Policy *policy, const ImageVec *images);
/* Why it has GPU code and yet no module to judge; else null. */
const char *why_unjudged(const FileFacts *facts);

#endif
