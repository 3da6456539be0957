#include "base/base.h"
#include "check.h"

static void vectors_keep_their_elements_as_they_outgrow_a_chunk(void) {
    IntVec numbers = {0};
    IntVec others = {0};
    for (int i = 0; i < 100000; i++) {
        VEC_PUSH(&numbers, i);
        VEC_PUSH(&others, -i);
    }
    size_t wrong = 0;
    for (int i = 0; i < 100000; i++) {
        wrong += numbers.at[i] != i || others.at[i] != -i;
    }
    CHECK(wrong == 0);
    arena_reset();
    CHECK(*ARENA_NEW(int) == 0);
}

static void a_map_finds_what_was_put(void) {
    Map map = {0};
    CHECK(!map_get(&map, "1"));
    for (int i = 0; i < 1000; i++) {
        map_put(&map, str_format("%d", i), (void *)str_format("value %d", i));
    }
    CHECK_TEXT(map_get(&map, "777"), "value 777");
    CHECK(!map_get(&map, "1000"));
    CHECK(!map_put(&map, "777", NULL));
}

static bool holds(const char *range_text, const char *version_text) {
    Range range;
    CHECK(range_parse(range_text, &range));
    return range_holds(range, version_leading(version_text));
}

static void versions_compare_as_numbers(void) {
    Version version;
    CHECK(version_compare(version_leading("411.4"), version_leading("411.30")) < 0);
    CHECK(version_compare(version_leading("12"), version_leading("12.0.0")) == 0);
    CHECK_TEXT(version_leading("580.65.06 (beta)").text, "580.65.06");
    CHECK(!version_parse("12.", &version) && !version_parse("1.2.3.4", &version));
    CHECK(!version_parse("99999999999", &version) && !version_parse("", &version));
}

static void the_end_of_a_range_covers_all_that_starts_with_it(void) {
    Range range;
    CHECK(holds("..12.9", "12.9.86") && !holds("..12.9", "13.0"));
    CHECK(holds("12", "12.4") && !holds("12.4..", "12.3.9"));
    CHECK(holds("410.48..411.30", "411.30") && !holds("410.48..411.30", "411.31"));
    CHECK(!range_parse("..", &range) && !range_parse("13..12", &range));
}

static const char *nearest(const char *typed, const char *candidate) {
    Spelling spelling = spelling_start(typed);
    spelling_offer(&spelling, candidate);
    return spelling.best;
}

static void a_near_word_is_one_with_few_edits_for_its_length(void) {
    CHECK(nearest("flgas", "flags") && nearest("AMPRE", "Ampere"));
    CHECK(!nearest("ab", "cd") && !nearest("check", "doctor"));
}

static void json_is_valid_whatever_the_text(void) {
    Json json = {0};
    json_open_object(&json, NULL);
    json_string(&json, "a\"", "\\\n\x1b\xc3\xa9\xff\xed\xa0\x80");
    json_open_array(&json, "b");
    json_number(&json, NULL, 5000000000ULL);
    json_string(&json, NULL, NULL);
    json_close_array(&json);
    json_close_object(&json);
    CHECK_TEXT(
        buf_text(&json.text),
        "{\"a\\\"\": \"\\\\\\n\\u001b\xc3\xa9\\ufffd\\ufffd\\ufffd\\ufffd\", \"b\": [5000000000, null]}");
}

static void long_text_is_cut_between_characters(void) {
    Buf text = {0};
    buf_add(&text, "x");
    for (int i = 0; i < 40; i++) {
        buf_add(&text, "\xc3\xa9");
    }
    CHECK(str_ends_with(str_brief(buf_text(&text)), "\xc3\xa9..."));
}

static void formatted_text_is_whole_at_every_length(void) {
    size_t wrong = 0;
    for (int size = 1; size < 600; size++) {
        const char *text = str_format("%*s", size, "x");
        wrong += strlen(text) != (size_t)size || text[size - 1] != 'x';
    }
    CHECK(wrong == 0);
}

static void a_zero_byte_where_it_is_looked_for_is_not_text(void) {
    Buf content = {0};
    CHECK(!not_text_reason("f", &content, 4));
    buf_add(&content, "abc");
    CHECK(!not_text_reason("f", &content, SIZE_MAX));
    buf_add_char(&content, '\0');
    CHECK(!not_text_reason("f", &content, 3));
    CHECK_TEXT(not_text_reason("f", &content, 4), "f is UTF-16, or not text");
    CHECK_TEXT(not_text_reason("f", &content, SIZE_MAX), "f is UTF-16, or not text");
}

static void blanks_are_filled_once_and_stay_without_a_value(void) {
    const Blank blanks[] = {{"{a}", "{b}"}, {"{b}", ""}, {"{c}", NULL}};
    CHECK_TEXT(fill_blanks("{a}-{b}{c}{", blanks, COUNT_OF(blanks)), "{b}-{c}{");
}

int main(void) {
    formatted_text_is_whole_at_every_length();
    vectors_keep_their_elements_as_they_outgrow_a_chunk();
    a_map_finds_what_was_put();
    versions_compare_as_numbers();
    the_end_of_a_range_covers_all_that_starts_with_it();
    a_near_word_is_one_with_few_edits_for_its_length();
    json_is_valid_whatever_the_text();
    long_text_is_cut_between_characters();
    a_zero_byte_where_it_is_looked_for_is_not_text();
    blanks_are_filled_once_and_stay_without_a_value();
    return check_status();
}
