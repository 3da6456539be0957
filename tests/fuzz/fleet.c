/* The input is a fleet file. */
#include "machine/machine.h"

#include <string.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Rules *rules = fuzz_builtin_rules();
    Buf content = {0};
    buf_add_bytes(&content, (const char *)data, size);
    Diags diags = {0};
    MachineVec fleet = fleet_of_file(rules, "fleet", &content, &diags);
    REQUIRE(fleet.len || diags_errors(&diags));
    VEC_EACH (const Machine, machine, &fleet) {
        REQUIRE(machine->gpu.number && machine->has_own_driver == version_known(machine->driver.version));
    }
    MachineVec logged = fleet_of_log(rules, "log", buf_text(&content), &diags);
    REQUIRE(!logged.len || strstr(buf_text(&content), "NVIDIA-SMI"));
    return 0;
}
