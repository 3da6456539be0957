/* The parts of the fleet reader. */
#ifndef NVCC_ARCH_MACHINE_FLEET_ROW_H
#define NVCC_ARCH_MACHINE_FLEET_ROW_H

#include "machine/machine.h"

enum { FLEET_COLUMN_LIMIT = 512 };

/* What a title says of a column. CELL_OTHER is a host, watts or the like. */
typedef enum { CELL_GPU, CELL_DRIVER, CELL_CAPABILITY, CELL_OTHER, CELL_UNKNOWN } CellKind;

/* The last header of the file. Zeroed where there has been none. */
typedef struct {
    size_t lines; /* so far, with or without a header */
    size_t width;
    CellKind columns[FLEET_COLUMN_LIMIT];
} FleetHeader;

/* Takes the first line off `*text`, with plain spaces for Unicode's. pdsh's "HOST: " goes to `host`. */
const char *fleet_next_line(const char **text, const char **host);
/* The GPU's number is 0 after an error, and for a line without a machine. A header replaces `header`. */
Machine fleet_row_read(const Rules *rules, const char *line, FleetHeader *header, Diags *diags);

/* `text`, line for line, with NAME@DRIVER for each GPU of nvidia-smi's tables and nothing for the rest of
 * them. Of a log, no other line is kept. */
const char *smi_tables_as_rows(Catalogue *catalogue, const char *file, const char *text, bool is_log,
                               Diags *diags);

#endif
