/* One toolkit: the targets that it has, and which of them go together. */
#include "arch/internal.h"

static TargetVec targets_of(const Policy *policy, const ToolkitEntry *entry) {
    TargetVec targets = {0};
    VEC_EACH (const Architecture, architecture, &policy->architectures) {
        for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++) {
            if (toolkit_entry_has(entry, architecture, (Suffix)suffix)) {
                VEC_PUSH(&targets, (Target){architecture->number, (Suffix)suffix});
            }
        }
    }
    return targets;
}

Toolkit toolkit_listed(const Policy *policy, const ToolkitEntry *entry) {
    const char *name = str_format("CUDA %s", entry->version.text);
    return (Toolkit){policy, TOOLKIT_LISTED, *entry, entry->version, name, targets_of(policy, entry)};
}

ToolkitVec toolkits_of_one(const Toolkit *toolkit) {
    ToolkitVec toolkits = {0};
    VEC_PUSH(&toolkits, *toolkit);
    return toolkits;
}

static int compare_targets(const void *a, const void *b) {
    return target_compare(*(const Target *)a, *(const Target *)b);
}

Toolkit toolkit_unlisted(const Policy *policy, Version version, TargetVec targets) {
    const ToolkitEntry *before = policy_toolkit_before(policy, version);
    const ToolkitEntry *newest = before ? before : policy->toolkits.at;
    ToolkitEntry entry = {.version = version_make(version.part[0], version.part[1])};
    for (int platform = 0; platform < PLATFORM_COUNT && version.part[0] == newest->version.part[0];
         platform++) {
        entry.min_driver[platform] = newest->min_driver[platform];
    }
    VEC_SORT(&targets, compare_targets);
    return (Toolkit){policy,
                     targets.len ? TOOLKIT_ASKED : TOOLKIT_ASSUMED,
                     entry,
                     version,
                     str_format("CUDA %s", entry.version.text),
                     targets.len ? targets : targets_of(policy, newest)};
}

bool version_is_beyond_policy(const Policy *policy, Version version) {
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        if (!entry->is_added && version_compare(entry->version, version) >= 0) {
            return false;
        }
    }
    return !policy_toolkit(policy, version);
}

bool toolkit_has(const Toolkit *toolkit, Target target) {
    return targets_have(&toolkit->targets, target) ||
           (toolkit->basis == TOOLKIT_ASSUMED && target.number > VEC_LAST(&toolkit->targets)->number);
}

bool toolkit_deprecates(const Toolkit *toolkit, int number) {
    return ranges_hold(&toolkit->entry.deprecated, version_of_number(number));
}

int toolkit_number_for(const Toolkit *toolkit, int number) {
    Architecture architecture = policy_architecture_or_blank(toolkit->policy, number);
    int other = architecture.was ? architecture.was : architecture.becomes;
    bool has_only_other =
        other && !toolkit_has(toolkit, target_plain(number)) && toolkit_has(toolkit, target_plain(other));
    return has_only_other ? other : number;
}

bool target_is_mainstream(const Policy *policy, Target target) {
    Architecture architecture = policy_architecture_or_blank(policy, target.number);
    return target.suffix == SUFFIX_NONE && !architecture.tegra && !architecture.unlisted;
}

void toolkit_add_all(const Toolkit *toolkit, bool major_only, Item *item, CodeVec *codes) {
    Target first_of_major = {0};
    VEC_EACH (const Target, target, &toolkit->targets) {
        if (target->suffix != SUFFIX_NONE) {
            continue;
        }
        bool starts_major = target->number / 10 != first_of_major.number / 10;
        if (starts_major) {
            first_of_major = *target;
        }
        if (starts_major || !major_only) {
            VEC_PUSH(codes, code_make(toolkit->policy, CODE_SASS, *target, item));
        }
    }
    VEC_PUSH(codes, code_make(toolkit->policy, CODE_PTX, first_of_major, item));
}

bool pair_is_valid(const Toolkit *toolkit, const Code *code) {
    Target from = code->from;
    Target to = code->target;
    if (!code_is_pair(code) || code->kind == CODE_PTX || from.suffix == SUFFIX_A || to.number < from.number) {
        return !code_is_pair(code);
    }
    bool same_major = from.number / 10 == to.number / 10;
    if (from.suffix == SUFFIX_NONE) {
        return to.suffix != SUFFIX_F || same_major || !(toolkit->entry.quirks & QUIRK_EARLY_F_PAIRS);
    }
    const Architecture *source = policy_architecture(toolkit->policy, from.number);
    const Architecture *result = policy_architecture(toolkit->policy, to.number);
    bool same_family = source && result ? source->f_family == result->f_family : same_major;
    return same_family && (code->kind != CODE_LTO || to.suffix == SUFFIX_F);
}

bool pair_fails_only_in_ptxas(const Toolkit *toolkit, const Code *code) {
    if (code->kind == CODE_PTX || code->target.suffix != SUFFIX_A ||
        code->target.number < code->from.number) {
        return false;
    }
    bool has_old_number = policy_architecture_or_blank(toolkit->policy, code->from.number).becomes ||
                          policy_architecture_or_blank(toolkit->policy, code->target.number).becomes;
    return code->from.suffix == SUFFIX_A ||
           (toolkit->entry.quirks & QUIRK_EARLY_F_PAIRS && code->kind == CODE_SASS && !has_old_number);
}

Lifetime target_lifetime(const Policy *policy, Target target) {
    Lifetime lifetime = {0};
    const Architecture *architecture = policy_architecture(policy, target.number);
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        if (architecture && toolkit_entry_has(entry, architecture, target.suffix)) {
            lifetime = (Lifetime){lifetime.first ? lifetime.first : entry, entry};
        }
    }
    return lifetime;
}

Version target_first_toolkit(const Policy *policy, Target target) {
    Version since = policy_architecture_or_blank(policy, target.number).since;
    const ToolkitEntry *first = target_lifetime(policy, target).first;
    bool is_older = version_known(since) && version_compare(since, policy->toolkits.at[0].version) < 0;
    return is_older || !first ? since : first->version;
}

Version gpu_first_toolkit(const Policy *policy, int gpu) {
    int was = policy_architecture_or_blank(policy, gpu).was;
    return target_first_toolkit(policy, target_plain(was ? was : gpu));
}

const char *lifetime_prose(const Policy *policy, Lifetime lifetime) {
    bool is_current = lifetime.last == VEC_LAST(&policy->toolkits);
    Range range = {.low = lifetime.first->version};
    if (!is_current) {
        range.high = lifetime.last->version;
    }
    return str_format("CUDA %s", range_prose(range));
}
