/* This program in nvcc's place, or in front of it: it reads nvcc's command line, judges and changes the
 * architecture flags, and hands over to the real nvcc. */
#ifndef NVCC_ARCH_FRONT_END_FRONT_END_H
#define NVCC_ARCH_FRONT_END_FRONT_END_H

#include "cli/cli.h"
#include "shim/shim.h"

/* Running it: front_end.c and call.c */

/* These return only where nvcc was not started. */
Status run_front_end(const StrVec *arguments, bool is_named_nvcc);
Status run_shim(const StrVec *arguments, const Shim *shim);
/* Whether a first argument is a program to launch: an nvcc, ccache or sccache. */
bool is_launched_program(const char *word);

/* What is to be run: `program`, and then `arguments`. */
typedef struct {
    StrVec program; /* nvcc, or a cache and its compiler; the first is a path */
    Nvcc nvcc;      /* no path where a cache is used for something else */
    StrVec arguments;
    bool is_launcher;
    const Shim *shim; /* where this program is a shim's nvcc */
    Options options;  /* the shim's, or none: all arguments are nvcc's */
} Call;

/* A command line as nvcc sees it, from the arguments, two variables and options files: command.c */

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
    /* These two are not in its words, and whoever runs it sets them. */
    bool is_launched; /* by a launcher, which CMake leaves out of a device link */
    bool misses_gpus; /* its nvcc would not find the request's GPUs by itself */
} Command;

/* With the variables and options files that nvcc would read. */
Command call_command(const Call *call, Diags *diags);
Span command_span(const Command *command, const Occurrence *occurrence);

/* What nvcc is to be given: rewrite.c */

typedef struct {
    StrVec arguments;
    StrVec emptied_variables; /* their words are now among the arguments */
} Invocation;

typedef Settings RewriteSettings;

/* Of the settings it reads only the override and the default list. The result is void after an error. */
Invocation rewrite_command(const Request *request, const Settings *settings, const Command *command,
                           Diags *diags);
/* What the command's own flags ask for, or were meant to; none where that cannot be told of one of them. */
CodeVec command_codes(const Request *request, const Command *command);

#endif
