/* The built-in policy, for tests of what is built on it. */
#ifndef NVCC_ARCH_TESTS_BUILTIN_H
#define NVCC_ARCH_TESTS_BUILTIN_H

#include "cli/cli.h"

static inline Settings builtin_settings(void) {
    Diags diags = {0};
    const Rules *rules = rules_read(policy_load(NULL, "", 0, &diags), &diags);
    return (Settings){.rules = rules, .policy = rules->policy};
}

static inline const Toolkit *cuda(const Settings *settings, const char *version) {
    return toolkit_named(settings->policy, version, &(Diags){0});
}

static inline Driver driver_of(const char *version) {
    return (Driver){.version = version_leading(version)};
}

static inline const char *text_of(const CodeVec *codes) {
    StrVec items = codes_as_items(codes);
    return str_join(&items, ";");
}

#endif
