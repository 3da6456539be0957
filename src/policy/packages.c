#include "policy/policy.h"

#include <string.h>

#include "policy/internal.h"

static void read_words(Diags *diags, const Entry *entry, void *out) {
    Node words = words_of(diags, entry->value);
    VEC_EACH (const Entry, word, &words.entries) {
        VEC_PUSH((StrVec *)out, word->value->text);
    }
}

static void read_builds(Diags *diags, const Entry *entry, void *out) {
    static const Field fields[] = {
        {"releases", read_version_ranges, offsetof(PackageBuild, releases), true},
        {"offer", read_version, offsetof(PackageBuild, offer), false},
        {"cuda", read_version, offsetof(PackageBuild, cuda), false},
        {"x86-64", read_list, offsetof(PackageBuild, archs) + HOST_X86_64 * sizeof(SourceVec), false},
        {"arm", read_list, offsetof(PackageBuild, archs) + HOST_ARM * sizeof(SourceVec), false},
        {"windows", read_list, offsetof(PackageBuild, archs) + HOST_WINDOWS * sizeof(SourceVec), false},
        {"tags", read_words, offsetof(PackageBuild, tags), false},
        {"also-starts-on", read_version_ranges, offsetof(PackageBuild, also_starts_on), false},
        {"brands", read_words, offsetof(PackageBuild, brands), false},
        {"install", read_text, offsetof(PackageBuild, install), false},
        {"note", read_text, offsetof(PackageBuild, note), false},
        {0},
    };
    Node rows = rows_of(diags, entry->value, NODE_SEQUENCE);
    VEC_EACH (const Entry, row, &rows.entries) {
        PackageBuild build = {0};
        read_record(diags, row->value, fields, &build);
        VEC_PUSH(&((Package *)out)->builds, build);
    }
}

static Package *find(const Packages *packages, const char *name) {
    VEC_EACH (Package, package, &packages->packages) {
        if (str_equal(package->name, name) || str_vec_has(&package->aliases, name)) {
            return package;
        }
    }
    return NULL;
}

const Package *packages_find(const Packages *packages, const char *name) {
    return name ? find(packages, name) : NULL;
}

bool is_image(const Package *package) {
    return package->is_toolkit_image || package->holds;
}

/* A package that is there already gains the builds. */
static void read_packages(Diags *diags, const Node *node, Packages *packages) {
    static const Field fields[] = {
        {"aliases", read_words, offsetof(Package, aliases), false},
        {"spec", read_text, offsetof(Package, spec), false},
        {"install", read_text, offsetof(Package, install), false},
        {"distribution", read_text, offsetof(Package, distribution), false},
        {"toolkit-image", read_bool, offsetof(Package, is_toolkit_image), false},
        {"holds", read_text, offsetof(Package, holds), false},
        {"devel-base", read_text, offsetof(Package, devel_base), false},
        {"builds", read_builds, 0, false},
        {0},
    };
    Node rows = node && node->kind != NODE_NULL ? rows_of(diags, node, NODE_MAPPING) : (Node){0};
    VEC_EACH (const Entry, row, &rows.entries) {
        const char *name = str_lower(row->key->text);
        Package *package = find(packages, name);
        if (!package) {
            const char *spec = str_format("%s=={release}+cu{major}{minor}", name);
            VEC_PUSH(&packages->packages, (Package){.name = name, .spec = spec});
            package = VEC_LAST(&packages->packages);
        }
        read_record(diags, row->value, fields, package);
    }
}

void check_packages(Diags *diags, const Entry *entry, void *out) {
    (void)out;
    read_packages(diags, entry->value, &(Packages){0});
}

const Packages *packages_load(const Policy *policy) {
    Diags ignored = {0}; /* the tests read every row of our file, and the project's was checked on loading */
    const Node *tree = node_of_embedded(embedded_packages, embedded_packages_size, &ignored);
    Packages *packages = ARENA_NEW(Packages);
    packages->date = node_get(tree, "as-of")->text;
    packages->brands = node_get(tree, "brands");
    packages->forward_compatible = node_get(tree, "forward-compatible")->text;
    packages->tegra_since = version_leading(node_get(tree, "tegra-since")->text);
    packages->arm_only = node_texts(tree, "arm-only");
    packages->torch_extension_targets = str_split(node_get(tree, "torch-extension-targets")->text, " ");
    packages->torch_extension_names = node_get(tree, "torch-extension-names");
    read_packages(&ignored, node_get(tree, "packages"), packages);
    read_packages(&ignored, node_get(policy->tree, "packages"), packages);
    return packages;
}

const char *packages_brand(const Packages *packages, const char *gpu_model) {
    const char *found = NULL;
    size_t longest = 0;
    VEC_EACH (const Entry, brand, &packages->brands->entries) {
        VEC_EACH (const Entry, start, &brand->value->entries) {
            if (str_after(gpu_model, start->value->text) && strlen(start->value->text) > longest) {
                found = brand->key->text;
                longest = strlen(start->value->text);
            }
        }
    }
    return found;
}

bool packages_arm_only(const Packages *packages, const char *gpu_model) {
    VEC_EACH (const char *, start, &packages->arm_only) {
        if (str_after(gpu_model, *start)) {
            return true;
        }
    }
    return false;
}
