/* The table and the JSON of `check`, drawn a build at a time. */
#ifndef NVCC_ARCH_COMMANDS_CHECK_DRAWING_H
#define NVCC_ARCH_COMMANDS_CHECK_DRAWING_H

#include "cli/cli.h"

typedef enum {
    LAYOUT_SINGLE, /* one toolkit and driver: a row for each GPU */
    LAYOUT_MATRIX, /* a row for each toolkit and driver */
    LAYOUT_FLEET,  /* GPUs have drivers of their own: a row for each machine, a column for each toolkit */
} Layout;

typedef struct {
    const Context *context;
    const BuildQuestion *question;
    const MachineVec *machines;
    Layout layout;
    bool is_one_build; /* else the table has several toolkits or drivers to compare */
    Table table;
    Output *out;
} Drawing;

/* The question must last until the drawing is finished. */
Drawing start_drawing(const Context *context, const BuildQuestion *question, const ToolkitVec *toolkits,
                      Output *out);
/* Keeps nothing of the build. */
void draw_build(Drawing *drawing, const Build *build);
void finish_drawing(const Drawing *drawing);

#endif
