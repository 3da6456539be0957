/* What the files of verdict/ share. */
#ifndef NVCC_ARCH_VERDICT_INTERNAL_H
#define NVCC_ARCH_VERDICT_INTERNAL_H

#include "verdict/verdict.h"

/* driver_facts.c. These find no fault with a driver that is unknown. */

/* Without its version where that does not follow the table of branches, as Jetson's does not. */
Driver driver_by_table(const Policy *policy, int gpu, Driver driver);
Version lowest_driver_for_isa(const Policy *policy, Version ptx_isa);
Version lowest_driver_for_zstd(const Policy *policy);
bool driver_compiles_isa(const Policy *policy, Driver driver, Version isa);
bool driver_compiles_ptx(const Toolkit *toolkit, Driver driver);
bool driver_loads_zstd(const Policy *policy, Driver driver);
bool driver_is_too_old(const Toolkit *toolkit, Platform platform, Driver driver);
bool driver_predates(const Policy *policy, Driver driver, int gpu);
bool driver_has_dropped(const Policy *policy, Driver driver, int gpu);

/* verdict.c */

/* The verdict on one module's images, whatever was linked from them. */
Verdict judge_images(const GpuCode *code, const ImageVec *images, const Machine *machine);
/* Whether an advisory that names drivers holds here; `image` is the one that the GPU would use. */
bool driver_advisory_holds(const GpuCode *code, const Machine *machine, const AdvisoryRule *rule,
                           Image image);
/* The first advisory of level error that holds. */
const Advisory *blocking_advisory(const GpuCode *code, const ImageVec *images, const Machine *machine,
                                  Image image);
/* For a driver without a GPU. */
bool advisory_holds_on_any_gpu(const GpuCode *code, const Machine *machine, const AdvisoryRule *rule);
bool cannot_unpack(const GpuCode *code, Driver driver);
int future_gpu(const GpuCode *code);

/* build.c */

/* verdict_of(), and a driver on which the list serves no GPU fails, with the verdict of one that it lost. */
Verdict build_verdict(const Build *build, const Machine *machine);
/* Without their items. */
CodeVec codes_clone(const CodeVec *codes);
/* A setting as the user of that route types it. */
const char *spell_setting(Route route, const char *option, const char *variable, const char *value);

/* search.c: the other toolkits, in the order in which to try them. */
typedef VEC(const ToolkitEntry *) ToolkitEntryRefs;
ToolkitEntryRefs toolkits_near(const Policy *policy, Version version);

/* list_edits.c */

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
/* Lists like the user's that might pass with all these toolkits on the question's machines. */
StrVec edited_lists(const BuildQuestion *question, const ReadableList *readable, const ToolkitVec *toolkits);

#endif
