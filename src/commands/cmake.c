/* `nvcc-arch cmake QUESTION`: what the CMake package asks, so that it need parse no list, flag or source.
 * The two are installed together, so this is no part of the public interface, and it answers only in JSON. */
#include "commands/internal.h"

#include <string.h>

/* Lists. */

/* Reads "90a-real" at the start of `text`, as CMake spells an item. Returns what follows, or null. */
static const char *cmake_item_scan(const char *text, Target *target) {
    const char *rest = target_scan(text, target);
    if (rest && str_after(rest, "-real")) {
        return str_after(rest, "-real");
    }
    return rest && str_after(rest, "-virtual") ? str_after(rest, "-virtual") : rest;
}

static bool cmake_takes(const char *list) {
    StrVec keywords = str_vec_of((const char *const[]){"all", "all-major", "native", "OFF", NULL});
    if (str_vec_has(&keywords, list)) {
        return true;
    }
    Target target;
    const char *rest = cmake_item_scan(list, &target);
    while (rest && *rest == ';') {
        rest += strspn(rest, ";");
        if (*rest) {
            rest = cmake_item_scan(rest, &target);
        }
    }
    return rest && !*rest;
}

static bool is_unsupported(DiagKind kind) {
    return kind == DIAG_REMOVED || kind == DIAG_TOO_NEW || kind == DIAG_RENAMED;
}

/* A list keeps its spelling where CMake takes that, and nothing in it had to be mended. */
static bool keeps_spelling(const char *list, const Diags *diags) {
    VEC_EACH (Diag *const, diag, &diags->kept) {
        DiagKind kind = (*diag)->kind;
        if (is_unsupported(kind) || kind == DIAG_NO_GPU || kind == DIAG_NO_DRIVER) {
            return false;
        }
    }
    return cmake_takes(list);
}

/* The warnings of GPUs that get no code, by their places among the diagnostics. */
static void describe_losses(const Diags *diags, Json *json) {
    json_open_array(json, "losses");
    for (size_t i = 0; i < diags->kept.len; i++) {
        const Diag *diag = diags->kept.at[i];
        if (diag->level == LEVEL_WARNING && (diag->kind == DIAG_LEFT_OUT || diag->kind == DIAG_NO_PTX)) {
            json_number(json, NULL, i);
        }
    }
    json_close_array(json);
}

static void describe_errors(const Diags *diags, Json *json) {
    bool is_no_list = false;
    bool lacks_gpu = false;
    bool is_only_unsupported = true;
    VEC_EACH (Diag *const, diag, &diags->kept) {
        DiagKind kind = (*diag)->kind;
        if ((*diag)->level == LEVEL_ERROR) {
            is_no_list |= kind == DIAG_SYNTAX || kind == DIAG_UNKNOWN_ARCH;
            lacks_gpu |= kind == DIAG_NO_GPU;
            is_only_unsupported &= is_unsupported(kind);
        }
    }
    json_string(json, "error", diags_first_error(diags)->message);
    json_string(json, "help", diags_first_error(diags)->help);
    json_bool(json, "is_no_list", is_no_list);
    json_bool(json, "lacks_gpu", lacks_gpu);
    json_bool(json, "is_only_unsupported", is_only_unsupported);
}

/* The answer of `flags`, and what CMake decides by. */
static Status answer_flags(const Options *options, Output *out) {
    Status status = flags_command.run(options, out);
    int format = option_choice(options, OPTION_FORMAT, format_choices(), FORMAT_NVCC, &(Diags){0});
    json_string(&out->json, "format", format_choices()[format]);
    json_bool(&out->json, "keeps_spelling", keeps_spelling(str_join(&options->operands, " "), &out->diags));
    describe_losses(&out->diags, &out->json);
    if (diags_first_error(&out->diags)) {
        describe_errors(&out->diags, &out->json);
    }
    return status;
}

/* The items that a list for the toolkit can hold, as CMake spells them. */
static Status answer_items(const Options *options, Output *out) {
    const Settings *settings = load_settings(options, &out->diags);
    const Toolkit *toolkit = settings ? find_toolkit(settings->policy, options, &out->diags).toolkit : NULL;
    if (!toolkit) {
        return STATUS_UNSURE;
    }
    StrVec items = {0};
    VEC_EACH (const Target, target, &toolkit->targets) {
        const char *name = target_name(*target);
        VEC_PUSH(&items, str_format("%s;%s-real;%s-virtual", name, name, name));
    }
    json_string(&out->json, "items", str_join(&items, ";"));
    return STATUS_YES;
}

/* The questions from here on are about a text. It can be longer than a command line, so the first operand
 * names a file that holds it. */

/* Empty after an error. */
static const char *text_of_file(const char *path, Diags *diags) {
    enum { SIZE_LIMIT = 1 << 28 };
    Buf content = {0};
    if (!file_read(path, SIZE_LIMIT, &content)) {
        diag_error(diags, DIAG_IO, "cannot read %s: %s", path, os_error());
        return "";
    }
    return buf_text(&content);
}

static const char *text_in_question(const Options *options, Diags *diags) {
    return expect_operands(options, 1, SIZE_MAX, diags) ? text_of_file(options->operands.at[0], diags) : "";
}

/* Of a resolved list, that for a PTX file, which has one target. The first is the oldest, and if it is plain
 * it runs on the others. Any other list is left for nvcc to refuse. */
static Status answer_ptx_list(const Options *options, Output *out) {
    const char *list = text_in_question(options, &out->diags);
    Target target;
    const char *rest = cmake_item_scan(list, &target);
    bool is_cut = rest && *rest == ';' && target.suffix == SUFFIX_NONE;
    json_string(&out->json, "list", is_cut ? str_copy(list, (size_t)(rest - list)) : list);
    return status_of(&out->diags);
}

/* Compiler options. */

/* The words of options as a project gave them, with those after SHELL: and in every branch of a generator
 * expression. Which of them meet in one command is open, so each may start an argument, even one that
 * follows an option with a value: -Werror has none for the host compiler. */
static StrVec possible_words(const char *options) {
    char *text = str_copy(options, strlen(options));
    for (char *c = text; *c; c++) {
        if (c[1] == '-' && strchr(":,\"", *c)) {
            *c = ' ';
        }
    }
    return str_split(text, " \t\r\n;>");
}

typedef bool ArgumentTest(NvccArgument argument);

/* The first argument that passes the test and is not among `known`, as it is spelt; or null. */
static const char *find_argument(const char *options, ArgumentTest *test, const StrVec *known) {
    StrVec words = possible_words(options);
    for (size_t i = 0; i < words.len; i++) {
        NvccArgument argument = nvcc_argument_at(&words, i);
        const char *spelling =
            test(argument) ? str_join(&(StrVec){words.at + i, argument.word_count, 0}, " ") : NULL;
        if (spelling && !str_vec_has(known, spelling)) {
            return spelling;
        }
    }
    return NULL;
}

/* Other compilers have options of these names, as in -arch x86_64, so the value counts too. */
static bool chooses_targets(NvccArgument argument) {
    static const char *const starts[] = {"arch=", "code=", "sm_", "compute_", "lto_", "native", "all"};
    NvccOption option = argument.option;
    if (!argument.value || (option != NVCC_GENCODE && option != NVCC_ARCH && option != NVCC_CLANG_ARCH)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (str_after(argument.value + (*argument.value == '"'), starts[i])) {
            return true;
        }
    }
    return false;
}

static bool asks_for_device_link(NvccArgument argument) {
    return argument.option == NVCC_DEVICE_C ||
           (argument.option == NVCC_RDC && argument.value && str_equal(argument.value, "true"));
}

/* Each line of the text is "TARGET|PLACE|OPTIONS". The answer has the first architecture flag of each target
 * and its place, but no flag twice. Further operands are flags that do not count. */
static Status answer_arch_flags(const Options *options, Output *out) {
    StrVec lines = str_split(text_in_question(options, &out->diags), "\n");
    StrVec known = str_vec_from(&options->operands, 1);
    Map targets_done = {0};
    Map flags_done = {0};
    json_open_array(&out->json, "found");
    VEC_EACH (const char *, line, &lines) {
        StrVec fields = str_split(*line, "|");
        StrVec rest = str_vec_from(&fields, 2);
        const char *flag = find_argument(str_join(&rest, "|"), chooses_targets, &known);
        if (flag && map_put(&targets_done, fields.at[0], NULL) && map_put(&flags_done, flag, NULL)) {
            json_open_object(&out->json, NULL);
            json_string(&out->json, "flag", flag);
            json_string(&out->json, "place", fields.at[1]);
            json_close_object(&out->json);
        }
    }
    json_close_array(&out->json);
    return status_of(&out->diags);
}

/* The flag by which a target's options ask for a device link. */
static Status answer_device_link(const Options *options, Output *out) {
    const char *text = text_in_question(options, &out->diags);
    json_string(&out->json, "flag", find_argument(text, asks_for_device_link, &(StrVec){0}));
    return status_of(&out->diags);
}

/* What nvcc's flags say of the host compiler. */
static Status answer_host_compiler(const Options *options, Output *out) {
    CompilerChoice choice =
        choose_compiler(&(CompilerSettings){.prepend_flags = text_in_question(options, &out->diags)});
    json_string(&out->json, "name", choice.name);
    json_bool(&out->json, "allows_unsupported", choice.allows_unsupported);
    return status_of(&out->diags);
}

/* CMake's own language. It does not tell what a custom command runs, so the files that make them are read. */

/* The size of the word, quoted argument, comment or other character that `text` starts with. */
static size_t token_size(const char *text) {
    if (*text == '#') {
        return strcspn(text, "\n");
    }
    bool is_quoted = *text == '"';
    const char *ends = is_quoted ? "\"" : " \t\r\n()#\"";
    size_t size = is_quoted;
    while (text[size] && !strchr(ends, text[size])) {
        size += text[size] == '\\' && text[size + 1] ? 2 : 1;
    }
    return size + (size == 0 || (is_quoted && text[size]));
}

/* Names, parentheses and arguments, without their quotes. */
static StrVec cmake_tokens(const char *text) {
    StrVec tokens = {0};
    for (size_t size; *text; text += size) {
        size = token_size(text);
        if (!strchr(" \t\r\n#", *text)) {
            VEC_PUSH(&tokens, without_characters(str_copy(text, size), "\""));
        }
    }
    return tokens;
}

static bool has_custom_command_with_nvcc(const char *text) {
    static const char *const makers[] = {"add_custom_command", "add_custom_target", NULL};
    static const char *const nvccs[] = {"nvcc", "${CMAKE_CUDA_COMPILER}", "${CUDAToolkit_NVCC_EXECUTABLE}",
                                        "${CUDA_NVCC_EXECUTABLE}", NULL};
    StrVec tokens = cmake_tokens(text);
    bool is_in_maker = false;
    for (size_t i = 1; i < tokens.len; i++) {
        if (str_equal(tokens.at[i], "(") || str_equal(tokens.at[i], ")")) {
            is_in_maker = str_index(makers, tokens.at[i - 1]) >= 0;
        } else if (is_in_maker && str_equal(tokens.at[i - 1], "COMMAND") &&
                   str_index(nvccs, tokens.at[i]) >= 0) {
            return true;
        }
    }
    return false;
}

/* Each line of the text is the path of a CMakeLists.txt. The answer is the first that runs nvcc itself. */
static Status answer_custom_commands(const Options *options, Output *out) {
    StrVec paths = str_split(text_in_question(options, &out->diags), "\r\n");
    VEC_EACH (const char *, path, &paths) {
        if (has_custom_command_with_nvcc(text_of_file(*path, &out->diags))) {
            json_string(&out->json, "file", *path);
            break;
        }
    }
    return status_of(&out->diags);
}

static const struct {
    const char *name;
    Status (*answer)(const Options *options, Output *out);
} questions[] = {
    {"flags", answer_flags},
    {"items", answer_items},
    {"ptx-list", answer_ptx_list},
    {"arch-flags", answer_arch_flags},
    {"device-link", answer_device_link},
    {"host-compiler", answer_host_compiler},
    {"custom-commands", answer_custom_commands},
};

static Status run(const Options *options, Output *out) {
    Options rest = *options;
    rest.operands = str_vec_from(&options->operands, 1);
    for (size_t i = 0; i < COUNT_OF(questions) && options->operands.len; i++) {
        if (str_equal(options->operands.at[0], questions[i].name) && option_value(options, OPTION_JSON)) {
            return questions[i].answer(&rest, out);
        }
    }
    diag_error(&out->diags, DIAG_USAGE, "this command is for the CMake package of nvcc-arch %s alone",
               NVCC_ARCH_VERSION);
    return STATUS_UNSURE;
}

const CliCommand cmake_command = {
    .name = "cmake",
    .run = run,
    .options = OPTION_BIT(OPTION_FORMAT) | CHOICE_OPTIONS | OPTION_BIT(OPTION_OVERRIDE) |
               OPTION_BIT(OPTION_RELOCATABLE) | OPTION_BIT(OPTION_ORIGIN) | OPTION_BIT(OPTION_FOR_CMAKE),
    .operands = "QUESTION --json [OPERAND...]",
    .summary = "answer the CMake package",
    .details = "It is for the package of the same release alone, and may change in any release.\n",
};
