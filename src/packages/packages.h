#ifndef NVCC_ARCH_PACKAGES_PACKAGES_H
#define NVCC_ARCH_PACKAGES_PACKAGES_H

#include "cli/cli.h"
#include "machine/machine.h"
#include "policy/policy.h"
#include "verdict/verdict.h"

/* The name of a published build, as pip, conda and docker write it. */

typedef struct {
    const char *text;       /* as typed */
    const Package *package; /* null where the tables lack it */
    Version release;        /* unknown where none is given, or it is not a release */
    const char *variant;    /* the digits that name its toolkit: "128" or "12"; null where there are none */
    const char *tag;        /* of an image: all after the colon; else null */
    bool is_for_cuda;       /* false where it names a build for something else */
    bool is_several;        /* the text goes on with another package */
} Spec;

/* Whether it has the form of one, or is the bare name of a package in the tables. */
bool is_spec(const Packages *packages, const char *text);
Spec spec_parse(const Packages *packages, const char *text);
/* Whether pip's distribution of that name holds the package's GPU code. */
bool is_distribution_of(const Package *package, const char *name);
bool spec_fits_toolkit(const Spec *spec, Version cuda);

/* Fills in a package's `spec` or `install`. The tag may be null. */
const char *spec_format(const char *form, Version release, Version cuda, const char *tag);

/* The builds that the tables have for a SPEC. */

/* One build of a release. */
typedef struct {
    const char *name; /* a SPEC for it alone */
    const Package *package;
    Version release;
    PackageBuild build;
    const Toolkit *toolkit;   /* null where it is not known */
    const PackageBuild *base; /* the toolkit's image, whose rule it starts by; null for all others */
    const GpuCode *code[HOST_COUNT];
} Variant;

typedef VEC(Variant) VariantVec;

/* "Linux on Arm" */
extern const char *const host_prose[];

/* None, after an `unknown-package` error, where the tables lack it. */
VariantVec spec_variants(const Settings *settings, const Packages *packages, const Spec *spec, Diags *diags);

/* For a build that tells its own toolkit and targets. */
Variant installed_variant(const Settings *settings, const Packages *packages, const Spec *spec, Version cuda,
                          const char *archs);

/* Its release is its toolkit's, so one that has no row gets a blank one. */
NEVER_NULL const PackageBuild *toolkit_image(const Package *package, Version cuda);

/* The older driver branches that a toolkit's forward-compatibility package works on, which are those that
 * the toolkit's image excepts. Empty where that is not known. */
NEVER_NULL const RangeVec *forward_compatible_branches(const Packages *packages, Version cuda);

/* `help` may be null. */
void report_unknown_package(const Packages *packages, const char *message, const char *help, Diags *diags);

/* Whether a published build runs. It is a list and a toolkit, so verdict_of() judges it. */

typedef struct {
    const Settings *settings;
    const Packages *packages;
    Host cpu;
    bool is_cpu_chosen;  /* else a Tegra GPU takes the build for Arm */
    bool follows_gpus;   /* and so does any other that is sold only with Arm */
    MachineVec machines; /* never empty */
} PackageQuestion;

/* verdict_of() on the build for that machine, and then whether a container starts there. */
Verdict variant_verdict(const PackageQuestion *question, const Variant *variant, const Machine *machine);
/* For an image that holds a toolkit, that toolkit's own driver, whatever the image excepts. */
Version variant_lowest_driver(const GpuCode *code, const Variant *variant);

/* On one GPU of each generation. Tegra is among them only for Arm, and with no driver. */
VerdictVec generation_verdicts(const PackageQuestion *question, const Variant *variant, Driver driver);

typedef struct {
    Variant variant;
    VerdictVec verdicts; /* one for each machine */
    Runs runs;           /* the worst of them */
    Diags diags;
} JudgedVariant;

typedef struct {
    VEC(JudgedVariant) variants;
    Runs runs; /* the best of them; never RUNS_UNPUBLISHED */
    Diags diags;
} PackageAnswer;

PackageAnswer judge_package(const PackageQuestion *question, const Spec *spec);
PackageAnswer judge_variants(const PackageQuestion *question, const VariantVec *variants);

/* Those whose builds the machines take: "Linux on x86-64". */
const char *hosts_prose(const PackageQuestion *question);

/* Null where the name does not tell. */
const char *gpu_brand(const Packages *packages, const Rules *rules, const Gpu *gpu);

/* Searches of the tables for a build that runs. Each offer has passed the verdict on every machine. */

typedef struct {
    const Package *package;
    const char *spec;    /* null where no build runs on every machine */
    const char *command; /* that installs it; may be null */
    Runs runs;
} Offer;

typedef VEC(Offer) OfferVec;

/* The best of the variants, each by its worst machine; `limit` where none is better.
 */
Runs best_runs(const PackageQuestion *question, const VariantVec *variants, Runs limit,
               const MachineVec *machines);

/* Both prefer SASS to PTX, and then go by release and by toolkit. */
Offer newest_offer(const PackageQuestion *question, const Package *package);
Offer nearest_offer(const PackageQuestion *question, const Spec *spec);
/* For `plan`: the newest of each package, with the warnings that `check` gives for it. */
OfferVec newest_offers(const PackageQuestion *question, Diags *diags);

/* The command for one build; null where the tables have none. */
const char *install_command(const Variant *variant, const Spec *spec);

/* What the commands that speak of published builds share. */

/* Reads the tables and --cpu. Its one machine is neither GPU nor driver. */
PackageQuestion package_question(const Settings *settings, const Options *options, Diags *diags);

/* How far the tables can be trusted. */
const char *tables_caveat(const Packages *packages);

/* check_package.c: adds the elements of "verdicts". */
Status check_package(const Settings *settings, const Options *options, const MachineVec *machines,
                     Output *out);

/* What to do about a published build that does not run. */

/* For a spec that fails: the nearest build and the nearest driver that each help alone, or else both
 * together. It gives the answer's errors their help. */
FixVec find_package_fixes(const PackageQuestion *question, const Spec *spec, const PackageAnswer *answer);

/* An installer that is given no variant takes its own default. Where only some run, this is the command for
 * the best, or its name; else null. */
const char *variant_to_install(const PackageAnswer *answer, const Spec *spec);

/* TORCH_CUDA_ARCH_LIST, as torch.utils.cpp_extension reads it. All of it only warns. */

/* The values that cpp_extension makes of it, with its names for families expanded. None where it refuses one,
 * or asks the machine. */
StrVec torch_values(const Packages *packages, const char *list, Diags *diags);

/* That, and then what the toolkit, which may be null, builds of them for the machines. */
Diags judge_torch_list(const PackageQuestion *question, const Toolkit *toolkit, const char *list);

/* Which PyTorch to install for one GPU, whatever its driver. */

typedef struct {
    Version release;     /* the newest that runs; unknown where none does */
    const char *command; /* that installs it, or null */
    StrVec indexes;      /* of that release, with those of the policy's key `pytorch` laid over them */
} Wheels;

/* The question's machines are not read. */
Wheels judge_wheels(const PackageQuestion *given, const Gpu *gpu);

#endif
