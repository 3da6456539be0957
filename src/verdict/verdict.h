#ifndef NVCC_ARCH_VERDICT_VERDICT_H
#define NVCC_ARCH_VERDICT_VERDICT_H

#include "arch/arch.h"
#include "machine/machine.h"

/* What a driver can load, and which driver a toolkit, a GPU or a PTX version needs. */

/* Without its version where that does not follow the table of branches, as Jetson's does not. */
Driver driver_by_table(const Policy *policy, int gpu, Driver driver);
/* The platform whose driver numbers apply. */
Platform driver_platform(Platform build, Driver driver);
/* The branch that a driver counts as, or null where that is not known. */
const DriverBranch *driver_branch(const Policy *policy, Driver driver);

/* These give an unknown version where the policy does not tell. */
Version lowest_driver_for_sass(const Toolkit *toolkit, Platform platform);
Version lowest_driver_for_ptx(const Toolkit *toolkit, Platform platform);
Version lowest_driver_for_gpu(const Policy *policy, int gpu);
Version lowest_driver_for_isa(const Policy *policy, Version ptx_isa);
Version lowest_driver_for_zstd(const Policy *policy);
Version toolkit_ptx_isa(const Toolkit *toolkit);

/* These find no fault with a driver that is unknown. */
bool driver_compiles_isa(const Policy *policy, Driver driver, Version isa);
bool driver_compiles_ptx(const Toolkit *toolkit, Driver driver);
bool driver_loads_zstd(const Policy *policy, Driver driver);
bool driver_is_too_old(const Toolkit *toolkit, Platform platform, Driver driver);
bool driver_predates(const Policy *policy, Driver driver, int gpu);
bool driver_has_dropped(const Policy *policy, Driver driver, int gpu);

/* Will it run? The one function behind every command's verdicts, and the generated header. */

typedef struct {
    CodeKind kind; /* LTO code runs nowhere */
    Target target;
    Version ptx_isa; /* of PTX; where unknown, the toolkit's is taken */
    bool is_zstd;
} Image;

typedef VEC(Image) ImageVec;

/* Where code is to run. */
typedef struct {
    const Rules *rules;
    Platform platform;
    const Toolkit *toolkit; /* that built it; where null, the tests that need one are skipped */
    int gpu;                /* a compute capability as a number: 89 for 8.9 */
    Driver driver;
} Deployment;

typedef enum { RUNS_SASS, RUNS_PTX, RUNS_PARTIAL, RUNS_NO } Runs;

/* For RUNS_NO, in the order in which they are tried. */
typedef enum {
    OBSTACLE_NONE,
    OBSTACLE_DRIVER_TOO_NEW,
    OBSTACLE_DRIVER_TOO_OLD_FOR_TOOLKIT,
    OBSTACLE_DRIVER_TOO_OLD_FOR_GPU,
    OBSTACLE_DRIVER_TOO_OLD_FOR_ZSTD,
    OBSTACLE_ADVISORY,
    OBSTACLE_PTX_TOO_NEW,
    OBSTACLE_NO_KERNEL_IMAGE,
    OBSTACLE_NOT_BUILT,
} Obstacle;

typedef struct {
    Runs runs; /* never RUNS_PARTIAL, which is for a file of many modules */
    Obstacle obstacle;
    Image image;              /* the one that runs, or would but for the driver; else zeroed */
    const Advisory *advisory; /* for OBSTACLE_ADVISORY */
    const char *refusal;      /* for OBSTACLE_NOT_BUILT: the code of the error */
    bool is_unpromised;       /* the SASS is another GPU's, and runs without NVIDIA's word for it */
} Verdict;

extern const char *const runs_words[];

/* `images` are those of one module: the driver chooses among them. Allocates nothing. */
Verdict verdict_of(const Deployment *deployment, const ImageVec *images);

/* For a list that is not valid. */
Verdict verdict_of_refusal(const char *code);

/* The diagnostic code of a verdict that is RUNS_NO. */
const char *verdict_code(const Verdict *verdict);

ImageVec images_of_codes(const CodeVec *codes);
/* A capability above all that the policy and the images name. */
int future_gpu(const Rules *rules, const ImageVec *images);

/* The first advisory of level error that holds; `image` is the one that the GPU would use. */
const Advisory *blocking_advisory(const Deployment *deployment, const ImageVec *images, Image image);
/* Whether an advisory that names drivers holds here. */
bool driver_advisory_holds(const Deployment *deployment, const AdvisoryRule *rule, Image image);

/* What holds for every question of one run. It is made once, and never changed. */

typedef struct {
    const Rules *rules;
    const Policy *policy; /* that of the rules */
    MachineVec fleet;     /* the machines of --fleet, or else the policy's */
    Platform platform;
    UnsupportedMode unsupported;
    PtxMode ptx;
    SourceVec native_fallback;
    bool minimal;
} Context;

/* The toolkit may be null, for a request that is to be given one later. */
Request request_for(const Context *context, const Toolkit *toolkit);
Deployment deployment_for(const Context *context, const Toolkit *toolkit, int gpu, Driver driver);

/* Where no GPU is named: a verdict on one GPU of each generation. */

typedef struct {
    Gpu gpu;
    Verdict verdict;
} Generation;

typedef VEC(Generation) GenerationVec;

/* With no driver, Tegra is among them; a desktop driver says nothing about it. */
GenerationVec judge_generations(const Deployment *deployment, const ImageVec *images);
Verdict judge_future_gpu(const Deployment *deployment, const ImageVec *images);
/* Reports what stands against the deployment's driver; its GPU is not read. */
void judge_driver(Deployment deployment, const ImageVec *images, Diags *diags);

/* What a toolkit makes of a list, and where that runs. */

typedef enum {
    LIST_GIVEN,
    LIST_NEAREST, /* as near to the machines' GPUs as each toolkit gets, whatever the project allows */
    LIST_PLANNED, /* the best that the project allows for them, with PTX for future GPUs */
} ListSource;

typedef struct {
    Request request; /* its toolkit is not read */
    ListSource source;
    SourceVec list; /* where it is given */
    Format format;  /* that must be able to express the result */
    bool lto;
    MachineVec machines; /* none where the list alone is in question */
    bool names_toolkit;  /* in messages, because several are compared */
    bool looks_ahead;    /* to future GPUs, and warns where they get nothing */
} BuildQuestion;

typedef struct {
    const Toolkit *toolkit;
    Resolution resolution;
    CodeVec codes; /* for OFF, nvcc's default */
    ImageVec images;
    const char *refusal;   /* the code of the first error where the list is not valid, else null */
    bool is_inexpressible; /* in the format that was asked for */
    VEC(Verdict) verdicts; /* one for each machine, unless the list is not valid */
    Diags diags;
} Build;

Build judge_build(const BuildQuestion *question, const Toolkit *toolkit);
/* The first half of that, which gives no verdicts. */
Build judge_list(const BuildQuestion *question, const Toolkit *toolkit);
Verdict verdict_at(const BuildQuestion *question, const Build *build, const Machine *machine);
/* Whether judge_build() would find no fault with this machine. */
bool site_passes(const BuildQuestion *question, const Build *build, const Machine *machine);

/* The oldest drivers that load a build's SASS and its PTX, and that know all the machines' GPUs. */
Version lowest_driver(const BuildQuestion *question, const Build *build, CodeKind kind);

/* The one search for fixes. A fix is never worded from rules: a change is proposed, the same judgement is run
 * on it, and it is offered only if that passes. */

/* A whole remedy. What is null or unknown needs no change. */
typedef struct {
    const char *list;
    Version cuda;
    Version driver;      /* for every machine whose driver is at fault */
    const char *package; /* another published build, where one was judged in place of a list */
    /* The rest is for the words. */
    CodeVec codes;    /* that `list` gives */
    const char *loss; /* what the list goes without, or null */
    bool loses_gpus;
    bool is_downgrade; /* of the driver */
    bool newer_drivers_do;
    const char *installed; /* the path of an nvcc here that does as well as `cuda`, or null */
    Version installed_cuda;
} Fix;

typedef VEC(Fix) FixVec;

typedef struct {
    const char *path;
    const Toolkit *toolkit;
} InstalledToolkit;

typedef VEC(InstalledToolkit) InstalledVec;

/* A further test of a change that the build's judgement has passed. `changed` is the question with the fix's
 * list and drivers. */
typedef bool FixTest(const void *subject, const Fix *fix, const BuildQuestion *changed, const Build *build);

typedef struct {
    BuildQuestion build;
    ToolkitVec toolkits; /* at least one; all must pass, unless one takes their place */
    InstalledVec installed;
    FixTest *test; /* may be null */
    const void *subject;
} FixQuestion;

/* For each smallest choice among list, toolkit and driver that helps, the nearest values that do. Those that
 * lose nothing come first. */
FixVec find_fixes(const FixQuestion *question);

/* The part of that search which picks a driver, for what is no build of a list. */
typedef struct {
    const Policy *policy;
    Driver present;
    Version lowest; /* a release to try beside the branches; may be unknown */
    bool (*passes)(const void *subject, Version driver);
    const void *subject;
} DriverSearch;

/* Puts the nearest that passes into `fix`. */
bool find_driver(const DriverSearch *search, Fix *fix);

typedef VEC(const ToolkitEntry *) ToolkitEntryRefs;

/* The other toolkits, in the order in which that search tries them. */
ToolkitEntryRefs toolkits_near(const Policy *policy, Version version);

/* Words a list that a fix has: "use \"80;90-real\"". */
typedef const char *ListPhrase(const void *subject, const Fix *fix);

/* "use \"80;90-real\", or update the driver to 595 or newer"; null for none. `phrase` may be null. */
const char *fixes_prose(const FixVec *fixes, ListPhrase *phrase, const void *subject);
/* Gives `help` to each error that has none of its own. */
void add_help(const Diags *diags, const char *help);

/* Verdicts as diagnostics: what stands in the way of running. */

/* Says why a verdict is RUNS_NO; what to do is for judge/fixes.h to find. `subject` is what will not run:
 * "this build", or a file's name. */
NEVER_NULL Diag *report_obstacle(const Deployment *deployment, const Gpu *gpu, const Verdict *verdict,
                                 const char *subject, Level level, Diags *diags);
/* Where all the code is a or f code for other families than the GPU's, a note that says so; else null. */
const char *specific_code_note(const Policy *policy, const ImageVec *images, int gpu);
/* For a Jetson. */
const char *jetpack_note(const Policy *policy, int gpu);
/* Gives the warnings that go with any verdict: advisories on the driver, and driver tests that could not be
 * made. */
void report_driver_warnings(const Deployment *deployment, const Verdict *verdict, Diags *diags);

/* Both of those, for a GPU that was named or detected; what was said before is not said again. */
void report_verdict(const Deployment *deployment, const Gpu *gpu, const ImageVec *images,
                    const Verdict *verdict, const char *subject, Diags *diags);
/* With no GPU to judge: what stands against the driver on every GPU. The toolkit may be null. */
void report_driver_alone(const Deployment *deployment, const ImageVec *images, Diags *diags);

/* The verdict function as a table, for a program to consult at run time. */

enum { GATE_ANY = 9999999 };

/* A region in which the build does not run. Each pair of bounds includes its first and excludes its second.
 */
typedef struct {
    int gpu[2];
    int cuda[2];       /* as cuDriverGetVersion counts */
    Version driver[2]; /* unknown where the row holds whether or not the driver's version is given */
    Obstacle obstacle;
    const Advisory *advisory;
} GateRow;

typedef VEC(GateRow) GateRowVec;

/* The deployment's GPU and driver are not read. The first row that fits gives the reason. */
GateRowVec gate_rows(const Deployment *deployment, const ImageVec *images);

/* A C header with nvcc_arch_unusable(). */
const char *emit_header(const Deployment *deployment, const CodeVec *codes);

/* What the codes of a proposed list give up, against those that were meant. */

IntVec gpus_given_up(const Policy *policy, const CodeVec *meant, const CodeVec *codes);
/* Those that were to have SASS, and have only PTX. */
IntVec gpus_left_to_ptx(const Policy *policy, const CodeVec *meant, const CodeVec *codes);

/* Whether `codes` still serve a GPU that was named, in the list or as a machine, have PTX if that was asked
 * for, and give no GPU plain code in place of a or f code. */
bool keeps_meaning(const Policy *policy, const CodeVec *meant, const CodeVec *codes, bool serves_sites);

/* A list in place of the one that a build names itself. */

/* Puts `override` in place of the question's list, which it then refines. Where the build's list must stay,
 * it warns and returns false. */
bool override_list(BuildQuestion *question, const Toolkit *toolkit, const SourceVec *override, Diags *diags);

/* A project that is shown a list may add suffixes to it, because its sources need a or f code. */

/* Whether the question's list gives the code of `base`, with nothing changed but plain targets to a or f. */
bool list_promotes(const BuildQuestion *question, const Toolkit *toolkit, const SourceVec *base);

/* Lists like the user's that might pass where it fails. Whether one does is for judge/fixes.c to find out. */

/* A list with its misspelt words corrected, and those that mean nothing left out. */
typedef struct {
    SourceVec list; /* empty where nothing is left, or it is too long to offer */
    bool is_changed;
    StrVec left_out;
    CodeVec meant; /* what it asks for, whether or not the toolkit has that */
} ReadableList;

/* Without the steps that change a list which has nothing wrong with it. */
Request request_without_choices(const Request *given, const Toolkit *toolkit);

ReadableList readable_list(const BuildQuestion *question, const Toolkit *toolkit);

/* Each is meant for all these toolkits and for the question's machines, and is spelt for its format. */
StrVec propose_lists(const BuildQuestion *question, const ReadableList *readable, const ToolkitVec *toolkits);

/* Which toolkit a version stands for, and which toolkits suit a machine. */

/* `targets` are those that its nvcc named, if it was asked. Null, after an error, where there is no such
 * toolkit. */
const Toolkit *toolkit_of_version(const Policy *policy, Version version, TargetVec targets, Diags *diags);
/* The same for a version as it was typed. */
const Toolkit *toolkit_named(const Policy *policy, const char *text, Diags *diags);
/* Adds the toolkits of a version or a range. False after an error. */
bool toolkits_named(const Policy *policy, const char *text, ToolkitVec *toolkits, Diags *diags);

/* Each is unknown where no toolkit will do. */
typedef struct {
    Version for_sass;
    Version for_ptx;
} NewestToolkits;

/* The newest that build for all these GPUs, and whose code runs under this driver. With no GPUs, it goes by
 * the driver. */
NewestToolkits newest_toolkits(const Context *context, const IntVec *gpus, Driver driver);

#endif
