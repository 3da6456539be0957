/* Making files, folders and links on Windows. A symbolic link needs a privilege; a junction and a hard link
 * do not. */
#include "os/windows_text.h"

#include <string.h>
#include <winioctl.h>

#include "os/os.h"

/* A FILETIME counts tenths of a microsecond since 1601. */
#define TICKS_PER_SECOND INT64_C(10000000)
#define SECONDS_BEFORE_1970 INT64_C(11644473600)

static HANDLE open_existing(const char *path, DWORD access, DWORD flags) {
    return CreateFileW(to_wide_path(path), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

/* Returns `ok`, and keeps the reason for a failure. */
static bool close_after(HANDLE file, bool ok) {
    DWORD reason = GetLastError();
    if (file != INVALID_HANDLE_VALUE) {
        CloseHandle(file);
    }
    SetLastError(reason);
    return ok;
}

const char *os_real_path(const char *path) {
    WCHAR resolved[WIDE_LIMIT];
    HANDLE file = open_existing(path, 0, 0);
    bool ok = file != INVALID_HANDLE_VALUE &&
              GetFinalPathNameByHandleW(file, resolved, WIDE_LIMIT, FILE_NAME_NORMALIZED);
    return close_after(file, ok) ? from_wide_path(resolved) : NULL;
}

int64_t os_modified(const char *path) {
    FILETIME time = {0};
    HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES, 0);
    if (!close_after(file, file != INVALID_HANDLE_VALUE && GetFileTime(file, NULL, NULL, &time))) {
        return 0;
    }
    return ((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / TICKS_PER_SECOND - SECONDS_BEFORE_1970;
}

static bool has_attribute(const char *path, DWORD attribute) {
    DWORD attributes = GetFileAttributesW(to_wide_path(path));
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & attribute;
}

bool os_is_link(const char *path) {
    return has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT);
}

bool os_make_folder(const char *path) {
    return CreateDirectoryW(to_wide_path(path), NULL);
}

/* The file holds the name until the program ends. */
const char *os_make_temporary_folder(void) {
    const char *file = os_temporary_file("");
    const char *folder = file ? str_format("%s.d", file) : NULL;
    return folder && os_make_folder(folder) ? folder : NULL;
}

bool os_make_file(const char *path, const Buf *content) {
    DWORD written = 0;
    HANDLE file = CreateFileW(to_wide_path(path), GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
    return close_after(file, file != INVALID_HANDLE_VALUE &&
                                 WriteFile(file, buf_text(content), (DWORD)content->len, &written, NULL));
}

bool os_make_program(const char *path, int64_t modified) {
    int64_t ticks = (modified + SECONDS_BEFORE_1970) * TICKS_PER_SECOND;
    FILETIME time = {(DWORD)ticks, (DWORD)(ticks >> 32)};
    HANDLE file = open_existing(path, FILE_WRITE_ATTRIBUTES, 0);
    return close_after(file, file != INVALID_HANDLE_VALUE && SetFileTime(file, NULL, NULL, &time));
}

/* The mount-point form of REPARSE_DATA_BUFFER, which only the driver kit declares. Sizes are in bytes. */
typedef struct {
    DWORD tag;
    WORD data_size; /* of all that follows `reserved` */
    WORD reserved;
    WORD target_offset;
    WORD target_size;
    WORD shown_offset;
    WORD shown_size;
    WCHAR names[2 * (MAX_PATH + 8)];
} Junction;

static bool set_junction(const char *path, const char *target) {
    const WCHAR *shown = to_wide(target);
    const WCHAR *native = to_wide(str_format("\\??\\%s", target));
    if (lstrlenW(shown) > MAX_PATH) {
        return false;
    }
    Junction junction = {.tag = IO_REPARSE_TAG_MOUNT_POINT,
                         .target_size = (WORD)((size_t)lstrlenW(native) * sizeof(WCHAR)),
                         .shown_size = (WORD)((size_t)lstrlenW(shown) * sizeof(WCHAR))};
    junction.shown_offset = (WORD)(junction.target_size + sizeof(WCHAR));
    memcpy(junction.names, native, junction.target_size);
    memcpy(junction.names + lstrlenW(native) + 1, shown, junction.shown_size);
    size_t size = offsetof(Junction, names) + junction.shown_offset + junction.shown_size + sizeof(WCHAR);
    junction.data_size = (WORD)(size - offsetof(Junction, target_offset));
    DWORD returned = 0;
    HANDLE folder = open_existing(path, GENERIC_WRITE, FILE_FLAG_OPEN_REPARSE_POINT);
    return close_after(folder, folder != INVALID_HANDLE_VALUE &&
                                   DeviceIoControl(folder, FSCTL_SET_REPARSE_POINT, &junction, (DWORD)size,
                                                   NULL, 0, &returned, NULL));
}

bool os_make_link(const char *path, const char *target) {
    if (!has_attribute(target, FILE_ATTRIBUTE_DIRECTORY)) {
        return CreateHardLinkW(to_wide_path(path), to_wide_path(target), NULL);
    }
    /* A junction to a network share can be made, and then leads nowhere. */
    if (str_after(target, "\\\\") || !os_make_folder(path)) {
        return false;
    }
    bool is_made = set_junction(path, target) && os_is_link(path);
    if (!is_made) {
        os_remove(path);
    }
    return is_made;
}

bool os_remove(const char *path) {
    return has_attribute(path, FILE_ATTRIBUTE_DIRECTORY) ? RemoveDirectoryW(to_wide_path(path))
                                                         : DeleteFileW(to_wide_path(path));
}
