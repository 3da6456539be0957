#include "arch/arch.h"
#include "check.h"
#include "policy/policy.h"

static bool has_number(const IntVec *numbers, int wanted) {
    VEC_EACH (const int, number, numbers) {
        if (*number == wanted) {
            return true;
        }
    }
    return false;
}

static int number_named(Catalogue *catalogue, const char *typed) {
    GpuMatch match = gpu_match(catalogue, typed);
    return match.numbers.len == 1 ? match.numbers.at[0] : -(int)match.numbers.len;
}

static void names_in_the_policy_are_known(Catalogue *catalogue, const Policy *policy) {
    VEC_EACH (const Architecture, architecture, &policy->architectures) {
        StrVec names =
            str_split(architecture->such_as && !architecture->becomes ? architecture->such_as : "", ",");
        VEC_EACH (const char *, name, &names) {
            check_that(number_named(catalogue, *name) == architecture->number, *name, __FILE__, __LINE__);
        }
    }
}

static void loose_names_lead_to_the_right_chip(Catalogue *catalogue) {
    static const struct {
        const char *typed;
        int number;
        bool is_only_suggested;
    } names[] = {
        {"A100-80G", 80, false},     {"rtx titan", 75, false},   {"Quadro RTX A4000", 86, false},
        {"quadro t600", 75, false},  {"ada 6000", 89, false},    {"RTX 6000 Blackwell", 120, false},
        {"DGX H100", 90, false},     {"abacus", 0, true},        {"rtx 1080", 61, true},
        {"A100-80", 80, true},       {"2080tii", 75, true},      {"4090ti", 89, true},
        {"gb200 nvl72", 100, false}, {"GRID T4-16Q", 75, false}, {"jetson orin nano super", 87, false},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const GpuModel *near = gpu_nearest(catalogue, names[i].typed);
        int found = number_named(catalogue, names[i].typed);
        int suggested = near && !found ? near->numbers.at[0] : 0;
        check_that((names[i].is_only_suggested ? suggested : found) == names[i].number, names[i].typed,
                   __FILE__, __LINE__);
    }
}

int main(void) {
    Diags diags = {0};
    Catalogue catalogue = {0};
    const Policy *policy = policy_load(NULL, "", 0, &diags);
    const GpuModelVec *models = catalogue_models(&catalogue);
    CHECK(policy && models->len > 500);
    VEC_EACH (const GpuModel, model, models) {
        GpuMatch match = gpu_match(&catalogue, model->name);
        check_that(has_number(&match.numbers, model->numbers.at[0]) &&
                       policy_architecture(policy, model->numbers.at[0]),
                   model->name, __FILE__, __LINE__);
    }
    names_in_the_policy_are_known(&catalogue, policy);
    loose_names_lead_to_the_right_chip(&catalogue);
    CHECK(number_named(&catalogue, "a10") == 86 && number_named(&catalogue, "a100") == 80);
    CHECK(number_named(&catalogue, "a1") == 0 && number_named(&catalogue, "laptop") == 0);
    CHECK(number_named(&catalogue, "rtx3050") == 86 && number_named(&catalogue, "RTX 3050 A Laptop") == 89);
    CHECK(number_named(&catalogue, "titan x") == -2 && number_named(&catalogue, "titan xp") == 61);
    CHECK(number_named(&catalogue, "Orin (nvgpu)") == 87 && number_named(&catalogue, "NVIDIA Thor") == 110);
    CHECK_TEXT(catalogue_find_pci_id(&catalogue, "2684")->name, "GeForce RTX 4090");
    CHECK(catalogue_find_pci_id(&catalogue, "139b")->numbers.len == 1);
    CHECK(!catalogue_find_pci_id(&catalogue, "0000"));
    return check_status();
}
