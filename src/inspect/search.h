/* Finds containers of GPU code anywhere in a file. It only ever moves forward, so it takes linear time, and
 * works on a member of an archive as that goes by. */
#ifndef NVCC_ARCH_INSPECT_SEARCH_H
#define NVCC_ARCH_INSPECT_SEARCH_H

#include "inspect/fatbin.h"

/* The most that one step reads. It reads less just after a container, where the next one mostly follows. */
enum { SEARCH_BLOCK = 64 << 10, SEARCH_GAP = 256 };

typedef struct {
    Region file;
    uint64_t offset;   /* of the next step */
    Extent container;  /* the one whose entries are being checked, or zeroed */
    bool has_image;    /* among those */
    ImageHeader entry; /* the last that passed */
    ExtentVec found;   /* more than CONTENTS_LIMIT of them end the search */
    Extent held;       /* what `block` holds */
    uint8_t block[SEARCH_BLOCK];
} Search;

typedef enum {
    SEARCH_ENDED,
    SEARCH_NOTHING,
    SEARCH_CONTAINER, /* the header of one ends at `offset` */
    SEARCH_ENTRY,     /* `entry` and its payload end at `offset` */
} SearchStep;

void search_start(Search *search, Region file);
SearchStep search_step(Search *search);

/* All the steps. The extents are in order, and count from the start of the region. */
ExtentVec search_containers(Region file);

#endif
