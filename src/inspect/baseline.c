/* --baseline: which GPUs a build lost or gained, and the sizes that are shown with or without it. */
#include "inspect/survey.h"

/* One build on one GPU. */
typedef struct {
    size_t files;
    size_t dead;   /* that do not run; nobody may rely on what runs unpromised */
    size_t flawed; /* those, and the ones that run in part */
    Summary summary;
} Standing;

/* A desktop build's PTX happens to serve Jetsons, and a newer toolkit must not count as their loss. */
static Standing standing_of(const Survey *survey, int gpu) {
    Machine machine = {.gpu = {"", gpu}, .has_any_jetpack = true};
    Summary summary = {0};
    VEC_EACH (const FileFacts, facts, &survey->facts) {
        if (facts->modules) {
            Verdict verdict = verdict_of(&facts->judged, &machine);
            summary_add(&summary, facts, &verdict);
        }
    }
    size_t dead = summary.files[RUNS_NO] + summary.unpromised;
    return (Standing){survey->judged_files, dead, dead + summary.files[RUNS_PARTIAL], summary};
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
           (after.summary.failing_modules > before.summary.failing_modules &&
            after.summary.running_modules < before.summary.running_modules);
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

Comparison compare_with_baseline(const Survey *survey, const Survey *old, const char *old_path) {
    Comparison comparison = {.old_path = old_path, .old_driver = old->lowest_driver};
    bool is_seen[NUMBERS] = {false};
    CodeVec codes = {0};
    add_targets(old->inventory, is_seen, &codes);
    add_targets(survey->inventory, is_seen, &codes);
    IntVec gpus = gpus_in_question(survey->question.settings->policy, &codes);
    VEC_EACH (const int, gpu, &gpus) {
        Standing before = standing_of(old, *gpu);
        Standing after = standing_of(survey, *gpu);
        if (is_worse(before, after)) {
            VEC_PUSH(&comparison.lost, *gpu);
        } else if (is_worse(after, before)) {
            VEC_PUSH(&comparison.gained, *gpu);
        }
    }
    return comparison;
}

void report_comparison(const Survey *survey, const Comparison *comparison, Diags *diags) {
    if (comparison->lost.len) {
        diag_error(diags, DIAG_REGRESSION, "%s served %s, and this build does not, or only in part",
                   comparison->old_path, gpus_prose(survey->question.settings->policy, &comparison->lost));
    }
    LowestDriver before = comparison->old_driver;
    LowestDriver after = survey->lowest_driver;
    if (version_known(before.version) && version_compare(after.version, before.version) > 0) {
        Diag *diag = diag_error(diags, DIAG_REGRESSION, "the lowest driver rose from %s to %s",
                                before.version.text, after.version.text);
        if (before.is_inexact) {
            diag->note = str_format("a file of %s does not tell its toolkit", comparison->old_path);
        }
    } else if (before.is_inexact || after.is_inexact) {
        diag_add(diags, survey->question.is_strict ? LEVEL_ERROR : LEVEL_NOTE, DIAG_UNKNOWN_TOOLKIT,
                 "the lowest driver may have changed: a file does not tell which toolkit built it")
            ->status = STATUS_NO;
    }
}

/* The bytes of each target */

/* Past this, a file is no build of a list, and is taken to need all its code. */
enum { MOST_GROUPS = 256, MOST_IMAGES = 256 };

static bool is_from_list(Role role) {
    return role != ROLE_STUB && role != ROLE_RUNTIME && role != ROLE_EMBEDDED;
}

/* Code is needless only where no module of the file needs it. */
static CodeVec needed_codes(const Policy *policy, const FileCode *code) {
    Arena *scratch = scratch_begin();
    CodeVec needed = {0};
    VEC_EACH (const ModuleGroup, group, &code->groups) {
        CodeVec codes = is_from_list(group->role) ? codes_of_images(policy, &group->images) : (CodeVec){0};
        if (codes.len > 1 && codes.len <= MOST_IMAGES && code->groups.len <= MOST_GROUPS) {
            codes = codes_minimal(policy, &codes);
        }
        codes_append(&needed, &codes);
    }
    codes_normalise(&needed);
    scratch_leave(scratch);
    CodeVec kept = {0};
    codes_append(&kept, &needed);
    scratch_free(scratch);
    return kept;
}

/* PTX that only moves to another number is no saving. */
static bool is_needed(const Policy *policy, const CodeVec *needed, const Tally *tally,
                      const TallyVec *tallies) {
    Code code = code_make(policy, tally->kind, tally->target, NULL);
    bool is_newest_ptx = tally->kind == CODE_PTX && tally->target.suffix == SUFFIX_NONE;
    VEC_EACH (const Tally, other, tallies) {
        is_newest_ptx &= !is_from_list(other->role) || other->kind != CODE_PTX ||
                         other->target.suffix != SUFFIX_NONE || other->target.number <= tally->target.number;
    }
    return !is_from_list(tally->role) || is_newest_ptx || codes_have(needed, &code);
}

static TargetSize *size_for(TargetSizeVec *sizes, const Tally *tally) {
    VEC_EACH (TargetSize, size, sizes) {
        if (size->kind == tally->kind && target_equal(size->target, tally->target)) {
            return size;
        }
    }
    VEC_PUSH(sizes, (TargetSize){.kind = tally->kind, .target = tally->target});
    return VEC_LAST(sizes);
}

static void add_files(const Policy *policy, const Inventory *inventory, TargetSizeVec *sizes) {
    CodeVec *needed = arena_alloc(inventory->codes.len * sizeof *needed);
    for (size_t i = 0; i < inventory->codes.len; i++) {
        needed[i] = needed_codes(policy, inventory->codes.at[i]);
    }
    VEC_EACH (const BuiltFile, file, &inventory->files) {
        VEC_EACH (const Tally, tally, &file->tallies) {
            if (tally->role != ROLE_STUB) {
                TargetSize *size = size_for(sizes, tally);
                size->bytes += tally->bytes;
                size->needless +=
                    is_needed(policy, &needed[file->code->index], tally, &file->tallies) ? 0 : tally->bytes;
            }
        }
    }
}

static int compare_sizes(const void *left, const void *right) {
    const TargetSize *a = left;
    const TargetSize *b = right;
    int order = target_compare(a->target, b->target);
    return order ? order : (int)a->kind - (int)b->kind;
}

TargetSizeVec sizes_of(const Survey *survey, const Inventory *old) {
    TargetSizeVec sizes = {0};
    if (survey->facts.len) {
        add_files(survey->question.settings->policy, survey->inventory, &sizes);
    }
    VEC_EACH (const BuiltFile, file, &old->files) {
        VEC_EACH (const Tally, tally, &file->tallies) {
            if (tally->role != ROLE_STUB) {
                size_for(&sizes, tally)->old_bytes += tally->bytes;
            }
        }
    }
    VEC_SORT(&sizes, compare_sizes);
    return sizes;
}
