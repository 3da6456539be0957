/* Whether this machine, or one like it, can run what it builds. */
#ifndef NVCC_ARCH_DOCTOR_THIS_MACHINE_H
#define NVCC_ARCH_DOCTOR_THIS_MACHINE_H

#include "front_end/front_end.h"
#include "machine/machine.h"
#include "packages/packages.h"
#include "verdict/verdict.h"

typedef struct {
    const ThisMachine *machine; /* null where both the GPUs and the driver are named */
    GpuVec named_gpus;
    Driver named_driver;
    bool requires_gpu;
} MachineQuestion;

/* Takes the GPUs and the driver from machines. False where they have several drivers. */
bool name_machine(MachineQuestion *question, const MachineVec *machines);

/* What was named, or else what was found. */
typedef struct {
    GpuVec gpus;
    IntVec numbers; /* of those whose architecture is known */
    Driver driver;
    MachineVec machines; /* those GPUs under that driver, or else the driver alone */
    Diags diags;
} MachineState;

MachineState judge_machine(const Policy *policy, const MachineQuestion *question);

/* For a machine with no list: warns where what nvcc builds by itself would not run, though `fitted` does.
 * `bare` is a command without arguments, which holds the flags in nvcc's variables. */
void judge_default_target(const PackageQuestion *question, const Command *bare, const Build *fitted,
                          Diags *diags);

/* For a build with one toolkit that fails: how the cuda-compat package lets it pass under the present driver.
 * Null where it does not. */
const char *forward_compatibility(const PackageQuestion *question, const ListSearch *failing);

#endif
