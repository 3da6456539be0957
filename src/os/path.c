#include "os/os.h"

#include <string.h>

static bool is_separator(char c) {
    return c && strchr(os_traits.path_separators, c);
}

const char *path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1])) {
        name--;
    }
    return name;
}

const char *path_program_name(const char *path) {
    const char *name = str_lower(path_name(path));
    return str_ends_with(name, ".exe") ? str_copy(name, strlen(name) - strlen(".exe")) : name;
}

const char *path_parent(const char *path) {
    const char *name = path_name(path);
    if (name == path || !*name) {
        return NULL;
    }
    size_t size = (size_t)(name - path) - 1;
    bool is_drive = size > 0 && path[size - 1] == ':' && is_separator('\\');
    bool is_root = size == 0 || is_drive;
    return str_copy(path, size + is_root);
}

const char *path_join(const char *folder, const char *name) {
    bool has_separator = !*path_name(folder);
    return str_format("%s%.*s%s", folder, !has_separator, os_traits.path_separators, name);
}

bool path_has_folder(const char *path) {
    return path_name(path) != path;
}
