/* Searches of the tables for a build that runs: the newest, as an offer, or the nearest, as a fix. */
#include "packages/internal.h"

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

const char *variant_to_install(const PackageAnswer *answer, const Spec *spec) {
    const Variant *best = NULL;
    bool all_run = true;
    VEC_EACH (const Variant, variant, &answer->variants) {
        if (variant->runs == answer->runs) {
            best = variant;
        }
        all_run = all_run && (variant->runs < RUNS_UNKNOWN || variant->runs == RUNS_UNPUBLISHED);
    }
    if (!best || answer->runs >= RUNS_UNKNOWN || all_run) {
        return NULL;
    }
    const char *command = install_command(best, spec);
    return command ? command : best->name;
}

typedef struct {
    const PackageQuestion *question;
    bool is_for_offer; /* it then passes only what can be installed there */
    /* In a large fleet the same few machines stand against most builds, so the last that did is asked first.
     */
    size_t hardest;
} Ranking;

/* A Jetson takes only the toolkits of its JetPacks, and of those no build from when servers had their own. */
static bool can_be_installed(const PackageQuestion *question, const Variant *variant,
                             const Verdict *verdict) {
    bool is_for_servers = version_compare(variant->build.cuda, question->packages->tegra_since) < 0;
    return !verdict->lacks_jetpack &&
           !(is_for_servers && policy_is_tegra(question->settings->policy, verdict->machine->gpu.number));
}

/* The worst on any machine, or `limit` if it is no better than that. */
static Runs worst_runs(Ranking *ranking, const Variant *variant, Runs limit) {
    const PackageQuestion *question = ranking->question;
    Runs worst = RUNS_SASS;
    for (size_t step = 0; step < question->machines.len; step++) {
        size_t index = (ranking->hardest + step) % question->machines.len;
        Verdict verdict = variant_verdict(question, variant, &question->machines.at[index]);
        if (verdict.runs >= limit ||
            (ranking->is_for_offer && !can_be_installed(question, variant, &verdict))) {
            ranking->hardest = index;
            return limit;
        }
        if (verdict.runs > worst) {
            worst = verdict.runs;
        }
    }
    return worst;
}

/* The best of the variants, each by its worst machine; `limit` where none is better. */
static Runs best_runs(Ranking *ranking, const VariantVec *variants, Runs limit) {
    Arena *scratch = scratch_begin();
    VEC_EACH (const Variant, variant, variants) {
        limit = worst_runs(ranking, variant, limit);
    }
    scratch_free(scratch);
    return limit;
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
    if (a->distance[i] == b->distance[i]) {
        return (int)(b->build - a->build);
    }
    return a->distance[i] > b->distance[i] ? 1 : -1;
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
    Ranking ranking = {.question = question, .is_for_offer = true};
    NearbyVec nearby = builds_near(near, cuda);
    for (size_t i = 0; i < nearby.len && best.runs != RUNS_SASS; i++) {
        const PackageBuild *build = nearby.at[i].build;
        Version release = nearby.at[i].release;
        const char *tag = nearest_tag(&build->tags, near->tag);
        Spec spec =
            spec_parse(question->packages, spec_format(near->package->spec, release, build->cuda, tag));
        VariantVec variants = spec_variants(question, &spec, &(Diags){0});
        Runs runs = best_runs(&ranking, &variants, best.runs);
        if (runs < best.runs) {
            best = (Offer){near->package, spec.text, command_for(near->package, build, release, tag), runs};
        }
    }
    return best;
}

Offer newest_offer(const PackageQuestion *question, const Package *package) {
    Version beyond_all = version_of_number(INT32_MAX);
    return search(question, &(Spec){.package = package, .release = beyond_all}, beyond_all);
}

OfferVec newest_offers(const PackageQuestion *question, Diags *diags) {
    OfferVec offers = {0};
    VEC_EACH (const Package, package, &question->packages->packages) {
        /* An image of a framework adds nothing to the framework's own offer. */
        if (package->holds) {
            continue;
        }
        VEC_PUSH(&offers, newest_offer(question, package));
        if (VEC_LAST(&offers)->spec) {
            Arena *scratch = scratch_begin();
            Spec spec = spec_parse(question->packages, VEC_LAST(&offers)->spec);
            PackageAnswer answer = judge_package(question, &spec);
            scratch_leave(scratch);
            diags_copy_new(diags, &answer.diags);
            scratch_free(scratch);
        }
    }
    return offers;
}

/* ---- The search for fixes, put to a published build: another build, or another driver ---- */

typedef struct {
    const PackageQuestion *question;
    const Spec *spec;
    VariantVec variants; /* that were judged */
    Version cuda;        /* of the last that the tables have for the spec; another build is to be near it */
} FailingPackage;

static PackageQuestion question_on(const FailingPackage *failing, const MachineVec *machines) {
    PackageQuestion question = *failing->question;
    question.machines = *machines;
    return question;
}

static bool some_variant_runs(const void *subject, const MachineVec *machines) {
    const FailingPackage *failing = subject;
    PackageQuestion question = question_on(failing, machines);
    return best_runs(&(Ranking){.question = &question}, &failing->variants, RUNS_UNKNOWN) < RUNS_UNKNOWN;
}

static bool some_build_runs(const void *subject, const MachineVec *machines) {
    const FailingPackage *failing = subject;
    Arena *scratch = scratch_begin();
    PackageQuestion question = question_on(failing, machines);
    bool runs = search(&question, failing->spec, failing->cuda).spec;
    scratch_free(scratch);
    return runs;
}

static bool is_at_fault(const void *subject, const Machine *machine) {
    Machine alone = *machine;
    return !some_variant_runs(subject, &(MachineVec){&alone, 1, 0});
}

/* The build that suits the failing machines may need more of the driver that the others share. */
static bool is_at_fault_or_shares(const void *subject, const Machine *machine) {
    return !machine->has_own_driver || is_at_fault(subject, machine);
}

static Candidate candidate_of(const FailingPackage *failing, unsigned changes) {
    return (Candidate){.policy = failing->question->settings->policy,
                       .machines = &failing->question->machines,
                       .subject = failing,
                       .is_at_fault = changes & CHANGE_PACKAGE ? is_at_fault_or_shares : is_at_fault,
                       .passes = changes & CHANGE_PACKAGE ? some_build_runs : some_variant_runs};
}

static PackageQuestion question_after(const FailingPackage *failing, unsigned changes, const Fix *fix) {
    if (!version_known(fix->driver)) {
        return *failing->question;
    }
    Candidate candidate = candidate_of(failing, changes);
    MachineVec machines = candidate_machines(&candidate, fix->driver);
    return question_on(failing, &machines);
}

static bool propose(const void *subject, Attempt attempt, Fix *fix) {
    const FailingPackage *failing = subject;
    Candidate candidate = candidate_of(failing, attempt.changes);
    if (!candidate_passes(&candidate, attempt.changes, fix)) {
        return false;
    }
    if (attempt.changes & CHANGE_PACKAGE) {
        PackageQuestion changed = question_after(failing, attempt.changes, fix);
        fix->package = search(&changed, failing->spec, failing->cuda).spec;
        fix->newer_drivers_do = false; /* they may need yet another build */
    }
    return true;
}

/* What the words of the typed tag name, versions aside, and the offered one lacks, such as its system. */
static const char *lost_from_tag(const Spec *spec, const char *offer) {
    StrVec lost = {0};
    StrVec words = str_split(spec->tag ? spec->tag : "", "-");
    VEC_EACH (const char *, word, &words) {
        const char *stem = str_copy(*word, strcspn(*word, "0123456789"));
        if (*stem && !strstr(offer, str_format("-%s", stem))) {
            VEC_PUSH(&lost, str_format("\"%s\"", str_brief(*word)));
        }
    }
    return lost.len ? str_join_prose(&lost, "and") : NULL;
}

/* pip finds no build by a SPEC with a variant unless it is told where to look, so the command goes with it.
 */
static Fix in_words(const FailingPackage *failing, Fix fix) {
    PackageQuestion changed = question_after(failing, fix.package ? CHANGE_PACKAGE : CHANGE_DRIVER, &fix);
    if (!fix.package) {
        PackageAnswer answer = judge_variants(&changed, &failing->variants);
        const char *variant = variant_to_install(&answer, failing->spec);
        fix.package = variant ? str_format("`%s`", variant) : NULL;
        return fix;
    }
    fix.loss = lost_from_tag(failing->spec, fix.package);
    const char *command = search(&changed, failing->spec, failing->cuda).command;
    if (command && !strstr(command, fix.package)) {
        fix.package = str_format("%s (`%s`)", fix.package, command);
    }
    return fix;
}

FixVec find_package_fixes(const PackageQuestion *question, const Spec *spec, const PackageAnswer *answer) {
    VariantVec published = spec_variants(question, spec, &(Diags){0});
    FailingPackage failing = {.question = question, .spec = spec, .variants = answer->variants};
    if (published.len) {
        failing.cuda = VEC_LAST(&published)->build.cuda;
    }
    FixVec fixes = find_fixes(CHANGE_PACKAGE | CHANGE_DRIVER, propose, &failing);
    FixVec worded = {0};
    VEC_EACH (const Fix, fix, &fixes) {
        VEC_PUSH(&worded, in_words(&failing, *fix));
    }
    add_help(&answer->diags, fixes_prose(&worded, NULL, NULL));
    return fixes;
}
