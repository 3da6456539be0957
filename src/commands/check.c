/* `check`: every toolkit against every driver and GPU. */

#include "cli/cli.h"
#include "commands/check_drawing.h"
#include "packages/packages.h"
#include "verdict/verdict.h"

static bool find_toolkits(const Policy *policy, const Options *options, ToolkitVec *toolkits, Diags *diags) {
    StrVec texts = option_values(options, OPTION_CUDA);
    VEC_EACH (const char *, text, &texts) {
        toolkits_named(policy, *text, toolkits, diags);
    }
    const Toolkit *installed = texts.len ? NULL : find_toolkit(policy, options, diags).toolkit;
    if (installed) {
        VEC_PUSH(toolkits, *installed);
    }
    return !diags_errors(diags);
}

static void judge_and_draw(const Context *context, BuildQuestion *question, const ToolkitVec *toolkits,
                           Output *out) {
    Drawing drawing = start_drawing(context, question, toolkits, out);
    question->names_toolkit = !drawing.is_one_build;
    VEC_EACH (const Toolkit, toolkit, toolkits) {
        Arena *scratch = scratch_begin();
        Build build = judge_build(question, toolkit);
        scratch_leave(scratch);
        diags_copy_new(&out->diags, &build.diags);
        draw_build(&drawing, &build);
        scratch_free(scratch);
    }
    finish_drawing(&drawing);
}

static Status check(const Context *context, const Options *options, Output *out) {
    if (option_value(options, OPTION_PACKAGE)) {
        MachineVec machines = given_machines(context, options, WITH_POLICY_FLEET, &out->diags);
        return check_package(context, options, &machines, out);
    }
    ToolkitVec toolkits = {0};
    if (!find_toolkits(context->policy, options, &toolkits, &out->diags)) {
        return STATUS_UNSURE;
    }
    BuildQuestion question = {.list = given_list(context->policy, options),
                              .machines = given_machines(context, options, WITH_POLICY_FLEET, &out->diags),
                              .looks_ahead = true};
    if (!read_request(context, options, &question.request, &out->diags)) {
        return STATUS_UNSURE;
    }
    question.request.native = native_gpus_for(context, &toolkits, &question.list, &out->diags);
    judge_and_draw(context, &question, &toolkits, out);
    if (diags_errors(&out->diags)) {
        offer_fixes(out, fixes_on_this_machine(&question, &toolkits, options));
    }
    return status_of(&out->diags);
}

static Status run(const Options *options, Output *out) {
    const Context *context = load_context(options, &out->diags);
    json_open_array(&out->json, "verdicts");
    Status status = context ? check(context, options, out) : STATUS_UNSURE;
    json_close_array(&out->json);
    return status;
}

const CliCommand check_command = {
    .name = "check",
    .run = run,
    .options = OPTION_BIT(OPTION_GPU) | OPTION_BIT(OPTION_DRIVER) | OPTION_BIT(OPTION_ORIGIN) |
               OPTION_BIT(OPTION_PACKAGE) | OPTION_BIT(OPTION_CPU) | CHOICE_OPTIONS,
    .offers_fixes = true,
    .takes_many_toolkits = true,
    .operands = "[LIST]",
    .summary = "validate a list; show which GPUs and drivers it serves",
    .details = "--cuda, --driver and --gpu may be repeated or comma-separated, and --cuda takes a range "
               "(LOW..HIGH).\n"
               "Every combination is judged, and the exit status is 1 if any fails.\n",
};
