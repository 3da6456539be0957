#include "arch/arch.h"

#include <string.h>

typedef enum { ESCAPES_NOTHING, ESCAPES_INNER_QUOTE, ESCAPES_ANYTHING } Backslash;

static bool escapes(const char *text, Backslash backslash, bool quoted) {
    return *text == '\\' &&
           (backslash == ESCAPES_ANYTHING ? text[1] != '\0'
                                          : backslash == ESCAPES_INNER_QUOTE && quoted && text[1] == '"');
}

/* The size of the word at `text`. `is_open` says whether the text ends within a quote or an escape. */
static size_t word_size(const char *text, const char *separators, Backslash backslash, bool *is_open) {
    size_t size = 0;
    bool quoted = false;
    bool dangles = false;
    while (text[size] && (quoted || !strchr(separators, text[size]))) {
        quoted = quoted != (text[size] == '"');
        dangles = backslash == ESCAPES_ANYTHING && text[size] == '\\' && !text[size + 1];
        size += escapes(text + size, backslash, quoted) ? 2 : 1;
    }
    *is_open = quoted || dangles;
    return size;
}

static bool split_variable(const char *text, Backslash backslash, StrVec *words) {
    static const char separators[] = " \t";
    bool is_open = false;
    words->len = 0;
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t size = word_size(text, separators, backslash, &is_open);
        VEC_PUSH(words, str_copy(text, size));
        text += size;
    }
    return !is_open;
}

/* Older releases know no escape here. What leaves a quote open in the newer ones is meant for those. */
StrVec words_of_variable(const char *text) {
    StrVec words = {0};
    if (!split_variable(text, ESCAPES_INNER_QUOTE, &words)) {
        split_variable(text, ESCAPES_NOTHING, &words);
    }
    return words;
}

static void undo_escapes(char *word) {
    char *out = word;
    for (const char *in = word; *in; in++) {
        in += escapes(in, ESCAPES_ANYTHING, false);
        *out++ = *in;
    }
    *out = '\0';
}

/* An escaped quote stays, and so does its backslash. */
static void remove_quotes(char *word, Backslash backslash) {
    char *out = word;
    bool quoted = false;
    for (const char *in = word; *in; in++) {
        if (escapes(in, backslash, quoted)) {
            *out++ = *in++;
            *out++ = *in;
        } else if (*in == '"') {
            quoted = !quoted;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
}

static char *without_outer_blanks(char *word) {
    word += strspn(word, " \t");
    for (size_t size = strlen(word); size > 0 && strchr(" \t", word[size - 1]); size--) {
        word[size - 1] = '\0';
    }
    return word;
}

/* Null for a word that nvcc passes over. On Linux it undoes the escapes before it takes out the quotes, so
 * \" does not keep one; \\\" does. */
static const char *file_word(char *raw, bool is_windows) {
    if (is_windows) {
        remove_quotes(raw, ESCAPES_INNER_QUOTE);
    } else {
        undo_escapes(raw);
    }
    char *word = without_outer_blanks(raw);
    if (!*word) {
        return NULL;
    }
    if (!is_windows) {
        remove_quotes(word, ESCAPES_ANYTHING);
    }
    return word;
}

bool has_bare_bracket(const char *spelling) {
    bool quoted = false;
    const char *c = spelling;
    for (; *c && *c != '['; c += escapes(c, ESCAPES_ANYTHING, false) ? 2 : 1) {
        quoted = quoted != (*c == '"');
    }
    return *c && !quoted;
}

/* nvcc.exe cuts bytes, not characters, so a word is decoded last. */
const char *words_and_brackets_of_file(const char *bytes, const FileSyntax *syntax, size_t most,
                                       StrVec *words, Buf *bare) {
    static const char separators[] = " \t\r\n";
    Backslash backslash = syntax->is_windows ? ESCAPES_INNER_QUOTE : ESCAPES_ANYTHING;
    const char *control_z = syntax->is_windows ? strchr(bytes, '\x1A') : NULL;
    const char *text = control_z ? str_copy(bytes, (size_t)(control_z - bytes)) : bytes;
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        bool is_open;
        size_t size = word_size(text, separators, backslash, &is_open);
        if (is_open || words->len >= most) {
            return is_open ? "has an open quote or escape" : "has too many words";
        }
        char *spelling = str_copy(text, size);
        bool is_bare = has_bare_bracket(spelling);
        const char *raw = file_word(spelling, syntax->is_windows);
        const char *word = raw && syntax->decode ? syntax->decode(raw) : raw;
        if (word) {
            VEC_PUSH(words, word);
            buf_add_char(bare, (char)is_bare);
        } else if (raw) {
            return "is not text in the ANSI code page";
        }
        text += size;
    }
    return NULL;
}

const char *words_of_options_file(const char *bytes, const FileSyntax *syntax, size_t most, StrVec *words) {
    return words_and_brackets_of_file(bytes, syntax, most, words, &(Buf){0});
}

static void add_escaped(Buf *line, const char *bytes, size_t size, bool is_windows) {
    for (size_t i = 0; i < size; i++) {
        buf_add(line, !is_windows && strchr("\\\"", bytes[i]) ? "\\" : "");
        buf_add_char(line, bytes[i]);
    }
}

/* Backslashes at the end would escape the closing quote, so they follow it. */
static const char *quoted_line(const char *bytes, bool is_windows) {
    size_t inside = strlen(bytes);
    while (inside > 0 && bytes[inside - 1] == '\\') {
        inside--;
    }
    Buf line = {0};
    buf_add_char(&line, '"');
    add_escaped(&line, bytes, inside, is_windows);
    buf_add_char(&line, '"');
    add_escaped(&line, bytes + inside, strlen(bytes + inside), is_windows);
    buf_add_char(&line, '\n');
    return buf_text(&line);
}

const char *options_file_line(const char *word, const FileSyntax *syntax) {
    const char *bytes = syntax->encode ? syntax->encode(word) : word;
    const char *line = bytes ? quoted_line(bytes, syntax->is_windows) : "";
    StrVec read = {0};
    bool is_same = !words_of_options_file(line, syntax, 1, &read) && read.len && str_equal(read.at[0], word);
    return is_same ? line : NULL;
}
