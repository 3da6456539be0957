/* The process's surroundings on Windows: its text, variables and streams. */
#include "os/internal.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <string.h>

static const char long_prefix[] = "\\\\?\\";
static const char long_share_prefix[] = "\\\\?\\UNC\\";

/* Empty where the conversion fails. */
static WCHAR *decode(UINT code_page, DWORD flags, const char *text) {
    int size = MultiByteToWideChar(code_page, flags, text, -1, NULL, 0);
    WCHAR *wide = arena_alloc(((size_t)size + 1) * sizeof *wide);
    MultiByteToWideChar(code_page, flags, text, -1, wide, size);
    return wide;
}

static const char *encode(UINT code_page, const WCHAR *text) {
    int size = WideCharToMultiByte(code_page, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = arena_alloc((size_t)size + 1);
    WideCharToMultiByte(code_page, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

WCHAR *to_wide(const char *text) {
    return decode(CP_UTF8, 0, text);
}

const char *from_wide(const WCHAR *text) {
    return encode(CP_UTF8, text);
}

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80) {
        text++;
    }
    return !*text;
}

static const char *from_code_page(const char *bytes) {
    if (is_ascii(bytes)) {
        return bytes;
    }
    const WCHAR *wide = decode(CP_ACP, MB_ERR_INVALID_CHARS, bytes);
    return *wide ? from_wide(wide) : NULL;
}

/* Windows puts "?" or a look-alike for a missing character, and only the way back shows both. */
static const char *to_code_page(const char *text) {
    const char *bytes = is_ascii(text) ? text : encode(CP_ACP, to_wide(text));
    const char *back = from_code_page(bytes);
    return back && str_equal(back, text) ? bytes : NULL;
}

const WCHAR *to_wide_path(const char *path) {
    const WCHAR *wide = to_wide(path);
    DWORD size = GetFullPathNameW(wide, 0, NULL, NULL);
    if (size < MAX_PATH || str_after(path, long_prefix)) {
        return wide;
    }
    WCHAR *absolute = arena_alloc(size * sizeof *absolute);
    GetFullPathNameW(wide, size, absolute, NULL);
    const char *full = from_wide(absolute);
    const char *share = str_after(full, "\\\\");
    return to_wide(str_format("%s%s", share ? long_share_prefix : long_prefix, share ? share : full));
}

const char *from_wide_path(const WCHAR *path) {
    const char *text = from_wide(path);
    const char *share = str_after(text, long_share_prefix);
    const char *local = str_after(text, long_prefix);
    if (share) {
        return str_format("\\\\%s", share);
    }
    return local ? local : text;
}

const OsTraits os_traits = {
    .platform = "windows",
    .path_separators = "\\/",
    .list_separator = ";",
    .host_compiler = "cl",
    .cuda_library = "nvcuda.dll",
    .nvml_library = "nvml.dll",
    .from_code_page = from_code_page,
    .to_code_page = to_code_page,
    .command_line = windows_command_line,
};

const char *os_error(void) {
    DWORD code = GetLastError();
    WCHAR text[512] = {0};
    DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    FormatMessageW(flags, NULL, code, 0, text, (DWORD)COUNT_OF(text), NULL);
    const char *sentence = str_trim(from_wide(text));
    size_t size = strlen(sentence) - str_ends_with(sentence, ".");
    return size ? str_copy(sentence, size) : str_format("error %lu", (unsigned long)code);
}

const char *os_getenv(const char *name) {
    const WCHAR *wide_name = to_wide(name);
    DWORD size = GetEnvironmentVariableW(wide_name, NULL, 0);
    WCHAR *value = arena_alloc(size * sizeof *value);
    return size && GetEnvironmentVariableW(wide_name, value, size) ? from_wide(value) : NULL;
}

bool os_has_variable(const char *name) {
    return GetEnvironmentVariableW(to_wide(name), NULL, 0) > 0;
}

void os_setenv(const char *name, const char *value) {
    SetEnvironmentVariableW(to_wide(name), value ? to_wide(value) : NULL);
}

static HANDLE handle_of(OsStream stream) {
    return GetStdHandle(stream == OS_STDOUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

/* A console would read bytes in its own code page, so it gets characters. Files and pipes get UTF-8. */
bool os_write(OsStream stream, const char *bytes, size_t size) {
    DWORD written = 0;
    if (size == 0) {
        return true;
    }
    if (os_is_terminal(stream)) {
        const WCHAR *text = to_wide(str_copy(bytes, size));
        return WriteConsoleW(handle_of(stream), text, (DWORD)lstrlenW(text), &written, NULL);
    }
    return WriteFile(handle_of(stream), bytes, (DWORD)size, &written, NULL) && written == size;
}

bool os_is_terminal(OsStream stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

/* Consoles from before Windows 10 refuse the mode. */
bool os_enable_colour(void) {
    HANDLE console = handle_of(OS_STDERR);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}
