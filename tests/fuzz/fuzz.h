/* What the text fuzzers share. */
#ifndef NVCC_ARCH_TESTS_FUZZ_H
#define NVCC_ARCH_TESTS_FUZZ_H

#include <stdio.h>

#include "arch/arch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Stays in release builds, unlike assert(). */
#define REQUIRE(condition)                                                                                   \
    ((condition) ? (void)0 : (fputs("does not hold: " #condition "\n", stderr), abort()))

/* A request whose toolkit and modes are picked by the bits of `choice`. */
static inline Request fuzz_request(Rules *rules, unsigned choice) {
    const Policy *policy = rules->policy;
    size_t index = (size_t)(choice & 15U) * 2 % (policy->toolkits.len + 1);
    Toolkit *toolkit = ARENA_NEW(Toolkit);
    *toolkit = index ? toolkit_listed(policy, &policy->toolkits.at[policy->toolkits.len - index])
                     : toolkit_unlisted(policy, version_make(99, 0), (TargetVec){0});
    return (Request){.rules = rules,
                     .toolkit = toolkit,
                     .unsupported = (UnsupportedMode)((choice >> 4 & 3U) % 3),
                     .ptx = (PtxMode)((choice >> 6 & 3U) % 3),
                     .native_fallback = policy->native_fallback,
                     .native = {.why_none = "no GPU"}};
}

/* Loading costs more than a run, so the arena is emptied, and the policy loaded again, only now and then. */
static inline Rules *fuzz_builtin_rules(void) {
    static Rules *rules;
    static unsigned runs;
    if (runs++ % 256 == 0) {
        Diags diags = {0};
        arena_reset();
        rules = rules_read(policy_load(NULL, "", 0, &diags), &diags);
    }
    return rules;
}

#endif
