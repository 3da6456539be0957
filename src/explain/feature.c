#include "arch/arch.h"
#include "base/base.h"
#include "explain/internal.h"

static const char *capabilities_of(const Policy *policy, const TargetVec *targets) {
    StrVec gpus = {0};
    VEC_EACH (const Architecture, architecture, &policy->architectures) {
        bool has = false;
        VEC_EACH (const Target, target, targets) {
            has = has || target->number == architecture->number;
        }
        if (has && !architecture->unlisted) {
            VEC_PUSH(&gpus, target_dotted(target_plain(architecture->number)));
        }
    }
    return gpus.len ? str_join(&gpus, " ") : "none";
}

void explain_feature(Page *page, const Feature *feature) {
    const Policy *policy = page->settings->policy;
    TABLE_ROW(&page->facts, "means", feature->means);
    TargetVec seen = {0};
    StrVec all = {0};
    const char *first_cuda = NULL;
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        Toolkit toolkit = toolkit_listed(policy, entry);
        StrVec added = {0};
        VEC_EACH (const Target, target, &toolkit.targets) {
            if (target_has_features(&toolkit, *target, &(FeatureVec){&feature, 1, 0}) &&
                !targets_have(&seen, *target)) {
                VEC_PUSH(&seen, *target);
                VEC_PUSH(&added, target_name(*target));
            }
        }
        if (added.len) {
            TABLE_ROW(&page->facts, str_format("targets from %s", toolkit.name), str_join(&added, " "));
            first_cuda = first_cuda ? first_cuda : entry->version.text;
        }
        str_vec_append(&all, &added);
    }
    TABLE_ROW(&page->facts, "GPUs, by capability", capabilities_of(policy, &seen));
    TABLE_ROW(&page->facts, "to choose them", str_format("--needs %s", feature->name));
    json_string(&page->out->json, "kind", "feature");
    json_string(&page->out->json, "means", feature->means);
    json_string(&page->out->json, "first_cuda", first_cuda);
    json_strings(&page->out->json, "targets", &all);
    page->title = feature->name;
}

void suggest_feature(const Policy *policy, const char *typed, Diag *diag) {
    Spelling spelling = spelling_start(typed);
    VEC_EACH (const Feature, feature, &policy->features) {
        spelling_offer(&spelling, feature->name);
    }
    diag->help = spelling.best ? str_format("did you mean the feature %s?", spelling.best) : diag->help;
}
