#include "os/os.h"

#include "base/base.h"

bool path_same_file(const char *a, const char *b) {
    OsFileInfo first = os_stat(a);
    OsFileInfo second = os_stat(b);
    return first.kind != OS_MISSING && second.kind != OS_MISSING && first.device == second.device &&
           first.index == second.index;
}

StrVec path_search_all(const char *name) {
    const char *variable = os_getenv("PATH");
    StrVec folders = str_split(variable ? variable : "", os_traits.list_separator);
    StrVec programs = {0};
    VEC_EACH (const char *, folder, &folders) {
        const char *program = os_as_program(path_join(*folder, name));
        if (program) {
            VEC_PUSH(&programs, program);
        }
    }
    return programs;
}

const char *path_find_program(const char *name) {
    if (path_has_folder(name)) {
        return os_as_program(name);
    }
    StrVec programs = path_search_all(name);
    return programs.len ? programs.at[0] : NULL;
}

static int compare_newest_first(const void *a, const void *b) {
    return version_compare(*(const Version *)b, *(const Version *)a);
}

StrVec path_versioned_entries(const char *folder, const char *prefix) {
    StrVec names = {0};
    VEC(Version) versions = {0};
    os_list_folder(folder, &names);
    VEC_EACH (const char *, name, &names) {
        const char *rest = str_after(*name, prefix);
        Version version;
        if (rest && version_parse(rest, &version)) {
            VEC_PUSH(&versions, version);
        }
    }
    VEC_SORT(&versions, compare_newest_first);
    StrVec paths = {0};
    VEC_EACH (const Version, version, &versions) {
        VEC_PUSH(&paths, path_join(folder, str_format("%s%s", prefix, version->text)));
    }
    return paths;
}

bool file_read_rest(OsFile *file, size_t limit, Buf *content) {
    char block[8192];
    size_t count = 1;
    bool ok = true;
    while (ok && count > 0 && content->len <= limit) {
        size_t wanted = limit + 1 - content->len;
        ok = os_read(file, block, wanted < sizeof block ? wanted : sizeof block, &count);
        buf_add_bytes(content, block, ok ? count : 0);
    }
    return ok;
}

bool file_read(const char *path, size_t limit, Buf *content) {
    OsFile *file = os_open(path);
    if (!file) {
        return false;
    }
    bool ok = file_read_rest(file, limit, content);
    os_close(file);
    return ok;
}
