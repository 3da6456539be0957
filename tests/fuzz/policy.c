/* The input is a project's policy file. */
#include "policy/policy.h"
#include "arch/arch.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena_reset();
    Diags diags = {0};
    const Policy *policy = policy_load("nvcc-arch.yaml", (const char *)data, size, &diags);
    Rules *rules = policy ? rules_read(policy, &diags) : NULL;
    REQUIRE(!rules == (diags_errors(&diags) > 0));
    if (!rules) {
        return 0;
    }
    audit_lists(rules, &diags);
    Request request = fuzz_request(rules, (unsigned)size);
    SourceVec list =
        policy->default_list.len ? policy->default_list : list_of("", "all 50.. Blackwell thor 101");
    resolve_list(&request, &list, &diags);
    Diags again = {0};
    Buf shown = {0};
    buf_add(&shown, policy_as_yaml(policy));
    REQUIRE(policy_load("shown.yaml", buf_text(&shown), shown.len, &again));
    return 0;
}
