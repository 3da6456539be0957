/* A PTX file: text that starts with .version and .target, after any comments. */
#include "inspect/formats.h"

#include <string.h>

enum { LONGEST_PREAMBLE = 1 << 20, WORD_SIZE = 32, MOST_TARGET_WORDS = 4 };

typedef struct {
    Window window;
    uint64_t offset;
    char word[WORD_SIZE];
} Lexer;

static bool accept(Lexer *lexer, const char *text) {
    const uint8_t *bytes = window_at(&lexer->window, lexer->offset, strlen(text));
    bool found = bytes && memcmp(bytes, text, strlen(text)) == 0;
    lexer->offset += found ? strlen(text) : 0;
    return found;
}

static void skip_past(Lexer *lexer, const char *end) {
    while (!accept(lexer, end) && window_byte(&lexer->window, lexer->offset) > 0) {
        lexer->offset++;
    }
}

static void skip_blanks(Lexer *lexer) {
    for (int byte; (byte = window_byte(&lexer->window, lexer->offset)) > 0;) {
        if (accept(lexer, "//") || accept(lexer, "#")) {
            skip_past(lexer, "\n");
        } else if (accept(lexer, "/*")) {
            skip_past(lexer, "*/");
        } else if (strchr(" \t\r\n\f,", byte)) {
            lexer->offset++;
        } else {
            return;
        }
    }
}

static const char *next_word(Lexer *lexer) {
    skip_blanks(lexer);
    window_text(&lexer->window, lexer->offset, lexer->word, sizeof lexer->word);
    size_t size = strcspn(lexer->word, " \t\r\n\f,/");
    lexer->word[size] = '\0';
    lexer->offset += size;
    return lexer->word;
}

/* Reads up to the ISA, which is unknown where the file is not PTX. */
static Version start(Lexer *lexer, Region file) {
    file.size = file.size < LONGEST_PREAMBLE ? file.size : LONGEST_PREAMBLE;
    window_open(&lexer->window, file);
    lexer->offset = 0;
    accept(lexer, "\xEF\xBB\xBF");
    Version isa = {0};
    if (str_equal(next_word(lexer), ".version")) {
        version_parse(next_word(lexer), &isa);
    }
    return isa;
}

bool is_ptx(Region file) {
    Lexer lexer;
    return version_known(start(&lexer, file));
}

bool read_ptx(Region file, Contents *contents) {
    Lexer lexer;
    Version isa = start(&lexer, file);
    StoredImage image = {file.size, {0}, CODE_PTX, (uint16_t)isa.part[0], (uint16_t)isa.part[1], false};
    bool has_directive = str_equal(next_word(&lexer), ".target");
    for (int i = 0; has_directive && i < MOST_TARGET_WORDS; i++) {
        CodeKind spelling;
        if (code_name_parse(next_word(&lexer), &spelling, &image.target)) {
            return add_module(contents, 0, ROLE_PLAIN) && add_image(contents, image);
        }
    }
    return damaged(contents, "its .target line");
}
