#include "front_end/question.h"

#include "os/os.h"

CommandQuestion command_question(const Settings *context, RewriteSettings settings, const Command *command,
                                 bool is_shim) {
    CommandQuestion question = {request_for(context, NULL), settings, *command, is_shim};
    question.request.advice = ADVICE_ERRORS;
    question.request.makes_no_sass = command->makes_no_sass;
    if (!settings.default_list.len) {
        question.settings.default_list = context->policy->default_list;
    }
    return question;
}

bool command_needs_judging(const Command *command, bool has_settings) {
    return command->unseen ||
           ((command->arch_options.len || has_settings) && !command->informs && command->words.len);
}

static bool needs_flags(const CommandQuestion *question) {
    return rewrite_list_for(&question->settings, &question->command);
}

bool command_can_be_judged(const CommandQuestion *question) {
    const Toolkit *toolkit = question->request.toolkit;
    return needs_flags(question) || (toolkit && toolkit->basis != TOOLKIT_ASSUMED);
}

Invocation judge_command(const CommandQuestion *question, Diags *diags) {
    Command changed = command_copy(&question->command);
    return rewrite_command(&question->request, &question->settings, &changed, diags);
}

void judge_unseen_command(const CommandQuestion *question, Diags *diags) {
    if (needs_flags(question) || question->request.rules->allow.len) {
        diag_warning(diags, DIAG_OPTIONS_FILE, "the command goes to nvcc as it is, because %s",
                     question->command.unseen);
    }
}

static bool has_error_advisory(const Policy *policy) {
    VEC_EACH (const Advisory, advisory, &policy->advisories) {
        if (advisory->level == ADVISORY_ERROR) {
            return true;
        }
    }
    return false;
}

bool judge_without_toolkit(const CommandQuestion *question, Nvcc nvcc, const NvccQuestion *asked,
                           Diags *diags) {
    const Policy *policy = question->request.rules->policy;
    const char *note = str_format("it was found through %s", nvcc.origin);
    if (needs_flags(question) || policy->allow.len || has_error_advisory(policy)) {
        diag_error(diags, DIAG_NO_NVCC, "%s", asked->failure)->note = note;
        return false;
    }
    if (asked->timed_out) {
        diag_warning(diags, DIAG_NO_NVCC, "%s; its flags were not checked", asked->failure)->note = note;
    }
    return true;
}

void judge_parent(const char *parent, Nvcc nvcc, Diags *diags) {
    if (!program_is_compiler_cache(parent)) {
        return;
    }
    const char *words[] = {"shim", "DIR", "--nvcc", nvcc.path};
    Diag *diag = diag_warning(diags, DIAG_CACHE, "the flags were changed behind %s, which cannot see that",
                              path_program_name(parent));
    diag->note = "after a change of settings it can return an object that was built for other targets";
    diag->help =
        str_format("build from clean with a shim in its place; `nvcc-arch %s` makes one with these settings",
                   os_traits.command_line(&(StrVec){words, COUNT_OF(words), 0}));
}
