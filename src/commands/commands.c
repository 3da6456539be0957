#include "commands/commands.h"

#include "base/base.h"
#include "commands/help.h"

static Status run_help(const Options *options, Output *out);

static const CliCommand help_command = {
    .name = "help",
    .run = run_help,
    .operands = "[COMMAND | lists]",
    .summary = "how to use it",
    .details = "`nvcc-arch -h` is nvcc's help.\n",
};

static const CliCommand *const commands[] = {
    &flags_command,   &check_command, &plan_command,   &list_command,    &explain_command, &doctor_command,
    &inspect_command, &shim_command,  &policy_command, &version_command, &help_command,    NULL,
};

/* Null, after a usage error, where there is none of that name. */
static const CliCommand *find_command(const char *name, Diags *diags) {
    if (str_equal(name, cmake_command.name)) {
        return &cmake_command;
    }
    Spelling spelling = spelling_start(name);
    for (const CliCommand *const *command = commands; *command; command++) {
        if (str_equal((*command)->name, name)) {
            return *command;
        }
        spelling_offer(&spelling, (*command)->name);
    }
    diag_error(diags, DIAG_USAGE, "there is no command \"%s\"", str_brief(name))->help =
        spelling.best ? str_format("did you mean `nvcc-arch %s`?", spelling.best)
                      : "`nvcc-arch help` lists the commands";
    return NULL;
}

static Status show_help(const char *text, Output *out) {
    buf_add(&out->text, text);
    json_string(&out->json, "help", text);
    return diags_errors(&out->diags) ? STATUS_UNSURE : STATUS_YES;
}

static Status run_help(const Options *options, Output *out) {
    if (!expect_operands(options, 0, 1, &out->diags)) {
        return STATUS_UNSURE;
    }
    const char *topic = options->operands.len ? options->operands.at[0] : NULL;
    if (!topic || str_equal(topic, "lists")) {
        return show_help(topic ? lists_help : overview_help(commands), out);
    }
    const CliCommand *command = find_command(topic, &out->diags);
    return show_help(command ? command_help(command) : "", out);
}

static Status run(const CliCommand *command, const Options *options, Output *out) {
    if (option_value(options, OPTION_HELP)) {
        return show_help(command_help(command), out);
    }
    if (!command->takes_many_toolkits && option_values(options, OPTION_CUDA).len > 1) {
        diag_error(&out->diags, DIAG_USAGE, "%s takes one toolkit in --cuda", command->name);
    }
    Status status = diags_errors(&out->diags) ? STATUS_UNSURE : command->run(options, out);
    if (command->finish) {
        command->finish(options, out, status);
    }
    return status;
}

Status cli_run_command(const StrVec *arguments) {
    Output out = {0};
    const CliCommand *command = find_command(arguments->at[0], &out.diags);
    Diags ignored = {0};
    StrVec rest = str_vec_from(arguments, 1);
    Options options = options_parse(&rest, command ? command->options : 0, command ? &out.diags : &ignored);
    out.offers_fixes = command && command->offers_fixes;
    out.as_json = option_value(&options, OPTION_JSON);
    prepare_for_exhaustion(out.as_json);
    return print_result(&out, command ? run(command, &options, &out) : STATUS_UNSURE);
}
