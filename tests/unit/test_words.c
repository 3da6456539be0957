#include <string.h>

#include "arch/arch.h"
#include "check.h"

/* A code page that has ASCII, and "é" as one byte. */
static const char *decode(const char *bytes) {
    return str_equal(bytes, "\xE9") ? "é" : strchr(bytes, '\xFF') ? NULL : bytes;
}

static const char *encode(const char *text) {
    return str_equal(text, "é") ? "\xE9" : str_equal(text, "核") ? NULL : text;
}

static const FileSyntax posix = {0};
static const FileSyntax windows = {true, decode, encode};

static const char *shown(StrVec words) {
    return str_join(&words, "|");
}

static const char *of_file(const char *text, const FileSyntax *syntax) {
    StrVec words = {0};
    const char *problem = words_of_options_file(text, syntax, 4, &words);
    return problem ? problem : shown(words);
}

static void variables(void) {
    CHECK_TEXT(shown(words_of_variable("  -g\t-DA=\"x y\" 'a b'")), "-g|-DA=\"x y\"|'a|b'");
    CHECK_TEXT(shown(words_of_variable("-DA=\"\\\"x y\\\"\" -g")), "-DA=\"\\\"x y\\\"\"|-g");
    CHECK_TEXT(shown(words_of_variable("-DA=\\\"x y\\\" -g")), "-DA=\\\"x y\\\"|-g");
}

static void linux_files(void) {
    CHECK_TEXT(of_file("-a\r\n\"b c\"d\t#e\x1A \"\"", &posix), "-a|b cd|#e\x1A|");
    CHECK_TEXT(of_file("a\\ b c\\\\d e\\f", &posix), "a b|c\\d|ef");
    CHECK_TEXT(of_file("\\\"a\\\" \\\\\\\"b\\\\\\\"", &posix), "a|\\\"b\\\"");
    CHECK_TEXT(of_file("a \"b", &posix), "has an open quote or escape");
    CHECK_TEXT(of_file("a\\", &posix), "has an open quote or escape");
    CHECK_TEXT(of_file("\\ a\\  \\  \" b \"", &posix), "a| b ");
    CHECK_TEXT(of_file("1 2 3 4 5", &posix), "has too many words");
}

static void windows_files(void) {
    CHECK_TEXT(of_file("\"C:\\Program Files\\x\" a\\b\\ c", &windows), "C:\\Program Files\\x|a\\b\\|c");
    CHECK_TEXT(of_file("-DV=\"\\\"1.0\\\"\"", &windows), "-DV=\\\"1.0\\\"");
    CHECK_TEXT(of_file("-DV=\\\"1.0\\\"", &windows), "has an open quote or escape");
    CHECK_TEXT(of_file("a\\\"b c\" \"\" \xE9 d\x1A \"e", &windows), "a\\b c|é|d");
    CHECK_TEXT(of_file("\" a \" \" \" b\\", &windows), "a|b\\");
    CHECK_TEXT(of_file("\xFF", &windows), "is not text in the ANSI code page");
}

static void lines(void) {
    CHECK_TEXT(options_file_line("a b\\c\\", &posix), "\"a b\\\\c\"\\\\\n");
    CHECK_TEXT(options_file_line("a b\\c\\", &windows), "\"a b\\c\"\\\n");
    CHECK_TEXT(options_file_line("\\\"1\\\"", &windows), "\"\\\"1\\\"\"\n");
    CHECK_TEXT(options_file_line("é", &windows), "\"\xE9\"\n");
    CHECK(!options_file_line("\"1\"", &posix) && !options_file_line("\"1\"", &windows));
    CHECK(!options_file_line("", &windows) && !options_file_line("a\x1A", &windows));
    CHECK(!options_file_line("核", &windows));
}

int main(void) {
    variables();
    linux_files();
    windows_files();
    lines();
    CHECK_TEXT(shown(parts_of_value("arch=a, code=[b,c],,x=\"d,e\",")), "arch=a|code=[b,c]|x=\"d,e\"");
    CHECK_TEXT(without_characters("[a, b]", "[] "), "a,b");
    return check_status();
}
