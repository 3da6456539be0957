#include "inspect/survey_report.h"

#include "inspect/survey_fixes.h"
#include "verdict/verdict.h"

/* A search takes milliseconds, and a screen has no room for more advice. */
enum { MOST_SEARCHES = 8 };

typedef struct {
    const BuiltFile *first;
    size_t count;
} Files;

/* The files that fail at one machine for one cause. */
typedef struct {
    Files files;
    FileVerdict verdict; /* of the first */
} Failure;

typedef VEC(Failure) FailureVec;

typedef struct {
    const Survey *survey;
    Diags *diags;
    VEC(const ModuleGroup *) searched;
    bool has_searched_drivers;
    StrVec advice;
} Report;

static void add_file(Files *files, const BuiltFile *file) {
    files->first = files->count++ ? files->first : file;
}

static const char *files_prose(Files files) {
    return files.count == 1 ? files.first->path
                            : str_format("%s and %zu more", files.first->path, files.count - 1);
}

static bool has_same_cause(const Survey *survey, const Failure *failure, const BuiltFile *file,
                           const Verdict *verdict) {
    const Verdict *other = &failure->verdict.verdict;
    const Toolkit *toolkit = facts_of(survey, file)->toolkit;
    return other->runs == verdict->runs && other->obstacle == verdict->obstacle &&
           other->advisory == verdict->advisory &&
           (verdict->obstacle != OBSTACLE_PTX_TOO_NEW ||
            version_compare(other->image.ptx_isa, verdict->image.ptx_isa) == 0) &&
           (verdict->obstacle != OBSTACLE_DRIVER_TOO_OLD_FOR_TOOLKIT ||
            facts_of(survey, failure->files.first)->toolkit->entry.version.part[0] ==
                toolkit->entry.version.part[0]);
}

static void add_failure(const Survey *survey, FailureVec *failures, const BuiltFile *file,
                        FileVerdict verdict) {
    VEC_EACH (Failure, failure, failures) {
        if (has_same_cause(survey, failure, file, &verdict.verdict)) {
            add_file(&failure->files, file);
            return;
        }
    }
    VEC_PUSH(failures, (Failure){{file, 1}, verdict});
}

static void advise(Report *report, const char *advice, Diag *diag) {
    if (advice && !diag->help && !str_vec_has(&report->advice, advice)) {
        VEC_PUSH(&report->advice, advice);
        diag->help = advice;
    }
}

static void advise_on_driver(Report *report, Diag *diag) {
    if (!report->has_searched_drivers && !diag->help) {
        report->has_searched_drivers = true;
        advise(report, driver_advice(report->survey), diag);
    }
}

static void advise_on_build(Report *report, const FileFacts *facts, const ModuleGroup *refused, Diag *diag) {
    VEC_EACH (const ModuleGroup *, searched, &report->searched) {
        if (*searched == refused) {
            return;
        }
    }
    if (!diag->help && report->searched.len < MOST_SEARCHES) {
        VEC_PUSH(&report->searched, refused);
        const char *advice = build_advice(report->survey, facts, refused);
        report->has_searched_drivers |= advice && report->survey->inventory->files.len == 1;
        advise(report, advice, diag);
    }
}

/* Returns whether another list may help. A file that chooses among its modules has no one list. */
static bool explain_missing_image(const Deployment *deployment, const FileFacts *facts,
                                  const FileVerdict *file, Diag *diag) {
    const ModuleGroup *refused = file->refused;
    bool has_lto = false;
    VEC_EACH (const Image, image, &refused->images) {
        has_lto |= image->kind == CODE_LTO && refused->role < ROLE_LINKED;
    }
    if (facts->chooses) {
        diag->note = str_format("it chooses among its modules, and is not made for that GPU: %zu of %zu run",
                                count_running(file), facts->modules);
    } else if (has_lto) {
        diag->note = "its LTO code runs only after a device link with -dlto";
    } else if (is_link_input(refused->role) && verdict_of(deployment, &refused->images).image.target.number) {
        diag->note = "its device link was for a target that took no code from the compiles";
        diag->help = "give the device link the same targets as the compiles";
    } else {
        diag->note = specific_code_note(deployment->rules->policy, &refused->images, deployment->gpu);
    }
    return !facts->chooses && !has_lto;
}

static const char *subject_of(const FileFacts *facts, const Failure *failure) {
    if (failure->verdict.verdict.runs != RUNS_PARTIAL) {
        return files_prose(failure->files);
    }
    return failure->files.count > 1
               ? str_format("parts of %s", files_prose(failure->files))
               : str_format("part of %s (%zu of %zu modules)", failure->files.first->path,
                            facts->modules - count_running(&failure->verdict), facts->modules);
}

/* The verdict that the best of drivers would leave. */
static FileVerdict verdict_but_for_driver(const Survey *survey, const FileFacts *facts,
                                          const Machine *machine) {
    return file_verdict_at(survey, facts, &(Machine){.gpu = machine->gpu});
}

static bool lacks_image_too(const Survey *survey, const FileFacts *facts, const Machine *machine) {
    Verdict verdict = verdict_but_for_driver(survey, facts, machine).verdict;
    return verdict.obstacle == OBSTACLE_NO_KERNEL_IMAGE && verdict_fails(survey, verdict.runs);
}

/* Nobody rebuilds installed packages over a warning, or for a driver. */
static void report_failure(Report *report, const Machine *machine, const Failure *failure) {
    const FileFacts *facts = facts_of(report->survey, failure->files.first);
    Deployment deployment = deployment_of(report->survey, facts, machine);
    Verdict verdict = failure->verdict.verdict;
    Version *isa = &verdict.image.ptx_isa;
    *isa = version_known(*isa) ? version_make(isa->part[0], isa->part[1]) : *isa;
    Level level = verdict_fails(report->survey, verdict.runs) ? LEVEL_ERROR : LEVEL_WARNING;
    Diag *diag = report_obstacle(&deployment, &machine->gpu, &verdict, subject_of(facts, failure), level,
                                 report->diags);
    bool is_alone = report->survey->inventory->files.len == 1;
    bool lacks_image = verdict.obstacle == OBSTACLE_NO_KERNEL_IMAGE;
    bool may_be_rebuilt = lacks_image ? explain_missing_image(&deployment, facts, &failure->verdict, diag)
                                      : is_alone && !facts->chooses;
    if (diag->note && failure->files.count > 1 && lacks_image) {
        diag->note = str_format("of %s: %s", failure->files.first->path, diag->note);
    }
    if (may_be_rebuilt && (level == LEVEL_ERROR || (is_alone && !failure->files.first->package))) {
        advise_on_build(report, facts, failure->verdict.refused, diag);
    }
    if (!lacks_image && !(is_alone && lacks_image_too(report->survey, facts, machine))) {
        advise_on_driver(report, diag);
    } else if (!lacks_image && !diag->help) {
        diag->note = "another driver would not help: it has no code for that GPU either";
    }
}

/* One file gets one whole remedy. Several get one for the driver, so what that leaves must be said too. */
static void report_gpu(Report *report, const Machine *machine) {
    const Survey *survey = report->survey;
    FailureVec failures = {0};
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        const FileFacts *facts = facts_of(survey, file);
        FileVerdict verdict = facts->modules ? file_verdict_at(survey, facts, machine) : (FileVerdict){0};
        Obstacle obstacle = verdict.verdict.obstacle;
        if (obstacle) {
            add_failure(survey, &failures, file, verdict);
        }
        if (obstacle && obstacle != OBSTACLE_NO_KERNEL_IMAGE && survey->inventory->files.len > 1 &&
            lacks_image_too(survey, facts, machine)) {
            add_failure(survey, &failures, file, verdict_but_for_driver(survey, facts, machine));
        }
    }
    VEC_EACH (const Failure, failure, &failures) {
        report_failure(report, machine, failure);
    }
}

static void report_driver(Report *report, const FileFacts *facts, const Machine *machine) {
    Arena *scratch = scratch_begin();
    Diags found = {0};
    if (machine->gpu.number) {
        Deployment deployment = deployment_of(report->survey, facts, machine);
        FileVerdict file = judge_file(&deployment, facts);
        report_driver_warnings(&deployment, &file.verdict, &found);
    } else {
        report_file_under_driver(report->survey, facts, machine, &found);
    }
    scratch_leave(scratch);
    VEC_EACH (Diag *, diag, &found.kept) {
        bool is_skipped_test = (*diag)->kind == DIAG_NO_DRIVER;
        (*diag)->level = is_skipped_test && report->survey->question.is_strict ? LEVEL_ERROR : (*diag)->level;
    }
    size_t before = report->diags->kept.len;
    diags_copy_new(report->diags, &found);
    scratch_free(scratch);
    for (size_t i = before; i < report->diags->kept.len && !machine->gpu.number; i++) {
        if (report->diags->kept.at[i]->level == LEVEL_ERROR) {
            advise_on_driver(report, report->diags->kept.at[i]);
        }
    }
}

static void report_skipped_tests(const Survey *survey, Diags *diags) {
    bool has_driver = false;
    VEC_EACH (const Machine, machine, &survey->question.machines) {
        has_driver |= driver_is_known(machine->driver);
    }
    Files unknown = {0};
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        if (facts_of(survey, file)->modules && !facts_of(survey, file)->toolkit && !file->code->is_ptx_file) {
            add_file(&unknown, file);
        }
    }
    if (has_driver && unknown.count) {
        Diag *diag =
            diag_add(diags, survey->question.is_strict ? LEVEL_ERROR : LEVEL_NOTE, DIAG_UNKNOWN_TOOLKIT,
                     "skipped the test that the driver is new enough for the toolkit, as %s %s not "
                     "tell which built it",
                     files_prose(unknown), unknown.count == 1 ? "does" : "do");
        diag->status = STATUS_NO;
        diag->note = "advisories that name a toolkit were skipped too";
        diag->help = "name the toolkit with --cuda";
    }
}

static void report_mixed_toolkits(const Survey *survey, Diags *diags) {
    IntVec majors = {0};
    StrVec examples = {0};
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        const FileFacts *facts = facts_of(survey, file);
        int major = facts->modules && facts->toolkit ? facts->toolkit->entry.version.part[0] : 0;
        VEC_EACH (const int, other, &majors) {
            major = major == *other ? 0 : major;
        }
        if (major) {
            VEC_PUSH(&majors, major);
            VEC_PUSH(&examples,
                     str_format("CUDA %d (%s)", major, file->package ? file->package : file->path));
        }
    }
    if (majors.len > 1) {
        diag_add(diags, LEVEL_NOTE, DIAG_MIXED_TOOLKITS, "these files come from %s",
                 str_join_prose(&examples, "and"))
            ->note =
            "each major release has its own runtime libraries, and the newest sets the lowest driver";
    }
}

static void report_no_code(const Survey *survey, Diags *diags) {
    for (size_t i = 0; i < survey->inventory->codes.len; i++) {
        if (survey->facts[i].modules || why_unjudged(&survey->facts[i])) {
            return;
        }
    }
    if (survey->question.is_strict && survey->inventory->files.len) {
        diag_error(diags, DIAG_MISSING_CODE, "no GPU code was found");
    }
}

void report_survey(const Survey *survey, Diags *diags) {
    Report report = {.survey = survey, .diags = diags};
    VEC_EACH (const Machine, machine, &survey->question.machines) {
        if (machine->gpu.number) {
            report_gpu(&report, machine);
        }
        for (size_t i = 0; i < survey->inventory->codes.len; i++) {
            if (survey->facts[i].modules) {
                report_driver(&report, &survey->facts[i], machine);
            }
        }
    }
    report_skipped_tests(survey, diags);
    report_mixed_toolkits(survey, diags);
    report_no_code(survey, diags);
}

static void report_unjudged_file(const FileFacts *facts, const char *path, Level level, Diags *diags) {
    const char *why = why_unjudged(facts);
    if (!why) {
        diag_add(diags, level, DIAG_NO_VERDICT,
                 "the verdict on %s leaves out %zu of its modules, of a kind that is not known here", path,
                 facts->code->unknown_modules);
        return;
    }
    diag_add(diags, level, DIAG_NO_VERDICT, "cannot judge %s: %s", path, why)->help =
        facts->code->is_quick && !facts->code->unknown_modules ? "leave out --quick" : NULL;
}

bool report_unjudged(const Survey *survey, Diags *diags) {
    size_t errors = diags_errors(diags);
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        const FileFacts *facts = facts_of(survey, file);
        bool is_whole = why_unjudged(facts);
        Level level =
            survey->question.is_strict || (is_whole && file->is_named) ? LEVEL_ERROR : LEVEL_WARNING;
        if (survey_has_gpus(survey) && (is_whole || file->code->unknown_modules) &&
            !diags_count_unkept(diags, level)) {
            report_unjudged_file(facts, file->path, level, diags);
        }
    }
    return diags_errors(diags) == errors;
}
