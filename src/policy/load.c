#include "policy/embedded.h"
#include "policy/policy.h"
#include "policy/sections.h"

enum { FORMAT_VERSION = 1 };

/* check_format_version() has seen to it, before the keys of an unknown format could be called unknown. */
static void skip(Diags *diags, const Entry *entry, void *out) {
    (void)diags;
    (void)entry;
    (void)out;
}

static const Field policy_fields[] = {
    {"version", skip, 0, false},
    {"toolkits", read_toolkits, 0, true},
    {"architectures", read_architectures, 0, true},
    {"families", read_families, 0, false},
    {"features", read_features, 0, false},
    {"lto-since", read_version, offsetof(Policy, lto_since), false},
    {"loose-links-until", read_version, offsetof(Policy, loose_links_until), false},
    {"zstd-since", read_version, offsetof(Policy, zstd_since), false},
    {"cubin-layout-since", read_version, offsetof(Policy, cubin_layout_since), false},
    {"cubin-layout-for-all-since", read_version, offsetof(Policy, cubin_layout_for_all_since), false},
    {"drivers", read_drivers, 0, true},
    {"platforms", read_platforms, 0, true},
    {"pytorch", read_pytorch, 0, false},
    {"packages", check_packages, 0, false},
    {"default", read_list, offsetof(Policy, default_list), false},
    {"allow", read_list, offsetof(Policy, allow), false},
    {"unsupported", read_unsupported_mode, offsetof(Policy, unsupported), false},
    {"ptx", read_ptx_mode, offsetof(Policy, ptx), false},
    {"minimal", read_bool, offsetof(Policy, minimal), false},
    {"native-fallback", read_list, offsetof(Policy, native_fallback), false},
    {"profiles", read_profiles, 0, false},
    {"fleet", read_list, offsetof(Policy, fleet), false},
    {"advisories", read_advisories, 0, false},
    {0},
};

static bool check_format_version(const Node *project, Diags *diags) {
    const Node *node = node_get(project, "version");
    Version version = {0};
    if (!node) {
        return true;
    }
    version_parse(node->text, &version);
    int order = version_compare(version, version_of_number(FORMAT_VERSION));
    if (order > 0) {
        node_error(diags, node, "this policy has version %s, which is newer than this nvcc-arch reads (%d)",
                   version.text, FORMAT_VERSION)
            ->help = "update nvcc-arch";
    } else if (order < 0) {
        node_error(diags, node, "expected version %d, found \"%s\"", FORMAT_VERSION, str_brief(node->text));
    }
    return order == 0;
}

const Policy *policy_load(const char *file, const char *text, size_t size, Diags *diags) {
    const Node *tree = node_of_embedded(embedded_default, embedded_default_size, diags);
    if (tree && file) {
        const Node *project = node_parse(file, text, size, diags);
        tree = project && check_format_version(project, diags) ? node_overlay(tree, project) : NULL;
    }
    if (!tree) {
        return NULL;
    }
    size_t errors_before = diags_errors(diags);
    Policy *policy = ARENA_NEW(Policy);
    policy->file = file;
    policy->tree = tree;
    read_record(diags, tree, policy_fields, policy);
    if (diags_errors(diags) == errors_before) {
        link_hardware(policy, diags);
    }
    return diags_errors(diags) == errors_before ? policy : NULL;
}
