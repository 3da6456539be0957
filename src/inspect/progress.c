/* Goes by the work that is done, not by a clock, so that a short run shows nothing. */
#include "inspect/internal.h"

#include <string.h>

#include "os/os.h"

/* A file that is only opened costs about as much as FILE_COST bytes that are read. */
enum { FIRST_STEP = 256 << 20, STEP = 64 << 20, FILE_COST = 32 << 10, WIDTH = 72, LONGEST_NAME = 48 };

static uint64_t work;
static uint64_t next_step = FIRST_STEP;
static uint64_t bytes_read;
static bool is_shown;

static void draw_line(const char *line) {
    print_to_stderr(str_format("\r%-*s\r", WIDTH, line));
}

void show_progress(const char *path, uint64_t bytes) {
    bytes_read += bytes;
    work += bytes ? bytes : FILE_COST;
    if (work < next_step) {
        return;
    }
    next_step = work + STEP;
    if (os_is_terminal(OS_STDERR)) {
        const char *name = printable(str_format("%.*s", LONGEST_NAME, path_name(path)));
        draw_line(str_format("read %s MB: %s", with_commas(bytes_read / 1000000), name));
        is_shown = true;
    }
}

void clear_progress(void) {
    if (is_shown) {
        draw_line("");
    }
    is_shown = false;
}
