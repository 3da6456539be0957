/* What the parts of `inspect` share. */
#ifndef NVCC_ARCH_INSPECT_INTERNAL_H
#define NVCC_ARCH_INSPECT_INTERNAL_H

#include "base/base.h"
#include "cli/cli.h"
#include "inspect/baseline.h"
#include "inspect/expectation.h"
#include "inspect/sizes.h"

static inline bool is_given(const Options *options, OptionId id) {
    return option_value(options, id) != NULL;
}

/* inspect_options.c */
Status read_inspect_options(const Options *options, SurveyQuestion *question, Expectation *expectation,
                            Diags *diags);

/* inspect_table.c: one file */
extern const char *const kind_names[];
extern const char *const format_names[];
const char *with_commas(uint64_t number);
/* The cells "on H100 (9.0)," and "driver 580:". */
void start_site_row(Table *table, const Machine *machine);
void draw_file(const Survey *survey, const BuiltFile *file, Buf *text);

/* inspect_summary.c: all files together */
void draw_survey(const Survey *survey, const TargetSizeVec *sizes, bool is_verbose, Buf *text);
void draw_comparison(const Policy *policy, const Comparison *comparison, const TargetSizeVec *sizes,
                     const char *old_path, Buf *text);

/* inspect_json.c */
/* For a part that was written in a scratch arena, with the same `needs_comma` to start from. */
void json_append(Json *json, const Json *more);
/* Adds to the file's open object. */
void json_file(const BuiltFile *file, Json *json);
void json_survey(const Survey *survey, const TargetSizeVec *sizes, Json *json);
void json_comparison(const Comparison *comparison, const TargetSizeVec *sizes, const char *old_path,
                     Json *json);

/* inspect_progress.c: a line on stderr, where that is a terminal and the work is long */
void show_progress(const char *path, uint64_t bytes);
void clear_progress(void);

#endif
