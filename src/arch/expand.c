/* From the items of a list to the codes that they ask for, or to the filter that they make. */
#include "arch/internal.h"

#include <limits.h>
#include <string.h>

/* Profiles that name one another can grow exponentially. */
enum { EXPANSION_LIMIT = 4 * LIST_SIZE_LIMIT };

typedef struct {
    const Request *request;
    Diags *diags;
    ItemVec items;
    size_t size;
    bool in_fallback;
} Flattener;

static void flatten(Flattener *flattener, const SourceVec *list);

/* An item that stands for a list is kept, after that list's items, only to carry its +PTX. */
static void flatten_inner(Flattener *flattener, Item *item, const SourceVec *list) {
    item->first_inner = (int)flattener->items.len;
    flatten(flattener, list);
    if (item->ptx) {
        item->kind = ITEM_PLUS_PTX;
        VEC_PUSH(&flattener->items, item);
    }
}

static void flatten_profile(Flattener *flattener, Item *item, const Profile *profile) {
    const Toolkit *toolkit = flattener->request->toolkit;
    VEC_EACH (const ProfileChoice, choice, &profile->choices) {
        if (!choice->cuda.len || ranges_hold(&choice->cuda, toolkit->release)) {
            flatten_inner(flattener, item, &choice->archs);
            return;
        }
    }
    const char *message = str_format("the profile \"%s\" has no entry for %s", item->name, toolkit->name);
    refuse_item(item, DIAG_EMPTY, message, flattener->diags)->note =
        str_format("it is defined at %s", node_place(profile->key));
}

static void flatten_fallback(Flattener *flattener, Item *item) {
    const Request *request = flattener->request;
    Diag *diag = diag_warning(flattener->diags, DIAG_NO_GPU, "no GPU was found, so \"native\" means \"%s\"",
                              list_brief(&request->native_fallback));
    diag->span = item->span;
    diag->note = request->native.why_none;
    flattener->in_fallback = true;
    flatten_inner(flattener, item, &request->native_fallback);
    flattener->in_fallback = false;
}

static void flatten_item(Flattener *flattener, Item *item) {
    const Request *request = flattener->request;
    const Profile *profile =
        item->kind == ITEM_NAME ? policy_profile(request->rules->policy, item->name) : NULL;
    if (profile) {
        flatten_profile(flattener, item, profile);
    } else if (item->kind == ITEM_NATIVE && request->native.why_none && request->native_fallback.len &&
               !flattener->in_fallback) {
        flatten_fallback(flattener, item);
    } else {
        VEC_PUSH(&flattener->items, item);
    }
}

static void flatten(Flattener *flattener, const SourceVec *list) {
    ItemVec items = {0};
    const Rules *rules = flattener->request->rules;
    if (flattener->size > EXPANSION_LIMIT ||
        !list_items(rules->policy, rules->catalogue, list, &items, flattener->diags)) {
        return;
    }
    VEC_EACH (const Source, source, list) {
        flattener->size += strlen(source->text);
    }
    VEC_EACH (Item *const, item, &items) {
        flatten_item(flattener, *item);
    }
}

ItemVec flatten_list(const Request *request, const SourceVec *list, Diags *diags) {
    Flattener flattener = {.request = request, .diags = diags};
    flatten(&flattener, list);
    if (flattener.size > EXPANSION_LIMIT) {
        diag_error(diags, DIAG_SYNTAX,
                   "with its profiles written out, the list is longer than the limit of 256 KiB");
        return (ItemVec){0};
    }
    for (size_t i = 0; i < flattener.items.len; i++) {
        flattener.items.at[i]->position = (int)i;
    }
    return flattener.items;
}

static void add_code(const Request *request, Item *item, CodeKind kind, Target target) {
    VEC_PUSH(&item->codes, code_make(request->rules->policy, kind, target, item));
}

static void expand_target(const Request *request, Item *item) {
    if (item->sass) {
        add_code(request, item, CODE_SASS, item->target);
        if (item->from.number) {
            item->codes.at[0].from = item->from;
        }
    }
    if (item->ptx) {
        Target virtual_target = item->sass ? item->codes.at[0].from : item->target;
        VEC_PUSH(&item->codes, (Code){CODE_PTX, virtual_target, virtual_target, item});
    }
}

/* Of the numbers that an item would have matched, the first that is too new, or else the last. */
static void stand_in_for(const Request *request, Item *item, const IntVec *numbers) {
    int chosen = *VEC_LAST(numbers);
    for (size_t i = numbers->len; i-- > 0;) {
        if (numbers->at[i] > request->toolkit->targets.at[0].number) {
            chosen = numbers->at[i];
        }
    }
    item->matches_nothing = true;
    add_code(request, item, CODE_SASS, target_plain(chosen));
}

static void expand_range(const Request *request, Item *item) {
    const Policy *policy = request->rules->policy;
    VEC_EACH (const Target, target, &request->toolkit->targets) {
        if (item_range_holds(item, target->number) && target_is_mainstream(policy, *target)) {
            add_code(request, item, CODE_SASS, *target);
        }
    }
    if (item->codes.len) {
        return;
    }
    IntVec numbers = {0};
    VEC_EACH (const Architecture, architecture, &policy->architectures) {
        if (item_range_holds(item, architecture->number) &&
            target_is_mainstream(policy, target_plain(architecture->number))) {
            VEC_PUSH(&numbers, architecture->number);
        }
    }
    if (!numbers.len) {
        VEC_PUSH(&numbers, item->low ? item->low : item->high);
    }
    stand_in_for(request, item, &numbers);
}

static void expand_name(const Request *request, Item *item, Diags *diags) {
    Meaning meaning = name_meaning(request->rules, item, diags);
    VEC_EACH (const int, number, &meaning.numbers) {
        Target target = target_plain(toolkit_number_for(request->toolkit, *number));
        if (!meaning.is_family || toolkit_has(request->toolkit, target)) {
            add_code(request, item, CODE_SASS, target);
        }
    }
    if (meaning.numbers.len && !item->codes.len) {
        stand_in_for(request, item, &meaning.numbers);
    }
}

static void expand_native(const Request *request, Item *item, Diags *diags) {
    VEC_EACH (const int, number, &request->native.numbers) {
        add_code(request, item, CODE_SASS, target_plain(toolkit_number_for(request->toolkit, *number)));
    }
    if (!item->codes.len) {
        Diag *diag = refuse_item(item, DIAG_NO_GPU, "\"native\" needs a GPU, and none was found", diags);
        diag->note = request->native.why_none;
        diag->help = "name the targets, or say what to build without a GPU in NVCC_ARCH_NATIVE_FALLBACK";
    }
}

static void expand_flag(const Request *request, Item *item, Diags *diags) {
    flag_read(item, item->flag_values, request->toolkit, diags);
    if (item->kind == ITEM_LEFT_TO_NVCC) {
        item->kind = ITEM_FLAG;
        refuse_item(item, DIAG_SYNTAX, "this flag names no target", diags);
    } else if (codes_have_kind(&item->codes, CODE_LTO)) {
        refuse_item(item, DIAG_SYNTAX, "a list cannot hold LTO code", diags)->note =
            "LTO code is asked for with the option --lto";
        VEC_EACH (Code, code, &item->codes) {
            if (code->kind == CODE_LTO) {
                code->kind = CODE_SASS;
            }
        }
    }
}

static const Code *newest_of(const Code *newest, const CodeVec *codes) {
    VEC_EACH (const Code, code, codes) {
        if (!newest || code->target.number > newest->target.number) {
            newest = code;
        }
    }
    return newest;
}

static void expand_item(const Request *request, const ItemVec *items, Item *item, Diags *diags) {
    const Code *newest = NULL;
    if (item->kind == ITEM_TARGET) {
        expand_target(request, item);
    } else if (item->kind == ITEM_RANGE) {
        expand_range(request, item);
    } else if (item->kind == ITEM_NAME || item->kind == ITEM_MALFORMED) {
        expand_name(request, item, diags);
    } else if (item->kind == ITEM_FLAG) {
        expand_flag(request, item, diags);
    } else if (item->kind == ITEM_NATIVE) {
        expand_native(request, item, diags);
    } else if (item->kind == ITEM_ALL || item->kind == ITEM_ALL_MAJOR) {
        toolkit_add_all(request->toolkit, item->kind == ITEM_ALL_MAJOR, item, &item->codes);
    } else if (item->kind == ITEM_PLUS_PTX) {
        for (int i = item->first_inner; i < item->position; i++) {
            newest = newest_of(newest, &items->at[i]->codes);
        }
    }
    if (item->ptx && item->kind != ITEM_TARGET) {
        newest = newest_of(newest, &item->codes);
        if (newest) {
            add_code(request, item, CODE_PTX, target_plain(newest->target.number));
        }
    }
}

ItemVec expand_list(const Request *request, const SourceVec *list, Diags *diags) {
    ItemVec items = flatten_list(request, list, diags);
    const Code *newest = NULL;
    const Code *newest_missing = NULL;
    VEC_EACH (Item *const, each, &items) {
        Item *item = *each;
        expand_item(request, &items, item, diags);
        if (item->matches_nothing) {
            newest_missing = newest_of(newest_missing, &item->codes);
        } else if (item->kind == ITEM_RANGE || item->kind == ITEM_NAME) {
            newest = newest_of(newest, &item->codes);
        }
    }
    const Code *last = newest ? newest : newest_missing;
    if (last) {
        add_code(request, last->item, CODE_PTX, target_plain(last->target.number));
    }
    return items;
}

CodeVec take_failing(Item *item, CodeTest *passes, const void *context) {
    CodeVec failing = {0};
    size_t kept = 0;
    VEC_EACH (const Code, code, &item->codes) {
        if (passes(context, code)) {
            item->codes.at[kept++] = *code;
        } else {
            VEC_PUSH(&failing, *code);
        }
    }
    item->codes.len = kept;
    return failing;
}

/* Among repeats, the one that stays was asked for by number, and earliest. */
static int compare_with_askers(const void *left, const void *right) {
    const Code *a = left;
    const Code *b = right;
    int order = code_compare(a, b);
    if (!order) {
        order = item_is_implicit(a->item) - item_is_implicit(b->item);
    }
    return order ? order : a->item->position - b->item->position;
}

CodeVec gather_codes(const ItemVec *items) {
    CodeVec codes = {0};
    VEC_EACH (Item *const, item, items) {
        codes_append(&codes, &(*item)->codes);
    }
    codes_normalise_by(&codes, compare_with_askers);
    return codes;
}

static void add_named(const Rules *rules, Item *item, Filter *filter, Diags *diags) {
    Meaning meaning = name_meaning(rules, item, diags);
    VEC_EACH (const int, number, &meaning.numbers) {
        int was = policy_architecture_or_blank(rules->policy, *number).was;
        VEC_PUSH(filter, (FilterRule){*number, *number, SUFFIX_NONE});
        VEC_PUSH(filter, (FilterRule){was, was, SUFFIX_NONE});
    }
}

Filter filter_parse(const Rules *rules, const SourceVec *list, FilterOrigin origin, Diags *diags) {
    const Policy *policy = rules->policy;
    Filter filter = {0};
    ItemVec items = {0};
    if (list->len == 0 || !list_items(policy, rules->catalogue, list, &items, diags)) {
        return filter;
    }
    VEC_EACH (Item *const, each, &items) {
        Item *item = *each;
        bool is_name = item->kind == ITEM_NAME && !policy_profile(policy, item->name) &&
                       !(origin == FILTER_OF_POLICY && item_is_fleet(policy, item));
        if (item->kind == ITEM_TARGET) {
            VEC_PUSH(&filter, (FilterRule){item->target.number, item->target.number, item->target.suffix});
        } else if (item->kind == ITEM_RANGE) {
            VEC_PUSH(&filter, (FilterRule){item->low, item->high ? item->high : INT_MAX, SUFFIX_NONE});
        } else if (item->kind == ITEM_MALFORMED || is_name) {
            add_named(rules, item, &filter, diags);
        } else {
            refuse_item(item, DIAG_SYNTAX, str_format("\"%s\" cannot select targets", str_brief(item->text)),
                        diags)
                ->note = "this list takes targets, ranges, families and GPU names";
        }
    }
    return filter;
}
