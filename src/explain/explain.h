/* Finds known messages in text of any length, in constant memory. Letter case, colours, line breaks and the
 * zero bytes of UTF-16 make no difference. */
#ifndef NVCC_ARCH_EXPLAIN_EXPLAIN_H
#define NVCC_ARCH_EXPLAIN_EXPLAIN_H

#include "arch/arch.h"
#include "policy/policy.h"

typedef enum { SLOT_TARGET, SLOT_CODE, SLOT_TEXT, SLOT_CUDA, SLOT_OTHER, SLOT_ISA, SLOT_COUNT } Slot;

/* "{target}" and so on. */
extern const char *const slot_names[];

enum { SLOT_SIZE = 160 };

/* A message, with what it named. Of its repeats, the one that names the highest target is kept. */
typedef struct {
    const Message *message;
    uint64_t position;
    Target target;
    char slots[SLOT_COUNT][SLOT_SIZE]; /* empty where it named nothing; for the target, see above */
} Sighting;

typedef VEC(Sighting) SightingVec;
typedef struct LogScan LogScan;

NEVER_NULL LogScan *log_begin(const Messages *messages);
/* Allocates nothing. */
void log_add(LogScan *scan, const char *bytes, size_t size);
/* In the order of the text. */
SightingVec log_end(LogScan *scan);

SightingVec messages_in(const Messages *messages, const char *text);

#endif
