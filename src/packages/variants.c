#include "packages/packages.h"

#include <string.h>

#include "arch/arch.h"
#include "verdict/verdict.h"

const char *const host_prose[] = {"Linux on x86-64", "Linux on Arm", "Windows"};

void report_unknown_package(const Packages *packages, const char *message, const char *help, Diags *diags) {
    Diag *diag = diag_error(diags, DIAG_UNKNOWN_PACKAGE, "%s", message);
    diag->note = str_format("the tables are from %s", packages->date);
    diag->help = help ? help : "`nvcc-arch inspect` on its files gives the certain answer";
}

/* Null where the policy lacks it, or the version names only a major release. */
static const Toolkit *toolkit_or_null(const Policy *policy, Version cuda) {
    Diags ignored = {0};
    return cuda.count > 1 ? toolkit_of_version(policy, cuda, (TargetVec){0}, &ignored) : NULL;
}

const PackageBuild *toolkit_image(const Package *package, Version cuda) {
    PackageBuild *found = ARENA_NEW(PackageBuild);
    VEC_EACH (const PackageBuild, build, &package->builds) {
        *found = ranges_hold(&build->releases, cuda) ? *build : *found;
    }
    found->cuda = version_make(cuda.part[0], cuda.part[1]);
    return found;
}

const RangeVec *forward_compatible_branches(const Packages *packages, Version cuda) {
    VEC_EACH (const Package, package, &packages->packages) {
        if (package->is_toolkit_image) {
            return &toolkit_image(package, cuda)->also_starts_on;
        }
    }
    return ARENA_NEW(RangeVec);
}

/* Returns why the list does not say what is built, or null. */
static const char *read_images(const SourceVec *list, ImageVec *images) {
    ItemVec items = {0};
    Diags ignored = {0};
    bool is_read = items_parse(list, &items, &ignored);
    VEC_EACH (Item *const, each, &items) {
        const Item *item = *each;
        is_read = is_read && item->kind == ITEM_TARGET;
        if (item->sass) {
            VEC_PUSH(images, (Image){.kind = CODE_SASS, .target = item->target});
        }
        if (item->ptx) {
            VEC_PUSH(images, (Image){.kind = CODE_PTX, .target = item->target});
        }
    }
    if (is_read) {
        return NULL;
    }
    *images = (ImageVec){0};
    return str_equal(list->at[0].text, "unknown")
               ? "is not known"
               : str_format("must name each target by its number (%s)", source_origin(&list->at[0]));
}

static const GpuCode *code_for(const Settings *settings, const Variant *variant, Host host) {
    const SourceVec *list = &variant->build.archs[host];
    bool is_toolkit = variant->package->is_toolkit_image;
    bool is_unpublished = !is_toolkit && (!list->len || (is_image(variant->package) && host != HOST_X86_64));
    ImageVec images = {0};
    const char *why = NULL;
    if (is_toolkit) {
        CodeVec codes = {0};
        toolkit_add_all(variant->toolkit, false, NULL, &codes);
        images = images_of_codes(&codes);
    } else if (!is_unpublished) {
        why = read_images(list, &images);
    }
    GpuCode *code = gpu_code_of(settings->rules, settings->platform, variant->toolkit, images);
    code->is_unpublished = is_unpublished;
    if (is_unpublished) {
        code->unknown = str_format("the tables have no build of %s for %s", variant->name, host_prose[host]);
    } else if (why) {
        code->unknown = str_format("the list of %s for %s %s", variant->name, host_prose[host], why);
    } else if (!variant->toolkit) {
        code->unknown_driver =
            str_format("the toolkit of %s is not known, so the driver cannot be judged", variant->name);
    }
    return code;
}

static Variant variant_of(const Settings *settings, const Packages *packages, const Spec *spec,
                          const PackageBuild *build) {
    const Package *package = spec->package;
    const Package *base = packages_find(packages, package->devel_base);
    bool keeps_name = spec->tag || !version_known(build->cuda);
    Variant variant = {keeps_name ? spec->text : spec_format(package->spec, spec->release, build->cuda, NULL),
                       package,
                       spec->release,
                       *build,
                       toolkit_or_null(settings->policy, build->cuda),
                       package->is_toolkit_image ? build : NULL,
                       {NULL}};
    if (base && spec->tag && strstr(spec->tag, "devel")) {
        variant.base = toolkit_image(base, build->cuda);
    }
    for (int host = 0; host < HOST_COUNT; host++) {
        variant.code[host] = code_for(settings, &variant, (Host)host);
    }
    return variant;
}

Variant installed_variant(const Settings *settings, const Packages *packages, const Spec *spec, Version cuda,
                          const char *archs) {
    SourceVec list = list_of("", archs);
    Variant variant =
        variant_of(settings, packages, spec, &(PackageBuild){.cuda = cuda, .archs = {list, list, list}});
    variant.name = spec->text;
    return variant;
}

static void add_variant(VariantVec *variants, Variant variant) {
    VEC_EACH (Variant, earlier, variants) {
        if (version_compare(earlier->build.cuda, variant.build.cuda) == 0) {
            *earlier = variant;
            return;
        }
    }
    VEC_PUSH(variants, variant);
}

static bool has_targets_of(const Toolkit *toolkit, const Variant *variant) {
    for (int host = 0; host < HOST_COUNT; host++) {
        VEC_EACH (const Image, image, &variant->code[host]->images) {
            if (!toolkit_has(toolkit, image->target)) {
                return false;
            }
        }
    }
    return true;
}

/* Where the tables lack a build's toolkit, its targets still rule some out. */
static bool may_be_of_named_toolkit(const Policy *policy, const Spec *spec, const Variant *variant) {
    if (!spec->variant || version_known(variant->build.cuda)) {
        return true;
    }
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        Toolkit toolkit = toolkit_listed(policy, entry);
        if (spec_fits_toolkit(spec, entry->version) && has_targets_of(&toolkit, variant)) {
            return true;
        }
    }
    return false;
}

static VariantVec find_variants(const Settings *settings, const Packages *packages, const Spec *spec) {
    VariantVec variants = {0};
    const Package *held = packages_find(packages, spec->package->holds);
    if (spec->package->is_toolkit_image) {
        if (policy_toolkit(settings->policy, spec->release)) {
            VEC_PUSH(&variants,
                     variant_of(settings, packages, spec, toolkit_image(spec->package, spec->release)));
        }
        return variants;
    }
    VEC_EACH (const PackageBuild, build, &(held ? held : spec->package)->builds) {
        if (ranges_hold(&build->releases, spec->release) && spec_fits_toolkit(spec, build->cuda) &&
            (!held || spec->variant)) {
            Variant variant = variant_of(settings, packages, spec, build);
            if (may_be_of_named_toolkit(settings->policy, spec, &variant)) {
                add_variant(&variants, variant);
            }
        }
    }
    return variants;
}

static const char *known_names(const Packages *packages) {
    StrVec names = {0};
    VEC_EACH (const Package, package, &packages->packages) {
        VEC_PUSH(&names, package->name);
    }
    return str_join_prose(&names, "and");
}

static const char *other_variants(const Settings *settings, const Packages *packages, Spec spec) {
    spec.variant = NULL;
    VariantVec variants = find_variants(settings, packages, &spec);
    StrVec names = {0};
    VEC_EACH (const Variant, variant, &variants) {
        /* Any other is named as it was typed, with the variant that is lacking. */
        if (!str_equal(variant->name, spec.text)) {
            VEC_PUSH(&names, variant->name);
        }
    }
    return names.len ? str_format("; they have %s", str_join_prose(&names, "and")) : "";
}

VariantVec spec_variants(const Settings *settings, const Packages *packages, const Spec *spec, Diags *diags) {
    const char *text = str_brief(spec->text);
    const char *trouble = NULL;
    VariantVec variants = {0};
    if (spec->package && spec->is_several) {
        report_unknown_package(packages, str_format("\"%s\" names more than one package", text),
                               "give one at a time", diags);
        return variants;
    }
    if (!spec->package) {
        trouble = str_format("the tables lack \"%s\"; they have %s", text, known_names(packages));
    } else if (!spec->is_for_cuda) {
        trouble = str_format("\"%s\" is not one of the published builds for CUDA", text);
    } else if (spec->release.count < 2) {
        trouble = str_format("\"%s\" does not name one release of %s", text, spec->package->name);
    } else {
        variants = find_variants(settings, packages, spec);
        trouble = str_format("the tables lack %s%s", text,
                             variants.len ? "" : other_variants(settings, packages, *spec));
    }
    if (!variants.len) {
        report_unknown_package(packages, trouble, NULL, diags);
    }
    return variants;
}
