/* The GPUs and drivers that a user names. */
#include "machine/machine.h"

#include <string.h>

#include "arch/arch.h"

static Gpu gpu_of_capability(const Policy *policy, int number, const char *typed, Diags *diags) {
    int highest = VEC_LAST(&policy->architectures)->number;
    /* A bare number far above the policy's is more likely a card or a driver than a GPU of the future. */
    bool may_come = number > highest && (number / 10 <= highest / 10 + 2 || strpbrk(typed, "._"));
    if (may_come) {
        diag_warning(diags, DIAG_UNKNOWN_ARCH,
                     "no known GPU has the compute capability \"%s\"; it is judged as a future one", typed);
    } else if (!policy_architecture(policy, number)) {
        diag_error(diags, DIAG_UNKNOWN_ARCH, "no GPU has the compute capability \"%s\"", typed);
        return (Gpu){typed, 0};
    }
    return (Gpu){code_name(CODE_SASS, target_plain(number)), number};
}

bool is_model_number(const Rules *rules, const char *typed) {
    Version number;
    return version_parse(typed, &number) && number.count == 1 &&
           !policy_architecture(rules->policy, number.part[0]) &&
           gpu_match(rules->catalogue, typed).models.len;
}

Gpu gpu_named(const Rules *rules, const char *typed, Diags *diags) {
    Item item = item_parse(typed);
    if (item.kind == ITEM_TARGET && !is_model_number(rules, typed)) {
        return gpu_of_capability(rules->policy, item.target.number, typed, diags);
    }
    GpuMatch match = gpu_match(rules->catalogue, typed);
    if (match.numbers.len == 1) {
        return (Gpu){gpu_match_name(&match, typed), match.numbers.at[0]};
    }
    if (match.numbers.len) {
        diag_error(diags, DIAG_UNKNOWN_ARCH, "\"%s\" names GPUs of several architectures", typed)->note =
            str_format("it could be %s", gpu_match_candidates(&match));
    } else {
        const GpuModel *near = gpu_nearest(rules->catalogue, typed);
        diag_error(diags, DIAG_UNKNOWN_ARCH, "unknown GPU \"%s\"", str_brief(typed))->help =
            near ? str_format("did you mean the %s? A compute capability will do too",
                              gpu_prose(&(Gpu){near->name, near->numbers.at[0]}))
                 : "give its compute capability instead";
    }
    return (Gpu){typed, 0};
}

bool driver_named(const Policy *policy, const char *typed, Version *version, Diags *diags) {
    const char *number = *typed == 'R' || *typed == 'r' ? typed + 1 : typed;
    /* Drivers have three digits, unless the policy has a branch with more. Fewer are a CUDA version. */
    int last = VEC_LAST(&policy->drivers)->branch.part[0];
    if (version_parse(number, version) && version->part[0] >= 100 &&
        (version->part[0] < 1000 || last >= 1000)) {
        return true;
    }
    Diag *diag = diag_error(diags, DIAG_USAGE, "\"%s\" is not a driver version", str_brief(typed));
    const DriverBranch *branch =
        version_parse(number, version) ? policy_branch_for_cuda(policy, *version) : NULL;
    diag->help = branch && version_compare(branch->cuda, *version) == 0
                     ? str_format("the driver that reports CUDA %s is %s", typed, branch->branch.text)
                     : str_format("give a branch such as %s, or a whole version",
                                  VEC_LAST(&policy->drivers)->branch.text);
    return false;
}

Machine machine_named(const Rules *rules, const char *typed, Diags *diags) {
    const char *at = strchr(typed, '@');
    Machine machine = {
        .gpu = gpu_named(rules, at ? str_trim(str_copy(typed, (size_t)(at - typed))) : typed, diags)};
    machine.has_own_driver =
        at && driver_named(rules->policy, str_trim(at + 1), &machine.driver.version, diags);
    return machine;
}

bool machines_have_gpus(const MachineVec *machines) {
    return machines->len && machines->at[0].gpu.number;
}

void machines_append(MachineVec *machines, const MachineVec *more) {
    VEC_EACH (const Machine, machine, more) {
        VEC_PUSH(machines, *machine);
    }
}

const char *machine_key(const Machine *machine) {
    const char *driver = machine->driver.version.text;
    return str_format("%d %s@%s", machine->gpu.number,
                      machine->spelling ? machine->spelling : str_lower(machine->gpu.name),
                      driver ? driver : "");
}

MachineVec machines_distinct(const MachineVec *machines) {
    MachineVec distinct = {0};
    Map seen = {0};
    VEC_EACH (const Machine, machine, machines) {
        if (map_put(&seen, machine_key(machine), NULL)) {
            VEC_PUSH(&distinct, *machine);
        }
    }
    return distinct;
}

MachineVec machines_under(const MachineVec *machines, const DriverVec *drivers) {
    MachineVec all = {0};
    for (size_t i = 0; i < drivers->len || i == 0; i++) {
        for (size_t j = 0; j < machines->len || j == 0; j++) {
            Machine machine = machines->len ? machines->at[j] : (Machine){.gpu = {"", 0}};
            if (drivers->len && !machine.has_own_driver) {
                machine.driver = drivers->at[i];
            }
            if (i == 0 || !machine.has_own_driver) {
                VEC_PUSH(&all, machine);
            }
        }
    }
    return machines_distinct(&all);
}

IntVec machine_numbers(const MachineVec *machines) {
    IntVec numbers = {0};
    bool is_seen[FUTURE_GPU] = {true};
    VEC_EACH (const Machine, machine, machines) {
        if (!is_seen[machine->gpu.number]) {
            VEC_PUSH(&numbers, machine->gpu.number);
        }
        is_seen[machine->gpu.number] = true;
    }
    return numbers;
}

const char *driver_prose(Driver driver) {
    if (version_known(driver.version)) {
        return str_format("driver %s", driver.version.text);
    }
    return version_known(driver.cuda) ? str_format("a driver for CUDA %s", driver.cuda.text) : "any driver";
}

const char *gpu_prose(const Gpu *gpu) {
    return gpu->number ? str_format("%s (%s)", gpu->name, target_dotted(target_plain(gpu->number)))
                       : gpu->name;
}

bool driver_is_known(Driver driver) {
    return version_known(driver.version) || version_known(driver.cuda);
}
