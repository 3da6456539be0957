#include "arch/arch.h"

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
    const char *number = after_real ? after_real : after_virtual ? after_virtual : text;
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

/* A profile may have any name; whether another word is one is for arch/names to say. */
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
    return parse_range(text, item) ? ITEM_RANGE : *text ? ITEM_NAME : ITEM_MALFORMED;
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
