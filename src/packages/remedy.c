#include "packages/packages.h"

#include <string.h>

typedef struct {
    const PackageQuestion *question;
    const Spec *spec;
    VariantVec variants;
    bool takes_other_build;
    MachineVec changed; /* the machines that are to get the driver */
    MachineVec kept;
    Driver present; /* of the first that fails */
} DriverChange;

/* A driver that was given for all GPUs is replaced for all. A Jetson's cannot be chosen. */
static DriverChange driver_change(const PackageQuestion *question, const Spec *spec,
                                  const PackageAnswer *answer) {
    DriverChange change = {.question = question, .spec = spec};
    VEC_EACH (const JudgedVariant, judged, &answer->variants) {
        VEC_PUSH(&change.variants, judged->variant);
    }
    VEC_EACH (Machine, machine, &question->machines) {
        bool can_change = driver_is_known(machine->driver) &&
                          !policy_is_tegra(question->context->policy, machine->gpu.number);
        bool fails =
            best_fit(question, &change.variants, FIT_UNKNOWN, &(MachineVec){machine, 1, 0}) == FIT_UNKNOWN;
        MachineVec *group =
            can_change && (fails || !machine->has_own_driver) ? &change.changed : &change.kept;
        VEC_PUSH(group, *machine);
        change.present =
            can_change && fails && !driver_is_known(change.present) ? machine->driver : change.present;
    }
    return change;
}

static PackageQuestion with_driver(const DriverChange *change, Version driver) {
    PackageQuestion question = *change->question;
    question.machines = (MachineVec){0};
    VEC_EACH (const Machine, machine, &change->changed) {
        VEC_PUSH(&question.machines, machine_with_driver(machine, driver));
    }
    machines_append(&question.machines, &change->kept);
    return question;
}

static bool passes_with_driver(const void *subject, Version driver) {
    const DriverChange *change = subject;
    Arena *scratch = scratch_begin();
    PackageQuestion question = with_driver(change, driver);
    Fit fit = change->takes_other_build
                  ? nearest_offer(&question, change->spec).fit
                  : best_fit(&question, &change->variants, FIT_UNKNOWN, &question.machines);
    scratch_free(scratch);
    return fit < FIT_UNKNOWN;
}

static bool change_driver(const DriverChange *change, Fix *fix) {
    DriverSearch drivers = {.policy = change->question->context->policy,
                            .present = change->present,
                            .passes = passes_with_driver,
                            .subject = change};
    return driver_is_known(change->present) && find_driver(&drivers, fix);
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
static const char *help_for(const FixVec *fixes, const Offer *other, const DriverChange *change) {
    FixVec worded = {0};
    VEC_EACH (const Fix, fix, fixes) {
        Fix own = *fix;
        if (!fix->package) {
            PackageQuestion changed = with_driver(change, fix->driver);
            PackageAnswer answer = judge_variants(&changed, &change->variants);
            const char *variant = variant_to_install(&answer, change->spec);
            own.package = variant ? str_format("`%s`", variant) : NULL;
        } else {
            own.loss = lost_from_tag(change->spec, fix->package);
            if (other->command && !strstr(other->command, fix->package)) {
                own.package = str_format("%s (`%s`)", fix->package, other->command);
            }
        }
        VEC_PUSH(&worded, own);
    }
    return fixes_prose(&worded, NULL, NULL);
}

Remedy package_remedy(const PackageQuestion *question, const Spec *spec, const PackageAnswer *answer) {
    FixVec fixes = {0};
    Offer other = nearest_offer(question, spec);
    if (other.spec) {
        VEC_PUSH(&fixes, (Fix){.package = other.spec});
    }
    DriverChange change = driver_change(question, spec, answer);
    Fix fix = {0};
    if (change_driver(&change, &fix)) {
        VEC_PUSH(&fixes, fix);
    }
    change.takes_other_build = true;
    if (!fixes.len && change_driver(&change, &fix)) {
        PackageQuestion changed = with_driver(&change, fix.driver);
        other = nearest_offer(&changed, spec);
        VEC_PUSH(&fixes,
                 (Fix){.package = other.spec, .driver = fix.driver, .is_downgrade = fix.is_downgrade});
    }
    return (Remedy){fixes, help_for(&fixes, &other, &change)};
}

const char *variant_to_install(const PackageAnswer *answer, const Spec *spec) {
    const Variant *best = NULL;
    bool all_run = true;
    VEC_EACH (const JudgedVariant, judged, &answer->variants) {
        best = judged->fit == answer->fit ? &judged->variant : best;
        all_run = all_run && (judged->fit < FIT_UNKNOWN || judged->fit == FIT_UNPUBLISHED);
    }
    if (!best || answer->fit >= FIT_UNKNOWN || all_run) {
        return NULL;
    }
    const char *command = install_command(best, spec);
    return command ? command : best->name;
}
