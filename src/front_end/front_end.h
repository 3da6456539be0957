#ifndef NVCC_ARCH_FRONT_END_FRONT_END_H
#define NVCC_ARCH_FRONT_END_FRONT_END_H

#include "arch/arch.h"
#include "base/base.h"
#include "cli/cli.h"
#include "machine/machine.h"
#include "shim/shim.h"

/* An nvcc command line as nvcc sees it: the arguments, two environment variables, and options files. */

enum { OPTIONS_SIZE_LIMIT = 16 << 20, OPTIONS_WORD_LIMIT = 1 << 18, OPTIONS_DEPTH_LIMIT = 32 };

/* An environment variable, or one -optf argument with all the files that it leads to. To change a word in one
 * without editing the user's files, its words are moved into the arguments. */
typedef struct {
    const char *variable; /* null for files */
    bool inlined;
} Container;

typedef struct {
    const char *text;
    const char *label;    /* where it stands, as in Source */
    Container *container; /* null for a plain argument */
    bool is_argument;
    bool has_bare_bracket; /* in a variable or a file */
    bool names_options_file;
    bool dropped;
} Word;

/* An option, with the one or two words that spell it. */
typedef struct {
    NvccOption option;
    const char *value;
    size_t first_word;
    size_t word_count;
} Occurrence;

typedef VEC(Occurrence) OccurrenceVec;

typedef struct {
    VEC(Word) words; /* in the order in which nvcc reads them */
    OccurrenceVec arch_options;
    OccurrenceVec dlto_options;
    OccurrenceVec rdc_options; /* -dw is one: it stands for -c -rdc=false */
    NvccOption single_output;  /* NVCC_PTX, NVCC_CUBIN or NVCC_LTOIR; else NVCC_SWITCH */
    bool informs;              /* it only prints nvcc's version, help or targets */
    bool makes_no_sass;
    bool has_cuda_source;
    bool has_ptx_source;
    bool stops_before_link;
    bool relocatable;
    const char *unseen; /* why a part of it could not be read, or null */
} Command;

/* Gives a file's content, up to `limit` + 1 bytes; false where it is missing or cannot be read twice. */
typedef bool FileReader(const char *path, size_t limit, Buf *content);

typedef struct {
    StrVec arguments;
    const char *prepend_flags; /* these may be null */
    const char *append_flags;
    FileReader *read_file;
    FileSyntax syntax;
} CommandInput;

/* Adds an error where the command can neither go to nvcc as it is nor be mended. */
Command command_scan(const CommandInput *input, Diags *diags);

/* To try a change on. */
Command command_copy(const Command *command);
void command_drop(Command *command, const OccurrenceVec *occurrences);
Span command_span(const Command *command, const Occurrence *occurrence);

typedef struct {
    StrVec arguments;
    StrVec emptied_variables; /* their words are now among the arguments */
} Invocation;

/* `added` goes where the first dropped word stood, or else first. */
Invocation command_invocation(const Command *command, const StrVec *added);

/* The front end's arguments, read as a program to run and what it is to get. */

/* What is to be run: `program`, and then `arguments`. */
typedef struct {
    StrVec program; /* nvcc, or a cache and its compiler; the first is a path */
    Nvcc nvcc;      /* no path where a cache is used for something else */
    StrVec arguments;
    bool is_launcher;
    const Shim *shim; /* where this program is a shim's nvcc, its settings take the environment's place */
} Call;

/* Whether a first argument is a program to launch: an nvcc, ccache or sccache. */
bool is_launched_program(const char *word);

/* The program is empty, after an error, where it cannot be found. */
Call call_of(const StrVec *arguments, bool is_named_nvcc, Diags *diags);
Call call_of_shim(const StrVec *arguments, const Shim *shim);

/* With the variables and options files that nvcc would read. */
Command call_command(const Call *call, Diags *diags);
FileSyntax options_file_syntax(void);

bool is_switched_on(const char *variable);

/* The program in nvcc's place, or in front of it. */

/* These return only where nvcc was not started. */
Status run_front_end(const StrVec *arguments, bool is_named_nvcc);
Status run_shim(const StrVec *arguments, const Shim *shim);

/* Decides what nvcc is to be given. */

/* An empty list is not set. */
typedef struct {
    SourceVec override;
    SourceVec default_list;
    bool minimises_override; /* else `minimal` is for a default list alone */
    bool is_launcher;
    bool names_native; /* nvcc would not find the request's GPUs by itself */
} RewriteSettings;

/* The list that will take the place of the command's flags, if any. */
const SourceVec *rewrite_list_for(const RewriteSettings *settings, const Command *command);
bool rewrite_needs_gpus(const Request *request, const RewriteSettings *settings, const Command *command);

/* What the command's own flags ask for, or were meant to; none where that cannot be told of one of them. */
CodeVec command_codes(const Request *request, const Command *command);
/* A build that asked for LTO code links with -dlto, and must still get it. */
CodeVec with_same_lto(const CodeVec *old, const CodeVec *codes);
/* The request as it holds for this command. */
Request rewrite_request(const Request *request, const RewriteSettings *settings, const Command *command);

/* The invocation is void where errors were added. */
Invocation rewrite_command(const Request *request, const RewriteSettings *settings, Command *command,
                           Diags *diags);

#endif
