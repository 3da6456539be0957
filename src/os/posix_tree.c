/* Making files, folders and links on POSIX. */
#include "os/os.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *os_real_path(const char *path) {
    char resolved[PATH_MAX];
    return str_clone(realpath(path, resolved));
}

int64_t os_modified(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

bool os_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool os_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

const char *os_make_temporary_folder(void) {
    const char *form = str_format("%s/nvcc-arch-XXXXXX", os_getenv("TMPDIR") ? os_getenv("TMPDIR") : "/tmp");
    return mkdtemp(str_copy(form, strlen(form)));
}

bool os_make_file(const char *path, const Buf *content) {
    FILE *file = fopen(path, "wbx");
    if (!file) {
        return false;
    }
    bool is_written = fwrite(buf_text(content), 1, content->len, file) == content->len;
    return fclose(file) == 0 && is_written;
}

/* Whoever may read it may run it, so the umask is kept. */
bool os_make_program(const char *path, int64_t modified) {
    struct stat status;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = (time_t)modified}};
    return stat(path, &status) == 0 && chmod(path, status.st_mode | (status.st_mode & 0444) >> 2) == 0 &&
           utimensat(AT_FDCWD, path, times, 0) == 0;
}

bool os_make_link(const char *path, const char *target) {
    return symlink(target, path) == 0;
}

bool os_remove(const char *path) {
    return remove(path) == 0;
}
