#include "cli/cli.h"

#include <string.h>

#include "machine/machine.h"
#include "os/os.h"

static MachineVec read_file(const Rules *rules, const char *path, Diags *diags) {
    Buf content = {0};
    bool is_stdin = str_equal(path, "-");
    if (is_stdin ? file_read_rest(os_stdin(), FLEET_SIZE_LIMIT, &content)
                 : file_read(path, FLEET_SIZE_LIMIT, &content)) {
        return fleet_of_file(rules, is_stdin ? "stdin" : path, &content, diags);
    }
    diag_error(diags, DIAG_IO, "cannot read the fleet %s: %s", path, os_error());
    return (MachineVec){0};
}

static MachineVec named_machines(const Rules *rules, const Options *options, Diags *diags) {
    MachineVec machines = {0};
    StrVec names = option_values(options, OPTION_GPU);
    VEC_EACH (const char *, name, &names) {
        Machine machine = machine_named(rules, *name, diags);
        machine.spelling = str_copy(*name, strcspn(*name, "@"));
        VEC_PUSH(&machines, machine);
    }
    return machines;
}

MachineVec load_fleet(Rules *rules, const Options *options, Diags *diags) {
    const StrVec *paths = &options->values[OPTION_FLEET];
    MachineVec fleet = paths->len ? (MachineVec){0} : fleet_of_policy(rules, diags);
    VEC_EACH (const char *, path, paths) {
        MachineVec more = read_file(rules, *path, diags);
        machines_append(&fleet, &more);
    }
    Diags reported_later = {0};
    MachineVec named = fleet.len ? fleet : named_machines(rules, options, &reported_later);
    rules->fleet = machine_numbers(&named);
    return fleet;
}

static bool all_have_own_driver(const MachineVec *machines) {
    VEC_EACH (const Machine, machine, machines) {
        if (!machine->has_own_driver) {
            return false;
        }
    }
    return machines->len > 0;
}

MachineVec given_machines(const Settings *settings, const Options *options, PolicyFleet policy_fleet,
                          Diags *diags) {
    size_t errors_before = diags_errors(diags);
    MachineVec machines = named_machines(settings->rules, options, diags);
    if (option_value(options, OPTION_FLEET) || (!machines.len && policy_fleet == WITH_POLICY_FLEET)) {
        machines_append(&machines, &settings->fleet);
    }
    DriverVec drivers = {0};
    StrVec texts = option_values(options, OPTION_DRIVER);
    VEC_EACH (const char *, text, &texts) {
        Driver driver = {0};
        driver_named(settings->policy, *text, &driver.version, diags);
        VEC_PUSH(&drivers, driver);
    }
    if (drivers.len && all_have_own_driver(&machines)) {
        diag_warning(diags, DIAG_USAGE, "--driver is not used, because every GPU has a driver of its own");
    }
    return diags_errors(diags) == errors_before ? machines_under(&machines, &drivers) : (MachineVec){0};
}
