#include "explain/internal.h"
#include "packages/packages.h"

static const char *list_in(const ImageVec *images) {
    CodeVec codes = {0};
    VEC_EACH (const Image, image, images) {
        VEC_PUSH(&codes, (Code){image->kind, image->target, image->target, NULL});
    }
    codes_normalise(&codes);
    StrVec items = codes_as_items(&codes);
    return items.len ? str_join(&items, ";") : NULL;
}

static void add_fact(Page *page, const char *label, const char *key, const char *value) {
    if (value) {
        TABLE_ROW(&page->facts, str_format("  %s", label), value);
    }
    json_string(&page->out->json, key, value);
}

static const char *exceptions(const PackageBuild *rule) {
    StrVec branches = {0};
    VEC_EACH (const Range, range, &rule->also_starts_on) {
        VEC_PUSH(&branches, range_prose(*range));
    }
    const char *gpus =
        rule->brands.len ? str_format("%s GPUs", str_join_prose(&rule->brands, "and")) : "any GPU";
    return branches.len ? str_format("drivers %s, with %s", str_join_prose(&branches, "and"), gpus)
                        : "unknown";
}

static void add_variant(Page *page, const Spec *spec, const Variant *variant, const Verdict *verdict) {
    const PackageQuestion *question = &page->packages;
    const GpuCode *code = verdict->code;
    VerdictVec generations = generation_verdicts(question, variant, (Driver){0});
    bool is_known = !code->unknown;
    json_open_object(&page->out->json, NULL);
    json_string(&page->out->json, "spec", variant->name);
    TABLE_ROW(&page->facts, variant->name, code->unknown);
    add_fact(page, "CUDA", "cuda", variant->build.cuda.text);
    add_fact(page, "list", "list", variant->package->is_toolkit_image ? NULL : list_in(&code->images));
    add_fact(page, "served by SASS", "sass", is_known ? capabilities_served(&generations, RUNS_SASS) : NULL);
    add_fact(page, "served by PTX", "ptx", is_known ? capabilities_served(&generations, RUNS_PTX) : NULL);
    add_fact(page, "lowest driver", "lowest_driver", variant_lowest_driver(code, variant).text);
    add_fact(page, "also starts on", "also_starts_on", variant->base ? exceptions(variant->base) : NULL);
    add_fact(page, "install", "command", install_command(variant, spec));
    add_fact(page, "note", "note", variant->build.note);
    json_close_object(&page->out->json);
}

Status explain_package(Page *page, const char *text) {
    const PackageQuestion *question = &page->packages;
    Spec spec = spec_parse(question->packages, text);
    /* A bare name stands for the newest release. */
    const Package *named = packages_find(question->packages, str_lower(text));
    const char *newest = named ? newest_offer(question, named).spec : NULL;
    if (newest) {
        spec = spec_parse(question->packages, newest);
        spec.variant = spec.tag ? spec.variant : NULL;
    }
    PackageAnswer answer = judge_package(question, &spec);
    bool is_published = false;
    VEC_EACH (const JudgedVariant, judged, &answer.variants) {
        is_published = is_published || judged->runs != RUNS_UNPUBLISHED;
    }
    if (!is_published) {
        diags_append(&page->out->diags, &answer.diags);
        return STATUS_UNSURE;
    }
    json_string(&page->out->json, "kind", "package");
    json_string(&page->out->json, "release", spec.release.text);
    json_string(&page->out->json, "tables", question->packages->date);
    json_open_array(&page->out->json, "builds");
    VEC_EACH (const JudgedVariant, judged, &answer.variants) {
        if (judged->runs != RUNS_UNPUBLISHED) {
            add_variant(page, &spec, &judged->variant, judged->verdicts.at);
        }
    }
    json_close_array(&page->out->json);
    page->title = str_format("%s %s", spec.package->name, spec.release.text);
    page->footer = tables_caveat(question->packages);
    return STATUS_YES;
}

void add_wheels(Page *page, const Gpu *gpu) {
    Wheels wheels = judge_wheels(&page->packages, gpu);
    const char *release = wheels.release.text ? str_format(", as of torch %s", wheels.release.text) : "";
    TABLE_ROW(&page->facts, "PyTorch wheels",
              wheels.indexes.len ? str_format("%s%s", str_join(&wheels.indexes, ", "), release)
                                 : "none that the tables know");
    TABLE_ROW(&page->facts, "", tables_caveat(page->packages.packages));
    json_strings(&page->out->json, "pytorch", &wheels.indexes);
}
