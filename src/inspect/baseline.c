#include "inspect/baseline.h"

#include "arch/arch.h"

/* One build on one GPU. */
typedef struct {
    size_t files;
    size_t dead;   /* that do not run; nobody may rely on what runs unpromised */
    size_t flawed; /* those, and the ones that run in part */
    const Summary *summary;
} Standing;

static Standing standing_of(const Survey *survey, size_t machine) {
    const Summary *summary = &survey->summaries[machine];
    size_t dead = summary->files[RUNS_NO] + summary->unpromised;
    return (Standing){survey->judged_files, dead, dead + summary->files[RUNS_PARTIAL], summary};
}

/* Files have no lasting names, so one that stopped running shows as one fewer that runs and one more that
 * does not. A file that was only added or taken away changes one of the two counts. */
static bool has_lost_file(size_t had, size_t failed, size_t has, size_t failing) {
    return failing > failed && has + failed < had + failing;
}

/* Some files run, all do, and all do in whole. A folder may hold a file for each GPU, and reach only the
 * first. */
static int steps_reached(Standing standing) {
    return standing.dead == standing.files ? 0 : 1 + !standing.dead + !standing.flawed;
}

static bool is_worse(Standing before, Standing after) {
    return steps_reached(after) < steps_reached(before) ||
           has_lost_file(before.files, before.dead, after.files, after.dead) ||
           has_lost_file(before.files, before.flawed, after.files, after.flawed) ||
           (after.summary->failing_modules > before.summary->failing_modules &&
            after.summary->running_modules < before.summary->running_modules);
}

/* A desktop build's PTX happens to serve Jetsons, and a newer toolkit must not count as their loss. */
static Survey survey_on(const Survey *survey, const IntVec *gpus) {
    SurveyQuestion question = survey->question;
    question.machines = (MachineVec){0};
    VEC_EACH (const int, gpu, gpus) {
        VEC_PUSH(&question.machines, (Machine){.gpu = {"", *gpu}, .has_any_jetpack = true});
    }
    return survey_of(&question, survey->inventory);
}

static void add_targets(const Inventory *inventory, bool *is_seen, CodeVec *codes) {
    VEC_EACH (const BuiltFile, file, &inventory->files) {
        VEC_EACH (const Tally, tally, &file->tallies) {
            if (!is_seen[tally->target.number]) {
                VEC_PUSH(codes, (Code){tally->kind, tally->target, tally->target, NULL});
            }
            is_seen[tally->target.number] = true;
        }
    }
}

bool check_baseline(const Survey *old, const char *old_path, Diags *diags) {
    if (old->judged_files) {
        return true;
    }
    diag_error(diags, DIAG_NO_VERDICT, "the baseline %s has no GPU code to compare with", old_path);
    return false;
}

Comparison compare_with_baseline(const Survey *survey, const Survey *old) {
    Comparison comparison = {.old_driver = old->lowest_driver,
                             .new_driver = survey->lowest_driver,
                             .is_strict = survey->question.is_strict};
    bool is_seen[FUTURE_GPU] = {false};
    CodeVec codes = {0};
    add_targets(old->inventory, is_seen, &codes);
    add_targets(survey->inventory, is_seen, &codes);
    IntVec gpus = gpus_in_question(survey->question.settings->policy, &codes);
    Survey before = survey_on(old, &gpus);
    Survey after = survey_on(survey, &gpus);
    for (size_t i = 0; i < gpus.len; i++) {
        if (is_worse(standing_of(&before, i), standing_of(&after, i))) {
            VEC_PUSH(&comparison.lost, gpus.at[i]);
        } else if (is_worse(standing_of(&after, i), standing_of(&before, i))) {
            VEC_PUSH(&comparison.gained, gpus.at[i]);
        }
    }
    return comparison;
}

void report_comparison(const Policy *policy, const Comparison *comparison, const char *old_path,
                       Diags *diags) {
    if (comparison->lost.len) {
        diag_error(diags, DIAG_REGRESSION, "%s served %s, and this build does not, or only in part", old_path,
                   gpus_prose(policy, &comparison->lost));
    }
    Version before = comparison->old_driver.version;
    Version after = comparison->new_driver.version;
    if (version_known(before) && version_compare(after, before) > 0) {
        diag_error(diags, DIAG_REGRESSION, "the lowest driver rose from %s to %s", before.text, after.text)
            ->note = !comparison->old_driver.is_inexact
                         ? NULL
                         : str_format("a file of %s does not tell its toolkit", old_path);
    } else if (comparison->new_driver.is_inexact || comparison->old_driver.is_inexact) {
        diag_add(diags, comparison->is_strict ? LEVEL_ERROR : LEVEL_NOTE, DIAG_UNKNOWN_TOOLKIT,
                 "the lowest driver may have changed: a file does not tell which toolkit built it")
            ->status = STATUS_NO;
    }
}
