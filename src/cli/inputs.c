#include "cli/cli.h"

#include "base/base.h"
#include "os/os.h"
#include "verdict/verdict.h"

static const char *nearest_policy_file(void) {
    for (const char *folder = os_current_folder(); folder; folder = path_parent(folder)) {
        const char *file = path_join(folder, "nvcc-arch.yaml");
        if (os_exists(file)) {
            return file;
        }
    }
    return NULL;
}

const char *policy_file(const Options *options) {
    Source named = option_setting(options, OPTION_POLICY);
    return named.text ? named.text : nearest_policy_file();
}

Rules *load_rules(const char *file, Diags *diags) {
    Buf content = {0};
    if (file && !file_read(file, YAML_SIZE_LIMIT, &content)) {
        diag_error(diags, DIAG_POLICY, "cannot read the policy %s: %s", file, os_error());
        return NULL;
    }
    const Policy *policy = policy_load(file, buf_text(&content), content.len, diags);
    return policy ? rules_read(policy, diags) : NULL;
}

static Platform chosen_platform(const Options *options, Diags *diags) {
    const char *word = option_value(options, OPTION_PLATFORM);
    int platform = platform_of_word(word ? word : os_traits.platform);
    return (Platform)(platform >= 0 ? platform
                                    : option_choice(options, OPTION_PLATFORM, platform_words, 0, diags));
}

const Settings *load_settings(const Options *options, Diags *diags) {
    Rules *rules = load_rules(policy_file(options), diags);
    if (!rules) {
        return NULL;
    }
    const Policy *policy = rules->policy;
    Settings *settings = ARENA_NEW(Settings);
    *settings = (Settings){.rules = rules, .policy = policy, .platform = chosen_platform(options, diags)};
    settings->fleet = load_fleet(rules, options, diags);
    int platform_ptx = policy->platforms[settings->platform].ptx;
    settings->ptx = (PtxMode)option_choice(options, OPTION_PTX, ptx_words,
                                           platform_ptx < 0 ? policy->ptx : platform_ptx, diags);
    settings->unsupported = (UnsupportedMode)option_choice(options, OPTION_UNSUPPORTED, unsupported_words,
                                                           policy->unsupported, diags);
    SourceVec fallback = option_list(options, OPTION_NATIVE_FALLBACK);
    settings->native_fallback = fallback.len ? fallback : policy->native_fallback;
    settings->minimal = (policy->minimal || option_value(options, OPTION_MINIMAL)) &&
                        !option_value(options, OPTION_NO_MINIMAL);
    return diags_errors(diags) ? NULL : settings;
}

Request request_for(const Settings *settings, const Toolkit *toolkit) {
    return (Request){.rules = settings->rules,
                     .toolkit = toolkit,
                     .platform = settings->platform,
                     .unsupported = settings->unsupported,
                     .ptx = settings->ptx,
                     .native_fallback = settings->native_fallback,
                     .choices.minimal = settings->minimal};
}

void name_nvcc(Diags *diags, const Toolkit *toolkit, Nvcc nvcc) {
    diags->toolkit = toolkit ? toolkit->name : NULL;
    diags->nvcc = str_format("%s, found through %s", nvcc.path, nvcc.origin);
}

FoundToolkit find_toolkit(const Policy *policy, const Options *options, Diags *diags) {
    const char *assumed = option_value(options, OPTION_CUDA);
    if (assumed) {
        return (FoundToolkit){.toolkit = toolkit_named(policy, assumed, diags)};
    }
    Nvcc nvcc = nvcc_find((NvccSearch){.option = option_value(options, OPTION_NVCC)}, diags);
    if (!nvcc.path) {
        return (FoundToolkit){0};
    }
    NvccQuestion question = nvcc_ask_version(nvcc.path);
    Version version = nvcc_await_version(&question);
    if (question.failure) {
        diag_error(diags, DIAG_NO_NVCC, "%s", question.failure)->note =
            str_format("it was found through %s", nvcc.origin);
        return (FoundToolkit){NULL, nvcc};
    }
    const Toolkit *toolkit = toolkit_of_nvcc(policy, nvcc.path, version, diags);
    name_nvcc(diags, toolkit, nvcc);
    return (FoundToolkit){toolkit, nvcc};
}

InstalledVec other_toolkits_here(const Policy *policy, const Options *options) {
    NvccSearch search = {.option = option_value(options, OPTION_NVCC)};
    return option_value(options, OPTION_CUDA) ? (InstalledVec){0} : installed_toolkits(policy, search);
}

FixVec fixes_on_this_machine(const BuildQuestion *question, const ToolkitVec *toolkits,
                             const Options *options) {
    InstalledVec installed = other_toolkits_here(question->request.rules->policy, options);
    return find_list_fixes(&(ListSearch){.build = *question, .toolkits = *toolkits, .installed = installed});
}

static void report_unknown_feature(const Policy *policy, const char *name, Diags *diags) {
    Spelling spelling = spelling_start(name);
    StrVec names = {0};
    VEC_EACH (const Feature, feature, &policy->features) {
        spelling_offer(&spelling, feature->name);
        VEC_PUSH(&names, feature->name);
    }
    diag_error(diags, DIAG_USAGE, "there is no feature \"%s\"", str_brief(name))->help =
        spelling.best ? str_format("did you mean %s?", spelling.best)
                      : str_format("the features are %s", str_join_prose(&names, "and"));
}

/* An option that may be repeated, a list each time. */
static SourceVec all_lists(const Options *options, OptionId id) {
    SourceVec list = {0};
    VEC_EACH (const char *, text, &options->values[id]) {
        VEC_PUSH(&list, (Source){option_setting(options, id).label, *text});
    }
    return list;
}

bool read_request(const Settings *settings, const Options *options, Request *request, Diags *diags) {
    *request = request_for(settings, NULL);
    Choices *choices = &request->choices;
    choices->only = option_list(options, OPTION_ONLY);
    choices->supports = all_lists(options, OPTION_SUPPORTS);
    choices->from = option_setting(options, OPTION_FROM);
    const char *needs = str_join(&options->values[OPTION_NEEDS], ",");
    StrVec names = str_split(needs, ",; \t\r\n\"'");
    if (*needs && !names.len) {
        VEC_PUSH(&names, needs);
    }
    VEC_EACH (const char *, name, &names) {
        const Feature *feature = policy_feature(settings->policy, *name);
        if (feature) {
            VEC_PUSH(&choices->needs, feature);
        } else {
            report_unknown_feature(settings->policy, *name, diags);
        }
    }
    return !diags_errors(diags);
}

SourceVec default_list(const Policy *policy) {
    const char *variable = os_getenv("CUDAARCHS");
    return variable ? list_of("CUDAARCHS=", variable) : policy->default_list;
}

SourceVec given_list(const Policy *policy, const Options *options) {
    const char *origin = option_value(options, OPTION_ORIGIN);
    if (!options->operands.len) {
        return default_list(policy);
    }
    return list_of(origin ? str_format("%s=", origin) : "command line: ", str_join(&options->operands, " "));
}

NativeGpus native_gpus(const ThisMachine *machine, Diags *diags) {
    NativeGpus native = this_machine_native(machine);
    if (machine->gpus_from_pci && native.numbers.len) {
        diag_warning(diags, DIAG_NO_DRIVER, "the GPUs for \"native\" were found by their PCI ids")->note =
            machine->trouble;
    }
    return native;
}

NativeGpus native_gpus_for(const Settings *settings, const ToolkitVec *toolkits, const SourceVec *list,
                           Diags *diags) {
    VEC_EACH (const Toolkit, toolkit, toolkits) {
        Request request = request_for(settings, toolkit);
        if (list_needs_gpus(&request, list)) {
            ThisMachine machine = this_machine_probe(settings->rules->catalogue);
            return native_gpus(&machine, diags);
        }
    }
    return (NativeGpus){0};
}
