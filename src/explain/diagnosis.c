#include "explain/diagnosis.h"

#include <string.h>

#include "arch/arch.h"
#include "base/base.h"
#include "packages/packages.h"

typedef VEC(Blank) BlankVec;

/* The one that the longest of its names fits. */
static const Feature *feature_in(const Policy *policy, const Messages *messages, const char *text) {
    const Feature *found = NULL;
    size_t longest = 0;
    VEC_EACH (const Feature, feature, &policy->features) {
        if (strstr(text, feature->name) && strlen(feature->name) > longest) {
            found = feature;
            longest = strlen(feature->name);
        }
    }
    VEC_EACH (const Entry, name, &messages->instructions->entries) {
        if (strstr(text, name->key->text) && strlen(name->key->text) > longest) {
            found = policy_feature(policy, name->value->text);
            longest = strlen(name->key->text);
        }
    }
    return found;
}

static const char *targets_with(const Toolkit *toolkit, const FeatureVec *feature) {
    StrVec names = {0};
    VEC_EACH (const Target, target, &toolkit->targets) {
        /* Where the plain target has it, its variants go without saying. */
        if (target_has_features(toolkit, *target, feature) &&
            !(target->suffix && target_has_features(toolkit, target_plain(target->number), feature))) {
            VEC_PUSH(&names, target_name(*target));
        }
    }
    return names.len ? str_join(&names, " ") : NULL;
}

/* A message names the target that an instruction needs, or one that lacks it. Where the policy's feature does
 * not agree with that, the instruction is only a relative of it, and nothing is said. */
static void add_feature(const Toolkit *toolkit, const Feature *feature, const Sighting *sighting,
                        BlankVec *blanks) {
    FeatureVec one = {&feature, 1, 0};
    Target target = sighting->target;
    bool is_lowest = range_holds((Range){feature->archs.at[0].low, feature->archs.at[0].low},
                                 version_of_number(target.number));
    if (target_has_features(toolkit, target, &one) ? !is_lowest || target.suffix : !feature->suffixes) {
        return;
    }
    /* The most specific variant, because every toolkit that has the number has that one. */
    Target variant = {0};
    for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++) {
        Target each = {target.number, (Suffix)suffix};
        variant = toolkit_has(toolkit, each) && target_has_features(toolkit, each, &one) ? each : variant;
    }
    bool has_variant = variant.number;
    VEC_PUSH(blanks, (Blank){"{feature}", feature->name});
    VEC_PUSH(blanks, (Blank){"{feature-targets}", targets_with(toolkit, &one)});
    VEC_PUSH(blanks, (Blank){"{variant}", has_variant && feature->suffixes ? target_name(variant) : NULL});
    VEC_PUSH(blanks, (Blank){has_variant ? "{has-variant}" : "{no-variant}", ""});
}

static void add_target(const PackageQuestion *question, const Messages *messages, const Sighting *sighting,
                       BlankVec *blanks) {
    const Policy *policy = question->settings->policy;
    Target target = sighting->target;
    Lifetime lifetime = target_lifetime(policy, target);
    VEC_PUSH(blanks, (Blank){"{target}", target_name(target)});
    VEC_PUSH(blanks, (Blank){"{cc}", target_dotted(target)});
    VEC_PUSH(blanks, (Blank){"{number}", target_name(target_plain(target.number))});
    if (!lifetime.first) {
        VEC_PUSH(blanks, (Blank){"{unknown-target}", ""});
        return;
    }
    VEC_PUSH(blanks, (Blank){"{toolkits}", lifetime_prose(policy, lifetime)});
    VEC_PUSH(blanks, (Blank){"{torch}", judge_wheels(question, &(Gpu){"", target.number}).command});
    const Feature *feature = feature_in(policy, messages, sighting->slots[SLOT_TEXT]);
    if (feature && feature->archs.len) {
        Toolkit toolkit = toolkit_listed(policy, lifetime.last);
        add_feature(&toolkit, feature, sighting, blanks);
    }
}

static void add_isa(const Policy *policy, Version isa, BlankVec *blanks) {
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        if (version_compare(entry->ptx_isa, isa) >= 0) {
            Toolkit toolkit = toolkit_listed(policy, entry);
            VEC_PUSH(blanks, (Blank){"{isa-cuda}", entry->version.text});
            VEC_PUSH(blanks, (Blank){"{isa-driver}", lowest_driver_for_ptx(&toolkit, PLATFORM_LINUX).text});
            return;
        }
    }
}

static StrVec lines_without_blanks(const StrVec *forms, const BlankVec *blanks) {
    StrVec lines = {0};
    VEC_EACH (const char *, form, forms) {
        const char *line = fill_blanks(*form, blanks->at, blanks->len);
        if (!strchr(line, '{')) {
            VEC_PUSH(&lines, line);
        }
    }
    return lines;
}

Diagnosis diagnose(const PackageQuestion *question, const Messages *messages, const Sighting *sighting) {
    BlankVec blanks = {0};
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        VEC_PUSH(&blanks, (Blank){slot_names[slot], *sighting->slots[slot] ? sighting->slots[slot] : NULL});
    }
    if (sighting->target.number) {
        add_target(question, messages, sighting, &blanks);
    }
    if (*sighting->slots[SLOT_ISA]) {
        add_isa(question->settings->policy, version_leading(sighting->slots[SLOT_ISA]), &blanks);
    }
    StrVec next = lines_without_blanks(&sighting->message->next, &blanks);
    return (Diagnosis){lines_without_blanks(&sighting->message->details, &blanks),
                       next.len ? next.at[0] : NULL};
}
