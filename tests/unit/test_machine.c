#include "builtin.h"
#include "check.h"
#include "commands/internal.h"
#include "doctor/internal.h"

static Checkup examined(const Settings *settings, Gpu named) {
    Checkup checkup = {
        .settings = settings,
        .requires_gpu = true,
        .names_gpus = named.number,
        .here = {.state = DRIVER_NO_DEVICE, .trouble = "no device", .version = version_leading("580.65.06")}};
    VEC_PUSH(&checkup.machines, (Machine){.gpu = named});
    examine_machine(&checkup);
    return checkup;
}

static void what_is_named_takes_the_place_of_what_is_missing(const Settings *settings) {
    Checkup checkup = examined(settings, (Gpu){"", 0});
    CHECK_TEXT(diags_first_error(&checkup.diags)->code, "no-gpu");
    checkup = examined(settings, (Gpu){"H100", 90});
    CHECK(!checkup.diags.kept.len && checkup.machines.len == 1 && checkup.machines.at[0].gpu.number == 90);
    CHECK_TEXT(checkup.machines.at[0].driver.version.text, "580.65.06");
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
    what_is_named_takes_the_place_of_what_is_missing(&settings);
    an_entry_is_held_against_nvcc(cuda(&settings, "13.0"));
    return check_status();
}
