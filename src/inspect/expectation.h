/* The code of a list against the code in a file. */
#ifndef NVCC_ARCH_INSPECT_EXPECTATION_H
#define NVCC_ARCH_INSPECT_EXPECTATION_H

#include "arch/arch.h"
#include "inspect/built_file.h"

typedef struct {
    CodeVec codes;
    CodeVec tolerated; /* beyond those */
    bool tolerates_any;
    bool is_linked; /* PTX is left out, which a device link drops */
    bool is_strict; /* a target must be in every module */
} Expectation;

/* Whether the list means the same on every toolkit. */
bool list_has_only_targets(const Policy *policy, const SourceVec *list);
/* For such a list. With a null `ptx`, its PTX is as it was written. */
CodeVec codes_of_any_toolkit(const Rules *rules, const SourceVec *list, const PtxMode *ptx, Diags *diags);
/* As they will be found in a file; normalised. */
CodeVec codes_as_stored(const CodeVec *codes);

typedef struct {
    StrVec missing; /* such as "sm_80" */
    StrVec extra;
    CodeVec held;
} Mismatch;

Mismatch compare_with_expected(const Expectation *expectation, const FileFacts *facts);
void report_mismatch(const Expectation *expectation, const BuiltFile *file, const Mismatch *mismatch,
                     Diags *diags);

#endif
