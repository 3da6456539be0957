#include "machine/machine.h"

#include <string.h>

#include "arch/arch.h"
#include "os/os.h"

const char *const compiler_words[] = {"unknown", "gcc", "clang", "msvc", NULL};

static Version version_after(const char *text, const char *marker) {
    const char *at = strstr(text, marker);
    return version_leading(at ? at + strlen(marker) : "");
}

static Version version_of_macros(const char *output, const char *major, const char *minor) {
    return version_make(version_after(output, major).part[0], version_after(output, minor).part[0]);
}

/* MSVC calls itself 19.44, and _MSC_VER is then 1944. */
static HostCompiler compiler_of(CompilerKind kind, Version version) {
    if (kind == COMPILER_MSVC && version.count > 1) {
        version = version_leading(str_format("%d%02d", version.part[0], version.part[1]));
    }
    return (HostCompiler){.kind = kind, .version = version};
}

HostCompiler host_compiler_named(const char *text) {
    for (int kind = COMPILER_GCC; kind <= COMPILER_MSVC; kind++) {
        const char *rest = str_after(str_lower(text), compiler_words[kind]);
        Version version;
        if (rest && version_parse(rest + strspn(rest, "-_ "), &version)) {
            return compiler_of((CompilerKind)kind, version);
        }
    }
    return (HostCompiler){0};
}

/* Clang defines GCC's macros too. cl.exe takes none of the options, but starts with its banner. */
HostCompiler host_compiler_in(const char *output) {
    if (strstr(output, "#define __clang_major__ ")) {
        return compiler_of(COMPILER_CLANG,
                           version_of_macros(output, "#define __clang_major__ ", "#define __clang_minor__ "));
    }
    if (strstr(output, "#define __GNUC__ ")) {
        return compiler_of(COMPILER_GCC,
                           version_of_macros(output, "#define __GNUC__ ", "#define __GNUC_MINOR__ "));
    }
    /* Its words are translated, so the version is the first number like 19.40; "32-bit" may come before. */
    for (const char *at = strstr(output, "Microsoft"); at; at = strchr(at + 1, ' ')) {
        Version version = version_leading(at + 1);
        if (version.count > 1 && version.part[0] < 100 && version.part[1] < 100) {
            return compiler_of(COMPILER_MSVC, version);
        }
    }
    return (HostCompiler){0};
}

static HostCompiler ask_compiler(const char *name) {
    static const char *const nothing_hidden[] = {NULL};
    const char *path =
        path_find_program(os_stat(name).kind == OS_FOLDER ? path_join(name, os_traits.host_compiler) : name);
    if (!path) {
        return (HostCompiler){0};
    }
    const char *words[] = {path, "-E", "-dM", "-x", "c++", "-"};
    OsChild *child = os_spawn(&(StrVec){words, COUNT_OF(words), 0}, nothing_hidden);
    OsAnswer answer = child ? os_collect(child, PROBE_TIMEOUT_MS) : (OsAnswer){.ending = OS_CRASHED};
    HostCompiler compiler = host_compiler_in(buf_text(&answer.output));
    compiler.path = path;
    return compiler;
}

static const char *last_line_with(const StrVec *lines, const char *text) {
    const char *found = NULL;
    VEC_EACH (const char *, line, lines) {
        if (strstr(*line, text)) {
            found = *line;
        }
    }
    return found && os_traits.from_code_page ? os_traits.from_code_page(found) : found;
}

/* nvcc.profile can put another compiler first on nvcc's PATH, as Debian's does. */
HostCompiler host_compiler_probe(const char *nvcc, const char *name, bool is_named) {
    const char *ccbin[] = {"-ccbin", name};
    const char *plan = "";
    bool is_refused = nvcc && !nvcc_dry_run(nvcc, &(StrVec){ccbin, is_named ? COUNT_OF(ccbin) : 0, 0}, &plan);
    StrVec lines = str_split(plan, "\r\n");
    const char *setting = last_line_with(&lines, "#$ PATH=");
    const char *variable = os_getenv("PATH");
    const char *own_path = variable ? str_copy(variable, strlen(variable)) : NULL;
    os_setenv("PATH", setting ? strchr(setting, '=') + 1 : own_path);
    HostCompiler compiler = ask_compiler(name);
    os_setenv("PATH", own_path);
    compiler.refusal = is_refused ? last_line_with(&lines, "nvcc fatal") : NULL;
    return compiler;
}

/* The condition on which the header stops with the error that starts so. */
static const char *condition_before(const char *header, const char *error) {
    const char *end = strstr(header, error);
    const char *start = NULL;
    for (const char *at = strstr(header, "#if"); end && at && at < end; at = strstr(at + 1, "#if")) {
        start = at;
    }
    return start ? str_copy(start, (size_t)(end - start)) : "";
}

static Version one_less(Version version) {
    return version_known(version) ? version_leading(str_format("%d", version.part[0] - 1)) : version;
}

Range host_config_range_in(const char *header, CompilerKind kind) {
    static const struct {
        const char *error;
        const char *macro;
    } checks[] = {
        [COMPILER_UNKNOWN] = {"", ""},
        [COMPILER_GCC] = {"unsupported GNU version", "__GNUC__"},
        [COMPILER_CLANG] = {"unsupported clang version", "__clang_major__"},
        [COMPILER_MSVC] = {"unsupported Microsoft Visual Studio version", "_MSC_VER"},
    };
    StrVec words = str_split(condition_before(header, checks[kind].error), " \t()");
    const char *condition = str_join(&words, "");
    const char *macro = checks[kind].macro;
    Version above = version_after(condition, str_format("%s>", macro));
    return (Range){version_after(condition, str_format("%s<", macro)),
                   version_known(above) ? above
                                        : one_less(version_after(condition, str_format("%s>=", macro)))};
}

Range host_config_range(const char *nvcc, CompilerKind kind) {
    if (!nvcc) {
        return (Range){0};
    }
    const char *folder = path_parent(nvcc);
    const char *root = path_join(folder ? folder : ".", "..");
    StrVec targets = {0};
    os_list_folder(path_join(root, "targets"), &targets);
    Buf header = {0};
    for (size_t i = 0; i <= targets.len && !header.len; i++) {
        const char *base = i == 0 ? root : path_join(path_join(root, "targets"), targets.at[i - 1]);
        file_read(path_join(base, "include/crt/host_config.h"), OS_OUTPUT_LIMIT, &header);
    }
    return host_config_range_in(buf_text(&header), kind);
}

Range policy_compiler_range(const ToolkitEntry *toolkit, CompilerKind kind) {
    if (kind == COMPILER_GCC) {
        return toolkit->gcc;
    }
    return kind == COMPILER_CLANG ? toolkit->clang : toolkit->msvc;
}

static void read_flags(const char *variable, const char *text, CompilerChoice *choice) {
    StrVec words = words_of_variable(text ? text : "");
    for (size_t i = 0; i < words.len;) {
        NvccArgument argument = nvcc_argument_at(&words, i);
        if (argument.option == NVCC_HOST_COMPILER && argument.value) {
            *choice = (CompilerChoice){without_characters(argument.value, "\""), variable, false,
                                       choice->allows_unsupported};
        }
        choice->allows_unsupported |= argument.option == NVCC_ANY_HOST_COMPILER;
        i += argument.word_count;
    }
}

/* Older releases pass NVCC_CCBIN over, and then plan commands that do not name it. */
static bool is_passed_over(const char *ccbin, const char *plan) {
    StrVec parts = str_split(ccbin, "/\\");
    return plan && parts.len && strstr(plan, "#$ ") && !strstr(plan, *VEC_LAST(&parts));
}

/* As nvcc chooses, with CMake's variable in place of the default. */
CompilerChoice choose_compiler(const CompilerSettings *settings) {
    CompilerChoice choice = {.name = settings->usual};
    if (settings->nvcc_ccbin && !is_passed_over(settings->nvcc_ccbin, settings->plan)) {
        choice = (CompilerChoice){.name = settings->nvcc_ccbin, .variable = "NVCC_CCBIN"};
    } else if (settings->cudahostcxx) {
        choice =
            (CompilerChoice){.name = settings->cudahostcxx, .variable = "CUDAHOSTCXX", .is_for_cmake = true};
    }
    read_flags("NVCC_PREPEND_FLAGS", settings->prepend_flags, &choice);
    read_flags("NVCC_APPEND_FLAGS", settings->append_flags, &choice);
    return choice;
}

static bool takes(const ToolkitEntry *entry, const HostCompiler *compiler) {
    Range range = policy_compiler_range(entry, compiler->kind);
    return range_known(range) && range_holds(range, compiler->version);
}

StrVec toolkits_for_compiler(const Policy *policy, const HostCompiler *compiler) {
    StrVec versions = {0};
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        if (takes(entry, compiler)) {
            VEC_PUSH(&versions, entry->version.text);
        }
    }
    return versions;
}

static StrVec other_toolkits(const Toolkit *toolkit, const HostCompiler *compiler) {
    StrVec all = toolkits_for_compiler(toolkit->policy, compiler);
    StrVec others = {0};
    VEC_EACH (const char *, version, &all) {
        if (version_compare(version_leading(*version), toolkit->entry.version) > 0) {
            VEC_PUSH(&others, *version);
        }
    }
    for (size_t i = all.len; i-- > 0;) {
        if (version_compare(version_leading(all.at[i]), toolkit->entry.version) < 0) {
            VEC_PUSH(&others, all.at[i]);
        }
    }
    return others;
}

CompilerFit judge_compiler_fit(const Toolkit *toolkit, Range in_header, const HostCompiler *compiler) {
    bool is_from_header = range_known(in_header);
    Range range = is_from_header ? in_header : policy_compiler_range(&toolkit->entry, compiler->kind);
    return (CompilerFit){range, is_from_header, range_holds(range, compiler->version),
                         other_toolkits(toolkit, compiler)};
}

/* NVCC_CCBIN is not offered, because not every release reads it. */
static const char *how_to_name(const CompilerChoice *choice) {
    return choice->variable
               ? str_format("name it in %s", choice->variable)
               : "name it with -ccbin, which NVCC_PREPEND_FLAGS can hold, or for CMake in CUDAHOSTCXX";
}

/* No other toolkit is offered, because it might not suit the list, the GPUs or the driver. */
static void report_range(const CompilerQuestion *question, Level level, CompilerAnswer *answer) {
    const char *word = compiler_words[question->compiler.kind];
    const char *version = question->compiler.version.text;
    Diag *diag = diag_add(&answer->diags, level, DIAG_HOST_COMPILER, "%s does not take %s %s",
                          question->toolkit->name, word, version);
    diag->note = str_format("`nvcc-arch explain %s-%s` names the toolkits that do", word, version);
    diag->help = str_format("install %s %s, and %s", word, range_prose(answer->fit.range),
                            how_to_name(&question->choice));
}

CompilerAnswer judge_compiler(const CompilerQuestion *question) {
    const HostCompiler *compiler = &question->compiler;
    const CompilerChoice *choice = &question->choice;
    CompilerAnswer answer = {0};
    /* An assumed toolkit may well be used on another machine, with another compiler. */
    Level level = question->is_assumed || choice->allows_unsupported ? LEVEL_WARNING : LEVEL_ERROR;
    if (!compiler->kind) {
        diag_add(&answer.diags, compiler->path ? LEVEL_WARNING : level, DIAG_HOST_COMPILER,
                 compiler->path ? "the host compiler %s does not answer as GCC, Clang or MSVC do for C++"
                                : "the host compiler %s was not found",
                 choice->name)
            ->help = str_format("install a C++ compiler, and %s; on Windows, use a developer prompt",
                                how_to_name(choice));
        return answer;
    }
    answer.fit = judge_compiler_fit(question->toolkit, question->in_header, compiler);
    if (!answer.fit.is_accepted) {
        report_range(question, level, &answer);
    } else if (compiler->refusal) {
        diag_add(&answer.diags, level, DIAG_HOST_COMPILER,
                 "a dry run of nvcc fails with the host compiler %s", compiler->path)
            ->note = compiler->refusal;
    }
    return answer;
}
