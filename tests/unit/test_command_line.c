#include "check.h"
#include "os/internal.h"

static const char *windows_quoted(const char *word) {
    const char *words[] = {"p", word};
    return windows_command_line(&(StrVec){words, 2, 0}) + strlen("p ");
}

static const char *split(const char *line) {
    StrVec words = windows_command_words(line);
    return str_join(&words, "|");
}

static void test_quoting(void) {
    CHECK_TEXT(windows_quoted("C:\\größe\\k.cu"), "C:\\größe\\k.cu");
    CHECK_TEXT(windows_quoted(""), "\"\"");
    CHECK_TEXT(windows_quoted("a\tb"), "\"a\tb\"");
    CHECK_TEXT(windows_quoted("a\\"), "a\\");
    CHECK_TEXT(windows_quoted("a b\\"), "\"a b\\\\\"");
    CHECK_TEXT(windows_quoted("a\\\"b"), "a\\\\\\\"b");
    CHECK_TEXT(windows_quoted("code=\"sm_80,compute_80\""), "code=\\\"sm_80,compute_80\\\"");

    const char *words[] = {"C:\\a b\\nvcc.exe", "it's", ""};
    CHECK_TEXT(windows_command_line(&(StrVec){words, 3, 0}), "\"C:\\a b\\nvcc.exe\" it's \"\"");
    CHECK_TEXT(posix_command_line(&(StrVec){words + 1, 2, 0}), "'it'\\''s' ''");
}

static void test_splitting(void) {
    CHECK_TEXT(split("p \"a b c\" d\t e "), "p|a b c|d|e");
    CHECK_TEXT(split("p a\\\\\\b d\"e f\"g h"), "p|a\\\\\\b|de fg|h");
    CHECK_TEXT(split("p a\\\\\\\"b c"), "p|a\\\"b|c");
    CHECK_TEXT(split("p a\\\\\\\\\"b c\" d"), "p|a\\\\b c|d");
    CHECK_TEXT(split("p a\"b\"\" c d"), "p|ab\" c d");
    CHECK_TEXT(split("p \"\" \"open"), "p||open");
    CHECK_TEXT(split("\"C:\\a b\\\"nvcc x"), "C:\\a b\\nvcc|x");
    CHECK(windows_command_words("").len == 1);
}

/* Every word of up to six of the characters that matter. */
static void test_round_trip(Buf *word) {
    const char *words[] = {"a b", buf_text(word), "z"};
    CHECK_TEXT(split(windows_command_line(&(StrVec){words, 3, 0})), str_format("a b|%s|z", words[1]));
    for (const char *c = "a \t\"\\"; *c && word->len < 6; c++) {
        Buf longer = {0};
        buf_printf(&longer, "%s%c", buf_text(word), *c);
        test_round_trip(&longer);
    }
}

int main(void) {
    test_quoting();
    test_splitting();
    test_round_trip(&(Buf){0});
    return check_status();
}
