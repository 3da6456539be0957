#include "inspect/survey_fixes.h"

#include "inspect/lowest_driver.h"
#include "verdict/verdict.h"

typedef struct {
    const Survey *survey;
    const FileFacts *facts;
    CodeVec codes; /* that it was built with */
    bool is_zstd;
} FailingFile;

static bool has_all_targets(const Toolkit *toolkit, const CodeVec *codes) {
    VEC_EACH (const Code, code, codes) {
        if (!toolkit_has(toolkit, code->target)) {
            return false;
        }
    }
    return true;
}

/* A file may tell only its major release, or nothing. The oldest toolkit that can have built it stands in. */
static Toolkit likely_toolkit(const Policy *policy, const Toolkit *told, const CodeVec *codes) {
    if (told && (told->basis != TOOLKIT_LISTED || has_all_targets(told, codes))) {
        return told->basis == TOOLKIT_LISTED
                   ? toolkit_listed(policy, policy_toolkit(policy, told->entry.version))
                   : *told;
    }
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        Toolkit toolkit = toolkit_listed(policy, entry);
        if ((!told || version_compare(entry->version, told->entry.version) >= 0) &&
            has_all_targets(&toolkit, codes)) {
            return toolkit;
        }
    }
    return told ? *told : toolkit_listed(policy, VEC_LAST(&policy->toolkits));
}

static bool driver_is_at_fault(const Survey *survey, const FileFacts *facts, const Machine *machine) {
    if (machine->gpu.number) {
        Obstacle obstacle = file_verdict_at(survey, facts, machine).verdict.obstacle;
        return obstacle && obstacle < OBSTACLE_NO_KERNEL_IMAGE && driver_is_known(machine->driver);
    }
    Arena *scratch = scratch_begin();
    Diags diags = {0};
    report_file_under_driver(survey, facts, machine, &diags);
    scratch_free(scratch);
    return diags_errors(&diags);
}

static bool driver_fails_any_file(const Survey *survey, const Machine *machine) {
    for (size_t i = 0; i < survey->inventory->codes.len; i++) {
        if (survey->facts[i].modules && driver_is_at_fault(survey, &survey->facts[i], machine)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    const Survey *survey;
    MachineVec machines;
} DriverChange;

static bool passes_with_driver(const void *store, Version driver) {
    const DriverChange *change = store;
    VEC_EACH (const Machine, machine, &change->machines) {
        Machine changed = machine_with_driver(machine, driver);
        if (driver_fails_any_file(change->survey, &changed)) {
            return false;
        }
    }
    return true;
}

/* A driver that was given for all GPUs is replaced for all, and a Jetson's cannot be replaced. */
const char *driver_advice(const Survey *survey) {
    const Policy *policy = survey->question.context->policy;
    MachineVec machines = distinct_sites(&survey->question.machines);
    DriverChange change = {survey, {0}};
    bool replaces_shared = false;
    VEC_EACH (const Machine, machine, &machines) {
        if (!policy_is_tegra(policy, machine->gpu.number) && driver_fails_any_file(survey, machine)) {
            VEC_PUSH(&change.machines, *machine);
            replaces_shared |= !machine->has_own_driver;
        }
    }
    VEC_EACH (const Machine, machine, &machines) {
        if (replaces_shared && !machine->has_own_driver) {
            VEC_PUSH(&change.machines, *machine);
        }
    }
    Fix fix = {0};
    if (!change.machines.len ||
        !find_driver(&(DriverSearch){policy, change.machines.at[0].driver,
                                     survey_lowest_driver(survey).branch, passes_with_driver, &change},
                     &fix)) {
        return NULL;
    }
    return fixes_prose(&(FixVec){&fix, 1, 0}, NULL, NULL);
}

static bool passes_as_built(const FailingFile *subject, const MachineVec *machines) {
    VEC_EACH (const Machine, machine, machines) {
        if (driver_is_at_fault(subject->survey, subject->facts, machine) ||
            (machine->gpu.number &&
             verdict_fails(subject->survey,
                           file_verdict_at(subject->survey, subject->facts, machine).verdict.runs))) {
            return false;
        }
    }
    return true;
}

/* A new build is compressed as the old one was. */
static bool passes_rebuilt(const FailingFile *subject, const BuildQuestion *changed) {
    const Policy *policy = changed->request.rules->policy;
    VEC_EACH (const Machine, machine, &changed->machines) {
        if (subject->is_zstd &&
            !driver_loads_zstd(policy, driver_by_table(policy, machine->gpu.number, machine->driver))) {
            return false;
        }
    }
    return true;
}

static CodeVec codes_beyond(const CodeVec *codes, const CodeVec *others) {
    CodeVec beyond = {0};
    VEC_EACH (const Code, code, codes) {
        if (!codes_have(others, code)) {
            VEC_PUSH(&beyond, *code);
        }
    }
    return beyond;
}

static bool passes(const void *store, const Fix *fix, const BuildQuestion *changed, const Build *build) {
    const FailingFile *subject = store;
    if (fix->list && !codes_beyond(&build->codes, &subject->codes).len &&
        !codes_beyond(&subject->codes, &build->codes).len) {
        return false;
    }
    return fix->list || version_known(fix->cuda)
               ? passes_rebuilt(subject, changed)
               : version_known(fix->driver) && passes_as_built(subject, &changed->machines);
}

/* As a change, which holds for the other files that fail alike, whatever their lists. */
static const char *list_phrase(const void *store, const Fix *fix) {
    const FailingFile *subject = store;
    CodeVec added = codes_beyond(&fix->codes, &subject->codes);
    CodeVec dropped = codes_beyond(&subject->codes, &fix->codes);
    StrVec added_items = codes_as_items(&added);
    StrVec dropped_items = codes_as_items(&dropped);
    const char *more = str_join(&added_items, ";");
    const char *less = str_join(&dropped_items, ";");
    return !dropped.len ? str_format("add \"%s\" to the list", more)
           : !added.len ? str_format("take \"%s\" off the list", less)
                        : str_format("list \"%s\" in place of \"%s\"", more, less);
}

static MachineVec sites_to_build_for(const Survey *survey) {
    MachineVec machines = distinct_sites(&survey->question.machines);
    VEC_EACH (Machine, machine, &machines) {
        if (survey->inventory->files.len > 1 && driver_fails_any_file(survey, machine)) {
            machine->driver = (Driver){.is_wsl = false};
        }
    }
    return machines;
}

const char *build_advice(const Survey *survey, const FileFacts *facts, const ModuleGroup *refused) {
    Rules rules = *survey->question.context->rules;
    rules.allow = (Filter){0}; /* the file may be another project's */
    FailingFile subject = {survey, facts, codes_of_group(rules.policy, refused), false};
    VEC_EACH (const Image, image, &refused->images) {
        subject.is_zstd |= image->is_zstd && image->kind == CODE_SASS;
    }
    VEC_EACH (Code, code, &subject.codes) {
        code->kind = code->kind == CODE_LTO ? CODE_SASS : code->kind; /* as a list names it */
    }
    codes_normalise(&subject.codes);
    StrVec items = codes_as_items(&subject.codes);
    BuildQuestion build = {.request = {.rules = &rules, .platform = platform_of(survey, facts)},
                           .list = list_of("", str_join(&items, ";")),
                           .machines = sites_to_build_for(survey)};
    Toolkit toolkit = likely_toolkit(rules.policy, facts->toolkit, &subject.codes);
    FixVec fixes = find_fixes(&(FixQuestion){
        .build = build, .toolkits = toolkits_of_one(&toolkit), .test = passes, .subject = &subject});
    return fixes_prose(&fixes, list_phrase, &subject);
}
