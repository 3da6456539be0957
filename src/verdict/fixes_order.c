/* The order in which fixes try drivers and toolkits: nearest first, and the newer before the older. */
#include "verdict/verdict.h"

/* The indices below `count` in order of their distance from `above`, the first that is above the current
 * value. */
static IntVec nearest_first(size_t above, size_t count) {
    IntVec order = {0};
    for (size_t step = 0; order.len < count; step++) {
        if (above + step < count) {
            VEC_PUSH(&order, (int)(above + step));
        }
        if (step < above) {
            VEC_PUSH(&order, (int)(above - step - 1));
        }
    }
    return order;
}

static int compare_drivers(const void *a, const void *b) {
    return version_compare(version_newest_of(*(const Version *)a), version_newest_of(*(const Version *)b));
}

/* The branches, and `lowest` where that is a release within one; in order. */
static VersionVec candidate_drivers(const Policy *policy, Version lowest) {
    VersionVec drivers = {0};
    VEC_EACH (const DriverBranch, branch, &policy->drivers) {
        VEC_PUSH(&drivers, branch->branch);
    }
    if (lowest.count > 1) {
        VEC_PUSH(&drivers, lowest);
    }
    VEC_SORT(&drivers, compare_drivers);
    return drivers;
}

bool find_driver(const DriverSearch *search, Fix *fix) {
    const DriverBranch *branch = driver_branch(search->policy, search->present);
    Version current =
        version_known(search->present.version) || !branch ? search->present.version : branch->branch;
    VersionVec drivers = candidate_drivers(search->policy, search->lowest);
    size_t above = 0;
    while (above < drivers.len && compare_drivers(&drivers.at[above], &current) <= 0) {
        above++;
    }
    IntVec order = nearest_first(above, drivers.len);
    for (size_t i = 0; i < drivers.len && i < order.len; i++) {
        size_t index = (size_t)order.at[i];
        if (!search->passes(search->subject, drivers.at[index])) {
            continue;
        }
        size_t next = index + 1;
        while (next < drivers.len && search->passes(search->subject, drivers.at[next])) {
            next++;
        }
        fix->driver = drivers.at[index];
        fix->is_downgrade = index < above;
        fix->newer_drivers_do = next == drivers.len;
        return true;
    }
    return false;
}

ToolkitEntryRefs toolkits_near(const Policy *policy, Version version) {
    enum { MOST_TOOLKITS = 64 }; /* however many a policy has */
    const ToolkitEntry *before = policy_toolkit_before(policy, version);
    size_t below = before ? (size_t)(before - policy->toolkits.at) + 1 : 0;
    /* Its own entry stands between its neighbours, and so takes no turn from the newer side. */
    size_t own = policy_toolkit(policy, version) ? 1 : 0;
    IntVec order = nearest_first(below, policy->toolkits.len - own);
    ToolkitEntryRefs entries = {0};
    for (size_t i = 0; i < order.len && i < MOST_TOOLKITS; i++) {
        size_t index = (size_t)order.at[i];
        VEC_PUSH(&entries, &policy->toolkits.at[index < below ? index : index + own]);
    }
    return entries;
}
