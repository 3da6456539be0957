#include "inspect/survey.h"

#include "inspect/origin.h"
#include "verdict/verdict.h"

/* A toolkit is large, and a folder has few. */
static const Toolkit *shared_toolkit(const Policy *policy, Version release, Map *made) {
    if (version_known(release) && !map_get(made, release.text)) {
        map_put(made, release.text, (void *)toolkit_of_release(policy, release));
    }
    return version_known(release) ? map_get(made, release.text) : NULL;
}

Survey survey_of(const SurveyQuestion *question, const Inventory *inventory) {
    FileFacts *facts = arena_alloc(inventory->codes.len * sizeof *facts);
    Map toolkits = {0};
    for (size_t i = 0; i < inventory->codes.len; i++) {
        const Policy *policy = question->context->policy;
        const GpuCode *code = inventory->codes.at[i];
        const Toolkit *toolkit = question->assumed;
        facts[i] =
            file_facts(policy, code,
                       toolkit ? toolkit : shared_toolkit(policy, release_of_code(policy, code), &toolkits));
    }
    return (Survey){*question, inventory, facts};
}

bool survey_has_gpus(const Survey *survey) {
    return machines_have_gpus(&survey->question.machines);
}

const FileFacts *facts_of(const Survey *survey, const BuiltFile *file) {
    return &survey->facts[file->code->index];
}

size_t count_judged_files(const Survey *survey) {
    size_t count = 0;
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        count += facts_of(survey, file)->modules > 0;
    }
    return count;
}

Platform platform_of(const Survey *survey, const FileFacts *facts) {
    return facts->code->is_for_windows && !survey->question.has_platform ? PLATFORM_WINDOWS
                                                                         : survey->question.context->platform;
}

Deployment deployment_of(const Survey *survey, const FileFacts *facts, const Machine *machine) {
    return (Deployment){survey->question.context->rules, platform_of(survey, facts), facts->toolkit,
                        machine->gpu.number, machine->driver};
}

FileVerdict file_verdict_at(const Survey *survey, const FileFacts *facts, const Machine *machine) {
    Deployment deployment = deployment_of(survey, facts, machine);
    return judge_file(&deployment, facts);
}

bool verdict_fails(const Survey *survey, Runs runs) {
    return runs == RUNS_NO || (runs == RUNS_PARTIAL && survey->question.is_strict);
}

void report_file_under_driver(const Survey *survey, const FileFacts *facts, const Machine *machine,
                              Diags *diags) {
    ImageVec images = {0};
    VEC_EACH (const ModuleGroup, group, &facts->code->groups) {
        VEC_EACH (const Image, image, &group->images) {
            if (group_is_loaded(facts, group)) {
                VEC_PUSH(&images, *image);
            }
        }
    }
    Deployment deployment = deployment_of(survey, facts, machine);
    report_driver_alone(&deployment, &images, diags);
}

SiteSummary summary_at(const Survey *survey, const Machine *machine) {
    SiteSummary summary = {0};
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        const FileFacts *facts = facts_of(survey, file);
        if (facts->modules) {
            FileVerdict own = file_verdict_at(survey, facts, machine);
            Runs runs = own.verdict.runs;
            size_t running = count_running(&own);
            summary.unpromised += own.verdict.is_unpromised;
            summary.running_modules += running;
            summary.failing_modules += runs == RUNS_PARTIAL ? facts->modules - running : 0;
            summary.files[runs]++;
            summary.judged++;
            summary.runs = runs > summary.runs ? runs : summary.runs;
        }
    }
    return summary;
}
