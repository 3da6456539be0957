/* Puts the settings to a command: an override, a default list, or else a check of its own flags. */
#include "front_end/internal.h"

#include <string.h>

typedef struct {
    const Request *request;
    Command *command;
    Diags *diags;
    StrVec added;
    bool changes_targets;
} Rewriter;

const SourceVec *rewrite_list_for(const Settings *settings, const Command *command) {
    if (settings->override.len) {
        return &settings->override;
    }
    return !command->arch_options.len && settings->default_list.len ? &settings->default_list : NULL;
}

bool rewrite_needs_gpus(const Request *request, const Settings *settings, const Command *command) {
    const SourceVec *list = rewrite_list_for(settings, command);
    if (list) {
        return list_needs_gpus(request, list);
    }
    bool is_native = false;
    VEC_EACH (const Occurrence, occurrence, &command->arch_options) {
        if (occurrence->option == NVCC_ARCH) {
            is_native = str_equal(occurrence->value, "native");
        }
    }
    return is_native;
}

static CodeVec codes_of(const ArchFlagVec *flags, bool unchanged_only) {
    CodeVec codes = {0};
    VEC_EACH (ArchFlag *const, flag, flags) {
        if (!unchanged_only || !(*flag)->item.changed) {
            codes_append(&codes, &(*flag)->item.codes);
        }
    }
    codes_normalise(&codes);
    return codes;
}

static bool all_are_specific(const ArchFlagVec *flags) {
    VEC_EACH (ArchFlag *const, flag, flags) {
        if ((*flag)->names_plain_target || !(*flag)->item.codes.len) {
            return false;
        }
    }
    return flags->len > 0;
}

CodeVec command_codes(const Request *request, const Command *command) {
    Diags ignored = {0};
    ArchFlags flags = arch_flags_read(command, request->toolkit, &ignored);
    VEC_EACH (ArchFlag *const, flag, &flags.effective) {
        Item *item = &(*flag)->item;
        if (!item->codes.len && item->correction) {
            SourceVec list = list_of("", item->correction);
            ItemVec meant = expand_list(request, &list, &ignored);
            item->codes = gather_codes(&meant);
        }
        if (!item->codes.len) {
            return (CodeVec){0};
        }
    }
    return codes_of(&flags.effective, false);
}

static Request request_for_flags(const Request *request, const Settings *settings, const Command *command,
                                 const ArchFlagVec *flags) {
    Request own = *request;
    own.choices.minimal &= settings->override.len ? settings->minimises_override : !flags->len;
    if (settings->override.len) {
        own.overridden = (Overridden){codes_of(flags, false), all_are_specific(flags),
                                      command->relocatable && command->has_cuda_source};
    }
    return own;
}

Request rewrite_request(const Request *request, const Settings *settings, const Command *command) {
    Diags ignored = {0};
    ArchFlags flags = arch_flags_read(command, request->toolkit, &ignored);
    return request_for_flags(request, settings, command, &flags.effective);
}

static void add_default(Rewriter *rewriter, const SourceVec *list) {
    Resolution resolution = resolve_list(rewriter->request, list, rewriter->diags);
    /* The command is valid without a default that it cannot take. Most lists have several targets, so for
     * -cubin that is no news. */
    const char *problem =
        write_flags(rewriter->request, rewriter->command, &resolution.codes, &rewriter->added);
    bool is_cubin_of_several =
        rewriter->command->single_output == NVCC_CUBIN && without_ptx(&resolution.codes).len > 1;
    if (problem && !is_cubin_of_several) {
        diag_warning(rewriter->diags, DIAG_NO_FIT, "%s is not applied, and nvcc builds its default: %s",
                     source_origin(&list->at[0]), problem);
    }
    rewriter->changes_targets = rewriter->added.len > 0;
}

static bool same_codes(const CodeVec *a, const CodeVec *b) {
    for (size_t i = 0; i < a->len && a->len == b->len; i++) {
        if (code_compare(&a->at[i], &b->at[i]) != 0) {
            return false;
        }
    }
    return a->len == b->len;
}

static void apply_override(Rewriter *rewriter, const ArchFlagVec *flags, const SourceVec *list) {
    Resolution resolution = resolve_list(rewriter->request, list, rewriter->diags);
    CodeVec old = codes_of(flags, false);
    CodeVec codes = with_same_lto(&old, &resolution.codes);
    command_drop(rewriter->command, &rewriter->command->arch_options);
    const char *problem = write_flags(rewriter->request, rewriter->command, &codes, &rewriter->added);
    rewriter->changes_targets = !same_codes(&old, &codes);
    if (problem) {
        diag_error(rewriter->diags, DIAG_NO_FIT, "%s does not fit this command: %s",
                   source_origin(&list->at[0]), problem);
    } else if (flags->len && rewriter->changes_targets && !diags_errors(rewriter->diags)) {
        diag_add(rewriter->diags, LEVEL_NOTE, DIAG_OVERRIDE, "NVCC_ARCH_OVERRIDE=%s takes the place of %s",
                 list_brief(list), old.len ? codes_prose(&old) : flags->at[0]->item.span.source.text);
    }
}

static bool takes_native_over(const Rewriter *rewriter, const Item *item) {
    const Request *request = rewriter->request;
    return str_equal(item->text, "native") &&
           (request->native.why_none ? request->native_fallback.len > 0 : rewriter->command->misses_gpus);
}

static void spell_out_native(const Rewriter *rewriter, Item *item) {
    Request request = *rewriter->request;
    request.advice = ADVICE_NONE; /* it is given once, for the whole command */
    if (!request.native.why_none) {
        request.ptx = PTX_LISTED;
    }
    SourceVec list = list_of("-arch=", "native");
    item->codes = resolve_list(&request, &list, rewriter->diags).codes;
    if (!request.native.why_none && item->codes.len) {
        diag_add(rewriter->diags, LEVEL_NOTE, DIAG_NO_DRIVER,
                 "-arch=native is %s, going by the GPUs' PCI ids", codes_prose(&item->codes))
            ->note = "without a driver that works, nvcc would build its default";
    }
    item->changed = true;
    VEC_EACH (Code, code, &item->codes) {
        code->item = item;
    }
}

/* Flags that are valid stay as they are, unless the command takes its targets only as a whole. */
static void replace_changed(Rewriter *rewriter, const ArchFlagVec *flags, const CodeVec *codes) {
    bool replaces_all = command_takes_targets_whole(rewriter->command);
    CodeVec staying = replaces_all ? (CodeVec){0} : codes_of(flags, true);
    CodeVec missing = {0};
    VEC_EACH (const Code, code, codes) {
        if (!codes_have(&staying, code)) {
            VEC_PUSH(&missing, *code);
        }
    }
    const char *problem = write_flags(rewriter->request, rewriter->command, &missing, &rewriter->added);
    VEC_EACH (ArchFlag *const, flag, flags) {
        if (!problem && ((*flag)->item.changed || replaces_all)) {
            command_drop(rewriter->command, &(*flag)->occurrences);
        }
    }
    /* nvcc takes a lone -arch=native as it is. */
    if (problem && flags->len == 1 && flags->at[0]->item.kind == ITEM_LEFT_TO_NVCC) {
        diag_warning(rewriter->diags, DIAG_NO_FIT,
                     "the fallback is not applied, and nvcc builds its default: %s", problem);
    } else if (problem) {
        diag_error(rewriter->diags, DIAG_NO_FIT, "what is left of the flags does not fit this command: %s",
                   problem);
    }
}

static void check_flags(Rewriter *rewriter, const ArchFlags *flags) {
    ItemVec items = {0};
    VEC_EACH (ArchFlag *const, flag, &flags->effective) {
        if (takes_native_over(rewriter, &(*flag)->item)) {
            spell_out_native(rewriter, &(*flag)->item);
        }
        VEC_PUSH(&items, &(*flag)->item);
    }
    VEC_EACH (ArchFlag *const, flag, &flags->overridden) {
        if (check_unused_flag(rewriter->request, &(*flag)->item, rewriter->diags)) {
            command_drop(rewriter->command, &(*flag)->occurrences);
        }
    }
    Resolution resolution = resolve_flags(rewriter->request, &items, rewriter->diags);
    VEC_EACH (Item *const, item, &items) {
        rewriter->changes_targets |= (*item)->changed;
    }
    if (rewriter->changes_targets && !diags_errors(rewriter->diags)) {
        replace_changed(rewriter, &flags->effective, &resolution.codes);
    }
    const char *problem =
        rewriter->changes_targets ? NULL : own_flags_problem(rewriter->command, &resolution.codes);
    if (problem && rewriter->request->toolkit->basis == TOOLKIT_LISTED) {
        diag_error(rewriter->diags, DIAG_NO_FIT, "%s", problem);
    }
}

static bool has_word_with(const Command *command, const char *text) {
    VEC_EACH (const Word, word, &command->words) {
        if (strstr(word->text, text)) {
            return true;
        }
    }
    return false;
}

/* Up to 3.22, CMake stops unless the program by which it identifies nvcc was built for just the targets that
 * it asked for. That program is thrown away. */
static bool is_valid_cmake_probe(const Request *request, const Command *command) {
    bool is_valid = request->overridden.codes.len && has_word_with(command, "CMakeCUDACompilerId.cu");
    VEC_EACH (const Code, code, &request->overridden.codes) {
        is_valid = is_valid && toolkit_has(request->toolkit, code->target);
    }
    return is_valid;
}

static void warn_of_device_link(Diags *diags) {
    Diag *diag =
        diag_warning(diags, DIAG_DEVICE_LINK,
                     "the targets of relocatable code were changed, and CMake's device link will not follow");
    diag->note =
        "CMake does not run a launcher for the device link, so the program could end up with no kernels";
    diag->help = "configure afresh with a shim in place of the launcher; `nvcc-arch shim DIR` makes one with "
                 "these settings";
}

Invocation rewrite_command(const Request *request, const Settings *settings, const Command *command,
                           Diags *diags) {
    Diags syntax = {0};
    ArchFlags flags = arch_flags_read(command, request->toolkit, &syntax);
    Request own = request_for_flags(request, settings, command, &flags.effective);
    Command changed = command_copy(command);
    Rewriter rewriter = {.request = &own, .command = &changed, .diags = diags};
    const SourceVec *list = rewrite_list_for(settings, command);
    if (is_valid_cmake_probe(&own, command)) {
        return command_invocation(&changed, &rewriter.added);
    }
    if (settings->override.len && !override_applies(&own, list)) {
        diag_warning(diags, DIAG_OVERRIDE, "%s is not applied: this command has only a and f targets",
                     source_origin(&list->at[0]))
            ->note =
            "none of them serves those GPUs, and such sources use instructions that other targets lack";
        own.overridden = (Overridden){0};
        list = NULL;
    }
    if (list == &settings->override) {
        apply_override(&rewriter, &flags.effective, list);
    } else if (list) {
        add_default(&rewriter, list);
    } else if (!diags_errors(&syntax) || request->toolkit->basis == TOOLKIT_LISTED) {
        /* A toolkit outside the policy may have spellings that are unknown here. */
        diags_append(diags, &syntax);
        check_flags(&rewriter, &flags);
    }
    if (command->is_launched && command->relocatable && rewriter.changes_targets && !diags_errors(diags) &&
        has_word_with(command, "CMakeFiles")) {
        warn_of_device_link(diags);
    }
    return command_invocation(&changed, &rewriter.added);
}

static const char *origins_of_flags(const Command *command) {
    StrVec origins = {0};
    VEC_EACH (const Occurrence, occurrence, &command->arch_options) {
        Span span = command_span(command, occurrence);
        const char *origin = source_origin(&span.source);
        if (!str_vec_has(&origins, origin)) {
            VEC_PUSH(&origins, origin);
        }
    }
    return str_join_prose(&origins, "and");
}

VariableFlags flags_in_variables(const Request *request) {
    Command bare = call_command(&(Call){0}, &(Diags){0});
    VariableFlags flags = {0};
    if (bare.arch_options.len) {
        flags.origins = origins_of_flags(&bare);
        flags.codes = command_codes(request, &bare);
        rewrite_command(request, &(Settings){0}, &bare, &flags.refusals);
    }
    return flags;
}
