/* The functions of libarchive that are used. Unless it is linked in, it is loaded on first use, so that
 * nothing else needs it to build, to start or to run. */
#ifndef NVCC_ARCH_INSPECT_LIBARCHIVE_H
#define NVCC_ARCH_INSPECT_LIBARCHIVE_H

#include "os/os.h"

/* From archive.h and archive_entry.h, as every release since 3.2 has them. */
enum { ARCHIVE_OK = 0, ARCHIVE_EOF = 1, ARCHIVE_WARN = -20, ARCHIVE_FATAL = -30 };
enum {
    FORMAT_FAMILY = 0xFF0000,
    FORMAT_TAR = 0x30000,
    FORMAT_RAW = 0x90000,
    TYPE_MASK = 0170000,
    TYPE_FILE = 0100000
};

typedef ptrdiff_t ReadCallback(void *handle, void *archive, const void **bytes);
typedef int64_t SeekCallback(void *handle, void *archive, int64_t offset, int whence);
typedef int64_t SkipCallback(void *handle, void *archive, int64_t size);

#define LIBARCHIVE_FUNCTIONS(X)                                                                              \
    X(void *, read_new, (void))                                                                              \
    X(int, read_support_filter_gzip, (void *))                                                               \
    X(int, read_support_filter_bzip2, (void *))                                                              \
    X(int, read_support_filter_xz, (void *))                                                                 \
    X(int, read_support_filter_lzip, (void *))                                                               \
    X(int, read_support_filter_zstd, (void *))                                                               \
    X(int, read_support_filter_lz4, (void *))                                                                \
    X(int, read_support_filter_compress, (void *))                                                           \
    X(int, read_support_format_zip_seekable, (void *))                                                       \
    X(int, read_support_format_tar, (void *))                                                                \
    X(int, read_support_format_ar, (void *))                                                                 \
    X(int, read_support_format_raw, (void *))                                                                \
    X(int, read_support_format_empty, (void *))                                                              \
    X(int, read_set_seek_callback, (void *, SeekCallback *))                                                 \
    X(int, read_open2, (void *, void *, void *, ReadCallback *, SkipCallback *, void *))                     \
    X(int, read_next_header, (void *, void **))                                                              \
    X(ptrdiff_t, read_data, (void *, void *, size_t))                                                        \
    X(int64_t, read_header_position, (void *))                                                               \
    X(int, read_free, (void *))                                                                              \
    X(int, format, (void *))                                                                                 \
    X(int, filter_count, (void *))                                                                           \
    X(int64_t, filter_bytes, (void *, int))                                                                  \
    X(const char *, error_string, (void *))                                                                  \
    X(const char *, entry_pathname, (void *))                                                                \
    X(const char *, entry_pathname_utf8, (void *))                                                           \
    X(const char *, entry_hardlink, (void *))                                                                \
    X(unsigned short, entry_filetype, (void *))                                                              \
    X(int64_t, entry_size, (void *))                                                                         \
    X(int, entry_is_encrypted, (void *))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator cannot be parenthesised */
#define LIBARCHIVE_MEMBER(Result, name, parameters) Result(*name) parameters;

typedef struct {
    LIBARCHIVE_FUNCTIONS(LIBARCHIVE_MEMBER)
} Libarchive;

extern Libarchive libarchive;

/* Fills that in. False where the library is missing. */
bool libarchive_load(void);

#endif
