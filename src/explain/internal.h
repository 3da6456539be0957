/* The pages that `explain` shows. Each fills in a page. */
#ifndef NVCC_ARCH_EXPLAIN_INTERNAL_H
#define NVCC_ARCH_EXPLAIN_INTERNAL_H

#include "cli/cli.h"
#include "machine/machine.h"
#include "packages/packages.h"

typedef struct {
    const Settings *settings;
    PackageQuestion packages;
    Output *out; /* for the JSON keys and the diagnostics */
    const char *title;
    Table facts;
    const char *footer; /* may be null */
} Page;

/* explain_hardware.c */
void explain_target(Page *page, Target target);
void explain_gpu(Page *page, const Gpu *gpu);
void explain_family(Page *page, const Family *family);

/* explain_software.c */
void explain_toolkit(Page *page, const Toolkit *toolkit);
void explain_driver(Page *page, Version version);

/* explain_compiler.c */
Status explain_compiler(Page *page, const Options *options, const HostCompiler *compiler);

/* explain_feature.c */
void explain_feature(Page *page, const Feature *feature);
/* For a name that is not known: where it is nearly a feature's, the help says so. */
void suggest_feature(const Policy *policy, const char *typed, Diag *diag);

/* explain_package.c */
Status explain_package(Page *page, const char *text);
void add_wheels(Page *page, const Gpu *gpu);

/* explain_error.c. These draw their own text, and leave the title null. */
/* False, with nothing said, where the text holds no known message. */
bool explain_message(Page *page, const char *text);
Status explain_log(Page *page);
Status report_unknown_message(const char *what, Diags *diags);

#endif
