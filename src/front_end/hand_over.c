#include "front_end/hand_over.h"

#include <string.h>

#include "front_end/spill.h"

enum { DEPTH_LIMIT = 8 };

bool count_depth(Diags *diags) {
    const char *text = os_getenv(DEPTH_VARIABLE);
    int depth = version_leading(text ? text : "").part[0];
    if (depth >= DEPTH_LIMIT) {
        diag_error(diags, DIAG_NO_NVCC, "the nvcc that was found only leads back to nvcc-arch, in a loop")
            ->help = "put the real nvcc on PATH after the link";
        return false;
    }
    os_setenv(DEPTH_VARIABLE, str_format("%d", depth + 1));
    return true;
}

static OsRefusal run(const Call *call, const StrVec *arguments) {
    StrVec words = {0};
    str_vec_append(&words, &call->program);
    str_vec_append(&words, arguments);
    if (is_switched_on("NVCC_ARCH_VERBOSE")) {
        print_to_stderr(str_format("nvcc-arch: %s\n", printable(os_traits.command_line(&words))));
    }
    return os_hand_over(&words);
}

static const char *write_options_file(const char *text) {
    OsTemporary options;
    if (!os_make_temporary(OS_TEMPORARY_SHARED, &options)) {
        return NULL;
    }
    bool is_written = os_append(options.file, text, strlen(text));
    os_close(options.file);
    return is_written ? options.path : NULL;
}

/* Returns only where nvcc was not started, with the reason. */
static const char *run_at_any_length(const Call *call, const StrVec *arguments) {
    if (run(call, arguments) != OS_TOO_LONG) {
        return os_error();
    }
    if (!call->nvcc.path) {
        return "the command line is too long";
    }
    FileSyntax syntax = options_file_syntax();
    StrVec shorter = {0};
    if (!spill_arguments(arguments, &syntax, write_options_file, &shorter)) {
        return str_format("the command line is too long, and no temporary file can be written: %s",
                          os_error());
    }
    return run(call, &shorter) == OS_TOO_LONG ? spill_obstacle(arguments, &syntax) : os_error();
}

Status hand_over(const Call *call, const Invocation *invocation) {
    VEC_EACH (const char *, variable, &invocation->emptied_variables) {
        os_setenv(*variable, NULL);
    }
    const char *reason = run_at_any_length(call, &invocation->arguments);
    Diags diags = {0};
    diag_error(&diags, DIAG_NO_NVCC, "cannot run %s: %s", call->program.at[0], reason);
    print_diagnostics(&diags);
    return STATUS_UNSURE;
}
