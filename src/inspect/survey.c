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

static void add_to_summary(Summary *summary, const FileFacts *facts, const Verdict *verdict) {
    size_t running = count_running(verdict);
    summary->unpromised += verdict->is_unpromised;
    summary->running_modules += running;
    summary->failing_modules += verdict->runs == RUNS_PARTIAL ? facts->modules - running : 0;
    summary->files[verdict->runs]++;
    if (verdict->runs > summary->runs) {
        summary->runs = verdict->runs;
    }
}

static void judge_code(Survey *survey, FileFacts *facts) {
    facts->judged.must_run_whole = survey->question.is_strict;
    facts->verdicts = verdicts_of(&facts->judged, &survey->question.machines);
    Arena *scratch = scratch_begin();
    lowest_driver_add(&survey->lowest_driver, &facts->judged, &survey->question.machines);
    scratch_free(scratch);
    survey->lowest_driver.is_inexact |= !facts->judged.toolkit && !facts->code->is_ptx_file;
}

Survey survey_of(const SurveyQuestion *question, const Inventory *inventory) {
    FileFacts *facts = arena_alloc(inventory->codes.len * sizeof *facts);
    Summary *summaries = arena_alloc(question->machines.len * sizeof *summaries);
    Survey survey = {.question = *question, .inventory = inventory, .facts = facts, .summaries = summaries};
    Map toolkits = {0};
    for (size_t i = 0; i < inventory->codes.len; i++) {
        const Settings *settings = question->settings;
        const FileCode *code = inventory->codes.at[i];
        const Toolkit *toolkit =
            question->assumed
                ? question->assumed
                : shared_toolkit(settings->policy, release_of_code(settings->policy, code), &toolkits);
        Platform platform =
            code->is_for_windows && !question->has_platform ? PLATFORM_WINDOWS : settings->platform;
        facts[i] = file_facts(settings->rules, platform, toolkit, code);
        if (facts[i].modules) {
            judge_code(&survey, &facts[i]);
        }
    }
    VEC_EACH (const BuiltFile, file, &inventory->files) {
        const FileFacts *own = facts_of(&survey, file);
        survey.judged_files += own->modules > 0;
        for (size_t i = 0; i < own->verdicts.len; i++) {
            add_to_summary(&summaries[i], own, &own->verdicts.at[i]);
        }
    }
    Version *lowest = &survey.lowest_driver.version;
    if (version_known(*lowest)) {
        *lowest = version_leading(str_format("%d", lowest->part[0]));
    }
    return survey;
}

bool survey_has_gpus(const Survey *survey) {
    return machines_have_gpus(&survey->question.machines);
}

const FileFacts *facts_of(const Survey *survey, const BuiltFile *file) {
    return &survey->facts[file->code->index];
}
