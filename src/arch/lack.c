#include "arch/lack.h"

static LackKind lack_of_target(const Toolkit *toolkit, Target target) {
    if (toolkit_has(toolkit, target)) {
        return LACK_NONE;
    }
    Lifetime lifetime = target_lifetime(toolkit->policy, target);
    if (!lifetime.first) {
        return LACK_UNKNOWN;
    }
    if (toolkit_number_for(toolkit, target.number) != target.number) {
        return LACK_RENAMED;
    }
    return version_compare(lifetime.first->version, toolkit->entry.version) > 0 ? LACK_TOO_NEW : LACK_REMOVED;
}

Lack lack_of(const Toolkit *toolkit, const Code *code) {
    if (code->item->matches_nothing) {
        bool is_too_new = code->target.number > toolkit->targets.at[0].number;
        return (Lack){is_too_new ? LACK_TOO_NEW : LACK_REMOVED, CODE_SASS, code->target};
    }
    Lack own = {lack_of_target(toolkit, code->target), code->kind, code->target};
    Lack from = {lack_of_target(toolkit, code->from), CODE_PTX, code->from};
    if (policy_architecture_or_blank(toolkit->policy, code->from.number).virtual_number !=
        code->from.number) {
        from.kind = LACK_UNKNOWN;
    }
    bool from_decides = own.kind == LACK_NONE || (from.kind == LACK_UNKNOWN && own.kind != LACK_UNKNOWN);
    return from_decides ? from : own;
}

/* "sm_70 (Volta, such as V100)" */
static const char *described(const Policy *policy, Lack lack) {
    Architecture architecture = policy_architecture_or_blank(policy, lack.target.number);
    const char *name = code_name(lack.code_kind, lack.target);
    const char *example = architecture_example(&architecture);
    return architecture.family && example
               ? str_format("%s (%s, such as %s)", name, architecture.family, example)
               : name;
}

const char *lack_note(const Toolkit *toolkit, const Item *item, Lack lack) {
    const Policy *policy = toolkit->policy;
    Lifetime lifetime = target_lifetime(policy, lack.target);
    const char *what = described(policy, lack);
    if (!lifetime.first || toolkit_has(toolkit, lack.target)) {
        return "a range takes only the plain targets that the policy lists, and no Tegra or unlisted ones";
    }
    if (lack.kind == LACK_RENAMED) {
        Target renamed = {toolkit_number_for(toolkit, lack.target.number), lack.target.suffix};
        renamed.suffix = toolkit_has(toolkit, renamed) ? renamed.suffix : SUFFIX_NONE;
        return str_format("%s is %s in %s", what, code_name(lack.code_kind, renamed), toolkit->name);
    }
    if (lack.kind == LACK_TOO_NEW) {
        Version first =
            item_is_implicit(item) ? gpu_first_toolkit(policy, lack.target.number) : lifetime.first->version;
        return str_format("%s came with CUDA %s", what, first.text);
    }
    if (lifetime.last == VEC_LAST(&policy->toolkits) ||
        version_compare(lifetime.last->version, toolkit->entry.version) > 0) {
        return str_format("%s is missing from this toolkit", what);
    }
    return str_format("%s was removed in CUDA %s; %s is the last that has it", what,
                      lifetime.last[1].version.text, lifetime.last->version.text);
}

DiagKind lack_kind(Lack lack) {
    static const DiagKind kinds[] = {[LACK_UNKNOWN] = DIAG_UNKNOWN_ARCH,
                                     [LACK_TOO_NEW] = DIAG_TOO_NEW,
                                     [LACK_REMOVED] = DIAG_REMOVED,
                                     [LACK_RENAMED] = DIAG_RENAMED};
    return kinds[lack.kind];
}
