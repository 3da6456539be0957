#include "inspect/archive.h"

#include <stdio.h>

#include "inspect/libarchive.h"

enum { BLOCK_SIZE = 64 << 10, FAULT_SIZE = 200 };

struct Archive {
    void *handle;
    Region region; /* or, where that has no source, */
    Stream stream;
    uint64_t offset; /* in the region */
    char fault[FAULT_SIZE];
    uint8_t block[BLOCK_SIZE];
};

static bool fail(Archive *archive, const char *fault) {
    if (!archive->fault[0]) {
        snprintf(archive->fault, sizeof archive->fault, "%s", fault);
    }
    return false;
}

static bool fail_as_told(Archive *archive) {
    const char *told = libarchive.error_string(archive->handle);
    return fail(archive,
                told ? str_format("it is cut or corrupt (%s)", str_trim(told)) : "it is cut or corrupt");
}

static ptrdiff_t give_block(void *handle, void *store, const void **bytes) {
    (void)handle;
    Archive *archive = store;
    *bytes = archive->block;
    if (!archive->region.source) {
        return (ptrdiff_t)archive->stream.read(archive->stream.store, archive->block, BLOCK_SIZE);
    }
    size_t size = region_left(archive->region, archive->offset, BLOCK_SIZE);
    bool ok = region_read(archive->region, archive->offset, archive->block, size);
    archive->offset += size;
    return ok ? (ptrdiff_t)size : ARCHIVE_FATAL;
}

static int64_t seek(void *handle, void *store, int64_t offset, int whence) {
    (void)handle;
    Archive *archive = store;
    uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? archive->offset : archive->region.size;
    if (base + (uint64_t)offset > archive->region.size) {
        return ARCHIVE_FATAL;
    }
    archive->offset = base + (uint64_t)offset;
    return (int64_t)archive->offset;
}

/* Short of the end, so that libarchive finds a file that is cut. */
static int64_t skip(void *handle, void *store, int64_t size) {
    Archive *archive = store;
    return archive->region.source && seek(handle, store, size, SEEK_CUR) >= 0 ? size : 0;
}

static void allow_compression(void *handle) {
    libarchive.read_support_filter_gzip(handle);
    libarchive.read_support_filter_bzip2(handle);
    libarchive.read_support_filter_xz(handle);
    libarchive.read_support_filter_lzip(handle);
    libarchive.read_support_filter_zstd(handle);
    libarchive.read_support_filter_lz4(handle);
    libarchive.read_support_filter_compress(handle);
    libarchive.read_support_format_raw(handle);
    libarchive.read_support_format_empty(handle);
}

/* Only the reader of the one format is allowed: another might take a damaged file for a shorter one. */
static Archive *open_archive(Region region, Stream stream, BinaryFormat format) {
    Archive *archive = ARENA_NEW(Archive);
    archive->region = region;
    archive->stream = stream;
    archive->handle = libarchive.read_new();
    if (!archive->handle) {
        fail(archive, "there is not enough memory");
        return archive;
    }
    if (format == BINARY_ZIP) {
        libarchive.read_support_format_zip_seekable(archive->handle);
        libarchive.read_set_seek_callback(archive->handle, seek);
    } else if (format == BINARY_DEB) {
        libarchive.read_support_format_ar(archive->handle);
    } else {
        libarchive.read_support_format_tar(archive->handle);
    }
    if (format == BINARY_COMPRESSED) {
        allow_compression(archive->handle);
    }
    if (libarchive.read_open2(archive->handle, archive, NULL, give_block, skip, NULL) != ARCHIVE_OK ||
        (format == BINARY_COMPRESSED && libarchive.filter_count(archive->handle) < 2)) {
        fail_as_told(archive);
    }
    return archive;
}

Archive *archive_of_region(Region region, BinaryFormat format) {
    return open_archive(region, (Stream){0}, format);
}

Archive *archive_of_stream(Stream stream, BinaryFormat format) {
    return open_archive((Region){0}, stream, format);
}

/* libarchive lets a tar file stop after any member. Some tools write a layer of an image so, but there the
 * archive around it knows its size. */
static bool check_end(Archive *archive) {
    void *handle = archive->handle;
    bool has_end = libarchive.filter_bytes(handle, 0) - libarchive.read_header_position(handle) >= TAR_BLOCK;
    bool is_bare = archive->region.source && libarchive.filter_count(handle) < 2;
    return (libarchive.format(handle) & FORMAT_FAMILY) != FORMAT_TAR || !is_bare || has_end ||
           fail(archive, "it is cut: the mark that ends a tar file is missing");
}

bool archive_next(Archive *archive, Member *member) {
    void *entry = NULL;
    int status = archive->fault[0] ? ARCHIVE_FATAL : libarchive.read_next_header(archive->handle, &entry);
    if (status == ARCHIVE_EOF) {
        check_end(archive);
        return false;
    }
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) { /* which is for a name in another encoding */
        return !archive->fault[0] && fail_as_told(archive);
    }
    const char *name = libarchive.entry_pathname_utf8(entry);
    name = name ? name : libarchive.entry_pathname(entry);
    unsigned type = libarchive.entry_filetype(entry) & TYPE_MASK;
    *member = (Member){name ? name : "?", (uint64_t)libarchive.entry_size(entry),
                       libarchive.format(archive->handle) != FORMAT_RAW,
                       (type == TYPE_FILE || !type) && !libarchive.entry_hardlink(entry)};
    return !libarchive.entry_is_encrypted(entry) || fail(archive, "it is encrypted");
}

static size_t read_member(void *store, void *bytes, size_t size) {
    Archive *archive = store;
    size_t done = 0;
    while (done < size && !archive->fault[0]) {
        ptrdiff_t count = libarchive.read_data(archive->handle, (uint8_t *)bytes + done, size - done);
        if (count == 0 || (count < 0 && !fail_as_told(archive))) {
            break;
        }
        done += (size_t)count;
    }
    return done;
}

Stream archive_stream(Archive *archive) {
    return (Stream){read_member, archive};
}

const char *archive_fault(const Archive *archive) {
    return archive->fault[0] ? archive->fault : NULL;
}

void archive_close(Archive *archive) {
    libarchive.read_free(archive->handle);
}
