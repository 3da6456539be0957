/* From items to the codes that they ask for. */
#include "arch/arch.h"
#include "arch/steps.h"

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

static void add_chip(const Request *request, Item *item, int number) {
    add_code(request, item, CODE_SASS, target_plain(toolkit_number_for(request->toolkit, number)));
}

static void expand_target(const Request *request, Item *item) {
    if (item->sass) {
        add_code(request, item, CODE_SASS, item->target);
        item->codes.at[0].from = item->from.number ? item->from : item->codes.at[0].from;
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
        chosen = numbers->at[i] > request->toolkit->targets.at[0].number ? numbers->at[i] : chosen;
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
        add_chip(request, item, *number);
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
            code->kind = code->kind == CODE_LTO ? CODE_SASS : code->kind;
        }
    }
}

static const Code *newest_of(const Code *newest, const CodeVec *codes) {
    VEC_EACH (const Code, code, codes) {
        newest = !newest || code->target.number > newest->target.number ? code : newest;
    }
    return newest;
}

static void add_ptx_for(const Request *request, Item *item, const Code *newest) {
    if (newest) {
        add_code(request, item, CODE_PTX, target_plain(newest->target.number));
    }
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
        add_ptx_for(request, item, newest_of(newest, &item->codes));
    }
}

static void expand_items(const Request *request, const ItemVec *items, Diags *diags) {
    const Code *newest = NULL;
    const Code *newest_missing = NULL;
    VEC_EACH (Item *const, each, items) {
        Item *item = *each;
        expand_item(request, items, item, diags);
        if (item->matches_nothing) {
            newest_missing = newest_of(newest_missing, &item->codes);
        } else if (item->kind == ITEM_RANGE || item->kind == ITEM_NAME) {
            newest = newest_of(newest, &item->codes);
        }
    }
    newest = newest ? newest : newest_missing;
    add_ptx_for(request, newest ? newest->item : NULL, newest);
}

ItemVec expand_list(const Request *request, const SourceVec *list, Diags *diags) {
    ItemVec items = flatten_list(request, list, diags);
    expand_items(request, &items, diags);
    return items;
}
