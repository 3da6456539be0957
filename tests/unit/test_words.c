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
    const char *problem = words_of_options_file(text, syntax, 4, &words, &(Buf){0});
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

static bool starts_with(const char *line, NvccOption option, const char *value, size_t word_count) {
    StrVec words = str_split(line, " ");
    NvccArgument argument = nvcc_argument_at(&words, 0);
    return argument.option == option && argument.word_count == word_count &&
           (value ? argument.value && str_equal(argument.value, value) : !argument.value);
}

static void arguments(void) {
    CHECK(starts_with("k.cu -c", NVCC_INPUT, "k.cu", 1));
    CHECK(starts_with("- -c", NVCC_INPUT, "-", 1));
    CHECK(starts_with("-g k.cu", NVCC_SWITCH, NULL, 1));
    CHECK(starts_with("-arch=sm_80 k.cu", NVCC_ARCH, "sm_80", 1));
    CHECK(starts_with("--gpu-architecture sm_80", NVCC_ARCH, "sm_80", 2));
    CHECK(starts_with("-arch", NVCC_ARCH, NULL, 1));
    CHECK(starts_with("-Xptxas -arch=sm_80", NVCC_VALUED, "-arch=sm_80", 2));
    CHECK(starts_with("-Ofc max", NVCC_MAY_BE_VALUED, "max", 2));
    CHECK(starts_with("-Ofc -c", NVCC_MAY_BE_VALUED, NULL, 1));
    CHECK(starts_with("--offload-arch=sm_80", NVCC_CLANG_ARCH, "sm_80", 1));
    CHECK(starts_with("--cuda-gpu-arch k.cu", NVCC_CLANG_ARCH, NULL, 1));
}

int main(void) {
    arguments();
    variables();
    linux_files();
    windows_files();
    lines();
    CHECK_TEXT(shown(parts_of_value("arch=a, code=[b,c],,x=\"d,e\",")), "arch=a|code=[b,c]|x=\"d,e\"");
    CHECK_TEXT(without_characters("[a, b]", "[] "), "a,b");
    return check_status();
}
