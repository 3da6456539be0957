#ifndef NVCC_ARCH_DOCTOR_INTERNAL_H
#define NVCC_ARCH_DOCTOR_INTERNAL_H

#include "doctor/doctor.h"
#include "doctor/python.h"
#include "packages/packages.h"

typedef struct {
    Nvcc nvcc;
    Version release; /* may be unknown */
    bool is_in_use;
} SeenNvcc;

/* A real nvcc's attempt to compile and link a tiny program. */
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

typedef struct {
    bool builds;
    bool links_lto;
    Diags diags;
} TrialAnswer;

/* All that `doctor` finds. Each step fills in its part from those before it. */
typedef struct {
    const Settings *settings;
    Diags diags;

    FoundToolkit found;
    VEC(SeenNvcc) nvccs;   /* none under --cuda */
    CompilerChoice choice; /* these three need a toolkit */
    HostCompiler compiler;
    CompilerRange compiler_range;

    bool requires_gpu;
    bool names_gpus;
    bool names_driver;
    ThisMachine here;    /* zeroed where both are named */
    GpuVec gpus;         /* also those whose architecture is not known */
    MachineVec machines; /* the others under the one driver, or else that driver alone */
    bool has_newest;
    NewestToolkits newest;

    SourceVec list; /* empty where none is given */
    Build build;    /* zeroed without a toolkit, or with neither a list nor a GPU */
    FixVec fixes;

    bool has_trial;
    bool is_trial_started;
    TrialAnswer trial;

    PythonEnvironment environment;
    PythonAnswer python;
    const char *torch_list; /* or null */
} Checkup;

/* The side that builds: toolkit.c */

/* Every nvcc, and the host compiler. */
void examine_toolkit(Checkup *checkup, const Options *options);
void report_compiler(const Checkup *checkup, Diags *diags);
/* Needs a real nvcc. */
void try_build(Checkup *checkup);
TrialAnswer judge_trials(const Trials *trials);

/* The side that runs: doctor.c */

/* Fills in, from `here`, what the machines do not name. */
void examine_machine(Checkup *checkup);

/* The two drawings: draw.c */

void draw_checkup_text(const Checkup *checkup, Buf *text);
void draw_checkup_json(const Checkup *checkup, Json *json);

/* python.c */
void examine_python(const PackageQuestion *question, const Toolkit *toolkit, Table *screen, Output *out);

#endif
