/* The architecture options of a command, read as the codes that nvcc would build for them. */
#ifndef NVCC_ARCH_FRONT_END_ARCH_FLAGS_H
#define NVCC_ARCH_FRONT_END_ARCH_FLAGS_H

#include "arch/arch.h"
#include "front_end/front_end.h"

/* One -gencode, or all -arch and -code options together: the unit that is kept or replaced. */
typedef struct {
    Item item; /* ITEM_FLAG, or ITEM_LEFT_TO_NVCC without codes */
    OccurrenceVec occurrences;
    bool names_plain_target; /* else it names only a and f targets */
} ArchFlag;

typedef VEC(ArchFlag *) ArchFlagVec;

typedef struct {
    ArchFlagVec effective;
    ArchFlagVec overridden; /* each -arch that a later one replaces, where the toolkit checks those too */
} ArchFlags;

/* Reports, as `syntax`, only what nvcc is known to refuse; a doubtful spelling is left for nvcc to judge. */
ArchFlags arch_flags_read(const Command *command, const Toolkit *toolkit, Diags *diags);

#endif
