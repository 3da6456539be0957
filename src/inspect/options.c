/* From the options of `inspect` to its questions. */
#include "inspect/internal.h"

#include "cli/cli.h"
#include "inspect/origin.h"
#include "verdict/verdict.h"

static bool check_usage(const Options *options, Diags *diags) {
    if (is_given(options, OPTION_EXPECT_LINKED) && !is_given(options, OPTION_EXPECT)) {
        diag_error(diags, DIAG_USAGE, "--expect-linked needs a list in --expect");
    }
    if (is_given(options, OPTION_EXTRA) && !is_given(options, OPTION_EXPECT)) {
        diag_error(diags, DIAG_USAGE, "--extra needs a list in --expect");
    }
    if (options->values[OPTION_BASELINE].len > 1) {
        diag_error(diags, DIAG_USAGE, "--baseline takes one file or folder");
    }
    return expect_operands(options, 1, SIZE_MAX, diags) && !diags_errors(diags);
}

/* This machine's GPUs, under the drivers that were named or else its own. */
static MachineVec machines_here(const Settings *settings, const MachineVec *given, bool is_strict,
                                Diags *diags) {
    ThisMachine here = this_machine_probe(settings->rules->catalogue);
    MachineVec machines = this_machine_fill(&here, given, is_strict ? LEVEL_ERROR : LEVEL_WARNING, diags);
    if (machines_have_gpus(&machines)) {
        return machines_distinct(&machines);
    }
    if (!driver_is_known(given->at[0].driver)) {
        return (MachineVec){0};
    }
    if (!here.gpus.len) {
        diag_warning(diags, DIAG_NO_GPU, "there is no GPU here, so only the driver is judged")->help =
            "name one with --gpu";
    }
    return machines;
}

/* A build for other machines must not fail --expect or --baseline because of the GPU in this one. */
static MachineVec chosen_sites(const Settings *settings, const Options *options, Diags *diags) {
    bool is_check = is_given(options, OPTION_EXPECT);
    MachineVec machines =
        given_machines(settings, options, is_check ? WITHOUT_POLICY_FLEET : WITH_POLICY_FLEET, diags);
    if (!machines.len || machines.at[0].gpu.number) {
        return machines;
    }
    bool wants_none = (is_check || is_given(options, OPTION_BASELINE)) && !is_given(options, OPTION_DRIVER);
    return wants_none ? (MachineVec){0}
                      : machines_here(settings, &machines, is_given(options, OPTION_STRICT), diags);
}

/* A major release is enough for verdicts, though not for a list. */
static const Toolkit *assumed_toolkit(const Policy *policy, const Options *options, Diags *diags) {
    const char *text = option_value(options, OPTION_CUDA);
    Version major;
    if (text && !is_given(options, OPTION_EXPECT) && version_parse(text, &major) && major.count == 1 &&
        policy_toolkit(policy, version_make(major.part[0], 0))) {
        return toolkit_of_release(policy, major);
    }
    return text ? toolkit_named(policy, text, diags) : NULL;
}

static Status read_expected_list(const SurveyQuestion *question, const Options *options, OptionId id,
                                 CodeVec *codes, Diags *diags) {
    const Settings *settings = question->settings;
    SourceVec list = list_of(option_setting(options, id).label, str_join(&options->values[id], ";"));
    if (list_has_only_targets(settings->policy, &list) && !is_given(options, OPTION_UNSUPPORTED)) {
        *codes = codes_of_any_toolkit(settings->rules, &list,
                                      is_given(options, OPTION_PTX) ? &settings->ptx : NULL, diags);
    } else {
        const Toolkit *toolkit =
            question->assumed ? question->assumed : find_toolkit(settings->policy, options, diags).toolkit;
        if (!toolkit) {
            return STATUS_UNSURE;
        }
        ToolkitVec toolkits = toolkits_of_one(toolkit);
        BuildQuestion asked = {.request = request_for(settings, NULL), .list = list};
        asked.request.native = native_gpus_for(settings, &toolkits, &list, diags);
        Build build = judge_build(&asked, toolkit);
        diags_append(diags, &build.diags);
        *codes = build.codes;
    }
    *codes = codes_as_stored(codes);
    return status_of(diags);
}

static Status read_expectation(const SurveyQuestion *question, const Options *options,
                               Expectation *expectation, Diags *diags) {
    const char *extra = option_value(options, OPTION_EXTRA);
    expectation->tolerates_any = extra && str_equal_nocase(str_trim(extra), "any");
    expectation->is_linked = is_given(options, OPTION_EXPECT_LINKED);
    expectation->is_strict = question->is_strict;
    Status status = read_expected_list(question, options, OPTION_EXPECT, &expectation->codes, diags);
    if (status != STATUS_YES || !extra || expectation->tolerates_any) {
        return status;
    }
    return read_expected_list(question, options, OPTION_EXTRA, &expectation->tolerated, diags);
}

Status read_inspect_options(const Options *options, SurveyQuestion *question, Expectation *expectation,
                            Diags *diags) {
    question->settings = load_settings(options, diags);
    if (!check_usage(options, diags) || !question->settings) {
        return STATUS_UNSURE;
    }
    question->assumed = assumed_toolkit(question->settings->policy, options, diags);
    question->machines = chosen_sites(question->settings, options, diags);
    question->has_platform = is_given(options, OPTION_PLATFORM);
    question->is_strict = is_given(options, OPTION_STRICT);
    if (diags_errors(diags)) {
        return STATUS_UNSURE;
    }
    return is_given(options, OPTION_EXPECT) ? read_expectation(question, options, expectation, diags)
                                            : STATUS_YES;
}
