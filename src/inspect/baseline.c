#include "inspect/baseline.h"

#include "arch/arch.h"

/* A folder may hold a file for each GPU, so that none is served by all. */
typedef enum { SERVED_BY_NONE, SERVED_BY_SOME, SERVED_IN_PART, SERVED_BY_ALL } Service;

/* The files whose verdict is `from` or worse. Nobody may rely on what runs unpromised. */
static size_t count_failing(const SiteSummary *summary, Runs from) {
    return summary->files[RUNS_NO] + summary->unpromised + (from == RUNS_PARTIAL ? summary->files[from] : 0);
}

static Service service_of(const SiteSummary *summary) {
    size_t unserved = count_failing(summary, RUNS_NO);
    return unserved == summary->judged     ? SERVED_BY_NONE
           : unserved                      ? SERVED_BY_SOME
           : summary->runs == RUNS_PARTIAL ? SERVED_IN_PART
                                           : SERVED_BY_ALL;
}

/* Files have no lasting names, so one that stopped running shows as one fewer that runs and one more that
 * does not. A file that was only added or taken away changes one of the two counts. */
static bool has_lost_file(const SiteSummary *before, const SiteSummary *after, Runs from) {
    size_t failed = count_failing(before, from);
    size_t failing = count_failing(after, from);
    return failing > failed && after->judged + failed < before->judged + failing;
}

static bool has_lost_module(const SiteSummary *before, const SiteSummary *after) {
    return after->failing_modules > before->failing_modules &&
           after->running_modules < before->running_modules;
}

static bool is_worse(const SiteSummary *before, const SiteSummary *after) {
    return service_of(after) < service_of(before) || has_lost_file(before, after, RUNS_NO) ||
           has_lost_file(before, after, RUNS_PARTIAL) || has_lost_module(before, after);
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
    if (count_judged_files(old)) {
        return true;
    }
    diag_error(diags, DIAG_NO_VERDICT, "the baseline %s has no GPU code to compare with", old_path);
    return false;
}

Comparison compare_with_baseline(const Survey *survey, const Survey *old) {
    Comparison comparison = {.old_driver = survey_lowest_driver(old),
                             .new_driver = survey_lowest_driver(survey),
                             .is_strict = survey->question.is_strict};
    bool is_seen[FUTURE_GPU] = {false};
    CodeVec codes = {0};
    add_targets(old->inventory, is_seen, &codes);
    add_targets(survey->inventory, is_seen, &codes);
    IntVec gpus = gpus_in_question(survey->question.context->policy, &codes);
    VEC_EACH (const int, gpu, &gpus) {
        SiteSummary before = summary_at(old, &(Machine){.gpu = {"", *gpu}});
        SiteSummary after = summary_at(survey, &(Machine){.gpu = {"", *gpu}});
        if (is_worse(&before, &after)) {
            VEC_PUSH(&comparison.lost, *gpu);
        } else if (is_worse(&after, &before)) {
            VEC_PUSH(&comparison.gained, *gpu);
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
    Version before = comparison->old_driver.branch;
    Version after = comparison->new_driver.branch;
    if (version_known(before) && version_compare(after, before) > 0) {
        diag_error(diags, DIAG_REGRESSION, "the lowest driver rose from %s to %s", before.text, after.text)
            ->note = comparison->old_driver.is_exact
                         ? NULL
                         : str_format("a file of %s does not tell its toolkit", old_path);
    } else if (!comparison->new_driver.is_exact || !comparison->old_driver.is_exact) {
        diag_add(diags, comparison->is_strict ? LEVEL_ERROR : LEVEL_NOTE, DIAG_UNKNOWN_TOOLKIT,
                 "the lowest driver may have changed: a file does not tell which toolkit built it")
            ->status = STATUS_NO;
    }
}
