#include <string.h>

#include "arch/arch.h"
#include "doctor/trial.h"
#include "explain/explain.h"
#include "os/os.h"

/* One target takes a second or two; the limit is for an nvcc that hangs. */
enum { SECONDS = 40, SECONDS_A_TARGET = 3 };

/* nvcc includes the C library's math.h by itself, which is where a toolkit that is too old for it fails. */
static const char program[] = "__global__ void kernel(float *x) { *x = sqrtf(*x); }\n"
                              "int main() { kernel<<<1, 1>>>(0); return 0; }\n";

typedef struct {
    OsChild *child;
    const char *folder;
} Running;

static Running start(const char *nvcc, const StrVec *flags, Trial *trial) {
    static const char *const nothing_hidden[] = {NULL};
    OsTemporary folder;
    os_make_temporary(OS_TEMPORARY_FOLDER, &folder);
    Running running = {.folder = folder.path};
    const char *source = running.folder ? path_join(running.folder, "trial.cu") : NULL;
    Buf text = {0};
    buf_printf(&text, "%s", program);
    if (!source || !os_make_file(source, &text)) {
        trial->not_started = str_format("cannot make a temporary file: %s", os_error());
        return running;
    }
    StrVec command =
        str_vec_of((const char *const[]){nvcc, source, "-o", path_join(running.folder, "trial"), NULL});
    str_vec_append(&command, flags);
    running.child = os_spawn(&command, nothing_hidden);
    trial->not_started = running.child ? NULL : str_format("cannot run %s: %s", nvcc, os_error());
    return running;
}

static void finish(const Running *running, int seconds, Trial *trial) {
    trial->seconds = seconds;
    if (running->child) {
        trial->answer = os_collect(running->child, seconds * 1000);
    }
    if (running->folder) {
        tree_remove(running->folder);
    }
}

Trials trials_run(const TrialRequest *request) {
    Trials trials = {.has_lto = request->lto_flags.len};
    Running plain = start(request->nvcc, &request->flags, &trials.plain);
    Running lto = trials.has_lto ? start(request->nvcc, &request->lto_flags, &trials.lto) : (Running){0};
    finish(&plain, SECONDS + SECONDS_A_TARGET * (int)request->targets, &trials.plain);
    finish(&lto, trials.plain.answer.ending == OS_TIMED_OUT ? 0 : SECONDS, &trials.lto);
    return trials;
}

static StrVec flags_for(const Settings *settings, const CodeVec *codes, const CompilerChoice *compiler) {
    StrVec flags = emit_nvcc(&settings->policy->platforms[settings->platform], codes);
    /* nvcc finds any other choice of compiler by itself. */
    if (compiler->is_for_cmake) {
        VEC_PUSH(&flags, "-ccbin");
        VEC_PUSH(&flags, compiler->name);
    }
    return flags;
}

TrialRequest trial_request(const Settings *settings, const char *nvcc, const Toolkit *toolkit,
                           const CodeVec *codes, const CompilerChoice *compiler) {
    TrialRequest request = {nvcc, flags_for(settings, codes, compiler), codes->len, {0}};
    if (version_compare(toolkit->entry.version, settings->policy->lto_since) >= 0) {
        /* What keeps LTO from linking does so for any target, and the default takes least time. */
        request.lto_flags = flags_for(settings, &(CodeVec){0}, compiler);
        VEC_PUSH(&request.lto_flags, "-dlto");
        VEC_PUSH(&request.lto_flags, "-rdc=true");
    }
    return request;
}

static bool succeeded(const Trial *trial) {
    return !trial->not_started && trial->answer.ending == OS_EXITED && trial->answer.status == 0;
}

/* The first line that is a complaint, and neither a warning nor gcc's way to it. */
static const char *first_complaint(const char *output) {
    StrVec lines = str_split(output, "\r\n");
    VEC_EACH (const char *, line, &lines) {
        const char *lower = str_lower(*line);
        if (strstr(lower, "error") || strstr(lower, "fatal") || strstr(lower, "cannot") ||
            strstr(lower, "not found")) {
            return str_format("%.300s", str_trim(*line));
        }
    }
    return lines.len ? str_format("%.300s", *VEC_LAST(&lines)) : NULL;
}

static void describe_failure(const Trial *trial, Diag *diag) {
    const char *output = buf_text(&trial->answer.output);
    const char *complaint = first_complaint(output);
    SightingVec known = messages_in(messages_load(), output);
    diag->note = trial->answer.ending == OS_TIMED_OUT
                     ? str_format("it took more than %d seconds", trial->seconds)
                 : trial->answer.ending == OS_CRASHED ? str_format("it was killed (%s)", trial->answer.cause)
                 : complaint                          ? complaint
                                                      : str_format("its status was %d", trial->answer.status);
    diag->help = known.len ? known.at[0].message->cause : NULL;
}

TrialAnswer judge_trials(const Trials *trials) {
    const Trial *plain = &trials->plain;
    const Trial *lto = trials->has_lto ? &trials->lto : NULL;
    TrialAnswer answer = {.builds = succeeded(plain), .links_lto = lto && succeeded(lto)};
    if (plain->not_started) {
        diag_warning(&answer.diags, DIAG_CANNOT_BUILD, "no trial build was made: %s", plain->not_started);
    } else if (!answer.builds) {
        describe_failure(plain,
                         diag_error(&answer.diags, DIAG_CANNOT_BUILD, "nvcc cannot build a tiny program"));
    } else if (lto && !lto->not_started && !answer.links_lto) {
        describe_failure(
            lto, diag_warning(&answer.diags, DIAG_NO_LTO, "nvcc cannot link with device LTO (-dlto)"));
    }
    return answer;
}
