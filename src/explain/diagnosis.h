/* The cause of another program's message, told for the target or version that it names. */
#ifndef NVCC_ARCH_EXPLAIN_DIAGNOSIS_H
#define NVCC_ARCH_EXPLAIN_DIAGNOSIS_H

#include "explain/explain.h"
#include "packages/packages.h"

typedef struct {
    StrVec details;
    const char *next; /* a command */
} Diagnosis;

/* The question's machines are not read. */
Diagnosis diagnose(const PackageQuestion *question, const Messages *messages, const Sighting *sighting);

#endif
