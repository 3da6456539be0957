#include "builtin.h"
#include "check.h"
#include "commands/planner.h"

static Machine own_site(int gpu, const char *driver) {
    return (Machine){{"a GPU", gpu}, driver_of(driver), true, NULL};
}

static FixQuestion question_of(const Context *context, const char *version, const char *list) {
    return (FixQuestion){.build = {.request = request_for(context, NULL), .list = list_of("", list)},
                         .toolkits = toolkits_of_one(cuda(context, version))};
}

static const char *advice(const FixQuestion *question) {
    FixVec fixes = find_fixes(question);
    return fixes.len ? fixes_prose(&fixes, NULL, NULL) : "none";
}

static void a_judgement_can_be_asked_twice(const Context *context) {
    FixQuestion question = question_of(context, "13.0", "70");
    VEC_PUSH(&question.build.machines, own_site(70, "580"));
    CHECK_TEXT(judge_build(&question.build, cuda(context, "13.0")).refusal, "removed");
    Build build = judge_build(&question.build, cuda(context, "12.9"));
    CHECK(!build.refusal && build.verdicts.len == 1 && build.verdicts.at[0].runs == RUNS_SASS);
    CHECK_TEXT(judge_build(&question.build, cuda(context, "13.0")).refusal, "removed");
}

static void only_the_driver_at_fault_changes(const Context *context) {
    FixQuestion question = question_of(context, "11.8", "37-real;90-real");
    VEC_PUSH(&question.build.machines, own_site(37, "470"));
    VEC_PUSH(&question.build.machines, own_site(90, "470"));
    CHECK_TEXT(advice(&question), "update the driver to 520 or newer");
    question.build.machines.at[0].has_own_driver = question.build.machines.at[1].has_own_driver = false;
    CHECK_TEXT(advice(&question), "none");
}

static bool refuses_lists(const void *subject, const Fix *fix, const BuildQuestion *changed,
                          const Build *build) {
    (void)changed;
    return !fix->list && !str_equal(build->toolkit->name, subject);
}

static void a_further_test_has_the_last_word(const Context *context) {
    FixQuestion question = question_of(context, "12.4", "120");
    CHECK_TEXT(advice(&question), "use \"90-virtual\", or build with CUDA 12.8");
    question.test = refuses_lists;
    question.subject = "CUDA 12.8";
    VEC_PUSH(&question.installed, (InstalledToolkit){"old/nvcc", cuda(context, "12.6")});
    VEC_PUSH(&question.installed, (InstalledToolkit){"new/nvcc", cuda(context, "13.1")});
    CHECK_TEXT(advice(&question), "build with CUDA 12.9 (or with 13.1, installed as new/nvcc)");
}

static void toolkits_are_chosen(const Context *context) {
    NewestToolkits newest = newest_toolkits(context, &(IntVec){(int[]){70, 90}, 2, 0}, driver_of("535"));
    CHECK_TEXT(newest.for_sass.text, "12.9");
    CHECK_TEXT(newest.for_ptx.text, "12.2");
    CHECK(!cuda(context, "12.7") && !cuda(context, "129") && cuda(context, "14.0")->basis == TOOLKIT_ASSUMED);
    ToolkitVec toolkits = {0};
    CHECK(toolkits_named(context->policy, "12.6..13.0", &toolkits, &(Diags){0}) && toolkits.len == 4);
}

static void a_plan_divides_by_driver_too(const Context *context) {
    Request request = request_for(context, NULL);
    Machine machines[] = {own_site(75, "470"), own_site(100, "570"), own_site(80, "570")};
    BuildPlan plan = judge_plan(&request, &(MachineVec){machines, COUNT_OF(machines), 0}, NULL);
    CHECK(!plan.serves_all && plan.builds.len == 2);
    CHECK_TEXT(plan.builds.at[0].build.toolkit->name, "CUDA 12.9");
    CHECK_TEXT(text_of(&plan.builds.at[0].build.codes), "80-real;100");
    CHECK_TEXT(plan.builds.at[1].build.toolkit->name, "CUDA 11.8");
    FixVec fixes = plan_fixes(&plan);
    CHECK_TEXT(fixes_prose(&fixes, NULL, NULL),
               "build with CUDA 11.8, or update the driver to 525.60.13 or newer");
}

int main(void) {
    Context context = builtin_context();
    a_judgement_can_be_asked_twice(&context);
    only_the_driver_at_fault_changes(&context);
    a_further_test_has_the_last_word(&context);
    toolkits_are_chosen(&context);
    a_plan_divides_by_driver_too(&context);
    return check_status();
}
