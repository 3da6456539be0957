/* Why a toolkit lacks a target, and the words for that. */
#ifndef NVCC_ARCH_ARCH_LACK_H
#define NVCC_ARCH_ARCH_LACK_H

#include "arch/arch.h"

typedef enum { LACK_NONE, LACK_UNKNOWN, LACK_TOO_NEW, LACK_REMOVED, LACK_RENAMED } LackKind;

typedef struct {
    LackKind kind;
    CodeKind code_kind; /* with `target`, names what is lacking */
    Target target;
} Lack;

Lack lack_of(const Toolkit *toolkit, const Code *code);
DiagKind lack_kind(Lack lack);
/* When the target came, went or was renamed. */
const char *lack_note(const Toolkit *toolkit, const Item *item, Lack lack);

#endif
