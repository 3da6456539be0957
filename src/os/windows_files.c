/* Files and folders on Windows. */
#include "os/windows_text.h"

#include <string.h>

#include "os/os.h"

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, LARGEST_READ = 1 << 30 };

struct OsFile {
    HANDLE handle;
};

/* Without backup semantics a folder cannot be opened. */
static HANDLE open_to_query(const char *path) {
    return CreateFileW(to_wide_path(path), 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                       NULL);
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static OsFileInfo info_of(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION info;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &info)) {
        return (OsFileInfo){.kind = OS_SPECIAL};
    }
    return (OsFileInfo){info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_REGULAR,
                        joined(info.nFileSizeHigh, info.nFileSizeLow), info.dwVolumeSerialNumber,
                        joined(info.nFileIndexHigh, info.nFileIndexLow)};
}

OsFileInfo os_stat(const char *path) {
    /* Merely opening a pipe would use up the connection that was meant for nvcc. */
    if (str_after(str_lower(path), "\\\\.\\pipe\\")) {
        return (OsFileInfo){.kind = OS_SPECIAL};
    }
    HANDLE file = open_to_query(path);
    if (file == INVALID_HANDLE_VALUE) {
        return (OsFileInfo){.kind = OS_MISSING};
    }
    OsFileInfo info = info_of(file);
    CloseHandle(file);
    return info;
}

bool os_exists(const char *path) {
    return GetFileAttributesW(to_wide_path(path)) != INVALID_FILE_ATTRIBUTES;
}

const char *os_current_folder(void) {
    WCHAR path[WIDE_LIMIT];
    return GetCurrentDirectoryW(WIDE_LIMIT, path) ? from_wide_path(path) : NULL;
}

const char *os_own_path(void) {
    WCHAR path[WIDE_LIMIT];
    return GetModuleFileNameW(NULL, path, WIDE_LIMIT) ? from_wide_path(path) : "";
}

static bool find_names(const char *pattern, StrVec *names) {
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(to_wide_path(pattern), &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return false;
    }
    do {
        const char *name = from_wide(entry.cFileName);
        if (!str_equal(name, ".") && !str_equal(name, "..")) {
            VEC_PUSH(names, name);
        }
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

bool os_list_folder(const char *path, StrVec *names) {
    return find_names(path_join(path, "*"), names);
}

/* Wildcards may stand in any part of the path, which the system does not allow. */
static void add_matches(const char *pattern, StrVec *matches) {
    const char *plain = str_after(pattern, "\\\\?\\");
    const char *wildcard = strpbrk(plain ? plain : pattern, "*?");
    if (!wildcard) {
        if (os_stat(pattern).kind != OS_MISSING) {
            VEC_PUSH(matches, pattern);
        }
        return;
    }
    const char *rest = wildcard + strcspn(wildcard, os_traits.path_separators);
    while (wildcard > pattern && !strchr("\\/:", wildcard[-1])) {
        wildcard--;
    }
    StrVec names = {0};
    find_names(str_copy(pattern, (size_t)(rest - pattern)), &names);
    str_vec_sort(&names);
    VEC_EACH (const char *, name, &names) {
        add_matches(str_format("%.*s%s%s", (int)(wildcard - pattern), pattern, *name, rest), matches);
    }
}

StrVec os_expand_wildcards(const StrVec *paths) {
    StrVec expanded = {0};
    VEC_EACH (const char *, path, paths) {
        size_t before = expanded.len;
        add_matches(*path, &expanded);
        if (expanded.len == before) {
            VEC_PUSH(&expanded, *path);
        }
    }
    return expanded;
}

/* PATHEXT names scripts too, but those run through cmd.exe, which would act on & and % in the arguments. */
static bool is_binary_program(const char *path) {
    const char *name = str_lower(path);
    return (str_ends_with(name, ".exe") || str_ends_with(name, ".com")) && os_stat(path).kind == OS_REGULAR;
}

const char *os_as_program(const char *path) {
    /* No name can hold a quote, but cmd.exe keeps those that are typed into PATH or CUDA_PATH. */
    StrVec pieces = str_split(path, "\"");
    const char *bare = str_join(&pieces, "");
    if (is_binary_program(bare)) {
        return bare;
    }
    const char *variable = os_getenv("PATHEXT");
    StrVec extensions = str_split(str_lower(variable ? variable : ""), "; ");
    VEC_PUSH(&extensions, ".exe");
    VEC_EACH (const char *, extension, &extensions) {
        const char *program = str_format("%s%s", bare, *extension);
        if (is_binary_program(program)) {
            return program;
        }
    }
    return NULL;
}

OsFile *os_open(const char *path) {
    HANDLE handle = CreateFileW(to_wide_path(path), GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    OsFile *file = ARENA_NEW(OsFile);
    file->handle = handle;
    return file;
}

OsFile *os_stdin(void) {
    static OsFile file;
    file.handle = GetStdHandle(STD_INPUT_HANDLE);
    return &file;
}

static DWORD read_size(size_t wanted) {
    return wanted < LARGEST_READ ? (DWORD)wanted : LARGEST_READ;
}

bool os_read(OsFile *file, void *bytes, size_t size, size_t *count) {
    DWORD got = 0;
    bool ok = ReadFile(file->handle, bytes, read_size(size), &got, NULL);
    *count = got;
    return ok || GetLastError() == ERROR_BROKEN_PIPE; /* which is how a pipe ends */
}

static bool read_exactly(OsFile *file, char *bytes, size_t size) {
    size_t count = 1;
    while (size > 0 && count > 0 && os_read(file, bytes, size, &count)) {
        bytes += count;
        size -= count;
    }
    return size == 0;
}

/* Any read moves the file's position, even one that names an offset, so it is put back for os_read. */
bool os_read_at(OsFile *file, uint64_t offset, void *bytes, size_t size) {
    LARGE_INTEGER before = {.QuadPart = 0};
    LARGE_INTEGER wanted = {.QuadPart = (LONGLONG)offset};
    SetFilePointerEx(file->handle, before, &before, FILE_CURRENT);
    bool ok = SetFilePointerEx(file->handle, wanted, NULL, FILE_BEGIN) && read_exactly(file, bytes, size);
    SetFilePointerEx(file->handle, before, NULL, FILE_BEGIN);
    return ok;
}

void os_close(OsFile *file) {
    DWORD reason = GetLastError();
    CloseHandle(file->handle);
    SetLastError(reason);
}

/* FILE_FLAG_DELETE_ON_CLOSE would lock out a reader that does not share deletion, and fopen does not. */
static VEC(const WCHAR *) temporary_files;

static void remove_temporary_files(void) {
    VEC_EACH (const WCHAR *, path, &temporary_files) {
        DeleteFileW(*path);
    }
}

const char *os_temporary_file(const char *text) {
    WCHAR folder[MAX_PATH + 1];
    WCHAR *path = arena_alloc(MAX_PATH * sizeof *path);
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"nva", 0, path)) {
        return NULL;
    }
    if (!temporary_files.len) {
        atexit(remove_temporary_files);
    }
    VEC_PUSH(&temporary_files, path);
    OsFile file = {CreateFileW(path, GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL)};
    if (file.handle == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    DWORD written = 0;
    bool ok = WriteFile(file.handle, text, (DWORD)strlen(text), &written, NULL);
    os_close(&file);
    return ok ? from_wide(path) : NULL;
}
