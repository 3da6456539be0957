#include "inspect/unpack.h"

#include <stdio.h>
#include <string.h>

#include "inspect/archive.h"
#include "inspect/excerpt.h"
#include "inspect/formats.h"
#include "os/os.h"

enum {
    START_SIZE = 4096,
    COPY_SIZE = 256 << 10,
    LARGEST_IN_MEMORY = 8 << 20,
    ROOM_SIZE = 60 << 20,
    FAULT_SIZE = 256
};
/* A longer name of a member is cut. */
enum { LONGEST_NAME = 4096 };

#define GIB ((uint64_t)1 << 30)

typedef struct {
    const Unpacker *unpacker;
    uint8_t *room; /* for one member at a time; the system backs only what is touched */
    uint64_t byte_limit;
    uint64_t bytes;
    size_t members;
    /* After an excerpt lacked a part, the archive is read again, and from that member on without excerpts. */
    size_t resume_at;
    bool must_resume;
    bool lacks_data;        /* it is a .deb, which may be cut between two members */
    char fault[FAULT_SIZE]; /* that ends all the work */
} Job;

/* A member whose first bytes have been read, to tell its format, and are given once more. */
typedef struct {
    Job *job;
    const char *path;
    Member member;
    Stream rest;
    uint8_t *start;
    size_t start_size;
    uint64_t given;
} OpenMember;

static bool is_stopped(const Job *job) {
    return job->fault[0] || job->must_resume;
}

static void stop(Job *job, const char *fault) {
    if (!job->fault[0]) {
        snprintf(job->fault, sizeof job->fault, "%s", fault);
    }
}

static void count_bytes(Job *job, uint64_t size) {
    if (size > job->byte_limit - job->bytes) {
        stop(job, str_format("it unpacks to more than the limit of %llu GiB for an archive of its size",
                             (unsigned long long)(job->byte_limit / GIB)));
    } else {
        job->bytes += size;
    }
}

static size_t read_opened(void *store, void *bytes, size_t size) {
    OpenMember *opened = store;
    const Unpacker *unpacker = opened->job->unpacker;
    size_t again = opened->given < opened->start_size ? opened->start_size - (size_t)opened->given : 0;
    again = again < size ? again : size;
    memcpy(bytes, opened->start + (again ? opened->given : 0), again);
    size_t fresh = is_stopped(opened->job)
                       ? 0
                       : opened->rest.read(opened->rest.store, (uint8_t *)bytes + again, size - again);
    if (!opened->member.has_size) {
        count_bytes(opened->job, fresh);
    }
    unpacker->on_progress(unpacker->context, opened->path, fresh);
    opened->given += again + fresh;
    return again + fresh;
}

/* A checksum is tested only by a read at the end. */
static bool has_ended(OpenMember *opened, const Archive *archive) {
    uint8_t more;
    return !read_opened(opened, &more, 1) && !archive_fault(archive) && !is_stopped(opened->job);
}

static bool read_spool(void *spool, uint64_t offset, void *bytes, size_t size) {
    return os_read_at(spool, offset, bytes, size);
}

/* Its store is null, or a spool to close. */
static ByteSource spool_of(OpenMember *opened) {
    Job *job = opened->job;
    OsTemporary spool;
    bool ok = os_make_temporary(OS_TEMPORARY_PRIVATE, &spool);
    for (size_t count; ok && (count = read_opened(opened, job->room, COPY_SIZE)) > 0;) {
        ok = os_append(spool.file, job->room, count);
    }
    if (!ok) {
        stop(job, str_format("a member needs a temporary file, which could not be written: %s", os_error()));
    }
    return (ByteSource){.read = read_spool, .store = spool.file, .size = opened->given};
}

static void close_if_spool(ByteSource *source) {
    if (source->read == read_spool && source->store) {
        os_close(source->store);
    }
}

static ByteSource hold(OpenMember *opened, Region start) {
    Job *job = opened->job;
    uint64_t size = opened->member.size;
    if (opened->member.has_size && size <= LARGEST_IN_MEMORY) {
        return source_of_memory(job->room, read_opened(opened, job->room, (size_t)size));
    }
    if (opened->member.has_size && !job->resume_at && suits_excerpt(start)) {
        return excerpt_of((Stream){read_opened, opened}, size, start, job->room, ROOM_SIZE);
    }
    return spool_of(opened);
}

static void hand_over(OpenMember *opened, Region start, const Archive *archive) {
    Job *job = opened->job;
    if (job->members < job->resume_at) {
        return;
    }
    ByteSource source = hold(opened, start);
    if (has_ended(opened, archive) &&
        !job->unpacker->on_member(job->unpacker->context, opened->path, source_region(&source))) {
        if (source.containers) {
            job->must_resume = true;
            job->resume_at = job->members;
        } else {
            stop(job, "a temporary file could not be read");
        }
    }
    close_if_spool(&source);
}

/* An inner archive ends a little before the member that it is, whose checksum is still to be tested. */
static void finish_member(OpenMember *opened) {
    if (opened->member.has_size && opened->member.size - opened->given < COPY_SIZE) {
        read_opened(opened, opened->job->room, COPY_SIZE);
    }
}

static void read_members(Job *job, Archive *archive, const char *path, int depth);

static void enter(OpenMember *opened, BinaryFormat format, const Archive *outer, int depth) {
    Job *job = opened->job;
    if (depth >= NESTING_LIMIT) {
        stop(job, str_format("it has archives within archives beyond the limit of %d levels", NESTING_LIMIT));
        return;
    }
    ByteSource zip = format == BINARY_ZIP ? spool_of(opened) : (ByteSource){0};
    Archive *archive = zip.store ? archive_of_region(source_region(&zip), format)
                                 : archive_of_stream((Stream){read_opened, opened}, format);
    read_members(job, archive, opened->path, depth + 1);
    finish_member(opened);
    if (archive_fault(archive) && !archive_fault(outer) && !is_stopped(job) &&
        job->members >= job->resume_at) {
        job->unpacker->on_fault(job->unpacker->context, opened->path, archive_fault(archive),
                                depth == 1 && job->unpacker->is_named);
    }
    archive_close(archive);
    close_if_spool(&zip);
}

/* PTX may start with long comments, but they are at least text that starts like one. */
static bool may_be_ptx(const OpenMember *opened) {
    const char *text = (const char *)opened->start;
    text += strspn(text, "\xEF\xBB\xBF \t\r\n\f");
    return opened->start_size == START_SIZE &&
           (*text == '/' || *text == '#' || text == (const char *)opened->start + START_SIZE);
}

/* The part that holds a package's files goes by its name too, so that damage to its start cannot hide it. */
static BinaryFormat format_of_part(Job *job, const char *name) {
    bool is_data = job->lacks_data && str_after(name, "data.tar");
    job->lacks_data &= !is_data;
    if (is_data || str_ends_with(name, "/layer.tar")) {
        return str_ends_with(name, ".tar") ? BINARY_TAR : BINARY_COMPRESSED;
    }
    return str_after(name, "pkg-") && str_ends_with(name, ".tar.zst") ? BINARY_COMPRESSED : BINARY_FOREIGN;
}

static const char *relative_name(const char *name) {
    while (name[0] == '/' || (name[0] == '.' && name[1] == '/')) {
        name++;
    }
    return name;
}

static void read_member(Job *job, Archive *archive, Member member, const char *outer, int depth) {
    OpenMember opened = {.job = job,
                         .path = str_format("%s!/%.*s", outer, LONGEST_NAME, relative_name(member.name)),
                         .member = member,
                         .rest = archive_stream(archive),
                         .start = arena_alloc(START_SIZE + 1)};
    BinaryFormat by_name = depth == 1 ? format_of_part(job, member.name) : BINARY_FOREIGN;
    opened.start_size = opened.rest.read(opened.rest.store, opened.start, START_SIZE);
    ByteSource start = source_of_memory(opened.start, opened.start_size);
    BinaryFormat format = format_of(source_region(&start));
    format = format ? format : by_name;
    if (format_is_archive(format)) {
        enter(&opened, format, archive, depth);
    } else if (format || (member.has_size && may_be_ptx(&opened)) || job->unpacker->wants(opened.path)) {
        hand_over(&opened, source_region(&start), archive);
    } else if (!member.has_size && depth == 1 && job->unpacker->is_named && !archive_fault(archive)) {
        stop(job, "what it unpacks to is not a kind of file that can hold GPU code");
    }
}

static void read_members(Job *job, Archive *archive, const char *path, int depth) {
    Member member;
    for (bool has_more = true; has_more && !is_stopped(job) && archive_next(archive, &member);) {
        Arena *scratch = scratch_begin();
        count_bytes(job, member.size);
        if (++job->members > UNPACKED_MEMBER_LIMIT) {
            stop(job, str_format("it has more than the limit of %d members", UNPACKED_MEMBER_LIMIT));
        }
        if (member.is_file && !is_stopped(job)) {
            read_member(job, archive, member, path, depth);
        }
        scratch_free(scratch);
        has_more = member.has_size; /* else it is the only one, and skipping its rest could take any time */
    }
}

/* A pipe whose first command failed leaves a sound archive of nothing. */
static const char *fault_at_end(const Job *job, const Archive *archive) {
    return archive_fault(archive)                     ? archive_fault(archive)
           : job->lacks_data                          ? "it is cut: its data.tar is missing"
           : job->unpacker->is_named && !job->members ? "it is empty"
                                                      : NULL;
}

const char *unpack(const Unpacker *unpacker, const char *path, Region file, BinaryFormat format) {
    uint64_t gib = file.size / (GIB / GROWTH_LIMIT) + 1;
    Job job = {.unpacker = unpacker,
               .room = arena_grow(NULL, 0, ROOM_SIZE),
               .byte_limit = (gib < UNPACKED_GIB_LIMIT ? gib : UNPACKED_GIB_LIMIT) * GIB};
    do {
        job.bytes = job.members = 0;
        job.must_resume = false;
        job.lacks_data = format == BINARY_DEB;
        Archive *archive = archive_of_region(file, format);
        read_members(&job, archive, path, 1);
        const char *fault = fault_at_end(&job, archive);
        if (fault) {
            stop(&job, fault);
        }
        archive_close(archive);
    } while (job.must_resume && !job.fault[0]);
    return job.fault[0] ? str_format("%s", job.fault) : NULL;
}
