/* One run of the front end: whether the command needs judging, with what, and what is said of it. */
#include "front_end/internal.h"

#include "os/os.h"

static void find_gpus(const Call *call, CommandQuestion *question, Diags *diags) {
    Request *request = &question->request;
    Command *command = &question->command;
    if (call->options.frozen) {
        request->native = call->options.frozen->native;
        command->misses_gpus = true;
    } else if (rewrite_needs_gpus(request, question->settings, command)) {
        ThisMachine machine = this_machine_probe(request->rules->catalogue);
        request->native = rewrite_list_for(question->settings, command) ? native_gpus(&machine, diags)
                                                                        : this_machine_native(&machine);
        command->misses_gpus = machine.gpus_from_pci;
    }
}

static void warn_of_cache(Nvcc nvcc, Diags *diags) {
    const char *parent = os_parent_program();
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

static Status judge(const Call *call, CommandQuestion *question, Invocation *invocation, Diags *diags) {
    find_gpus(call, question, diags);
    *invocation = rewrite_command(&question->request, question->settings, &question->command, diags);
    if (diags_errors(diags)) {
        add_command_help(question, diags);
    } else if (!call->shim &&
               !str_equal(str_join(&invocation->arguments, "\n"), str_join(&call->arguments, "\n"))) {
        warn_of_cache(call->nvcc, diags);
        judge_shim_as_nvcc(call->nvcc.path, diags);
    }
    return status_of(diags);
}

static bool has_error_advisory(const Policy *policy) {
    VEC_EACH (const Advisory, advisory, &policy->advisories) {
        if (advisory->level == ADVISORY_ERROR) {
            return true;
        }
    }
    return false;
}

/* Null where there is none, with the reason in `doubts`. */
static const Toolkit *toolkit_of_call(const Call *call, const Policy *policy, NvccQuestion *asked,
                                      Diags *doubts) {
    const Frozen *frozen = call->options.frozen;
    return frozen ? toolkit_of_version(policy, frozen->cuda, frozen->targets, doubts)
                  : toolkit_of_nvcc(policy, call->nvcc, asked, doubts);
}

static Status judge_with_toolkit(const Call *call, CommandQuestion *question, NvccQuestion *asked,
                                 Invocation *invocation, Diags *diags) {
    const Settings *settings = question->settings;
    Diags doubts = {0};
    const Toolkit *toolkit = toolkit_of_call(call, settings->policy, asked, &doubts);
    bool has_rules = settings->policy->allow.len || has_error_advisory(settings->policy);
    bool must_judge = rewrite_list_for(settings, &question->command) || (asked->failure && has_rules);
    /* Of a toolkit that is only assumed, nothing is known that nvcc does not know better. */
    if (!must_judge && (!toolkit || toolkit->basis == TOOLKIT_ASSUMED)) {
        if (asked->timed_out) {
            diag_warning(diags, DIAG_NO_NVCC, "%s; its flags were not checked", asked->failure)->note =
                doubts.kept.at[0]->note;
        }
        return STATUS_YES;
    }
    diags_append(diags, &doubts);
    name_nvcc(diags, toolkit, call->nvcc);
    question->request.toolkit = toolkit;
    return toolkit ? judge(call, question, invocation, diags) : STATUS_UNSURE;
}

/* It cannot be judged, and goes to nvcc as it is. */
static Status pass_unseen(const Call *call, const Command *command, Diags *diags) {
    const Settings *settings = load_settings(&call->options, diags);
    if (settings && (rewrite_list_for(settings, command) || settings->rules->allow.len)) {
        diag_warning(diags, DIAG_OPTIONS_FILE, "the command goes to nvcc as it is, because %s",
                     command->unseen);
    }
    return settings ? STATUS_YES : STATUS_UNSURE;
}

static Status judge_with_settings(const Call *call, const Command *command, Invocation *invocation,
                                  Diags *diags) {
    /* Asked first, so that nvcc answers while the policy is being read. */
    NvccQuestion asked = call->shim ? (NvccQuestion){0} : nvcc_ask_version(call->nvcc.path);
    const Settings *settings = load_settings(&call->options, diags);
    if (!settings) {
        nvcc_await_version(&asked); /* so that no child is left behind */
        return STATUS_UNSURE;
    }
    CommandQuestion question = {request_for(settings, NULL), settings, *command,
                                call->shim ? ROUTE_SHIM : ROUTE_FRONT_END};
    question.request.advice = ADVICE_ERRORS;
    question.request.makes_no_sass = command->makes_no_sass;
    question.command.is_launched = call->is_launcher;
    return judge_with_toolkit(call, &question, &asked, invocation, diags);
}

static Status make_invocation(const Call *call, Invocation *invocation, Diags *diags) {
    Command command = call_command(call, diags);
    if (diags_errors(diags)) {
        return STATUS_NO;
    }
    if (command.unseen) {
        return pass_unseen(call, &command, diags);
    }
    *invocation = command_invocation(&command, &(StrVec){0});
    /* A command that needs no judging costs no question to nvcc, and no reading of the policy. */
    bool needs_judging = command.words.len && !command.informs &&
                         (command.arch_options.len || has_list_or_policy(&call->options));
    return needs_judging ? judge_with_settings(call, &command, invocation, diags) : STATUS_YES;
}

/* A shim said what it would change when it was made, and now tells only where it could not. */
static bool is_shown(const Call *call, const Diag *diag) {
    bool is_unapplied = diag->kind == DIAG_OVERRIDE || diag->kind == DIAG_LEFT_OUT ||
                        diag->kind == DIAG_NO_FIT || diag->kind == DIAG_OPTIONS_FILE;
    return diag->level == LEVEL_ERROR || (!is_switched_on("NVCC_ARCH_QUIET") &&
                                          (!call->shim || (diag->level == LEVEL_WARNING && is_unapplied)));
}

static void report(const Call *call, const Diags *diags) {
    Diags shown = *diags;
    shown.kept.len = 0;
    VEC_EACH (Diag *const, diag, &diags->kept) {
        if (is_shown(call, *diag)) {
            shown.kept.at[shown.kept.len++] = *diag;
        } else {
            shown.count[(*diag)->level]--;
        }
    }
    print_diagnostics(&shown);
}

static Status run_call(const Call *call, Diags *diags) {
    Invocation invocation = {.arguments = call->arguments};
    Status status = STATUS_YES;
    if (!call->program.len || !count_depth(diags) ||
        (call->shim && !shim_has_its_toolkit(call->shim, diags))) {
        status = STATUS_UNSURE;
    } else if (call->nvcc.path) {
        status = make_invocation(call, &invocation, diags);
    }
    report(call, diags);
    return status == STATUS_YES ? hand_over(call, &invocation) : status;
}

Status run_front_end(const StrVec *arguments, bool is_named_nvcc) {
    Diags diags = {0};
    Call call = call_of(arguments, is_named_nvcc, &diags);
    return run_call(&call, &diags);
}

Status run_shim(const StrVec *arguments, const Shim *shim) {
    Call call = {.nvcc = {shim->nvcc, str_format("the shim %s", os_own_path())},
                 .arguments = *arguments,
                 .shim = shim,
                 .options = shim_options(shim)};
    VEC_PUSH(&call.program, shim->nvcc);
    return run_call(&call, &(Diags){0});
}
