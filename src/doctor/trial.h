#ifndef NVCC_ARCH_DOCTOR_TRIAL_H
#define NVCC_ARCH_DOCTOR_TRIAL_H

#include "cli/cli.h"
#include "machine/machine.h"
#include "os/os.h"

/* Has a real nvcc compile and link a tiny program. */

typedef struct {
    const char *nvcc;
    StrVec flags;
    size_t targets;   /* how many the flags build, for the time limit */
    StrVec lto_flags; /* for a second build, with device LTO; none where the toolkit lacks it */
} TrialRequest;

typedef struct {
    const char *not_started; /* why not; else null */
    int seconds;             /* its time limit */
    OsAnswer answer;
} Trial;

typedef struct {
    Trial plain;
    bool has_lto;
    Trial lto;
} Trials;

/* Runs both at once. nvcc sees its flag variables, as it would in a build. */
Trials trials_run(const TrialRequest *request);

/* What a trial build should try, and what it shows. */

/* No codes are nvcc's default. */
TrialRequest trial_request(const Settings *settings, const char *nvcc, const Toolkit *toolkit,
                           const CodeVec *codes, const CompilerChoice *compiler);

typedef struct {
    bool builds;
    bool links_lto;
    Diags diags;
} TrialAnswer;

TrialAnswer judge_trials(const Trials *trials);

#endif
