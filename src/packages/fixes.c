/* The search for fixes, put to a published build: another build, or another driver. */
#include "packages/packages.h"

#include <string.h>

typedef struct {
    const PackageQuestion *question;
    const Spec *spec;
    VariantVec variants; /* of the spec */
} FailingPackage;

static PackageQuestion question_on(const FailingPackage *failing, const MachineVec *machines) {
    PackageQuestion question = *failing->question;
    question.machines = *machines;
    return question;
}

static bool some_variant_runs(const void *subject, const MachineVec *machines) {
    const FailingPackage *failing = subject;
    return best_runs(failing->question, &failing->variants, RUNS_UNKNOWN, machines) < RUNS_UNKNOWN;
}

static bool some_build_runs(const void *subject, const MachineVec *machines) {
    const FailingPackage *failing = subject;
    Arena *scratch = scratch_begin();
    PackageQuestion question = question_on(failing, machines);
    bool runs = nearest_offer(&question, failing->spec).spec;
    scratch_free(scratch);
    return runs;
}

static bool is_at_fault(const void *subject, const Machine *machine) {
    Machine alone = *machine;
    return !some_variant_runs(subject, &(MachineVec){&alone, 1, 0});
}

static Candidate candidate_of(const FailingPackage *failing, unsigned changes) {
    return (Candidate){.policy = failing->question->settings->policy,
                       .machines = &failing->question->machines,
                       .subject = failing,
                       .is_at_fault = is_at_fault,
                       .passes = changes & CHANGE_PACKAGE ? some_build_runs : some_variant_runs};
}

static PackageQuestion question_after(const FailingPackage *failing, const Fix *fix) {
    if (!version_known(fix->driver)) {
        return *failing->question;
    }
    Candidate candidate = candidate_of(failing, CHANGE_DRIVER);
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
        PackageQuestion changed = question_after(failing, fix);
        fix->package = nearest_offer(&changed, failing->spec).spec;
        fix->newer_drivers_do = false; /* they may need yet another build */
    }
    return true;
}

/* What the words of the typed tag name, versions aside, and the offered one lacks: "cudnn", "rockylinux". */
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
    PackageQuestion changed = question_after(failing, &fix);
    if (!fix.package) {
        PackageAnswer answer = judge_variants(&changed, &failing->variants);
        const char *variant = variant_to_install(&answer, failing->spec);
        fix.package = variant ? str_format("`%s`", variant) : NULL;
        return fix;
    }
    fix.loss = lost_from_tag(failing->spec, fix.package);
    const char *command = nearest_offer(&changed, failing->spec).command;
    if (command && !strstr(command, fix.package)) {
        fix.package = str_format("%s (`%s`)", fix.package, command);
    }
    return fix;
}

FixVec find_package_fixes(const PackageQuestion *question, const Spec *spec, const PackageAnswer *answer) {
    FailingPackage failing = {question, spec, {0}};
    VEC_EACH (const JudgedVariant, judged, &answer->variants) {
        VEC_PUSH(&failing.variants, judged->variant);
    }
    FixVec fixes = find_fixes(CHANGE_PACKAGE | CHANGE_DRIVER, propose, &failing);
    FixVec worded = {0};
    VEC_EACH (const Fix, fix, &fixes) {
        VEC_PUSH(&worded, in_words(&failing, *fix));
    }
    add_help(&answer->diags, fixes_prose(&worded, NULL, NULL));
    return fixes;
}

const char *variant_to_install(const PackageAnswer *answer, const Spec *spec) {
    const Variant *best = NULL;
    bool all_run = true;
    VEC_EACH (const JudgedVariant, judged, &answer->variants) {
        best = judged->runs == answer->runs ? &judged->variant : best;
        all_run = all_run && (judged->runs < RUNS_UNKNOWN || judged->runs == RUNS_UNPUBLISHED);
    }
    if (!best || answer->runs >= RUNS_UNKNOWN || all_run) {
        return NULL;
    }
    const char *command = install_command(best, spec);
    return command ? command : best->name;
}
