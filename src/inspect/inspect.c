/* `inspect`: the GPU code in built files, and where it runs. */
#include "inspect/internal.h"

#include "cli/cli.h"
#include "inspect/survey_report.h"
#include "inspect/walk.h"

static bool read_files(const StrVec *paths, const Options *options, Inventory *inventory, Diags *diags) {
    WalkOptions how = {is_given(options, OPTION_EXPECT), is_given(options, OPTION_STRICT),
                       is_given(options, OPTION_QUICK), show_progress};
    StrVec expanded = os_expand_wildcards(paths);
    bool is_read = walk_paths(&expanded, &how, inventory, diags);
    clear_progress();
    return is_read;
}

/* Only the form that is printed is made, since either can be large. */
static void add_file(const Survey *survey, const Expectation *expectation, const BuiltFile *file,
                     bool as_json, Output *out) {
    Arena *scratch = scratch_begin();
    Json json = {.needs_comma = out->json.needs_comma};
    Diags diags = {0};
    json_open_object(&json, NULL);
    if (as_json) {
        json_file(file, &json);
    }
    if (expectation) {
        Mismatch mismatch = compare_with_expected(expectation, facts_of(survey, file));
        report_mismatch(expectation, file, &mismatch, &diags);
        json_strings(&json, "missing", &mismatch.missing);
        json_strings(&json, "extra", &mismatch.extra);
    }
    json_close_object(&json);
    scratch_leave(scratch);
    if (as_json) {
        json_append(&out->json, &json);
    }
    diags_copy_new(&out->diags, &diags);
    scratch_free(scratch);
}

static void compare(const Survey *survey, const Survey *old, const TargetSizeVec *sizes, const char *old_path,
                    Output *out) {
    const Policy *policy = old->question.settings->policy;
    Comparison comparison = compare_with_baseline(survey, old);
    report_comparison(policy, &comparison, old_path, &out->diags);
    draw_comparison(policy, &comparison, sizes, old_path, &out->text);
    json_comparison(&comparison, sizes, old_path, &out->json);
}

static void answer(const Survey *survey, const Expectation *expectation, const Survey *old,
                   const Options *options, Output *out) {
    bool as_json = is_given(options, OPTION_JSON);
    const Settings *settings = survey->question.settings;
    TargetSizeVec sizes = settings
                              ? sizes_of(settings->policy, survey->inventory, old ? old->inventory : NULL)
                              : (TargetSizeVec){0};
    json_open_array(&out->json, "files");
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        add_file(survey, is_given(options, OPTION_EXPECT) ? expectation : NULL, file, as_json, out);
    }
    json_close_array(&out->json);
    report_survey(survey, &out->diags);
    if (as_json) {
        json_survey(survey, &sizes, &out->json);
    } else {
        draw_survey(survey, &sizes, is_given(options, OPTION_VERBOSE), &out->text);
    }
    if (old) {
        compare(survey, old, &sizes, option_value(options, OPTION_BASELINE), out);
    }
}

/* --cuda is about the new build alone. Null after an error. */
static const Survey *read_baseline(SurveyQuestion question, const Options *options, Diags *diags) {
    Inventory *inventory = ARENA_NEW(Inventory);
    if (!read_files(&options->values[OPTION_BASELINE], options, inventory, diags)) {
        return NULL;
    }
    question.assumed = NULL;
    Survey *old = ARENA_NEW(Survey);
    *old = survey_of(&question, inventory);
    return check_baseline(old, option_value(options, OPTION_BASELINE), diags) ? old : NULL;
}

static Status run(const Options *options, Output *out) {
    SurveyQuestion question = {0};
    Expectation expectation = {0};
    Inventory inventory = {0};
    const Survey *old = NULL;
    Status status = read_inspect_options(options, &question, &expectation, &out->diags);
    if (status == STATUS_YES && !read_files(&options->operands, options, &inventory, &out->diags)) {
        status = STATUS_UNSURE;
    }
    if (status == STATUS_YES && is_given(options, OPTION_BASELINE)) {
        old = read_baseline(question, options, &out->diags);
        status = old ? STATUS_YES : STATUS_UNSURE;
    }
    if (inventory.codes.len * question.machines.len > VERDICT_LIMIT) {
        diag_error(&out->diags, DIAG_USAGE,
                   "%zu different files on %zu machines are more than the limit of %d verdicts",
                   inventory.codes.len, question.machines.len, VERDICT_LIMIT)
            ->help = "inspect the files in parts";
        return STATUS_UNSURE;
    }
    Survey survey = survey_of(&question, &inventory);
    answer(&survey, &expectation, old, options, out);
    status = report_unjudged(&survey, &out->diags) ? status : STATUS_UNSURE;
    return status == STATUS_YES ? status_of(&out->diags) : status;
}

const CliCommand inspect_command = {
    .name = "inspect",
    .run = run,
    .options = OPTION_BIT(OPTION_EXPECT) | OPTION_BIT(OPTION_EXPECT_LINKED) | OPTION_BIT(OPTION_EXTRA) |
               OPTION_BIT(OPTION_STRICT) | OPTION_BIT(OPTION_BASELINE) | OPTION_BIT(OPTION_QUICK) |
               OPTION_BIT(OPTION_VERBOSE) | OPTION_BIT(OPTION_GPU) | OPTION_BIT(OPTION_DRIVER),
    .operands = "FILE...",
    .summary = "the GPU code in built files, and where it runs",
    .details =
        "Reads objects, programs and libraries of Linux and Windows, .fatbin, .cubin and .ptx files, and\n"
        "folders, wheels, conda packages, tar files and container images that hold them. It needs no "
        "toolkit.\n"
        "Without --gpu, a fleet, --expect or --baseline, it judges the files against this machine's GPUs.\n"
        "--cuda says which toolkit built them.\n",
};
