/* Bytes that can be read only once and in order: a member of an archive. */
#ifndef NVCC_ARCH_INSPECT_STREAM_H
#define NVCC_ARCH_INSPECT_STREAM_H

#include "inspect/region.h"

typedef struct {
    /* Gives fewer than `size` bytes only at the end, or after a fault. */
    size_t (*read)(void *store, void *bytes, size_t size);
    void *store;
} Stream;

#endif
