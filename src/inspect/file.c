/* Reads one whole file. */
#include "inspect/formats.h"

Contents contents_of(Region file, bool is_quick) {
    Contents contents = {.format = format_of(file), .size = file.size, .is_quick = is_quick};
    if (contents.format == BINARY_STATIC_LIBRARY) {
        read_static_library(file, &contents);
    } else if (contents.format != BINARY_FOREIGN) {
        read_object(file, &contents);
    }
    if (file.source->failed) {
        contents.fault = "the system gave fewer bytes than its size";
    }
    return contents;
}
