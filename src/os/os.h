#ifndef NVCC_ARCH_OS_OS_H
#define NVCC_ARCH_OS_OS_H

#include <stdbool.h>

#include "base/base.h"

/* All that differs between systems. Paths, arguments and variables are UTF-8 on this side.
 * A function that fails leaves its reason for os_error(). */

typedef struct {
    const char *platform;        /* the host's key under `platforms` in the policy */
    const char *path_separators; /* the first is the one to write */
    const char *list_separator;  /* between the folders of PATH */
    const char *host_compiler;   /* what nvcc calls when it is given none */
    const char *cuda_library;
    const char *nvml_library;
    /* Between UTF-8 and what other programs' files hold; a result is null where the text would change.
     * Both are null where bytes pass as they are. */
    const char *(*from_code_page)(const char *bytes);
    const char *(*to_code_page)(const char *text);
    const char *(*command_line)(const StrVec *words); /* as a user would type it */
} OsTraits;

extern const OsTraits os_traits;

const char *os_error(void);

/* Call first. Returns the process's arguments, its own name included. */
StrVec os_start(int argc, char **argv);

/* An empty variable counts as unset, and gives null. */
const char *os_getenv(const char *name);
/* True for an empty variable too. */
bool os_has_variable(const char *name);
/* A null value removes the variable. */
void os_setenv(const char *name, const char *value);

typedef enum { OS_STDOUT, OS_STDERR } OsStream;

/* Unbuffered; false unless all was written. */
bool os_write(OsStream stream, const char *bytes, size_t size);
bool os_is_terminal(OsStream stream);
/* Whether escape sequences on stderr will be drawn as colours. */
bool os_enable_colour(void);

typedef enum { OS_MISSING, OS_REGULAR, OS_FOLDER, OS_SPECIAL } OsFileKind;

/* Of the file that any links lead to. `device` and `index` together identify it. */
typedef struct {
    OsFileKind kind;
    uint64_t size;
    uint64_t device;
    uint64_t index;
} OsFileInfo;

OsFileInfo os_stat(const char *path);
/* True for a link that leads nowhere too. */
bool os_exists(const char *path);
/* Null where the working folder is gone. */
const char *os_current_folder(void);
const char *os_own_path(void);
/* The file, or only its name, of the program that started this one; empty where that cannot be told. */
const char *os_parent_program(void);
/* Where `path` is a symbolic link, the file that it leads to; else `path`. */
const char *os_follow_link(const char *path);
/* The names in a folder, without "." and "..", in no order. */
bool os_list_folder(const char *path, StrVec *names);
/* Expands * and ? where no shell has done so. A path that matches nothing stays as it is. */
StrVec os_expand_wildcards(const StrVec *paths);
/* `path`, with the extension that the system would add, if that is a program that can be run; else null. */
const char *os_as_program(const char *path);
/* The folders that hold a toolkit's bin/ when it is installed in the usual way, the preferred first. */
StrVec os_toolkit_roots(void);

typedef struct OsFile OsFile;

/* Does not wait for the writer of a FIFO. */
OsFile *os_open(const char *path);
/* Not to be closed. */
OsFile *os_stdin(void);
/* Reads on from the last os_read. A count of zero is the end. */
bool os_read(OsFile *file, void *bytes, size_t size, size_t *count);
/* False unless all `size` bytes were there. */
bool os_read_at(OsFile *file, uint64_t offset, void *bytes, size_t size);
void os_close(OsFile *file);

/* The path of a new file that holds `text`, or null. It is gone once this program, and the one that it hands
 * over to, have ended. */
const char *os_temporary_file(const char *text);

/* A child that is asked a question. It reads the null device; its stdout and stderr come back together. */
typedef struct OsChild OsChild;

typedef enum { OS_EXITED, OS_CRASHED, OS_TIMED_OUT } OsEnding;

typedef struct {
    OsEnding ending;
    int status;        /* the exit status, or the signal or exception that ended it */
    const char *cause; /* of a crash: "signal 11" */
    Buf output;        /* cut at OS_OUTPUT_LIMIT */
} OsAnswer;

enum { OS_OUTPUT_LIMIT = 1 << 20 };

/* `command` starts with a path. The variables in `hidden`, a null-terminated array, are not passed on. */
OsChild *os_spawn(const StrVec *command, const char *const *hidden);
/* Waits for the child, and kills it when the time is up. */
OsAnswer os_collect(OsChild *child, int timeout_ms);

typedef enum { OS_CANNOT_START, OS_TOO_LONG } OsRefusal;

/* Runs `command`, which starts with a path, in place of this program. Returns only where it cannot be
 * started. */
OsRefusal os_hand_over(const StrVec *command);

typedef void (*OsFunction)(void);

/* Loads one of the driver's libraries from where the system keeps them. Where that fails, `why` gets the
 * loader's message, or null if there is simply no such file. */
void *os_load_driver_library(const char *name, const char **why);
OsFunction os_find_function(void *library, const char *name);

/* What reading archives needs of the system. A function that fails leaves its reason for os_error(). */

/* Call before any of its functions. */
void os_prepare_libarchive(void);
/* From `path`, or else from where this system has it. Null where it is missing. */
void *os_load_libarchive(const char *path);
/* What a user does to get it. */
extern const char *const os_libarchive_advice;

/* A temporary file that is gone once it is closed, or the program has ended in any way. */
typedef struct OsSpool OsSpool;

OsSpool *os_spool_open(void);
/* All writes come before the first read. */
bool os_spool_write(OsSpool *spool, const void *bytes, size_t size);
bool os_spool_read(OsSpool *spool, uint64_t offset, void *bytes, size_t size);
void os_spool_close(OsSpool *spool);

/* Paths as text. Nothing here looks at a file. */

const char *path_name(const char *path);
/* The last part of a program's path, in lower case and without ".exe". */
const char *path_program_name(const char *path);
/* Null where `path` has no folder part, or is a root. */
const char *path_parent(const char *path);
const char *path_join(const char *folder, const char *name);
bool path_has_folder(const char *path);

/* Searches and whole files, written once on top of os.h. */

bool path_same_file(const char *a, const char *b);

/* Every program of that name on PATH, in order. */
StrVec path_search_all(const char *name);
/* A program as a shell would find it: by its path, or on PATH where it is a bare name. */
const char *path_find_program(const char *name);

/* The entries of `folder` that are `prefix` and then a version, as paths, the newest first. */
StrVec path_versioned_entries(const char *folder, const char *prefix);

/* Reads up to `limit` + 1 bytes, so that the caller can tell a file that is too long. */
bool file_read(const char *path, size_t limit, Buf *content);
bool file_read_rest(OsFile *file, size_t limit, Buf *content);

/* Making and removing files, folders and links. A function that fails leaves its reason for os_error(). */

/* Absolute, and through no link; null where there is no such file. */
const char *os_real_path(const char *path);
/* When a file was last written, in seconds since 1970; 0 where it is missing. */
int64_t os_modified(const char *path);
bool os_is_link(const char *path);

bool os_make_folder(const char *path);
/* A new one, among the system's temporary files; null where it cannot be made. */
const char *os_make_temporary_folder(void);
/* The file must not exist. */
bool os_make_file(const char *path, const Buf *content);
/* Lets a file be run, and sets the time that os_modified() gives. */
bool os_make_program(const char *path, int64_t modified);
/* Makes `path` lead to `target`, which is absolute, by a means that needs no privilege. */
bool os_make_link(const char *path, const char *target);
/* A file, a link or an empty folder. */
bool os_remove(const char *path);

/* The rest is written once, on top of those. */

/* Sorted; none where the folder cannot be listed. */
StrVec tree_names(const char *folder);
/* With its parents; true where it is there already. */
bool tree_make_folder(const char *path);
/* A link, or a copy where the file system has no links. */
bool tree_link(const char *path, const char *target);
/* Never follows a link; true where nothing is there. */
bool tree_remove(const char *path);

#endif
