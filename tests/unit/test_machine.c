#include "builtin.h"
#include "check.h"
#include "commands/internal.h"
#include "doctor/this_machine.h"

static void what_is_named_takes_the_place_of_what_is_missing(const Policy *policy) {
    ThisMachine machine = {
        .state = DRIVER_NO_DEVICE, .trouble = "no device", .version = version_leading("580.65.06")};
    MachineQuestion question = {.machine = &machine, .requires_gpu = true};
    MachineState state = judge_machine(policy, &question);
    CHECK_TEXT(diags_first_error(&state.diags)->code, "no-gpu");
    VEC_PUSH(&question.named_gpus, (Gpu){"H100", 90});
    state = judge_machine(policy, &question);
    CHECK(!state.diags.kept.len && state.numbers.len == 1 && state.numbers.at[0] == 90);
    CHECK_TEXT(state.driver.version.text, "580.65.06");
}

static void an_entry_is_held_against_nvcc(const Toolkit *toolkit) {
    NvccFacts real = {.targets = toolkit->targets, .default_arch = 75};
    CHECK(judge_policy_entry(toolkit, &real).kept.len == 0);
    real.default_arch = 80;
    real.targets.len--;
    VEC_PUSH(&real.tried, target_plain(75));
    VEC_PUSH(&real.deprecated, target_plain(75));
    Diags differences = judge_policy_entry(toolkit, &real);
    CHECK(diags_errors(&differences) == 3);
}

int main(void) {
    Settings settings = builtin_settings();
    what_is_named_takes_the_place_of_what_is_missing(settings.policy);
    an_entry_is_held_against_nvcc(cuda(&settings, "13.0"));
    return check_status();
}
