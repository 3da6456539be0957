/* Gathers what the readers of the formats find. */
#include "inspect/formats.h"

bool damaged(Contents *contents, const char *part) {
    contents->fault = str_format("%s is cut or corrupt", part);
    return false;
}

void note_toolkit(Contents *contents, Version toolkit) {
    if (version_compare(toolkit, contents->toolkit) > 0) {
        contents->toolkit = toolkit;
    }
}

static bool has_room(Contents *contents, size_t count) {
    if (count >= CONTENTS_LIMIT) {
        contents->fault = str_format("it has more than the limit of %d images or containers", CONTENTS_LIMIT);
    }
    return count < CONTENTS_LIMIT;
}

bool add_module(Contents *contents, uint64_t address, Role role) {
    if (!has_room(contents, contents->modules.len)) {
        return false;
    }
    VEC_PUSH(&contents->modules, (Container){address, (uint32_t)contents->images.len, 0, role, false, false});
    return true;
}

bool add_image(Contents *contents, StoredImage image) {
    if (!has_room(contents, contents->images.len)) {
        return false;
    }
    VEC_PUSH(&contents->images, image);
    VEC_LAST(&contents->modules)->image_count++;
    return true;
}
