/* Which C++ compiler a build gets, what it is, and which versions of it a toolkit takes. */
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
HostCompiler host_compiler_probe(const char *nvcc, const CompilerChoice *choice) {
    const char *ccbin[] = {"-ccbin", choice->name};
    StrVec arguments = {ccbin, choice->variable ? COUNT_OF(ccbin) : 0, 0};
    const char *dry_run = "";
    bool is_refused = nvcc && !nvcc_dry_run(nvcc, &arguments, &dry_run);
    StrVec lines = str_split(dry_run, "\r\n");
    const char *setting = last_line_with(&lines, "#$ PATH=");
    const char *variable = os_getenv("PATH");
    const char *own_path = variable ? str_copy(variable, strlen(variable)) : NULL;
    os_setenv("PATH", setting ? strchr(setting, '=') + 1 : own_path);
    HostCompiler compiler = ask_compiler(choice->name);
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

static const char *host_config_of(const char *nvcc) {
    const char *folder = path_parent(nvcc);
    const char *root = path_join(folder ? folder : ".", "..");
    StrVec targets = {0};
    os_list_folder(path_join(root, "targets"), &targets);
    Buf header = {0};
    for (size_t i = 0; i <= targets.len && !header.len; i++) {
        const char *base = i == 0 ? root : path_join(path_join(root, "targets"), targets.at[i - 1]);
        file_read(path_join(base, "include/crt/host_config.h"), OS_OUTPUT_LIMIT, &header);
    }
    return buf_text(&header);
}

CompilerRange host_compiler_range(const char *nvcc, const ToolkitEntry *toolkit, CompilerKind kind) {
    Range in_header = nvcc ? host_config_range_in(host_config_of(nvcc), kind) : (Range){0};
    if (range_known(in_header)) {
        return (CompilerRange){in_header, true};
    }
    const Range in_policy[] = {
        [COMPILER_GCC] = toolkit->gcc, [COMPILER_CLANG] = toolkit->clang, [COMPILER_MSVC] = toolkit->msvc};
    return (CompilerRange){in_policy[kind], false};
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

/* Older releases pass NVCC_CCBIN over, and their dry run then does not name it. */
static bool is_passed_over(const char *ccbin, const char *dry_run) {
    StrVec parts = str_split(ccbin, "/\\");
    return dry_run && parts.len && strstr(dry_run, "#$ ") && !strstr(dry_run, *VEC_LAST(&parts));
}

/* As nvcc chooses, with CMake's variable in place of the default. */
CompilerChoice choose_compiler(const CompilerSettings *settings) {
    CompilerChoice choice = {.name = settings->usual};
    if (settings->nvcc_ccbin && !is_passed_over(settings->nvcc_ccbin, settings->dry_run)) {
        choice = (CompilerChoice){.name = settings->nvcc_ccbin, .variable = "NVCC_CCBIN"};
    } else if (settings->cudahostcxx) {
        choice =
            (CompilerChoice){.name = settings->cudahostcxx, .variable = "CUDAHOSTCXX", .is_for_cmake = true};
    }
    read_flags("NVCC_PREPEND_FLAGS", settings->prepend_flags, &choice);
    read_flags("NVCC_APPEND_FLAGS", settings->append_flags, &choice);
    return choice;
}

CompilerChoice host_compiler_choice(const char *nvcc) {
    CompilerSettings settings = {.usual = os_traits.host_compiler,
                                 .nvcc_ccbin = os_getenv("NVCC_CCBIN"),
                                 .cudahostcxx = os_getenv("CUDAHOSTCXX"),
                                 .prepend_flags = os_getenv("NVCC_PREPEND_FLAGS"),
                                 .append_flags = os_getenv("NVCC_APPEND_FLAGS")};
    if (nvcc && settings.nvcc_ccbin) {
        nvcc_dry_run(nvcc, &(StrVec){0}, &settings.dry_run);
    }
    return choose_compiler(&settings);
}
