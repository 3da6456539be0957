/* Many built files against many machines. */
#ifndef NVCC_ARCH_INSPECT_SURVEY_H
#define NVCC_ARCH_INSPECT_SURVEY_H

#include "cli/cli.h"
#include "inspect/built_file.h"

typedef struct {
    const Settings *settings;
    MachineVec machines;    /* none where nothing is to be judged */
    const Toolkit *assumed; /* to have built all the files, or null */
    bool has_platform;      /* that of the settings was given, and holds for Windows files too */
    bool is_strict;
} SurveyQuestion;

/* How all files together run on one machine. */
typedef struct {
    size_t files[RUNS_NO + 1]; /* by how they run */
    size_t unpromised;         /* that run without NVIDIA's word for it */
    size_t running_modules;
    size_t failing_modules; /* of the files that run in part */
    Runs runs;              /* the worst */
} Summary;

typedef struct {
    SurveyQuestion question;
    const Inventory *inventory;
    const FileFacts *facts;   /* for each code of the inventory, with its verdicts */
    const Summary *summaries; /* for each machine */
    size_t judged_files;
    LowestDriver lowest_driver; /* a branch */
} Survey;

/* Every verdict is kept, so this limits the different files times the machines. */
enum { VERDICT_LIMIT = 1000000 };

Survey survey_of(const SurveyQuestion *question, const Inventory *inventory);
bool survey_has_gpus(const Survey *survey);
const FileFacts *facts_of(const Survey *survey, const BuiltFile *file);

#endif
