/* The syntax of a list: one item, and where it ends and the next starts. What a name means is for names.c. */
#include "arch/internal.h"

#include <string.h>

const char *const keyword_words[] = {"native", "all", "all-major", "OFF", "none", NULL};
static const ItemKind keyword_kinds[] = {ITEM_NATIVE, ITEM_ALL, ITEM_ALL_MAJOR, ITEM_OFF, ITEM_OFF};

static const char *after_sm(const char *text) {
    const char *rest = str_after(text, "sm_");
    return rest ? rest : str_after(text, "sm");
}

static bool parse_range_end(const char *text, int *number) {
    Target target = {0};
    const char *bare = after_sm(text);
    const char *rest = *text ? target_scan_typed(bare ? bare : text, &target) : text;
    *number = target.number;
    return rest && !*rest && target.suffix == SUFFIX_NONE;
}

static bool parse_range(const char *text, Item *item) {
    const char *dots = strstr(text, "..");
    return dots && parse_range_end(str_copy(text, (size_t)(dots - text)), &item->low) &&
           parse_range_end(dots + 2, &item->high) && (item->high ? item->low <= item->high : item->low > 0);
}

static bool parse_pair_tail(const char *text, Item *item) {
    Target from;
    const char *rest = *text == '(' ? target_scan_typed(text + 1, &from) : NULL;
    if (!rest || !str_equal(rest, ")")) {
        return false;
    }
    item->from = from;
    item->sass = true;
    return true;
}

static bool parse_target(const char *text, Item *item) {
    const char *after_real = after_sm(text);
    const char *after_virtual = str_after(text, "compute_");
    const char *number = text;
    if (after_real || after_virtual) {
        number = after_real ? after_real : after_virtual;
    }
    const char *tail = target_scan_typed(number, &item->target);
    if (!tail) {
        return false;
    }
    if (after_virtual || str_equal(tail, "-virtual")) {
        bool agrees = !after_real && !item->ptx && (!*tail || str_equal(tail, "-virtual"));
        item->ptx = true;
        return agrees;
    }
    item->sass = true;
    if (!*tail) {
        item->ptx = item->ptx || (!after_real && !strchr(number, '.'));
        return true;
    }
    return (str_equal(tail, "-real") && !item->ptx) || parse_pair_tail(tail, item);
}

/* A profile may have any name; whether another word is one is for names.c to say. */
static ItemKind parse_kind(const char *text, Item *item) {
    int keyword = str_index(keyword_words, text);
    if (keyword >= 0) {
        return keyword_kinds[keyword] == ITEM_OFF && item->ptx ? ITEM_MALFORMED : keyword_kinds[keyword];
    }
    Item attempt = *item;
    if (parse_target(text, &attempt)) {
        *item = attempt;
        return ITEM_TARGET;
    }
    if (parse_range(text, item)) {
        return ITEM_RANGE;
    }
    return *text ? ITEM_NAME : ITEM_MALFORMED;
}

Item item_parse(const char *text) {
    Item item = {.text = text, .ptx = str_ends_with(str_lower(text), "+ptx")};
    item.name = str_copy(text, strlen(text) - (item.ptx ? strlen("+ptx") : 0));
    item.kind = parse_kind(str_lower(item.name), &item);
    return item;
}

bool item_is_implicit(const Item *item) {
    return item->kind != ITEM_TARGET && item->kind != ITEM_FLAG;
}

bool item_range_holds(const Item *item, int number) {
    return number >= item->low && (!item->high || number <= item->high);
}

Diag *refuse_item(Item *item, DiagKind kind, const char *message, Diags *diags) {
    Diag *diag = diag_error(diags, kind, "%s", message);
    diag->span = item->span;
    item->changed = true;
    return diag;
}

SourceVec list_of(const char *label, const char *text) {
    SourceVec list = {0};
    VEC_PUSH(&list, (Source){label, text});
    return list;
}

const char *list_brief(const SourceVec *list) {
    StrVec texts = {0};
    VEC_EACH (const Source, source, list) {
        VEC_PUSH(&texts, source->text);
    }
    return str_brief(str_join(&texts, ";"));
}

/* Splitting a list into items. */

typedef enum { CHAR_WORD, CHAR_SPACE, CHAR_MARK } CharKind;

/* Quotes, brackets and CMake's escaping backslash separate too, so they drop out wherever they stand. */
static CharKind kind_of(uint32_t c) {
    static const struct {
        uint32_t first;
        uint32_t last;
        CharKind kind;
    } wide[] = {
        /* spaces and direction marks */
        {0x0085, 0x0085, CHAR_SPACE},
        {0x00A0, 0x00A0, CHAR_SPACE},
        {0x1680, 0x1680, CHAR_SPACE},
        {0x2000, 0x200F, CHAR_SPACE},
        {0x2028, 0x202F, CHAR_SPACE},
        {0x205F, 0x2060, CHAR_SPACE},
        {0xFEFF, 0xFEFF, CHAR_SPACE},
        {0x3000, 0x3000, CHAR_SPACE},
        /* CJK, Greek, Arabic, small, wide and half-width commas and semicolons */
        {0x3001, 0x3001, CHAR_MARK},
        {0x037E, 0x037E, CHAR_MARK},
        {0x060C, 0x060C, CHAR_MARK},
        {0x061B, 0x061B, CHAR_MARK},
        {0xFE50, 0xFE51, CHAR_MARK},
        {0xFE54, 0xFE54, CHAR_MARK},
        {0xFF0C, 0xFF0C, CHAR_MARK},
        {0xFF1B, 0xFF1B, CHAR_MARK},
        {0xFF64, 0xFF64, CHAR_MARK},
        /* quotes */
        {0x00AB, 0x00AB, CHAR_MARK},
        {0x00BB, 0x00BB, CHAR_MARK},
        {0x2018, 0x201F, CHAR_MARK},
        {0x300C, 0x300F, CHAR_MARK},
        {0xFF02, 0xFF02, CHAR_MARK},
        {0xFF07, 0xFF07, CHAR_MARK},
    };
    if (c < 0x80) {
        if (strchr(" \t\r\n\v\f", (int)c)) {
            return CHAR_SPACE;
        }
        return strchr(";,\"'`[]\\", (int)c) ? CHAR_MARK : CHAR_WORD;
    }
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        if (c >= wide[i].first && c <= wide[i].last) {
            return wide[i].kind;
        }
    }
    return CHAR_WORD;
}

/* Goes past the characters whose kind is from `first` to `last`. */
static const char *skip(const char *text, CharKind first, CharKind last) {
    while (*text) {
        uint32_t c;
        size_t size = utf8_decode(text, &c);
        if (kind_of(c) < first || kind_of(c) > last) {
            break;
        }
        text += size;
    }
    return text;
}

static const char *next_word(const char *text) {
    return skip(text, CHAR_SPACE, CHAR_MARK);
}

static const char *word_at(const char *text) {
    return str_copy(text, (size_t)(skip(text, CHAR_WORD, CHAR_WORD) - text));
}

static bool starts_keyword(const char *text) {
    return str_after(text, "arch=") || str_after(text, "code=");
}

/* A comma within a flag's value separates no items, and nothing does in its brackets or quotes. */
static const char *value_end(const char *text) {
    const char *start = text;
    for (;;) {
        text = skip(text, CHAR_WORD, CHAR_WORD);
        const char *open = text + strspn(text, "\\");
        const char *next = *text == ',' ? text + 1 + strspn(text + 1, " ") : NULL;
        if ((text == start || text[-1] == '=') && *open && strchr("[\"'", *open)) {
            const char *close = strchr(open + 1, *open == '[' ? ']' : *open);
            text = close ? close + 1 : open + 1;
        } else if (next && (starts_keyword(next) || char_is_letter(text[1]) || char_is_digit(text[1]))) {
            text = next;
        } else {
            return text;
        }
    }
}

typedef struct {
    const Source *source;
    ItemVec *items;
    Item *arch_and_codes; /* all -arch and -code flags make one item */
    FlagValues *values;   /* its values */
    Diags *diags;
} Splitter;

static Span span_of(const Splitter *splitter, const char *start, const char *end) {
    return (Span){*splitter->source, (size_t)(start - splitter->source->text), (size_t)(end - start)};
}

static Item *add_item(Splitter *splitter, Item item, Span span) {
    Item *added = ARENA_NEW(Item);
    *added = item;
    added->span = span;
    VEC_PUSH(splitter->items, added);
    return added;
}

static void add_arch_or_code(Splitter *splitter, Item flag, bool is_arch) {
    if (!splitter->values) {
        splitter->values = ARENA_NEW(FlagValues);
        splitter->arch_and_codes = add_item(splitter, flag, flag.span);
    }
    FlagValues *values = splitter->values;
    if (!is_arch) {
        VEC_PUSH(&values->codes, flag.name);
        return;
    }
    if (values->arch && !str_equal(values->arch, flag.name)) {
        Diag *diag =
            diag_warning(splitter->diags, DIAG_SYNTAX, "-arch=%s builds nothing: only the last -arch counts",
                         str_brief(values->arch));
        diag->span = splitter->arch_and_codes->span;
        diag->note = "a list builds all the targets that it names without -arch=";
    }
    values->arch = flag.name;
    splitter->arch_and_codes->span = flag.span;
}

static void finish_arch_and_codes(Item *item, const FlagValues *values) {
    const char *arch = values->arch ? str_format("-arch=%s", values->arch) : "";
    item->text =
        values->codes.len ? str_trim(str_format("%s -code=%s", arch, str_join(&values->codes, ","))) : arch;
    item->name = item->text;
    item->kind = str_equal(item->text, "-arch=native") ? ITEM_NATIVE : ITEM_FLAG;
    item->flag_values = values;
}

/* Returns what follows the flag of nvcc that starts at `text`, or null where none does. A list is not a
 * command line: case does not count in an option's name, and a value ends by the rules of value_end(). */
static const char *add_flag(Splitter *splitter, const char *text) {
    const char *word = *text == '-' ? str_lower(word_at(text)) : "";
    NvccArgument argument = nvcc_argument_at(&(StrVec){&word, 1, 0}, 0);
    if (argument.option != NVCC_GENCODE && argument.option != NVCC_ARCH && argument.option != NVCC_CODE) {
        return NULL;
    }
    const char *start = argument.value ? text + (argument.value - word) : next_word(text + strlen(word));
    start -= !argument.value && start[-1] == '[';
    const char *end = *start == '-' ? start : value_end(start);
    if (end == start) {
        return NULL;
    }
    const char *value = without_characters(str_copy(start, (size_t)(end - start)), "'");
    if (*value == '"') {
        value = without_characters(value, "\"");
    }
    Item flag = {.kind = ITEM_FLAG, .text = value, .name = value, .span = span_of(splitter, text, end)};
    if (argument.option != NVCC_GENCODE) {
        add_arch_or_code(splitter, flag, argument.option == NVCC_ARCH);
        return end;
    }
    FlagValues *values = ARENA_NEW(FlagValues);
    values->gencode = value;
    flag.flag_values = values;
    flag.text = flag.name = str_format("-gencode=%s", value);
    add_item(splitter, flag, flag.span);
    return end;
}

/* Whether `next` belongs to the item before it. `gap` is what stands between them. Some of these joins make
 * an item that is an error, so that its correction is one for the whole of it. */
static bool continues(const char *item, const char *last, const char *gap, const char *next) {
    bool is_spaced = !*skip(gap, CHAR_SPACE, CHAR_SPACE);
    char end = last[strlen(last) - 1];
    bool is_one_digit =
        char_is_digit(*next) && !char_is_digit(next[1]) && !(next[1] == '.' && char_is_digit(next[2]));
    if (str_equal(gap, ",") && char_is_digit(end) && is_one_digit) {
        return true;
    }
    const char *lower = str_lower(next);
    if (end == '=' || (*item == '>' && *next == '<') || str_equal(lower, "+ptx")) {
        return true;
    }
    return is_spaced && (str_equal(last, "..") || str_equal(next, "..") || strchr("<>", end) ||
                         str_equal(lower, "+") || (end == '+' && str_equal(lower, "ptx")));
}

static void warn_of_split_range(const Splitter *splitter, const Item *first, const Item *second) {
    if (!(str_ends_with(first->text, "..") || str_after(second->text, "..")) ||
        !items_are_neighbours(first, second)) {
        return;
    }
    const char *joined = str_format("%s%s", first->text, second->text);
    if (item_parse(joined).kind == ITEM_RANGE) {
        Diag *diag =
            diag_warning(splitter->diags, DIAG_SYNTAX, "\"%s %s\" is read as two items, not as one range",
                         first->text, second->text);
        diag->span = first->span;
        diag->span.size = second->span.start + second->span.size - first->span.start;
        diag->note = str_format("write \"%s\" for one range, or \"%s;%s\" for two items", joined, first->text,
                                second->text);
    }
}

static const char *add_plain_item(Splitter *splitter, const char *start) {
    const char *last =
        starts_keyword(start) ? str_copy(start, (size_t)(value_end(start) - start)) : word_at(start);
    const char *end = start + strlen(last);
    Buf text = {0};
    buf_add(&text, last);
    for (const char *next = next_word(end); *next; next = next_word(end)) {
        const char *gap = str_copy(end, (size_t)(next - end));
        const char *word = word_at(next);
        if (!continues(buf_text(&text), last, gap, word)) {
            break;
        }
        buf_printf(&text, "%s%s", str_equal(gap, ",") && *word != '+' ? gap : "", word);
        last = word;
        end = next + strlen(word);
    }
    const Item *item = add_item(splitter, item_parse(buf_text(&text)), span_of(splitter, start, end));
    if (splitter->items->len > 1) {
        warn_of_split_range(splitter, VEC_LAST(splitter->items)[-1], item);
    }
    return end;
}

bool items_parse(const SourceVec *list, ItemVec *items, Diags *diags) {
    size_t total = 0;
    Splitter splitter = {.items = items, .diags = diags};
    VEC_EACH (const Source, source, list) {
        total += strlen(source->text);
        if (total > LIST_SIZE_LIMIT) {
            diag_error(diags, DIAG_SYNTAX, "the architecture list is longer than the limit of 64 KiB")->span =
                (Span){*source, 0, 0};
            return false;
        }
        splitter.source = source;
        for (const char *at = next_word(source->text); *at;) {
            const char *end = add_flag(&splitter, at);
            at = next_word(end ? end : add_plain_item(&splitter, at));
        }
    }
    if (splitter.values) {
        finish_arch_and_codes(splitter.arch_and_codes, splitter.values);
    }
    if (items->len == 0) {
        Diag *diag = diag_error(diags, DIAG_EMPTY, "the architecture list is empty");
        if (list->len) {
            diag->span = (Span){list->at[0], 0, strlen(list->at[0].text)};
        }
        diag->note = "the list for a build without architecture flags is \"OFF\"";
        diag->help = "name some targets";
    }
    return items->len > 0;
}

bool items_are_neighbours(const Item *first, const Item *second) {
    const char *text = first->span.source.text;
    return text == second->span.source.text && skip(text + first->span.start + first->span.size, CHAR_SPACE,
                                                    CHAR_SPACE) == text + second->span.start;
}
