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
    Verdict verdict; /* of the first */
} Failure;

typedef VEC(Failure) FailureVec;

typedef struct {
    const Survey *survey;
    Diags *diags;
    VEC(const Module *) searched;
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

static bool has_same_cause(const Verdict *a, const Verdict *b) {
    if (a->runs != b->runs || a->obstacle != b->obstacle || a->advisory != b->advisory) {
        return false;
    }
    if (a->obstacle == OBSTACLE_DRIVER_TOO_OLD_FOR_TOOLKIT || a->obstacle == OBSTACLE_JETPACK) {
        return a->code->toolkit->entry.version.part[0] == b->code->toolkit->entry.version.part[0];
    }
    return a->obstacle != OBSTACLE_PTX_TOO_NEW || version_compare(a->image.ptx_isa, b->image.ptx_isa) == 0;
}

static void add_failure(FailureVec *failures, const BuiltFile *file, const Verdict *verdict) {
    VEC_EACH (Failure, failure, failures) {
        if (has_same_cause(&failure->verdict, verdict)) {
            add_file(&failure->files, file);
            return;
        }
    }
    VEC_PUSH(failures, (Failure){{file, 1}, *verdict});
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
        advise(report, driver_help(report->survey), diag);
    }
}

static void advise_on_build(Report *report, const FileFacts *facts, const Module *refused, Diag *diag) {
    VEC_EACH (const Module *, searched, &report->searched) {
        if (*searched == refused) {
            return;
        }
    }
    if (!diag->help && report->searched.len < MOST_SEARCHES) {
        VEC_PUSH(&report->searched, refused);
        const char *advice = build_help(report->survey, facts, refused);
        report->has_searched_drivers |= advice && report->survey->inventory->files.len == 1;
        advise(report, advice, diag);
    }
}

/* Whether the module would have an image for the GPU but for its device link. */
static bool was_lost_in_link(const Verdict *verdict) {
    const GpuCode *code = verdict->code;
    const GpuCode *unlinked =
        gpu_code_of(code->rules, code->platform, code->toolkit, verdict->refused->images);
    return verdict->refused->is_link_input && verdict_of(unlinked, verdict->machine).image.target.number;
}

/* Returns whether another list may help. A file that chooses among its modules has no one list. */
static bool explain_missing_image(const FileFacts *facts, const Verdict *verdict, Diag *diag) {
    const ModuleGroup *refused = facts->groups.at[verdict->refused - facts->judged.modules.at];
    bool has_lto = false;
    VEC_EACH (const Image, image, &refused->images) {
        has_lto |= image->kind == CODE_LTO && refused->role < ROLE_LINKED;
    }
    if (facts->judged.chooses) {
        diag->note = str_format("it chooses among its modules, and is not made for that GPU: %zu of %zu run",
                                count_running(verdict), facts->modules);
    } else if (has_lto) {
        diag->note = "its LTO code runs only after a device link with -dlto";
    } else if (was_lost_in_link(verdict)) {
        diag->note = "its device link was for a target that took no code from the compiles";
        diag->help = "give the device link the same targets as the compiles";
    } else {
        diag->note =
            specific_code_note(facts->judged.rules->policy, &refused->images, verdict->machine->gpu.number);
    }
    return !facts->judged.chooses && !has_lto;
}

static const char *subject_of(const FileFacts *facts, const Failure *failure) {
    if (failure->verdict.runs != RUNS_PARTIAL) {
        return files_prose(failure->files);
    }
    return failure->files.count > 1
               ? str_format("parts of %s", files_prose(failure->files))
               : str_format("part of %s (%zu of %zu modules)", failure->files.first->path,
                            facts->modules - count_running(&failure->verdict), facts->modules);
}

/* Whether the best of drivers would leave the file without an image. */
static bool lacks_image_too(const Verdict *verdict, Verdict *left) {
    *left = verdict_of(verdict->code, &(Machine){.gpu = verdict->machine->gpu});
    left->machine = verdict->machine;
    return left->obstacle == OBSTACLE_NO_KERNEL_IMAGE && verdict_fails(left);
}

static bool fails_under_any_driver(const FileFacts *facts) {
    VEC_EACH (const Verdict, verdict, &facts->verdicts) {
        if (verdict->obstacle == OBSTACLE_JETPACK || lacks_image_too(verdict, &(Verdict){0})) {
            return true;
        }
    }
    return false;
}

/* Nobody rebuilds installed packages over a warning, or for a driver. */
static void report_failure(Report *report, const Failure *failure) {
    const FileFacts *facts = facts_of(report->survey, failure->files.first);
    const Verdict *verdict = &failure->verdict;
    Level level = verdict_fails(verdict) ? LEVEL_ERROR : LEVEL_WARNING;
    Diag *diag = report_obstacle(verdict, subject_of(facts, failure), level, report->diags);
    bool is_alone = report->survey->inventory->files.len == 1;
    bool is_about_driver = verdict->obstacle < OBSTACLE_NO_KERNEL_IMAGE;
    bool may_be_rebuilt = (is_alone || !is_about_driver) && !facts->judged.chooses;
    if (verdict->obstacle == OBSTACLE_NO_KERNEL_IMAGE) {
        may_be_rebuilt = explain_missing_image(facts, verdict, diag);
        if (diag->note && failure->files.count > 1) {
            diag->note = str_format("of %s: %s", failure->files.first->path, diag->note);
        }
    }
    if (may_be_rebuilt && (level == LEVEL_ERROR || (is_alone && !failure->files.first->package))) {
        advise_on_build(report, facts, verdict->refused, diag);
    }
    if (is_about_driver && !(is_alone && fails_under_any_driver(facts))) {
        advise_on_driver(report, diag);
    } else if (is_about_driver && !diag->help && lacks_image_too(verdict, &(Verdict){0})) {
        diag->note = "another driver would not help: it has no code for that GPU either";
    }
}

/* One file gets one whole fix. Several get one for the driver, so what that leaves must be said too. */
static void report_gpu(Report *report, size_t machine) {
    const Survey *survey = report->survey;
    FailureVec failures = {0};
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        const FileFacts *facts = facts_of(survey, file);
        const Verdict *verdict = facts->modules ? &facts->verdicts.at[machine] : NULL;
        if (!verdict || !verdict->obstacle) {
            continue;
        }
        add_failure(&failures, file, verdict);
        Verdict left;
        if (verdict->obstacle < OBSTACLE_NO_KERNEL_IMAGE && survey->inventory->files.len > 1 &&
            lacks_image_too(verdict, &left)) {
            add_failure(&failures, file, &left);
        }
    }
    VEC_EACH (const Failure, failure, &failures) {
        report_failure(report, failure);
    }
}

/* The caveats of a verdict on a GPU, or all that stands against a driver alone. */
static void report_driver(Report *report, const Verdict *verdict) {
    Arena *scratch = scratch_begin();
    Diags found = {0};
    bool has_gpu = verdict->machine->gpu.number;
    if (has_gpu) {
        report_caveats(verdict, &found);
    } else {
        report_verdict(verdict, NULL, &found);
    }
    scratch_leave(scratch);
    VEC_EACH (Diag *, diag, &found.kept) {
        if ((*diag)->kind == DIAG_NO_DRIVER && report->survey->question.is_strict) {
            (*diag)->level = LEVEL_ERROR;
        }
    }
    size_t before = report->diags->kept.len;
    diags_copy_new(report->diags, &found);
    scratch_free(scratch);
    for (size_t i = before; i < report->diags->kept.len; i++) {
        Diag *diag = report->diags->kept.at[i];
        if (diag->kind == DIAG_UNPROMISED) {
            diag->help = unpromised_help(verdict);
        } else if (!has_gpu && diag->level == LEVEL_ERROR) {
            advise_on_driver(report, diag);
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
        if (facts_of(survey, file)->modules && !facts_of(survey, file)->judged.toolkit &&
            !file->code->is_ptx_file) {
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
        int major =
            facts->modules && facts->judged.toolkit ? facts->judged.toolkit->entry.version.part[0] : 0;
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
    for (size_t machine = 0; machine < survey->question.machines.len; machine++) {
        if (survey_has_gpus(survey)) {
            report_gpu(&report, machine);
        }
        for (size_t i = 0; i < survey->inventory->codes.len; i++) {
            if (survey->facts[i].modules) {
                report_driver(&report, &survey->facts[i].verdicts.at[machine]);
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
