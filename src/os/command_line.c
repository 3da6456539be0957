/* Arguments as one line of text. This is pure, so that every host tests both forms. */
#include "os/internal.h"

#include <string.h>

static const char blanks[] = " \t";

static const char *shell_quoted(const char *word) {
    bool is_plain = *word;
    Buf quoted = {0};
    for (const char *c = word; *c; c++) {
        is_plain = is_plain && (char_is_letter(*c) || char_is_digit(*c) || strchr("-_=+,./:@%", *c));
        buf_add(&quoted, *c == '\'' ? "'\\''" : str_copy(c, 1));
    }
    return is_plain ? word : str_format("'%s'", buf_text(&quoted));
}

const char *posix_command_line(const StrVec *words) {
    StrVec quoted = {0};
    VEC_EACH (const char *, word, words) {
        VEC_PUSH(&quoted, shell_quoted(*word));
    }
    return str_join(&quoted, " ");
}

static void add_backslashes(Buf *buf, size_t count) {
    for (; count > 0; count--) {
        buf_add_char(buf, '\\');
    }
}

static bool needs_quotes(const char *word) {
    return !*word || strpbrk(word, " \t\n\v");
}

/* Backslashes are doubled only before a quote. A word without blanks gets no quotes around it, so that
 * MSBuild's code=\"sm_80,compute_80\" leaves as it came. */
static void add_argument(Buf *line, const char *word) {
    const char *quote = needs_quotes(word) ? "\"" : "";
    size_t backslashes = 0;
    buf_add(line, quote);
    for (const char *c = word; *c; c++) {
        add_backslashes(line, *c == '"' ? backslashes + 1 : 0);
        buf_add_char(line, *c);
        backslashes = *c == '\\' ? backslashes + 1 : 0;
    }
    add_backslashes(line, *quote ? backslashes : 0);
    buf_add(line, quote);
}

const char *windows_command_line(const StrVec *words) {
    Buf line = {0};
    buf_printf(&line, needs_quotes(words->at[0]) ? "\"%s\"" : "%s", words->at[0]);
    for (size_t i = 1; i < words->len; i++) {
        buf_add_char(&line, ' ');
        add_argument(&line, words->at[i]);
    }
    return buf_text(&line);
}

/* In the program's name, quotes group and nothing is escaped. */
static const char *read_program(const char *line, Buf *word) {
    for (bool quoted = false; *line && (quoted || !strchr(blanks, *line)); line++) {
        quoted = quoted != (*line == '"');
        buf_add_bytes(word, line, *line != '"');
    }
    return line;
}

/* Within quotes, "" is a quote and the quoting goes on. CommandLineToArgvW and MinGW's runtime end it
 * there, which is why neither is used. */
static const char *read_argument(const char *line, Buf *word) {
    for (bool quoted = false; *line && (quoted || !strchr(blanks, *line));) {
        size_t backslashes = strspn(line, "\\");
        if (line[backslashes] != '"') {
            size_t size = backslashes ? backslashes : 1;
            buf_add_bytes(word, line, size);
            line += size;
            continue;
        }
        add_backslashes(word, backslashes / 2);
        line += backslashes + 1;
        bool is_escaped = backslashes % 2 == 1;
        bool is_doubled = !is_escaped && quoted && *line == '"';
        buf_add(word, is_escaped || is_doubled ? "\"" : "");
        quoted = quoted != (!is_escaped && !is_doubled);
        line += is_doubled;
    }
    return line;
}

StrVec windows_command_words(const char *line) {
    StrVec words = {0};
    do {
        Buf word = {0};
        line = words.len ? read_argument(line, &word) : read_program(line, &word);
        line += strspn(line, blanks);
        VEC_PUSH(&words, buf_text(&word));
    } while (*line);
    return words;
}
