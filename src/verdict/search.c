/* The one search for fixes: which changes to try, in which order, and how to word what passed. */
#include "verdict/internal.h"

FixVec find_fixes(unsigned possible, Proposer *propose, const void *subject) {
    static const unsigned choices[] = {CHANGE_LIST,
                                       CHANGE_CUDA,
                                       CHANGE_PACKAGE,
                                       CHANGE_DRIVER,
                                       CHANGE_LIST | CHANGE_CUDA,
                                       CHANGE_LIST | CHANGE_DRIVER,
                                       CHANGE_CUDA | CHANGE_DRIVER,
                                       CHANGE_PACKAGE | CHANGE_DRIVER,
                                       CHANGE_LIST | CHANGE_CUDA | CHANGE_DRIVER,
                                       CHANGE_SETTING};
    FixVec first = {0};
    FixVec last = {0};
    Cost costs[COUNT_OF(choices)];
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        Attempt attempt = {choices[i], COST_ANY};
        for (size_t smaller = 0; smaller < i; smaller++) {
            if (!(choices[smaller] & ~choices[i]) && costs[smaller] < attempt.limit) {
                attempt.limit = costs[smaller];
            }
        }
        /* The nearest toolkit may cost what a farther one does not, and then both are offered. */
        bool is_open = !(choices[i] & ~possible);
        for (Fix fix = {0}; is_open && attempt.limit > COST_NONE && propose(subject, attempt, &fix);
             fix = (Fix){0}) {
            FixVec *fixes = fix.loss || fix.setting ? &last : &first;
            VEC_PUSH(fixes, fix);
            attempt.limit = fix.cost;
            is_open = (choices[i] & CHANGE_LIST) && (choices[i] & CHANGE_CUDA);
        }
        costs[i] = attempt.limit;
    }
    VEC_EACH (const Fix, fix, &last) {
        VEC_PUSH(&first, *fix);
    }
    return first;
}

/* The indices below `count` in order of their distance from `above`, the first that is above the present
 * value. Of two that are as near, the newer comes first. */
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

/* A candidate's machines, of which the first `changing` get another driver. */
typedef struct {
    MachineVec machines;
    size_t changing;
} DriverChange;

/* A machine that names no driver has none to change, and a Jetson's cannot be chosen. */
static bool can_change_driver(const Policy *policy, const Machine *machine) {
    return driver_is_known(machine->driver) && !policy_is_tegra(policy, machine->gpu.number);
}

static const char *driver_key(const Machine *machine) {
    return machine->driver.version.text ? machine->driver.version.text : "";
}

/* Those at fault change, and a driver that was given for all GPUs is replaced for all. */
static DriverChange driver_change(const Candidate *candidate) {
    const MachineVec *machines = candidate->machines;
    bool *changes = arena_alloc(machines->len * sizeof(bool));
    Map shared = {0};
    for (size_t i = 0; i < machines->len; i++) {
        const Machine *machine = &machines->at[i];
        changes[i] = can_change_driver(candidate->policy, machine) &&
                     candidate->is_at_fault(candidate->subject, machine);
        if (changes[i] && !machine->has_own_driver) {
            map_put(&shared, driver_key(machine), changes);
        }
    }
    DriverChange change = {0};
    MachineVec others = {0};
    for (size_t i = 0; i < machines->len; i++) {
        const Machine *machine = &machines->at[i];
        bool shares = !machine->has_own_driver && driver_is_known(machine->driver) &&
                      map_get(&shared, driver_key(machine));
        MachineVec *group = changes[i] || shares ? &change.machines : &others;
        VEC_PUSH(group, *machine);
    }
    change.changing = change.machines.len;
    machines_append(&change.machines, &others);
    return change;
}

static const MachineVec *install_driver(DriverChange *change, Version version) {
    for (size_t i = 0; i < change->changing; i++) {
        Driver *driver = &change->machines.at[i].driver;
        *driver = (Driver){.version = version, .is_wsl = driver->is_wsl};
    }
    return &change->machines;
}

MachineVec candidate_machines(const Candidate *candidate, Version driver) {
    DriverChange change = driver_change(candidate);
    return *install_driver(&change, driver);
}

static int compare_drivers(const void *a, const void *b) {
    return version_compare(version_newest_of(*(const Version *)a), version_newest_of(*(const Version *)b));
}

/* The branches, and the candidate's lowest where that is a release within one; in order. */
static VersionVec drivers_to_try(const Candidate *candidate) {
    VersionVec drivers = {0};
    VEC_EACH (const DriverBranch, branch, &candidate->policy->drivers) {
        VEC_PUSH(&drivers, branch->branch);
    }
    if (candidate->lowest_driver.count > 1) {
        VEC_PUSH(&drivers, candidate->lowest_driver);
    }
    VEC_SORT(&drivers, compare_drivers);
    return drivers;
}

static bool find_driver(const Candidate *candidate, DriverChange *change, Fix *fix) {
    Driver present = change->machines.at[0].driver;
    const DriverBranch *branch = driver_branch(candidate->policy, 0, present);
    Version version = version_known(present.version) || !branch ? present.version : branch->branch;
    VersionVec drivers = drivers_to_try(candidate);
    size_t above = 0;
    while (above < drivers.len && compare_drivers(&drivers.at[above], &version) <= 0) {
        above++;
    }
    IntVec order = nearest_first(above, drivers.len);
    for (size_t i = 0; i < drivers.len && i < order.len; i++) {
        size_t first = (size_t)order.at[i];
        size_t end = first;
        while (end < drivers.len &&
               candidate->passes(candidate->subject, install_driver(change, drivers.at[end]))) {
            end++;
        }
        if (end > first) {
            fix->driver = drivers.at[first];
            fix->is_downgrade = first < above;
            fix->newer_drivers_do = end == drivers.len;
            return true;
        }
    }
    return false;
}

bool candidate_passes(const Candidate *candidate, unsigned changes, Fix *fix) {
    if (!(changes & CHANGE_DRIVER)) {
        return candidate->passes(candidate->subject, candidate->machines);
    }
    Arena *scratch = scratch_begin();
    DriverChange change = driver_change(candidate);
    MachineVec others = {change.machines.at + change.changing, change.machines.len - change.changing, 0};
    bool passes = change.changing && (!others.len || candidate->passes(candidate->subject, &others)) &&
                  find_driver(candidate, &change, fix);
    scratch_free(scratch);
    return passes;
}

static const char *toolkit_phrase(const Fix *fix) {
    if (!fix->installed) {
        return str_format("build with CUDA %s", fix->cuda.text);
    }
    return version_compare(fix->installed_cuda, fix->cuda) == 0
               ? str_format("build with CUDA %s (installed as %s)", fix->cuda.text, fix->installed)
               : str_format("build with CUDA %s (or with %s, installed as %s)", fix->cuda.text,
                            fix->installed_cuda.text, fix->installed);
}

static const char *driver_phrase(const Fix *fix) {
    return fix->is_downgrade ? str_format("go back to driver %s", fix->driver.text)
                             : str_format("update the driver to %s%s", fix->driver.text,
                                          fix->newer_drivers_do ? " or newer" : "");
}

static const char *fix_prose(const Fix *fix, ListPhrase *phrase, const void *subject) {
    StrVec steps = {0};
    if (fix->package) {
        VEC_PUSH(&steps, str_format("use %s", fix->package));
    }
    if (fix->list) {
        VEC_PUSH(&steps, phrase ? phrase(subject, fix) : str_format("use \"%s\"", fix->list));
    }
    if (version_known(fix->cuda)) {
        VEC_PUSH(&steps, toolkit_phrase(fix));
    }
    if (version_known(fix->driver)) {
        VEC_PUSH(&steps, driver_phrase(fix));
    }
    if (fix->setting) {
        return fix->setting;
    }
    const char *prose = str_join(&steps, " and ");
    return fix->loss ? str_format("%s, giving up %s", prose, fix->loss) : prose;
}

const char *fixes_prose(const FixVec *fixes, ListPhrase *phrase, const void *subject) {
    StrVec ways = {0};
    VEC_EACH (const Fix, fix, fixes) {
        VEC_PUSH(&ways, fix_prose(fix, phrase, subject));
    }
    return ways.len ? str_join(&ways, ", or ") : NULL;
}

void add_help(const Diags *diags, const char *help) {
    VEC_EACH (Diag *const, diag, &diags->kept) {
        if ((*diag)->level == LEVEL_ERROR && !(*diag)->help) {
            (*diag)->help = help;
        }
    }
}
