#include "arch/arch.h"

#include <limits.h>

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

bool filter_holds(const Filter *filter, Target target) {
    VEC_EACH (const FilterRule, rule, filter) {
        if (target.number >= rule->low && target.number <= rule->high &&
            (rule->suffix == SUFFIX_NONE || rule->suffix == target.suffix)) {
            return true;
        }
    }
    return filter->len == 0;
}

const char *list_brief(const SourceVec *list) {
    StrVec texts = {0};
    VEC_EACH (const Source, source, list) {
        VEC_PUSH(&texts, source->text);
    }
    return str_brief(str_join(&texts, ";"));
}
