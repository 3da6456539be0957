/* What the files of packages/ share. */
#ifndef NVCC_ARCH_PACKAGES_INTERNAL_H
#define NVCC_ARCH_PACKAGES_INTERNAL_H

#include "packages/packages.h"

/* ---- spec.c ---- */

typedef struct {
    const char *text;       /* as typed */
    const Package *package; /* null where the tables lack it */
    Version release;        /* unknown where none is given, or it is not a release */
    const char *variant;    /* the digits that name its toolkit: "128" or "12"; null where there are none */
    const char *index;      /* that it names, where a row is for any release from there; else null */
    const char *tag;        /* of an image: all after the colon; else null */
    bool is_for_cuda;       /* false where it names a build for something else */
    bool is_several;        /* the text goes on with another package */
} Spec;

Spec spec_parse(const Packages *packages, const char *text);
bool spec_allows_toolkit(const Spec *spec, Version cuda);
bool spec_names_row(const Spec *spec, const PackageBuild *build);

/* ---- variants.c ---- */

/* One build of a release. */
typedef struct {
    const char *name; /* a SPEC for it alone */
    const Package *package;
    Version release;
    PackageBuild build;
    const Toolkit *toolkit;   /* null where it is not known */
    const PackageBuild *base; /* the toolkit's image, whose rule it starts by; null for all others */
    const GpuCode *code[HOST_COUNT];

    /* judge_variants() fills these in. */
    VerdictVec verdicts; /* one for each machine */
    Runs runs;           /* the worst of them */
    Diags diags;
} Variant;

typedef VEC(Variant) VariantVec;

Variant variant_of(const PackageQuestion *question, const Spec *spec, const PackageBuild *build);
/* None, after an `unknown-package` error, where the tables lack it. */
VariantVec spec_variants(const PackageQuestion *question, const Spec *spec, Diags *diags);

/* verdict_of() on the build for that machine, and then whether a container starts there. */
Verdict variant_verdict(const PackageQuestion *question, const Variant *variant, const Machine *machine);
/* On one GPU of each generation. Tegra is among them only for Arm, and with no driver. */
VerdictVec generation_verdicts(const PackageQuestion *question, const Variant *variant, Driver driver);

typedef struct {
    VariantVec variants;
    Runs runs; /* the best of them; never RUNS_UNPUBLISHED */
    Diags diags;
} PackageAnswer;

PackageAnswer judge_variants(const PackageQuestion *question, const VariantVec *variants);
PackageAnswer judge_package(const PackageQuestion *question, const Spec *spec);

/* ---- search.c ---- */

/* It prefers SASS to PTX, and then goes by release and by toolkit. */
Offer newest_offer(const PackageQuestion *question, const Package *package);
/* For a spec that fails: the nearest build and the nearest driver that each help alone, or else both
 * together. It gives the answer's errors their help. */
FixVec find_package_fixes(const PackageQuestion *question, const Spec *spec, const PackageAnswer *answer);

/* The command for one build; null where the tables have none. */
const char *install_command(const Variant *variant, const Spec *spec);
/* An installer that is given no variant takes its own default. Where only some run, this is the command for
 * the best, or its name; else null. */
const char *variant_to_install(const PackageAnswer *answer, const Spec *spec);

#endif
