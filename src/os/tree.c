#include "os/os.h"

const char *os_follow_link(const char *path) {
    const char *target = os_is_link(path) ? os_real_path(path) : NULL;
    return target ? target : path;
}

StrVec tree_names(const char *folder) {
    StrVec names = {0};
    os_list_folder(folder, &names);
    str_vec_sort(&names);
    return names;
}

bool tree_make_folder(const char *path) {
    const char *parent = path_parent(path);
    return os_stat(path).kind == OS_FOLDER || ((!parent || tree_make_folder(parent)) && os_make_folder(path));
}

static bool copy_file(const char *path, const char *source) {
    Arena *scratch = scratch_begin();
    Buf content = {0};
    bool ok = file_read(source, (size_t)os_stat(source).size, &content) && os_make_file(path, &content) &&
              (!os_as_program(source) || os_make_program(path, os_modified(source)));
    scratch_free(scratch);
    return ok;
}

bool tree_link(const char *path, const char *target) {
    OsFileKind kind = os_stat(target).kind;
    if (os_make_link(path, target)) {
        return true;
    }
    if (kind != OS_FOLDER) {
        return kind != OS_REGULAR || copy_file(path, target);
    }
    StrVec names = {0};
    bool ok = os_list_folder(target, &names) && os_make_folder(path);
    VEC_EACH (const char *, name, &names) {
        ok = ok && tree_link(path_join(path, *name), path_join(target, *name));
    }
    return ok;
}

bool tree_remove(const char *path) {
    bool is_link = os_is_link(path);
    OsFileKind kind = os_stat(path).kind;
    StrVec names = {0};
    bool ok = is_link || kind != OS_FOLDER || os_list_folder(path, &names);
    VEC_EACH (const char *, name, &names) {
        ok = ok && tree_remove(path_join(path, *name));
    }
    return ok && ((!is_link && kind == OS_MISSING) || os_remove(path));
}
