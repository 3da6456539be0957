#include "os/windows_text.h"

#include "os/os.h"

const char *const os_libarchive_advice =
    "install libarchive (with conda or vcpkg), and put the folder of its archive.dll on PATH";

struct OsSpool {
    HANDLE handle;
};

void os_prepare_libarchive(void) {
}

/* By a whole path, since the default search would run a DLL that lies among the files to be inspected. The
 * libraries that it needs are taken from beside it. */
static void *load(const char *path) {
    return LoadLibraryExW(to_wide(path), NULL,
                          LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
}

void *os_load_libarchive(const char *path) {
    if (path) {
        return load(path);
    }
    const char *search = os_getenv("PATH");
    StrVec folders = str_split(str_format("%s;%s", path_parent(os_own_path()), search ? search : ""), ";\"");
    VEC_EACH (const char *, folder, &folders) {
        void *library = load(path_join(*folder, "archive.dll"));
        if (library) {
            return library;
        }
    }
    return NULL;
}

OsSpool *os_spool_open(void) {
    WCHAR folder[MAX_PATH + 1];
    WCHAR path[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"nva", 0, path)) {
        return NULL;
    }
    OsSpool *spool = ARENA_NEW(OsSpool);
    spool->handle = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    return spool->handle == INVALID_HANDLE_VALUE ? NULL : spool;
}

bool os_spool_write(OsSpool *spool, const void *bytes, size_t size) {
    DWORD written = 0;
    return WriteFile(spool->handle, bytes, (DWORD)size, &written, NULL) && written == size;
}

bool os_spool_read(OsSpool *spool, uint64_t offset, void *bytes, size_t size) {
    OVERLAPPED place = {0};
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    DWORD count = 0;
    return ReadFile(spool->handle, bytes, (DWORD)size, &count, &place) && count == size;
}

void os_spool_close(OsSpool *spool) {
    CloseHandle(spool->handle);
}
