/* Many built files against many machines. */
#ifndef NVCC_ARCH_INSPECT_SURVEY_H
#define NVCC_ARCH_INSPECT_SURVEY_H

#include "inspect/built_file.h"
#include "verdict/verdict.h"

typedef struct {
    const Context *context;
    MachineVec machines;    /* none where nothing is to be judged */
    const Toolkit *assumed; /* to have built all the files, or null */
    bool has_platform;      /* the context's was given, and holds for Windows files too */
    bool is_strict;
} SurveyQuestion;

typedef struct {
    SurveyQuestion question;
    const Inventory *inventory;
    const FileFacts *facts; /* for each code of the inventory */
} Survey;

Survey survey_of(const SurveyQuestion *question, const Inventory *inventory);
bool survey_has_gpus(const Survey *survey);
size_t count_judged_files(const Survey *survey);
const FileFacts *facts_of(const Survey *survey, const BuiltFile *file);
Platform platform_of(const Survey *survey, const FileFacts *facts);
Deployment deployment_of(const Survey *survey, const FileFacts *facts, const Machine *machine);
/* For a file with modules to judge, and a machine with a GPU. */
FileVerdict file_verdict_at(const Survey *survey, const FileFacts *facts, const Machine *machine);
bool verdict_fails(const Survey *survey, Runs runs);
/* For a machine without one: adds what stands against its driver on every GPU. */
void report_file_under_driver(const Survey *survey, const FileFacts *facts, const Machine *machine,
                              Diags *diags);

/* The answer for all files together. */
typedef struct {
    size_t files[RUNS_NO + 1]; /* by how they run */
    size_t judged;
    size_t unpromised; /* that run without NVIDIA's word for it */
    size_t running_modules;
    size_t failing_modules; /* of the files that run in part */
    Runs runs;              /* the worst */
} SiteSummary;

SiteSummary summary_at(const Survey *survey, const Machine *machine);

#endif
