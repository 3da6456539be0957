#include "builtin.h"
#include "check.h"
#include "commands/internal.h"

static Machine own_machine(int gpu, const char *driver) {
    return (Machine){.gpu = {"a GPU", gpu}, .driver = driver_of(driver), .has_own_driver = true};
}

static ListSearch question_of(const Settings *settings, const char *version, const char *list) {
    return (ListSearch){.build = {.request = request_for(settings, NULL), .list = list_of("", list)},
                        .toolkits = toolkits_of_one(cuda(settings, version))};
}

static const char *advice(const ListSearch *question) {
    FixVec fixes = find_list_fixes(question);
    return fixes.len ? fixes_prose(&fixes, NULL, NULL) : "none";
}

static void a_judgement_can_be_asked_twice(const Settings *settings) {
    ListSearch question = question_of(settings, "13.0", "70");
    VEC_PUSH(&question.build.machines, own_machine(70, "580"));
    CHECK_TEXT(judge_build(&question.build, cuda(settings, "13.0")).refusal, "removed");
    Build build = judge_build(&question.build, cuda(settings, "12.9"));
    CHECK(!build.refusal && build.verdicts.len == 1 && build.verdicts.at[0].runs == RUNS_SASS);
    CHECK_TEXT(judge_build(&question.build, cuda(settings, "13.0")).refusal, "removed");
}

static void only_the_driver_at_fault_changes(const Settings *settings) {
    ListSearch question = question_of(settings, "11.8", "37-real;90-real");
    VEC_PUSH(&question.build.machines, own_machine(37, "470"));
    VEC_PUSH(&question.build.machines, own_machine(90, "470"));
    CHECK_TEXT(advice(&question), "update the driver to 520 or newer");
    question.build.machines.at[0].has_own_driver = question.build.machines.at[1].has_own_driver = false;
    CHECK_TEXT(advice(&question), "none");
}

static bool refuses_lists(const void *subject, const Fix *fix, const BuildQuestion *changed,
                          const Build *build) {
    (void)changed;
    return !fix->list && !str_equal(build->toolkit->name, subject);
}

static void a_further_test_has_the_last_word(const Settings *settings) {
    ListSearch question = question_of(settings, "12.4", "120");
    CHECK_TEXT(advice(&question), "use \"90-virtual\", or build with CUDA 12.8");
    question.test = refuses_lists;
    question.subject = "CUDA 12.8";
    VEC_PUSH(&question.installed, (InstalledToolkit){"old/nvcc", cuda(settings, "12.6")});
    VEC_PUSH(&question.installed, (InstalledToolkit){"new/nvcc", cuda(settings, "13.1")});
    CHECK_TEXT(advice(&question), "build with CUDA 12.9 (or with 13.1, installed as new/nvcc)");
}

static void toolkits_are_chosen(const Settings *settings) {
    Machine machines[] = {own_machine(70, "535"), own_machine(90, "535")};
    NewestToolkits newest = newest_toolkits(settings->rules, PLATFORM_LINUX, &(MachineVec){machines, 2, 0});
    CHECK_TEXT(newest.for_sass.text, "12.9");
    CHECK_TEXT(newest.for_ptx.text, "12.2");
    CHECK(!cuda(settings, "12.7") && !cuda(settings, "129") &&
          cuda(settings, "14.0")->basis == TOOLKIT_ASSUMED);
    ToolkitVec toolkits = {0};
    CHECK(toolkits_named(settings->policy, "12.6..13.0", &toolkits, &(Diags){0}) && toolkits.len == 4);
}

static void a_plan_divides_by_driver_too(const Settings *settings) {
    Request request = request_for(settings, NULL);
    Machine machines[] = {own_machine(75, "470"), own_machine(100, "570"), own_machine(80, "570")};
    Plan plan = judge_plan(&request, &(MachineVec){machines, COUNT_OF(machines), 0}, NULL);
    CHECK(!plan.serves_all && plan.builds.len == 2);
    CHECK_TEXT(plan.builds.at[0].toolkit->name, "CUDA 12.9");
    CHECK_TEXT(text_of(&plan.builds.at[0].codes), "80-real;100");
    CHECK_TEXT(plan.builds.at[1].toolkit->name, "CUDA 11.8");
    CHECK(plan.verdicts.at[0].code->toolkit == plan.builds.at[1].toolkit);
    CHECK_TEXT(fixes_prose(&plan.fixes, NULL, NULL), "update the driver to 525.60.13 or newer");
}

int main(void) {
    Settings settings = builtin_settings();
    a_judgement_can_be_asked_twice(&settings);
    only_the_driver_at_fault_changes(&settings);
    a_further_test_has_the_last_word(&settings);
    toolkits_are_chosen(&settings);
    a_plan_divides_by_driver_too(&settings);
    return check_status();
}
