/* One line of a fleet file. */
#ifndef NVCC_ARCH_MACHINE_FLEET_ROW_H
#define NVCC_ARCH_MACHINE_FLEET_ROW_H

#include "machine/machine.h"

typedef enum { COLUMN_NAME, COLUMN_DRIVER, COLUMN_CAPABILITY, COLUMN_COUNT } FleetColumn;

/* The last header of the file. Zeroed where there has been none. */
typedef struct {
    size_t width;
    size_t columns[COLUMN_COUNT]; /* from 1; 0 where it lacks one */
} FleetHeader;

/* The GPU's number is 0 after an error, and for a line without a machine. A header replaces `header`. */
Machine fleet_row_read(const Rules *rules, const char *line, FleetHeader *header, Diags *diags);

#endif
