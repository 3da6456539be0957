#include "cli/cli.h"
#include "packages/packages.h"
#include "shim/shim.h"
#include "verdict/verdict.h"

static StrVec target_names(const CodeVec *codes) {
    StrVec names = {0};
    VEC_EACH (const Code, code, codes) {
        if (code == codes->at || !target_equal(code[-1].target, code->target)) {
            VEC_PUSH(&names, target_name(code->target));
        }
    }
    return names;
}

static void describe_inputs(const SourceVec *list, const Build *build, Json *json) {
    json_string(json, "cuda", build->toolkit->entry.version.text);
    json_string(json, "origin", list->len ? source_origin(&list->at[0]) : NULL);
    json_string(json, "policy", build->toolkit->policy->file);
    json_string(json, "empty",
                !list->len                            ? "no-list"
                : build->resolution.is_cut_to_nothing ? "nothing-left"
                                                      : NULL);
}

static void write_flags(const Context *context, const BuildQuestion *question, const Build *build,
                        Output *out) {
    CodeVec codes = question->lto ? codes_for_lto(&build->resolution.codes) : build->resolution.codes;
    StrVec words = {0};
    if (question->format == FORMAT_HEADER) {
        Deployment deployment = deployment_for(context, build->toolkit, 0, (Driver){0});
        VEC_PUSH(&words, emit_header(&deployment, &codes));
    } else {
        words = emit_words(question->format, &context->policy->platforms[context->platform], &codes);
    }
    const char *output = str_join(&words, format_is_flags(question->format) ? " " : ";");
    if (question->format == FORMAT_TORCH) {
        torch_values(packages_load(context->policy), output, &out->diags);
    }
    buf_printf(&out->text, "%s\n", output);
    json_strings(&out->json, "flags", &words);
    json_string(&out->json, "output", output);
    StrVec targets = target_names(&codes);
    json_strings(&out->json, "targets", &targets);
    CodeVec images = codes_for_format(context->policy, FORMAT_CMAKE, &build->resolution.codes);
    StrVec items = emit_words(FORMAT_CMAKE, NULL, &images);
    json_string(&out->json, "list", str_join(&items, ";"));
}

static void apply_override(const Options *options, const Toolkit *toolkit, BuildQuestion *question,
                           Output *out) {
    SourceVec override = option_list(options, OPTION_OVERRIDE);
    if (!override.len) {
        return;
    }
    /* A build that says where its list came from has the override from the variable. */
    override.at[0].label =
        option_value(options, OPTION_ORIGIN) ? "NVCC_ARCH_OVERRIDE=" : override.at[0].label;
    json_bool(&out->json, "promoted", list_promotes(question, toolkit, &override));
    question->request.overridden.is_relocatable = option_value(options, OPTION_RELOCATABLE);
    bool applies = override_list(question, toolkit, &override, &out->diags);
    if (applies && !option_value(options, OPTION_MINIMAL)) {
        question->request.choices.minimal = false;
    }
    json_bool(&out->json, "overridden", applies);
}

static Status run(const Options *options, Output *out) {
    BuildQuestion question = {
        .format = (Format)option_choice(options, OPTION_FORMAT, format_words, FORMAT_NVCC, &out->diags),
        .lto = option_value(options, OPTION_LTO)};
    const Context *context = load_context(options, &out->diags);
    bool is_ready = context && read_request(context, options, &question.request, &out->diags);
    FoundToolkit found = is_ready ? find_toolkit(context->policy, options, &out->diags) : (FoundToolkit){0};
    const Toolkit *toolkit = found.toolkit;
    if (!toolkit) {
        return STATUS_UNSURE;
    }
    ToolkitVec toolkits = toolkits_of_one(toolkit);
    question.list = given_list(context->policy, options);
    SourceVec chosen =
        option_value(options, OPTION_OVERRIDE) ? option_list(options, OPTION_OVERRIDE) : question.list;
    question.request.native = native_gpus_for(context, &toolkits, &chosen, &out->diags);
    apply_override(options, toolkit, &question, out);
    Build build = judge_build(&question, toolkit);
    diags_append(&out->diags, &build.diags);
    describe_inputs(&question.list, &build, &out->json);
    if (diags_errors(&out->diags)) {
        offer_fixes(out, fixes_on_this_machine(&question, &toolkits, options));
        return STATUS_NO;
    }
    judge_shim_as_nvcc(found.nvcc.path, &out->diags);
    write_flags(context, &question, &build, out);
    return STATUS_YES;
}

/* $(shell ...) loses the exit status, so the compiler is given a word that it will stop on. */
static void finish(const Options *options, Output *out, Status status) {
    const char *format = option_value(options, OPTION_FORMAT);
    if (status == STATUS_YES) {
        return;
    }
    json_strings(&out->json, "flags", &(StrVec){0});
    int index = format ? str_index(format_words, str_trim(format)) : FORMAT_NVCC;
    if ((index < 0 || format_is_flags((Format)index)) && !os_is_terminal(OS_STDOUT)) {
        buf_add(&out->text, "--nvcc-arch-failed\n");
    }
}

const CliCommand flags_command = {
    .name = "flags",
    .run = run,
    .finish = finish,
    .options = OPTION_BIT(OPTION_FORMAT) | OPTION_BIT(OPTION_LTO) | CHOICE_OPTIONS |
               OPTION_BIT(OPTION_OVERRIDE) | OPTION_BIT(OPTION_RELOCATABLE) | OPTION_BIT(OPTION_ORIGIN),
    .offers_fixes = true,
    .operands = "[LIST]",
    .summary = "print the flags for a list",
    .details =
        "With no list, it takes CUDAARCHS, then the policy's default. `nvcc-arch help lists` shows what\n"
        "a list can hold. Where it fails in the nvcc or clang format and stdout is not a terminal, it "
        "prints\n"
        "--nvcc-arch-failed, so that a build which ignores the exit status still stops.\n",
};
