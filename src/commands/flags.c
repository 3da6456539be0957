/* `flags`: a list in the form that a build takes. */
#include "commands/internal.h"

#include "packages/packages.h"
#include "shim/shim.h"

typedef struct {
    BuildQuestion question; /* with any override in its list's place */
    Build build;
    bool has_override;
    bool is_overridden;
    bool is_promoted; /* the build's own list is the override with suffixes added */
    CodeVec codes;    /* as they are written; none for OFF */
    StrVec words;
    const char *output; /* null after an error */
} Flags;

static StrVec target_names(const CodeVec *codes) {
    StrVec names = {0};
    VEC_EACH (const Code, code, codes) {
        if (code == codes->at || !target_equal(code[-1].target, code->target)) {
            VEC_PUSH(&names, target_name(code->target));
        }
    }
    return names;
}

static void draw_json(const Flags *flags, Json *json) {
    const Build *build = &flags->build;
    const SourceVec *list = &flags->question.list;
    if (flags->has_override) {
        json_bool(json, "promoted", flags->is_promoted);
        json_bool(json, "overridden", flags->is_overridden);
    }
    json_string(json, "cuda", build->toolkit->entry.version.text);
    json_string(json, "origin", list->len ? source_origin(&list->at[0]) : NULL);
    json_string(json, "policy", build->toolkit->policy->file);
    const char *why_empty = build->is_cut_to_nothing ? "nothing-left" : NULL;
    json_string(json, "empty", list->len ? why_empty : "no-list");
    if (!flags->output) {
        return;
    }
    json_strings(json, "flags", &flags->words);
    json_string(json, "output", flags->output);
    StrVec targets = target_names(&flags->codes);
    json_strings(json, "targets", &targets);
    json_string(json, "list", cmake_list(build));
}

static void spell_flags(const Settings *settings, Flags *flags, Diags *diags) {
    const Build *build = &flags->build;
    const FormatRow *format = &format_table[flags->question.format];
    if (!build->is_off) {
        flags->codes = flags->question.lto ? codes_for_lto(&build->codes) : build->codes;
    }
    if (format->is_header) {
        VEC_PUSH(&flags->words, verdict_header(build->code, &flags->codes));
    } else {
        flags->words = emit_words(flags->question.format, &settings->policy->platforms[settings->platform],
                                  &flags->codes);
    }
    flags->output = str_join(&flags->words, format->separator);
    if (format->is_for_extensions) {
        torch_values(packages_load(settings->policy), flags->output, diags);
    }
}

static void apply_override(const Options *options, const Toolkit *toolkit, SourceVec override, Flags *flags,
                           Diags *diags) {
    BuildQuestion *question = &flags->question;
    /* A build that says where its list came from has the override from the variable. */
    if (option_value(options, OPTION_ORIGIN)) {
        override.at[0].label = "NVCC_ARCH_OVERRIDE=";
    }
    flags->has_override = true;
    flags->is_promoted = list_promotes(question, toolkit, &override);
    question->request.overridden.is_relocatable = option_value(options, OPTION_RELOCATABLE);
    flags->is_overridden = override_list(question, toolkit, &override, diags);
    if (flags->is_overridden && !option_value(options, OPTION_MINIMAL)) {
        question->request.choices.minimal = false;
    }
}

static Status run(const Options *options, Output *out) {
    Diags *diags = &out->diags;
    Flags flags = {
        .question = {.format =
                         (Format)option_choice(options, OPTION_FORMAT, format_choices(), FORMAT_NVCC, diags),
                     .lto = option_value(options, OPTION_LTO),
                     .route = option_value(options, OPTION_FOR_CMAKE) ? ROUTE_CMAKE : ROUTE_COMMAND}};
    BuildQuestion *question = &flags.question;
    const Settings *settings = load_settings(options, diags);
    bool is_ready = settings && read_request(settings, options, &question->request, diags);
    FoundToolkit found = is_ready ? find_toolkit(settings->policy, options, diags) : (FoundToolkit){0};
    if (!found.toolkit) {
        return STATUS_UNSURE;
    }
    ToolkitVec toolkits = toolkits_of_one(found.toolkit);
    SourceVec override = option_list(options, OPTION_OVERRIDE);
    question->list = given_list(settings->policy, options);
    question->request.native =
        native_gpus_for(settings, &toolkits, override.len ? &override : &question->list, diags);
    if (override.len) {
        apply_override(options, found.toolkit, override, &flags, diags);
    }
    flags.build = judge_build(question, found.toolkit);
    diags_append(diags, &flags.build.diags);
    if (diags_errors(diags)) {
        offer_fixes(out, fixes_on_this_machine(question, &toolkits, options));
    } else {
        judge_shim_as_nvcc(found.nvcc.path, diags);
        spell_flags(settings, &flags, diags);
    }
    if (out->as_json) {
        draw_json(&flags, &out->json);
    } else if (flags.output) {
        buf_printf(&out->text, "%s\n", flags.output);
    }
    return status_of(diags);
}

/* $(shell ...) loses the exit status, so the compiler is given a word that it will stop on. */
static void finish(const Options *options, Output *out, Status status) {
    const char *format = option_value(options, OPTION_FORMAT);
    if (status == STATUS_YES) {
        return;
    }
    json_strings(&out->json, "flags", &(StrVec){0});
    int index = format ? str_index(format_choices(), str_trim(format)) : FORMAT_NVCC;
    if ((index < 0 || format_table[index].is_flags) && !os_is_terminal(OS_STDOUT)) {
        buf_add(&out->text, "--nvcc-arch-failed\n");
    }
}

const CliCommand flags_command = {
    .name = "flags",
    .run = run,
    .finish = finish,
    .options = OPTION_BIT(OPTION_FORMAT) | OPTION_BIT(OPTION_LTO) | CHOICE_OPTIONS |
               OPTION_BIT(OPTION_OVERRIDE) | OPTION_BIT(OPTION_RELOCATABLE) | OPTION_BIT(OPTION_ORIGIN) |
               OPTION_BIT(OPTION_FOR_CMAKE),
    .offers_fixes = true,
    .operands = "[LIST]",
    .summary = "print the flags for a list",
    .details =
        "With no list, it takes CUDAARCHS, then the policy's default. `nvcc-arch help lists` shows what\n"
        "a list can hold. Where it fails in the nvcc or clang format and stdout is not a terminal, it "
        "prints\n"
        "--nvcc-arch-failed, so that a build which ignores the exit status still stops.\n",
};
