#include "front_end/spill.h"

#include <string.h>

#include "arch/arch.h"

/* Naming a file for less than this would save nothing. */
enum { SHORTEST_FILE = 256 };

/* Neighbouring arguments that a file can hold, and that file's text. */
typedef struct {
    StrVec words;
    Buf text;
} Run;

/* Moves the words of `run` to `shorter`, as a file where that pays. */
static bool flush(Run *run, FileWriter *write_file, StrVec *shorter) {
    if (run->text.len < SHORTEST_FILE) {
        str_vec_append(shorter, &run->words);
    } else {
        const char *path = write_file(buf_text(&run->text));
        if (!path) {
            return false;
        }
        VEC_PUSH(shorter, "--options-file");
        VEC_PUSH(shorter, strchr(path, ',') ? str_format("\"%s\"", path) : path); /* the value is a list */
    }
    *run = (Run){0};
    return true;
}

/* False, with nothing added, where a file cannot hold the option. */
static bool add_to_run(Run *run, const StrVec *option, const FileSyntax *syntax) {
    Arena *scratch = scratch_begin();
    const char *first = options_file_line(option->at[0], syntax);
    const char *second = option->len > 1 ? options_file_line(option->at[1], syntax) : "";
    scratch_leave(scratch);
    bool is_held = first && second;
    if (is_held) {
        buf_add(&run->text, first);
        buf_add(&run->text, second);
        str_vec_append(&run->words, option);
    }
    scratch_free(scratch);
    return is_held;
}

bool spill_arguments(const StrVec *arguments, const FileSyntax *syntax, FileWriter *write_file,
                     StrVec *shorter) {
    Run run = {0};
    for (size_t index = 0; index < arguments->len;) {
        /* An option and its value stay together: nvcc does not look past the end of a file for one. */
        StrVec option = {.at = arguments->at + index, .len = nvcc_argument_at(arguments, index).word_count};
        if (!add_to_run(&run, &option, syntax)) {
            if (!flush(&run, write_file, shorter)) {
                return false;
            }
            str_vec_append(shorter, &option);
        }
        index += option.len;
    }
    return flush(&run, write_file, shorter);
}

const char *spill_obstacle(const StrVec *arguments, const FileSyntax *syntax) {
    VEC_EACH (const char *, word, arguments) {
        if (!options_file_line(*word, syntax)) {
            bool lacks_character = syntax->encode && !syntax->encode(*word);
            return str_format("the command line is too long, and %s cannot hold arguments such as %s",
                              lacks_character ? "the ANSI code page of an options file" : "an options file",
                              str_brief(*word));
        }
    }
    return "the command line is too long";
}
