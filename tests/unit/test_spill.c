#include "check.h"
#include "front_end/internal.h"

static const char *long_word;
static FileSyntax syntax;

/* The "path" shows the words that nvcc would find in the file. */
static const char *show_file(const char *text) {
    StrVec words = {0};
    CHECK(!words_of_options_file(text, &syntax, 100, &words, &(Buf){0}));
    VEC_EACH (const char *, word, &words) {
        *word = str_equal(*word, long_word) ? "LONG" : *word;
    }
    return str_format("<%s>", str_join(&words, "|"));
}

static const char *no_file(const char *text) {
    (void)text;
    return NULL;
}

static const char *lacks_kanji(const char *text) {
    return str_equal(text, "核") ? NULL : text;
}

static const char *spilled(const char *line, FileWriter *write_file) {
    StrVec arguments = str_split(line, "|");
    VEC_EACH (const char *, word, &arguments) {
        *word = str_equal(*word, "LONG") ? long_word : *word;
    }
    StrVec shorter = {0};
    return spill_arguments(&arguments, &syntax, write_file, &shorter) ? str_join(&shorter, " ") : "failed";
}

int main(void) {
    long_word = str_format("%0300d", 0);
    CHECK_TEXT(spilled("LONG|a\\,b|é|c\\", show_file), "--options-file \"<LONG|a\\,b|é|c\\>\"");
    CHECK_TEXT(spilled("LONG", no_file), "failed");

    syntax = (FileSyntax){.is_windows = true, .encode = lacks_kanji};
    CHECK_TEXT(spilled("-c|LONG|a b|\\\\server\\x\\|-DA=\\\"x\\\"", show_file),
               "--options-file <-c|LONG|a b|\\\\server\\x\\|-DA=\\\"x\\\">");
    CHECK_TEXT(spilled("LONG|-DA=\"x\"|LONG|-g", show_file),
               "--options-file <LONG> -DA=\"x\" --options-file <LONG|-g>");
    CHECK_TEXT(spilled("LONG|-Xcompiler|\"x\"|-g", show_file), "--options-file <LONG> -Xcompiler \"x\" -g");
    CHECK_TEXT(spilled("LONG|-I|核|-o", show_file), "--options-file <LONG> -I 核 -o");
    CHECK_TEXT(spilled("LONG|-Ofc|核|LONG|-Ofc|-I|核", show_file),
               "--options-file <LONG> -Ofc 核 --options-file <LONG|-Ofc> -I 核");

    StrVec words = str_split("-g 核 \"x\"", " ");
    CHECK_TEXT(spill_obstacle(&words, &syntax), "the command line is too long, and the ANSI code page of an "
                                                "options file cannot hold arguments such as 核");
    CHECK_TEXT(spill_obstacle(&words, &(FileSyntax){0}),
               "the command line is too long, and an options file cannot hold arguments such as \"x\"");
    return check_status();
}
