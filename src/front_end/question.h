/* What nvcc is to get for a command of the front end. */
#ifndef NVCC_ARCH_FRONT_END_QUESTION_H
#define NVCC_ARCH_FRONT_END_QUESTION_H

#include "cli/cli.h"
#include "front_end/front_end.h"
#include "machine/machine.h"

typedef struct {
    Request request;
    RewriteSettings settings;
    Command command; /* as it was scanned */
    bool is_shim;    /* so no variable can change its settings */
} CommandQuestion;

/* Without a toolkit. */
CommandQuestion command_question(const Settings *context, RewriteSettings settings, const Command *command,
                                 bool is_shim);

/* Whether it is worth asking nvcc and reading the policy. `has_settings`: there is a list or a policy file.
 */
bool command_needs_judging(const Command *command, bool has_settings);
/* False where nothing is to be added, and nothing is known of the toolkit that nvcc does not know better. */
bool command_can_be_judged(const CommandQuestion *question);

/* The invocation is void where errors were added. */
Invocation judge_command(const CommandQuestion *question, Diags *diags);
/* For a command that could not be read whole, and so goes to nvcc as it is. */
void judge_unseen_command(const CommandQuestion *question, Diags *diags);
/* For an nvcc that gave no release. False, after an error, where the command cannot go to it unchecked. */
bool judge_without_toolkit(const CommandQuestion *question, Nvcc nvcc, const NvccQuestion *asked,
                           Diags *diags);
/* For a command whose flags were changed; `parent` is the program that started it. */
void judge_parent(const char *parent, Nvcc nvcc, Diags *diags);

#endif
