#include "inspect/origin.h"

#include <string.h>

static Version major_alone(int major) {
    return version_leading(str_format("%d", major));
}

static Version newer_of(Version a, Version b) {
    return version_compare(a, b) > 0 ? a : b;
}

/* libcudart.so.12, libcudart.so.10.2, cudart64_12.dll; before that, cudart64_102.dll. */
static Version version_of_runtime(const Policy *policy, const char *name) {
    const char *so = strstr(name, ".so.");
    const char *underscore = strchr(name, '_');
    Version version = version_leading(so ? so + strlen(".so.") : underscore ? underscore + 1 : "");
    Version dotted = version_make(version.part[0] / 10, version.part[0] % 10);
    return !so && policy_toolkit(policy, dotted) ? dotted : version;
}

/* Embedded code may come from any compiler. */
static Version newest_isa(const FileCode *code) {
    Version isa = {0};
    VEC_EACH (const ModuleGroup, group, &code->groups) {
        VEC_EACH (const Image, image, &group->images) {
            isa = group->role == ROLE_EMBEDDED ? isa : newer_of(image->ptx_isa, isa);
        }
    }
    return isa;
}

/* nvcc writes PTX in the newest ISA that it knows. */
static Version version_of_ptx(const Policy *policy, Version isa) {
    bool is_beyond_policy = true;
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        if (version_known(isa) && version_compare(entry->ptx_isa, isa) == 0) {
            return entry->version;
        }
        is_beyond_policy = is_beyond_policy && version_compare(isa, entry->ptx_isa) > 0;
    }
    return is_beyond_policy ? major_alone(VEC_LAST(&policy->toolkits)->version.part[0]) : (Version){0};
}

/* Of a target that never had another layout, the layout does not tell the major release. */
static Version version_of_layout(const Policy *policy, int number) {
    Version first = number ? target_first_toolkit(policy, target_plain(number)) : (Version){0};
    bool had_another = version_known(first) && version_compare(first, policy->cubin_layout_since) < 0;
    return had_another ? major_alone(policy->cubin_layout_for_all_since.part[0]) : (Version){0};
}

Version release_of_code(const Policy *policy, const FileCode *code) {
    Version release = version_of_layout(policy, code->second_layout);
    if (code->runtime) {
        release = newer_of(release, version_of_runtime(policy, code->runtime));
    }
    if (!code->is_ptx_file) { /* which any compiler may have written */
        release = newer_of(release, version_of_ptx(policy, newest_isa(code)));
    }
    return newer_of(release, code->toolkit);
}

const Toolkit *toolkit_of_release(const Policy *policy, Version release) {
    Version version = version_make(release.part[0], release.part[1]);
    const ToolkitEntry *entry = policy_toolkit(policy, version);
    const ToolkitEntry *before = policy_toolkit_before(policy, version);
    bool has_major = before && before->version.part[0] == version.part[0];
    if (!entry && !has_major && !version_is_beyond_policy(policy, version)) {
        return NULL;
    }
    Toolkit *toolkit = ARENA_NEW(Toolkit);
    *toolkit = entry ? toolkit_listed(policy, entry) : toolkit_unlisted(policy, version, (TargetVec){0});
    toolkit->entry.version.text = release.text;
    toolkit->name = str_format("CUDA %s", release.text);
    return toolkit;
}
