#include "shim/shim.h"
#include "arch/arch.h"
#include "cli/cli.h"
#include "machine/machine.h"
#include "os/os.h"
#include "shim/folder.h"

/* What a shim is made from. */
typedef struct {
    const Options *options;
    const Settings *settings;
    Buf policy;
    Request request;
    Nvcc nvcc;
    NvccLayout layout;
    SourceVec override;
} Recipe;

static const char *named_host_compiler(void) {
    CompilerSettings settings = {.nvcc_ccbin = os_getenv("NVCC_CCBIN"),
                                 .cudahostcxx = os_getenv("CUDAHOSTCXX"),
                                 .prepend_flags = os_getenv("NVCC_PREPEND_FLAGS"),
                                 .append_flags = os_getenv("NVCC_APPEND_FLAGS")};
    return choose_compiler(&settings).name;
}

/* Where the nvcc that is found is a shim, as after `activate`, the new one is for the toolkit behind it. */
static bool find_real_toolkit(Recipe *recipe, Diags *diags) {
    Nvcc found = nvcc_find((NvccSearch){.option = option_value(recipe->options, OPTION_NVCC)}, diags);
    if (!found.path) {
        return false;
    }
    const Shim *old = shim_read(found.path);
    recipe->nvcc = old ? (Nvcc){old->nvcc, str_format("the shim %s", found.path)} : found;
    NvccQuestion question = nvcc_ask_version(recipe->nvcc.path);
    Version version = nvcc_await_version(&question);
    if (question.failure) {
        Diag *diag = diag_error(diags, DIAG_NO_NVCC, "%s", question.failure);
        diag->note = str_format("it was found through %s", recipe->nvcc.origin);
        diag->help = "name another with --nvcc";
        return false;
    }
    recipe->layout = nvcc_layout(recipe->nvcc.path, named_host_compiler());
    if (!judge_shim_layout(recipe->nvcc.path, &recipe->layout, diags)) {
        return false;
    }
    recipe->nvcc.path = recipe->layout.program;
    const Toolkit *toolkit = toolkit_of_nvcc(recipe->settings->policy, recipe->nvcc.path, version, diags);
    name_nvcc(diags, toolkit, recipe->nvcc);
    recipe->request = request_for(recipe->settings, toolkit);
    return toolkit;
}

static const char *first_text(SourceVec list) {
    return list.len ? list.at[0].text : NULL;
}

static void add_option(StrVec *words, const char *name, const char *value) {
    if (value) {
        VEC_PUSH(words, name);
        VEC_PUSH(words, value);
    }
}

/* It leaves the folder out, which would make two shims with the same settings two compilers. */
static const char *remake_options(const Shim *shim, const StrVec *fleets) {
    StrVec words = {0};
    add_option(&words, "--override", shim->override);
    add_option(&words, "--unsupported", shim->unsupported);
    add_option(&words, "--ptx", shim->ptx);
    add_option(&words, "--native-fallback", shim->native_fallback);
    add_option(&words, "--policy", shim->policy_file);
    VEC_EACH (const char *, fleet, fleets) {
        add_option(&words, "--fleet", os_real_path(*fleet) ? os_real_path(*fleet) : *fleet);
    }
    if (shim->minimal) {
        VEC_PUSH(&words, shim->minimal);
    }
    return os_traits.command_line(&words);
}

static const char *targets_beyond_policy(const Toolkit *toolkit) {
    StrVec names = {0};
    for (size_t i = 0; i < toolkit->targets.len && toolkit->basis == TOOLKIT_ASKED; i++) {
        VEC_PUSH(&names, code_name(CODE_SASS, toolkit->targets.at[i]));
    }
    return str_join(&names, " ");
}

static const char *gpu_names(const IntVec *numbers) {
    StrVec names = {0};
    VEC_EACH (const int, number, numbers) {
        VEC_PUSH(&names, code_name(CODE_SASS, target_plain(*number)));
    }
    return str_join(&names, " ");
}

static Shim shim_of(const Recipe *recipe) {
    const Options *options = recipe->options;
    const Request *request = &recipe->request;
    const char *policy = recipe->settings->policy->file;
    Shim shim = {.nvcc = recipe->nvcc.path,
                 .compiler = recipe->layout.compiler,
                 .stamp = shim_stamp(recipe->layout.compiler),
                 .cuda = request->toolkit->release.text,
                 .targets = targets_beyond_policy(request->toolkit),
                 .unsupported = unsupported_words[request->unsupported],
                 .ptx = ptx_words[request->ptx],
                 .native = gpu_names(&request->native.numbers),
                 .fleet = gpu_names(&request->rules->fleet),
                 .why_no_gpu = request->native.why_none,
                 .minimal = option_value(options, OPTION_NO_MINIMAL) ? "--no-minimal"
                            : option_value(options, OPTION_MINIMAL)  ? "--minimal"
                                                                     : NULL,
                 .native_fallback = first_text(option_list(options, OPTION_NATIVE_FALLBACK)),
                 .override = first_text(recipe->override),
                 .default_list = os_getenv("CUDAARCHS"),
                 .policy_file = policy ? os_real_path(policy) : NULL,
                 .policy = recipe->policy};
    shim.remake = remake_options(&shim, &options->values[OPTION_FLEET]);
    return shim;
}

static const char *summary_of(const Recipe *recipe, const StrVec *changes) {
    Buf text = {0};
    buf_printf(&text, "A shim for %s: %s, from %s\n", recipe->request.toolkit->name,
               printable(recipe->nvcc.path), printable(recipe->nvcc.origin));
    VEC_EACH (const char *, change, changes) {
        buf_printf(&text, "  %s\n", printable(*change));
    }
    if (recipe->settings->policy->file) {
        buf_printf(&text, "  the policy is %s, as it is now\n", printable(recipe->settings->policy->file));
    }
    return buf_text(&text);
}

/* A copy of this program may fail where the original runs, as on a noexec mount. */
static bool works(ShimWritten written, Diags *diags) {
    NvccQuestion question = nvcc_ask_version(written.nvcc);
    nvcc_await_version(&question);
    judge_new_shim(question.failure, written.was_different, diags);
    return !question.failure;
}

static Status write_shim(const Recipe *recipe, const char *folder, const StrVec *changes, Output *out) {
    Shim shim = shim_of(recipe);
    ShimContent content = {&shim, &recipe->layout, summary_of(recipe, changes)};
    ShimWritten written = shim_folder_write(folder, &content, &out->diags);
    if (!written.nvcc || !works(written, &out->diags)) {
        return STATUS_UNSURE;
    }
    buf_printf(&out->text, "%sTo use it: %s\n", content.summary, printable(written.activation));
    json_string(&out->json, "folder", folder);
    json_string(&out->json, "nvcc", shim.nvcc);
    json_string(&out->json, "cuda", recipe->request.toolkit->entry.version.text);
    json_strings(&out->json, "changes", changes);
    return STATUS_YES;
}

static Status make(const Recipe *recipe, Output *out) {
    ShimQuestion question = {recipe->request, recipe->override, default_list(recipe->settings->policy),
                             option_value(recipe->options, OPTION_MINIMAL)};
    StrVec changes = judge_shim(&question, &out->diags);
    if (diags_errors(&out->diags)) {
        return STATUS_NO;
    }
    const char *folder = shim_folder_make(recipe->options->operands.at[0], &out->diags);
    return folder ? write_shim(recipe, folder, &changes, out) : STATUS_UNSURE;
}

/* What a pipe held went to the first reading. */
static bool read_policy_again(Recipe *recipe, Diags *diags) {
    const char *file = recipe->settings->policy->file;
    if (file && !(os_stat(file).kind == OS_REGULAR && os_real_path(file) &&
                  file_read(file, YAML_SIZE_LIMIT, &recipe->policy))) {
        diag_error(diags, DIAG_USAGE, "a shim keeps a copy of its policy, and %s cannot be read twice", file)
            ->help = "save the policy in a file, and name that";
        return false;
    }
    return true;
}

static Status run(const Options *options, Output *out) {
    if (option_value(options, OPTION_CUDA) || option_value(options, OPTION_PLATFORM)) {
        diag_error(&out->diags, DIAG_USAGE,
                   "a shim runs a real nvcc, so it takes neither --cuda nor --platform")
            ->help = "choose the toolkit with --nvcc";
    }
    Recipe recipe = {
        .options = options,
        .settings = expect_operands(options, 1, 1, &out->diags) ? load_settings(options, &out->diags) : NULL,
        .override = option_list(options, OPTION_OVERRIDE)};
    if (!recipe.settings || !read_policy_again(&recipe, &out->diags) ||
        !find_real_toolkit(&recipe, &out->diags)) {
        return STATUS_UNSURE;
    }
    if (!recipe.override.len && os_getenv("NVCC_ARCH_OVERRIDE")) {
        recipe.override = list_of("NVCC_ARCH_OVERRIDE=", os_getenv("NVCC_ARCH_OVERRIDE"));
    }
    if (!recipe.override.len || list_needs_gpus(&recipe.request, &recipe.override)) {
        ThisMachine machine = this_machine_probe(recipe.settings->rules->catalogue);
        recipe.request.native = native_gpus(&machine, &out->diags);
    }
    return make(&recipe, out);
}

const CliCommand shim_command = {
    .name = "shim",
    .run = run,
    .options = OPTION_BIT(OPTION_OVERRIDE),
    .refused = OPTION_BIT(OPTION_CUDA) | OPTION_BIT(OPTION_PLATFORM),
    .operands = "DIR",
    .summary = "make a folder that any build takes for a CUDA toolkit",
    .details =
        "DIR/bin/nvcc is the front end, bound to one nvcc and to the settings, the policy and the GPUs of\n"
        "this moment. The rest of DIR leads to the real toolkit. `. DIR/activate` sets the variables by\n"
        "which builds find a toolkit.\n",
};
