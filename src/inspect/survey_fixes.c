#include "inspect/survey_fixes.h"

static bool may_have_built(const Toolkit *toolkit, const ImageVec *images) {
    VEC_EACH (const Image, image, images) {
        if (!toolkit_has(toolkit, image->target) ||
            version_compare(image->ptx_isa, toolkit_ptx_isa(toolkit)) > 0) {
            return false;
        }
    }
    return true;
}

/* A file may tell only its major release, or nothing. The oldest toolkit that can have built it stands in. */
static Toolkit likely_toolkit(const GpuCode *code, const ImageVec *images) {
    const Policy *policy = code->rules->policy;
    const Toolkit *told = code->toolkit;
    if (told && told->basis != TOOLKIT_LISTED) {
        return *told;
    }
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        Toolkit toolkit = toolkit_listed(policy, entry);
        if ((!told || version_compare(entry->version, told->entry.version) >= 0) &&
            may_have_built(&toolkit, images)) {
            return toolkit;
        }
    }
    return told ? *told : toolkit_listed(policy, VEC_LAST(&policy->toolkits));
}

/* The list that builds such images again, packed as they are. The file may be another project's. */
static BuildQuestion question_of(const GpuCode *code, const ImageVec *images, CodeVec *codes) {
    Rules *rules = ARENA_NEW(Rules);
    *rules = *code->rules;
    rules->allow = (Filter){0};
    *codes = codes_of_images(rules->policy, images);
    VEC_EACH (Code, each, codes) {
        if (each->kind == CODE_LTO) {
            each->kind = CODE_SASS; /* as a list names it */
        }
    }
    codes_normalise(codes);
    StrVec items = codes_as_items(codes);
    BuildQuestion question = {.request = {.rules = rules, .platform = code->platform},
                              .list = list_of("", str_join(&items, ";"))};
    /* nvcc may pack PTX and leave SASS, never the reverse. Where the file does not show which, both are. */
    VEC_EACH (const Image, image, images) {
        question.packs_with_zstd[CODE_PTX] |= image->is_zstd;
        question.packs_with_zstd[CODE_SASS] |=
            image->is_zstd && (image->kind == CODE_SASS || !codes_have_kind(codes, CODE_SASS));
    }
    return question;
}

static bool driver_fails_a_file(const void *subject, const Machine *machine) {
    const Survey *survey = subject;
    for (size_t i = 0; i < survey->inventory->codes.len; i++) {
        Verdict verdict =
            survey->facts[i].modules ? verdict_of(&survey->facts[i].judged, machine) : (Verdict){0};
        if (verdict_blames_driver(&verdict)) {
            return true;
        }
    }
    return false;
}

static bool drivers_pass(const void *survey, const MachineVec *machines) {
    VEC_EACH (const Machine, machine, machines) {
        if (driver_fails_a_file(survey, machine)) {
            return false;
        }
    }
    return true;
}

static bool propose_driver(const void *subject, Attempt attempt, Fix *fix) {
    const Survey *survey = subject;
    Candidate files = {.policy = survey->question.settings->policy,
                       .machines = &survey->question.machines,
                       .subject = survey,
                       .is_at_fault = driver_fails_a_file,
                       .passes = drivers_pass};
    return candidate_passes(&files, attempt.changes, fix);
}

const char *driver_help(const Survey *survey) {
    FixVec fixes = find_fixes(CHANGE_DRIVER, propose_driver, survey);
    return fixes_prose(&fixes, NULL, NULL);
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

static bool changes_the_code(const void *built, const Fix *fix, const BuildQuestion *changed,
                             const Build *build) {
    (void)changed;
    return !fix->list || codes_beyond(&build->codes, built).len || codes_beyond(built, &build->codes).len;
}

/* As a change, which holds for the other files that fail alike, whatever their lists. */
static const char *list_phrase(const void *built, const Fix *fix) {
    CodeVec added = codes_beyond(&fix->codes, built);
    CodeVec dropped = codes_beyond(built, &fix->codes);
    StrVec added_items = codes_as_items(&added);
    StrVec dropped_items = codes_as_items(&dropped);
    const char *more = str_join(&added_items, ";");
    const char *less = str_join(&dropped_items, ";");
    if (!dropped.len) {
        return str_format("add \"%s\" to the list", more);
    }
    return added.len ? str_format("list \"%s\" in place of \"%s\"", more, less)
                     : str_format("take \"%s\" off the list", less);
}

const char *build_help(const Survey *survey, const FileFacts *facts, const Module *refused) {
    CodeVec built = {0};
    Toolkit toolkit = likely_toolkit(&facts->judged, &refused->images);
    ListSearch search = {.build = question_of(&facts->judged, &refused->images, &built),
                         .toolkits = toolkits_of_one(&toolkit),
                         .as_built = &facts->judged,
                         .test = changes_the_code,
                         .subject = &built};
    machines_append(&search.build.machines, &survey->question.machines);
    VEC_EACH (Machine, machine, &search.build.machines) {
        if (survey->inventory->files.len > 1 && driver_fails_a_file(survey, machine)) {
            machine->driver = (Driver){0};
        }
    }
    FixVec fixes = find_list_fixes(&search);
    return fixes_prose(&fixes, list_phrase, &built);
}

const char *unpromised_help(const Verdict *verdict) {
    Image image = verdict->image;
    ImageVec images = {&image, 1, 0};
    Toolkit toolkit = likely_toolkit(verdict->code, &images);
    BuildQuestion question = question_of(verdict->code, &images, &(CodeVec){0});
    return own_sass_help(&question, &toolkit, verdict->machine);
}
