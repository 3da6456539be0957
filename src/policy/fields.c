/* The readers of the kinds of value in a policy. */
#include "policy/internal.h"

#include <string.h>

/* Far above any real count; keeps the look-ups, which are linear, quick on any file. */
enum { ENTRY_LIMIT = 1000 };

bool expect_kind(Diags *diags, const Node *node, NodeKind kind) {
    static const char *const kind_names[] = {"nothing", "text", "a sequence", "a mapping"};
    if (node->kind != kind) {
        Diag *diag =
            node_error(diags, node, "expected %s, found %s", kind_names[kind], kind_names[node->kind]);
        if (kind == NODE_MAPPING && strpbrk(node->text, ":=")) {
            diag->help = "write each key as \"key: value\", with a plain space after the colon";
        }
    }
    return node->kind == kind;
}

Node rows_of(Diags *diags, const Node *node, NodeKind kind) {
    if (node->entries.len > ENTRY_LIMIT) {
        node_error(diags, node, "more than the limit of %d entries", ENTRY_LIMIT);
        return (Node){0};
    }
    return expect_kind(diags, node, kind) ? *node : (Node){0};
}

static void report_unknown_key(Diags *diags, const Node *key, const Field *fields) {
    Spelling spelling = spelling_start(key->text);
    StrVec keys = {0};
    for (const Field *field = fields; field->key; field++) {
        spelling_offer(&spelling, field->key);
        VEC_PUSH(&keys, field->key);
    }
    node_error(diags, key, "unknown key \"%s\"", str_brief(key->text))->help =
        spelling.best ? str_format("did you mean \"%s\"?", spelling.best)
                      : str_format("the keys here are %s", str_join_prose(&keys, "and"));
}

void read_record(Diags *diags, const Node *node, const Field *fields, void *record) {
    if (node->kind != NODE_NULL && !expect_kind(diags, node, NODE_MAPPING)) {
        return;
    }
    VEC_EACH (const Entry, entry, &node->entries) {
        const Field *field = fields;
        while (field->key && !str_equal(field->key, entry->key->text)) {
            field++;
        }
        if (!field->key) {
            report_unknown_key(diags, entry->key, fields);
        } else if (entry->value->kind != NODE_NULL || field->required) {
            field->read(diags, entry, (char *)record + field->offset);
        }
    }
    for (const Field *field = fields; field->key; field++) {
        if (field->required && !node_get(node, field->key)) {
            node_error(diags, node, "the key \"%s\" is missing", field->key);
        }
    }
}

static void report_value(Diags *diags, const Node *node, const char *expected) {
    node_error(diags, node, "expected %s, found \"%s\"", expected, str_brief(node->text));
}

int read_choice(Diags *diags, const Node *node, const char *const *words) {
    int index = str_index(words, node->text);
    if (index < 0 && expect_kind(diags, node, NODE_SCALAR)) {
        StrVec choices = str_vec_of(words);
        report_value(diags, node, str_join_prose(&choices, "or"));
    }
    return index < 0 ? 0 : index;
}

static const char spaces[] = " \t\r\n";

/* Closes up "75 .. 90". Dots with a space on one side only are left to part two words. */
static const char *with_closed_ranges(const char *text) {
    if (!strpbrk(text, spaces)) {
        return text;
    }
    Buf closed = {0};
    for (const char *c = text; *c;) {
        bool stands_alone =
            str_after(c, "..") && (c == text || strchr(";, \t\r\n", c[-1])) && strchr(";, \t\r\n", c[2]);
        while (stands_alone && closed.len && strchr(spaces, *VEC_LAST(&closed))) {
            closed.len--;
        }
        buf_add_bytes(&closed, c, stands_alone ? 2 : 1);
        c += stands_alone ? 2 + strspn(c + 2, spaces) : 1;
    }
    return buf_text(&closed);
}

static void warn_of_split_range(Diags *diags, const Node *scalar, const char *first, const char *second) {
    const char *joined = str_format("%s%s", first, second);
    Range range;
    if ((str_ends_with(first, "..") || str_after(second, "..")) && range_parse(joined, &range)) {
        diag_warning(diags, DIAG_SYNTAX, "%s: \"%s %s\" is read as two items, not as one range",
                     node_place(scalar), first, second)
            ->help =
            str_format("write \"%s\" for one range, or \"%s;%s\" for two items", joined, first, second);
    }
}

static void add_words(Diags *diags, const Node *scalar, Node *words) {
    /* Nearly all of the built-in policy's are one word, and it is read at every start. */
    if (scalar->kind == NODE_SCALAR && *scalar->text && !strpbrk(scalar->text, ";, \t\r\n")) {
        VEC_PUSH(&words->entries, (Entry){NULL, scalar});
        return;
    }
    StrVec groups =
        str_split(expect_kind(diags, scalar, NODE_SCALAR) ? with_closed_ranges(scalar->text) : "", ";,");
    VEC_EACH (const char *, group, &groups) {
        StrVec texts = str_split(words->entries.len <= ENTRY_LIMIT ? *group : "", spaces);
        for (size_t i = 0; i < texts.len && words->entries.len <= ENTRY_LIMIT; i++) {
            Node *word = ARENA_NEW(Node);
            *word = *scalar;
            word->text = texts.at[i];
            VEC_PUSH(&words->entries, (Entry){NULL, word});
            if (i > 0) {
                warn_of_split_range(diags, scalar, texts.at[i - 1], texts.at[i]);
            }
        }
    }
}

Node words_of(Diags *diags, const Node *node) {
    Node words = {NODE_SEQUENCE, node->line, node->column, node->file, "", {0}};
    if (node->kind != NODE_SEQUENCE) {
        add_words(diags, node, &words);
    }
    for (size_t i = 0; node->kind == NODE_SEQUENCE && i < node->entries.len && i <= ENTRY_LIMIT; i++) {
        add_words(diags, node->entries.at[i].value, &words);
    }
    return rows_of(diags, &words, NODE_SEQUENCE);
}

static bool is_architecture_number(Version version) {
    return version.count == 1 && version.text[0] != '0' && version.part[0] >= 10 && version.part[0] <= 999;
}

int number_of(Diags *diags, const Node *node) {
    Version version;
    if (version_parse(node->text, &version) && is_architecture_number(version)) {
        return version.part[0];
    }
    if (expect_kind(diags, node, NODE_SCALAR)) {
        report_value(diags, node, "an architecture number of two or three digits");
    }
    return 0;
}

void read_text(Diags *diags, const Entry *entry, void *out) {
    expect_kind(diags, entry->value, NODE_SCALAR);
    *(const char **)out = str_trim(entry->value->text);
}

void read_bool(Diags *diags, const Entry *entry, void *out) {
    static const char *const words[] = {"false", "true", "no", "yes", NULL};
    *(bool *)out = read_choice(diags, entry->value, words) % 2;
}

void read_number(Diags *diags, const Entry *entry, void *out) {
    *(int *)out = number_of(diags, entry->value);
}

void read_version(Diags *diags, const Entry *entry, void *out) {
    if (expect_kind(diags, entry->value, NODE_SCALAR) && !version_parse(entry->value->text, out)) {
        report_value(diags, entry->value, "a version");
    }
}

void read_range(Diags *diags, const Entry *entry, void *out) {
    if (expect_kind(diags, entry->value, NODE_SCALAR) &&
        !range_parse(with_closed_ranges(entry->value->text), out)) {
        report_value(diags, entry->value, "a version, or a range written LOW..HIGH");
    }
}

/* Whether only a comma parts two words: in one string, or in a flow sequence. */
static bool have_bare_comma(const Node *first, const Node *second) {
    return first->line == second->line && (first->column == second->column ||
                                           first->column + (int)strlen(first->text) + 1 == second->column);
}

/* "12,9" is two versions, and so is "11,12"; only the first looks like one with a decimal comma. */
static void warn_of_decimal_comma(Diags *diags, const Node *whole, const Node *first, const Node *second) {
    const char *dots = strstr(first->text, "..");
    Version before;
    Version after = version_leading(second->text);
    if (!version_parse(dots ? dots + 2 : first->text, &before) || before.count != 1 || after.count != 1 ||
        (after.part[0] >= 10 && strlen(after.text) >= strlen(before.text)) ||
        !have_bare_comma(first, second)) {
        return;
    }
    const char *text = str_format("%s,%s", first->text, second->text);
    if (whole->kind == NODE_SEQUENCE || strstr(whole->text, text)) {
        diag_warning(diags, DIAG_SYNTAX, "%s: \"%s\" is read as two versions", node_place(first), text)
            ->help = str_format("write \"%s.%s\" for one, or \"%s, %s\" for two", first->text, second->text,
                                first->text, second->text);
    }
}

void read_version_ranges(Diags *diags, const Entry *entry, void *out) {
    Node words = words_of(diags, entry->value);
    for (size_t i = 1; i < words.entries.len; i++) {
        warn_of_decimal_comma(diags, entry->value, words.entries.at[i - 1].value, words.entries.at[i].value);
    }
    VEC_EACH (const Entry, word, &words.entries) {
        Range range = {0};
        read_range(diags, word, &range);
        VEC_PUSH((RangeVec *)out, range);
    }
}

static bool is_number_end(Version end) {
    return !version_known(end) || is_architecture_number(end);
}

void read_number_ranges(Diags *diags, const Entry *entry, void *out) {
    Node words = words_of(diags, entry->value);
    VEC_EACH (const Entry, word, &words.entries) {
        Range range;
        if (range_parse(word->value->text, &range) && is_number_end(range.low) && is_number_end(range.high)) {
            VEC_PUSH((RangeVec *)out, range);
        } else {
            report_value(diags, word->value,
                         "an architecture number without a dot, or a range written LOW..HIGH");
        }
    }
}

void read_suffixes(Diags *diags, const Entry *entry, void *out) {
    Node words = words_of(diags, entry->value);
    VEC_EACH (const Entry, word, &words.entries) {
        for (const char *letter = word->value->text; *letter; letter++) {
            int suffix = str_index(suffix_words, str_copy(letter, 1));
            if (suffix < 0) {
                report_value(diags, word->value, "the letters a and f");
                return;
            }
            *(unsigned *)out |= 1U << suffix;
        }
    }
}

static void add_source(const Entry *entry, const Node *node, SourceVec *list) {
    const char *label = str_format("%s: %s: ", node_place(node), str_brief(entry->key->text));
    VEC_PUSH(list, (Source){label, node->text});
}

void read_list(Diags *diags, const Entry *entry, void *out) {
    const Node *node = entry->value;
    if (node->kind != NODE_SEQUENCE && !expect_kind(diags, node, NODE_SCALAR)) {
        return;
    }
    if (node->entries.len == 0) {
        add_source(entry, node, out);
    }
    VEC_EACH (const Entry, element, &node->entries) {
        if (element->value->kind != NODE_NULL && expect_kind(diags, element->value, NODE_SCALAR)) {
            add_source(entry, element->value, out);
        }
    }
}
