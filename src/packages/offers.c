#include "packages/packages.h"

#include <stdlib.h>
#include <string.h>

/* A version as a point on a line. */
static int64_t position(Version version) {
    return ((int64_t)version.part[0] * 1000 + version.part[1]) * 1000 + version.part[2];
}

/* The known tag that has the most in common with the one that was typed; on a tie, the first. */
static const char *nearest_tag(const StrVec *tags, const char *typed) {
    StrVec wanted = str_split(typed ? typed : "", "-");
    const char *best = NULL;
    int best_score = 0;
    VEC_EACH (const char *, tag, tags) {
        StrVec words = str_split(*tag, "-");
        int score = 0;
        for (size_t i = 0; typed && i < words.len; i++) {
            /* What is in the image counts for more than the system's version, which comes last. */
            int weight = i + 1 < words.len ? 3 : 1;
            score += str_vec_has(&wanted, words.at[i]) ? weight : -weight;
        }
        if (!best || score > best_score) {
            best = *tag;
            best_score = score;
        }
    }
    return best;
}

static const char *command_for(const Package *package, const PackageBuild *build, Version release,
                               const char *tag) {
    const char *form = build->install ? build->install : package->install;
    return form ? spec_format(form, release, build->cuda, tag) : NULL;
}

const char *install_command(const Variant *variant, const Spec *spec) {
    bool is_whole = !spec->tag && version_known(variant->build.offer);
    return is_whole ? command_for(variant->package, &variant->build, variant->release, NULL) : NULL;
}

static VariantVec variants_of(const PackageQuestion *question, const Spec *spec) {
    return spec_variants(question->settings, question->packages, spec, &(Diags){0});
}

/* The worst on any machine, or `limit` if it is no better than that. In a large fleet the same few machines
 * stand against most builds, so the one that decides so is kept in `hardest`, to be asked first. */
static Runs worst_runs(const PackageQuestion *question, const Variant *variant, Runs limit,
                       const MachineVec *machines, size_t *hardest) {
    Runs worst = RUNS_SASS;
    for (size_t step = 0; step < machines->len; step++) {
        size_t index = (*hardest + step) % machines->len;
        Runs runs = variant_verdict(question, variant, &machines->at[index]).runs;
        if (runs >= limit) {
            *hardest = index;
            return limit;
        }
        if (runs > worst) {
            worst = runs;
        }
    }
    return worst;
}

static Runs best_from(const PackageQuestion *question, const VariantVec *variants, Runs limit,
                      const MachineVec *machines, size_t *hardest) {
    Arena *scratch = scratch_begin();
    VEC_EACH (const Variant, variant, variants) {
        limit = worst_runs(question, variant, limit, machines, hardest);
    }
    scratch_free(scratch);
    return limit;
}

Runs best_runs(const PackageQuestion *question, const VariantVec *variants, Runs limit,
               const MachineVec *machines) {
    return best_from(question, variants, limit, machines, &(size_t){0});
}

static bool boards_take(const PackageQuestion *question, Version cuda) {
    const Policy *policy = question->settings->policy;
    bool is_for_servers = version_compare(cuda, question->packages->tegra_since) < 0;
    VEC_EACH (const Machine, machine, &question->machines) {
        if (!jetpack_takes(policy, machine->gpu.number, cuda) ||
            (is_for_servers && policy_is_tegra(policy, machine->gpu.number))) {
            return false;
        }
    }
    return true;
}

typedef struct {
    const PackageBuild *build;
    Version release;
    int64_t distance[2]; /* of its release, and of its toolkit */
} Nearby;

typedef VEC(Nearby) NearbyVec;

/* Of two that are as near, the later row. */
static int compare_nearness(const void *left, const void *right) {
    const Nearby *a = left;
    const Nearby *b = right;
    size_t i = a->distance[0] == b->distance[0];
    return a->distance[i] != b->distance[i] ? (a->distance[i] > b->distance[i] ? 1 : -1)
                                            : (int)(b->build - a->build);
}

/* An image is offered only under a tag that has been seen; a wheel may keep the release that was asked for.
 */
static NearbyVec builds_near(const Spec *near, Version cuda) {
    NearbyVec nearby = {0};
    VEC_EACH (const PackageBuild, build, &near->package->builds) {
        bool keeps_release = !build->tags.len && ranges_hold(&build->releases, near->release);
        Version release = keeps_release ? near->release : build->offer;
        if (version_known(build->offer)) {
            VEC_PUSH(&nearby, (Nearby){build,
                                       release,
                                       {llabs(position(release) - position(near->release)),
                                        llabs(position(build->cuda) - position(cuda))}});
        }
    }
    VEC_SORT(&nearby, compare_nearness);
    return nearby;
}

static Offer search(const PackageQuestion *question, const Spec *near, Version cuda) {
    Offer best = {.package = near->package, .runs = RUNS_UNKNOWN};
    size_t hardest = 0;
    NearbyVec nearby = builds_near(near, cuda);
    for (size_t i = 0; i < nearby.len && best.runs != RUNS_SASS; i++) {
        const PackageBuild *build = nearby.at[i].build;
        Version release = nearby.at[i].release;
        const char *tag = nearest_tag(&build->tags, near->tag);
        Spec spec =
            spec_parse(question->packages, spec_format(near->package->spec, release, build->cuda, tag));
        VariantVec variants = variants_of(question, &spec);
        Runs runs = best_from(question, &variants, best.runs, &question->machines, &hardest);
        if (runs < best.runs && boards_take(question, build->cuda)) {
            best = (Offer){near->package, spec.text, command_for(near->package, build, release, tag), runs};
        }
    }
    return best;
}

Offer newest_offer(const PackageQuestion *question, const Package *package) {
    Version beyond_all = version_of_number(INT32_MAX);
    return search(question, &(Spec){.package = package, .release = beyond_all}, beyond_all);
}

Offer nearest_offer(const PackageQuestion *question, const Spec *spec) {
    VariantVec variants = variants_of(question, spec);
    return search(question, spec, variants.len ? VEC_LAST(&variants)->build.cuda : (Version){0});
}

OfferVec newest_offers(const PackageQuestion *question, Diags *diags) {
    OfferVec offers = {0};
    VEC_EACH (const Package, package, &question->packages->packages) {
        /* An image of a framework adds nothing to the framework's own offer. */
        if (!package->holds) {
            VEC_PUSH(&offers, newest_offer(question, package));
        }
    }
    VEC_EACH (const Offer, offer, &offers) {
        if (offer->spec) {
            Arena *scratch = scratch_begin();
            Spec spec = spec_parse(question->packages, offer->spec);
            PackageAnswer answer = judge_package(question, &spec);
            scratch_leave(scratch);
            diags_copy_new(diags, &answer.diags);
            scratch_free(scratch);
        }
    }
    return offers;
}
