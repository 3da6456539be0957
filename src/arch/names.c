#include "arch/arch.h"

#include <string.h>

#include "arch/typo.h"

static bool is_word(const char *text) {
    for (const char *c = text; *c; c++) {
        if (!char_is_letter(*c) && (c == text || (!char_is_digit(*c) && !strchr("-_+", *c)))) {
            return false;
        }
    }
    return *text;
}

/* A bare number, or a word, is well formed even where it names nothing. A broken sm_ or compute_ is not. */
static bool is_well_formed(const char *name) {
    const char *lower = str_lower(name);
    bool is_number = *name && !name[strspn(name, "0123456789")];
    return is_number || (is_word(name) && !str_after(lower, "sm_") && !str_after(lower, "sm-") &&
                         !str_after(lower, "compute"));
}

/* Instance types and Slurm's names have dots and colons. A range of names is no name. */
static bool may_name_gpu(const Item *item) {
    return item->kind == ITEM_NAME && char_is_letter(*item->name) && !strpbrk(item->name, "(=<>") &&
           !strstr(item->name, "..");
}

static bool is_plain_word(const Policy *policy, const Item *item) {
    return (item->kind == ITEM_NAME || item->kind == ITEM_TARGET) && !policy_profile(policy, item->name) &&
           !strpbrk(item->name, "(=<>");
}

static void extend_item(Item *item, const Item *last, Item whole) {
    whole.span = item->span;
    whole.span.size = last->span.start + last->span.size - whole.span.start;
    *item = whole;
}

/* Makes the item at `first` the longest GPU's name that starts there, and returns how many words that has. */
static size_t join_name(const Policy *policy, Catalogue *catalogue, const ItemVec *items, size_t first) {
    enum { MOST_WORDS = 9 };
    Item *item = items->at[first];
    size_t count = 1;
    if (item->kind != ITEM_NAME || !is_plain_word(policy, item) || policy_family(policy, item->name)) {
        return count;
    }
    StrVec words = {0};
    VEC_PUSH(&words, item->text);
    for (size_t i = first + 1; i < items->len && words.len < MOST_WORDS; i++) {
        if (!is_plain_word(policy, items->at[i]) || !items_are_neighbours(items->at[i - 1], items->at[i])) {
            break;
        }
        VEC_PUSH(&words, items->at[i]->text);
        Arena *scratch = scratch_begin();
        count = gpu_match_exactly(catalogue, item_parse(str_join(&words, " ")).name).models.len ? words.len
                                                                                                : count;
        scratch_free(scratch);
    }
    if (count > 1) {
        words.len = count;
        extend_item(item, items->at[first + count - 1], item_parse(str_join(&words, " ")));
    }
    return count;
}

/* Makes one item of "90 a". It comes after the names, since "90 a 100" has the A100. */
static bool join_suffix(const Policy *policy, Item *item, const Item *next) {
    if (item->kind != ITEM_TARGET || next->kind != ITEM_NAME || !char_is_letter(*next->text) ||
        !is_plain_word(policy, next) || !items_are_neighbours(item, next)) {
        return false;
    }
    Item whole = item_parse(str_format("%s%s", item->text, next->text));
    if (whole.kind == ITEM_TARGET) {
        extend_item(item, next, whole);
    }
    return whole.kind == ITEM_TARGET;
}

bool list_items(const Policy *policy, Catalogue *catalogue, const SourceVec *list, ItemVec *items,
                Diags *diags) {
    ItemVec words = {0};
    if (!items_parse(list, &words, diags)) {
        return false;
    }
    ItemVec joined = {0};
    for (size_t i = 0; i < words.len;) {
        Item *item = words.at[i];
        i += join_name(policy, catalogue, &words, i);
        if (!joined.len || !join_suffix(policy, *VEC_LAST(&joined), item)) {
            VEC_PUSH(&joined, item);
        }
    }
    Map seen = {0};
    VEC_EACH (Item *const, item, &joined) {
        if (map_put(&seen, (*item)->text, NULL)) {
            VEC_PUSH(items, *item);
        }
    }
    return true;
}

bool item_is_fleet(const Policy *policy, const Item *item) {
    return item->kind == ITEM_NAME && str_equal_nocase(item->name, "fleet") &&
           !policy_profile(policy, item->name);
}

static void report_unknown_word(const Policy *policy, Catalogue *catalogue, Item *item, Diags *diags) {
    const char *text = str_brief(item->text);
    Diag *diag =
        item->kind == ITEM_NAME && is_well_formed(item->name)
            ? refuse_item(item, DIAG_UNKNOWN_ARCH, str_format("unknown architecture \"%s\"", text), diags)
            : refuse_item(item, DIAG_SYNTAX, str_format("cannot read \"%s\" as an architecture", text),
                          diags);
    if (diags_errors(diags) <= DIAG_LIMIT) {
        Hint hint = typo_hint(policy, catalogue, item);
        diag->note = hint.note;
        item->correction = hint.correction;
    }
}

Meaning name_meaning(const Rules *rules, Item *item, Diags *diags) {
    const Policy *policy = rules->policy;
    Catalogue *catalogue = rules->catalogue;
    const Family *family = item->kind == ITEM_NAME ? policy_family(policy, item->name) : NULL;
    if (family) {
        return (Meaning){family->members, true};
    }
    if (item_is_fleet(policy, item)) {
        if (!rules->fleet.len) {
            refuse_item(item, DIAG_NO_GPU, "\"fleet\" needs a fleet, and none was given", diags)->help =
                "give --fleet FILE, or set `fleet` in nvcc-arch.yaml";
        }
        return (Meaning){rules->fleet, false};
    }
    GpuMatch match = may_name_gpu(item) ? gpu_match(catalogue, item->name) : (GpuMatch){0};
    if (match.numbers.len == 1) {
        return (Meaning){match.numbers, false};
    }
    if (match.numbers.len > 1) {
        const char *message = str_format("\"%s\" names GPUs of several architectures", item->name);
        refuse_item(item, DIAG_UNKNOWN_ARCH, message, diags)->note =
            str_format("it could be %s; give the full name, or the number", gpu_match_candidates(&match));
    } else {
        report_unknown_word(policy, catalogue, item, diags);
    }
    return (Meaning){0};
}

static const char *neighbours_note(const Policy *policy, int number) {
    int below = 0;
    VEC_EACH (const Architecture, architecture, &policy->architectures) {
        if (architecture->number > number) {
            return below ? str_format("the nearest that exist are %d and %d", below, architecture->number)
                         : str_format("the oldest that exists is %d", architecture->number);
        }
        below = architecture->number == number ? below : architecture->number;
    }
    return str_format("the newest that the policy knows is %d", below);
}

void report_unknown_target(const Policy *policy, Item *item, CodeKind kind, Target target, Diags *diags) {
    Diag *diag = refuse_item(item, DIAG_UNKNOWN_ARCH,
                             str_format("no CUDA toolkit has %s", code_name(kind, target)), diags);
    const Architecture *architecture = policy_architecture(policy, target.number);
    if (architecture && target.suffix != SUFFIX_NONE) {
        diag->note =
            str_format("%d has no variant with the suffix %s", target.number, suffix_words[target.suffix]);
    } else if (architecture && architecture->virtual_number != target.number) {
        diag->note =
            str_format("sm_%d is built from compute_%d", target.number, architecture->virtual_number);
    } else {
        diag->note = toolkit_version_note(policy, target_name(target));
        diag->note = diag->note ? diag->note : neighbours_note(policy, target.number);
    }
}
