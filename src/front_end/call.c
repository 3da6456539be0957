#include "front_end/front_end.h"

#include <string.h>

#include "os/os.h"

bool is_switched_on(const char *variable) {
    const char *value = os_getenv(variable);
    return value && !str_equal(value, "0");
}

static bool is_nvcc_name(const char *word) {
    return str_after(path_program_name(word), "nvcc") && !nvcc_is_input_name(word);
}

bool is_launched_program(const char *word) {
    return *word != '-' && (is_nvcc_name(word) || program_is_compiler_cache(word));
}

/* After any caches, and the KEY=VALUE settings that ccache takes. */
static size_t compiler_position(const StrVec *arguments) {
    size_t i = 0;
    while (i < arguments->len && !is_nvcc_name(arguments->at[i]) &&
           (program_is_compiler_cache(arguments->at[i]) ||
            (*arguments->at[i] != '-' && strchr(arguments->at[i], '=')))) {
        i++;
    }
    return i;
}

Call call_of(const StrVec *arguments, bool is_named_nvcc, Diags *diags) {
    Call call = {.is_launcher = arguments->len && is_launched_program(arguments->at[0])};
    Nvcc found = call.is_launcher
                     ? (Nvcc){nvcc_named(arguments->at[0], "the command line", diags), "the command line"}
                     : nvcc_find((NvccSearch){.path_first = is_named_nvcc}, diags);
    const char *first = found.path;
    call.nvcc.origin = found.origin;
    if (!first) {
        return call;
    }
    VEC_PUSH(&call.program, first);
    size_t compiler = call.is_launcher ? compiler_position(arguments) : 0;
    if (compiler == 0) {
        call.nvcc.path = first;
    } else if (compiler < arguments->len && is_nvcc_name(arguments->at[compiler])) {
        Diags ignored = {0}; /* the cache has its own ways to find a compiler, and its own message */
        call.nvcc.path = nvcc_named(arguments->at[compiler], "the command line", &ignored);
        str_vec_append(&call.program, &(StrVec){arguments->at + 1, compiler, 0});
    }
    call.arguments = str_vec_from(arguments, call.is_launcher ? call.program.len : 0);
    return call;
}

Call call_of_shim(const StrVec *arguments, const Shim *shim) {
    Call call = {.nvcc = {shim->nvcc, str_format("the shim %s", os_own_path())},
                 .arguments = *arguments,
                 .shim = shim};
    VEC_PUSH(&call.program, shim->nvcc);
    return call;
}

/* Reading a pipe would take its content away from nvcc. */
static bool read_regular_file(const char *path, size_t limit, Buf *content) {
    return os_stat(path).kind == OS_REGULAR && !str_after(path, "/dev/fd/") &&
           !str_equal(path, "/dev/stdin") && file_read(path, limit, content);
}

FileSyntax options_file_syntax(void) {
    return (FileSyntax){str_equal(os_traits.platform, "windows"), os_traits.from_code_page,
                        os_traits.to_code_page};
}

Command call_command(const Call *call, Diags *diags) {
    CommandInput input = {call->arguments, os_getenv("NVCC_PREPEND_FLAGS"), os_getenv("NVCC_APPEND_FLAGS"),
                          read_regular_file, options_file_syntax()};
    return command_scan(&input, diags);
}
