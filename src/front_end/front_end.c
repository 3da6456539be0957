#include "front_end/front_end.h"

#include "cli/cli.h"
#include "front_end/command_help.h"
#include "front_end/hand_over.h"
#include "shim/shim.h"

/* All arguments are nvcc's, so the settings come from the environment. */
static const Options no_options = {0};

static SourceVec list_if_set(const char *label, const char *text) {
    return text ? list_of(label, text) : (SourceVec){0};
}

static RewriteSettings settings_of(const Call *call) {
    if (call->shim) {
        return (RewriteSettings){.override = list_if_set("the shim's --override=", call->shim->override),
                                 .default_list =
                                     list_if_set("the shim's CUDAARCHS=", call->shim->default_list),
                                 .minimises_override = shim_minimises_override(call->shim),
                                 .names_native = true};
    }
    return (RewriteSettings){.override = list_if_set("NVCC_ARCH_OVERRIDE=", os_getenv("NVCC_ARCH_OVERRIDE")),
                             .default_list = list_if_set("CUDAARCHS=", os_getenv("CUDAARCHS")),
                             .is_launcher = call->is_launcher};
}

static bool has_settings(const Call *call) {
    RewriteSettings settings = settings_of(call);
    return settings.override.len || settings.default_list.len ||
           (call->shim ? call->shim->policy_file : policy_file(&no_options));
}

static void find_gpus(const Call *call, CommandQuestion *question, Diags *diags) {
    Request *request = &question->request;
    if (call->shim) {
        request->native = shim_native_gpus(call->shim);
    } else if (rewrite_needs_gpus(request, &question->settings, &question->command)) {
        ThisMachine machine = this_machine_probe(request->rules->catalogue);
        request->native = rewrite_list_for(&question->settings, &question->command)
                              ? native_gpus(&machine, diags)
                              : this_machine_native(&machine);
        question->settings.names_native = machine.gpus_from_pci;
    }
}

static Status ask(const Call *call, CommandQuestion *question, Invocation *invocation, Diags *diags) {
    find_gpus(call, question, diags);
    *invocation = judge_command(question, diags);
    if (diags_errors(diags)) {
        InstalledVec installed = installed_toolkits(question->request.rules->policy, (NvccSearch){0});
        add_command_help(question, &installed, diags);
    } else if (!call->shim &&
               !str_equal(str_join(&invocation->arguments, "\n"), str_join(&call->arguments, "\n"))) {
        judge_parent(os_parent_program(), call->nvcc, diags);
        judge_shim_as_nvcc(call->nvcc.path, diags);
    }
    return status_of(diags);
}

static Status ask_with_toolkit(const Call *call, CommandQuestion *question, Version version,
                               Invocation *invocation, Diags *diags) {
    const Policy *policy = question->request.rules->policy;
    Diags doubts = {0};
    const Toolkit *toolkit = call->shim ? shim_toolkit(call->shim, policy, &doubts)
                                        : toolkit_of_nvcc(policy, call->nvcc.path, version, &doubts);
    question->request.toolkit = toolkit;
    if (!command_can_be_judged(question)) {
        return STATUS_YES;
    }
    diags_append(diags, &doubts);
    name_nvcc(diags, toolkit, call->nvcc);
    return toolkit ? ask(call, question, invocation, diags) : STATUS_UNSURE;
}

static Status ask_with_context(const Call *call, const Command *command, Invocation *invocation,
                               Diags *diags) {
    /* Asked first, so that nvcc answers while the policy is being read. */
    bool asks_nvcc = !call->shim && !command->unseen;
    NvccQuestion asked = asks_nvcc ? nvcc_ask_version(call->nvcc.path) : (NvccQuestion){0};
    const Settings *context =
        call->shim ? shim_context(call->shim, diags) : load_settings(&no_options, diags);
    Version version = asks_nvcc ? nvcc_await_version(&asked) : (Version){0};
    if (!context) {
        return STATUS_UNSURE;
    }
    CommandQuestion question = command_question(context, settings_of(call), command, call->shim);
    if (command->unseen) {
        judge_unseen_command(&question, diags);
        return STATUS_YES;
    }
    if (asked.failure) {
        return judge_without_toolkit(&question, call->nvcc, &asked, diags) ? STATUS_YES : STATUS_UNSURE;
    }
    return ask_with_toolkit(call, &question, version, invocation, diags);
}

static Status make_invocation(const Call *call, Invocation *invocation, Diags *diags) {
    Command command = call_command(call, diags);
    if (diags_errors(diags)) {
        return STATUS_NO;
    }
    if (!command.unseen) {
        *invocation = command_invocation(&command, &(StrVec){0});
    }
    return command_needs_judging(&command, has_settings(call))
               ? ask_with_context(call, &command, invocation, diags)
               : STATUS_YES;
}

/* A copy or an image's layer may give the same nvcc another time, so a new stamp alone is no change. */
static bool has_its_toolkit(const Shim *shim, Diags *diags) {
    if (str_equal(shim_stamp(shim->compiler), shim->stamp)) {
        return true;
    }
    NvccQuestion asked = nvcc_ask_version(shim->nvcc);
    Version now = nvcc_await_version(&asked);
    return judge_shim_toolkit(shim, os_own_path(), now, asked.failure, diags);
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
    bool can_run =
        call->program.len && count_depth(diags) && (!call->shim || has_its_toolkit(call->shim, diags));
    Status status = !can_run          ? STATUS_UNSURE
                    : call->nvcc.path ? make_invocation(call, &invocation, diags)
                                      : STATUS_YES;
    report(call, diags);
    return status == STATUS_YES ? hand_over(call, &invocation) : status;
}

Status run_front_end(const StrVec *arguments, bool is_named_nvcc) {
    Diags diags = {0};
    Call call = call_of(arguments, is_named_nvcc, &diags);
    return run_call(&call, &diags);
}

Status run_shim(const StrVec *arguments, const Shim *shim) {
    Diags diags = {0};
    Call call = call_of_shim(arguments, shim);
    return run_call(&call, &diags);
}
