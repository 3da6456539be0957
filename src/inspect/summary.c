/* The answer for all files together, in a screenful. */
#include "inspect/internal.h"

#include <string.h>

#include "arch/arch.h"
#include "os/os.h"
#include "verdict/verdict.h"

enum { MOST_PACKAGES = 20, MOST_SITES = 3, LINE_WIDTH = 100 };

/* A file that no package owns stands for itself. */
typedef struct {
    const char *name;
    const BuiltFile *first;
    size_t files;
    IntVec machines;
    StrVec reasons;
} FailingPackage;

typedef struct {
    VEC(FailingPackage) shown;
    Map all;
} FailingPackages;

static const char *counted(size_t count, const char *noun) {
    return str_format("%s %s%s", with_commas(count), noun, count == 1 ? "" : "s");
}

static const char *bytes_prose(uint64_t bytes) {
    static const char *const units[] = {"kB", "MB", "GB", "TB"};
    double size = (double)bytes / 1000;
    size_t unit = 0;
    for (; size >= 1000 && unit + 1 < COUNT_OF(units); unit++) {
        size /= 1000;
    }
    return bytes < 1000 ? str_format("%u B", (unsigned)bytes)
                        : str_format("%.*f %s", size < 10, size, units[unit]);
}

static const char *summary_brief(const Summary *summary, size_t files) {
    const char *all = counted(files, "file");
    size_t count = summary->files[summary->runs];
    return !files                     ? "no verdict"
           : summary->runs == RUNS_NO ? str_format("no: %s of %s will not run", with_commas(count), all)
           : summary->runs == RUNS_PARTIAL
               ? str_format("partial: %s of %s will run only in part", with_commas(count), all)
           : summary->runs == RUNS_PTX ? str_format("runs, %s of %s with PTX", with_commas(count), all)
                                       : "runs from SASS";
}

static FailingPackage *package_of(FailingPackages *packages, const BuiltFile *file) {
    const char *name = file->package ? file->package : file->path;
    if (map_put(&packages->all, name, NULL) && packages->shown.len < MOST_PACKAGES) {
        VEC_PUSH(&packages->shown, (FailingPackage){.name = name, .first = file});
    }
    VEC_EACH (FailingPackage, package, &packages->shown) {
        if (str_equal(package->name, name)) {
            return package;
        }
    }
    return NULL;
}

static void add_failure(FailingPackage *package, int machine, const char *reason) {
    if (!str_vec_has(&package->reasons, reason)) {
        VEC_PUSH(&package->reasons, reason);
    }
    VEC_EACH (const int, other, &package->machines) {
        if (*other == machine) {
            return;
        }
    }
    VEC_PUSH(&package->machines, machine);
}

static void add_if_failing(const Survey *survey, const BuiltFile *file, FailingPackages *packages) {
    FailingPackage *package = NULL;
    for (size_t i = 0; i < survey->question.machines.len && facts_of(survey, file)->modules; i++) {
        const Verdict *verdict = &facts_of(survey, file)->verdicts.at[i];
        if (verdict_fails(verdict) && (package = package_of(packages, file)) != NULL) {
            add_failure(package, (int)i, verdict_code(verdict));
        }
    }
    if (package) {
        package->files++;
    }
}

static const char *sites_prose(const MachineVec *machines, const IntVec *chosen) {
    StrVec names = {0};
    for (size_t i = 0; i < chosen->len && i < MOST_SITES; i++) {
        const Machine *machine = &machines->at[chosen->at[i]];
        const char *driver = machine->driver.version.text;
        VEC_PUSH(&names, driver ? str_format("%s@%s", machine->gpu.name, driver) : machine->gpu.name);
    }
    if (chosen->len > MOST_SITES) {
        VEC_PUSH(&names, str_format("%zu more", chosen->len - MOST_SITES));
    }
    return str_join_prose(&names, "and");
}

static void draw_failing(const Survey *survey, Buf *text) {
    FailingPackages packages = {0};
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        add_if_failing(survey, file, &packages);
    }
    Table table = {0};
    VEC_EACH (const FailingPackage, package, &packages.shown) {
        const char *name = package->first->package ? path_name(package->first->path) : "";
        TABLE_ROW(&table, package->name);
        table_cell(&table, str_format("on %s", sites_prose(&survey->question.machines, &package->machines)));
        table_cell(&table, str_join(&package->reasons, ", "));
        table_cell(&table,
                   package->files > 1 ? str_format("%s and %zu more", name, package->files - 1) : name);
    }
    buf_add(text, packages.shown.len ? "what fails:\n" : "");
    table_draw(&table, "  ", text);
    if (packages.all.len > packages.shown.len) {
        buf_printf(text, "  and %s more\n", with_commas(packages.all.len - packages.shown.len));
    }
}

static void draw_count(const Survey *survey, Buf *text) {
    Map packages = {0};
    size_t files = 0;
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        files += facts_of(survey, file)->modules || why_unjudged(facts_of(survey, file));
        if (file->package) {
            map_put(&packages, file->package, NULL);
        }
    }
    buf_printf(text, "%s with GPU code%s\n", counted(files, "file"),
               packages.len ? str_format(", from %s", counted(packages.len, "package")) : "");
}

static void draw_summary(const Survey *survey, Buf *text) {
    draw_count(survey, text);
    if (!survey_has_gpus(survey)) {
        return;
    }
    Table table = {0};
    for (size_t i = 0; i < survey->question.machines.len; i++) {
        start_site_row(&table, &survey->question.machines.at[i]);
        table_cell(&table, summary_brief(&survey->summaries[i], survey->judged_files));
    }
    table_draw(&table, "  ", text);
    draw_failing(survey, text);
}

static void draw_wrapped(const char *label, const StrVec *items, Buf *text) {
    size_t line = text->len;
    for (size_t i = 0; i < items->len; i++) {
        if (i && text->len - line + strlen(items->at[i]) > LINE_WIDTH) {
            buf_add(text, ",\n");
            line = text->len;
        }
        buf_printf(text, "%s%s", text->len == line ? str_format("  %-6s", i ? "" : label) : ", ",
                   items->at[i]);
    }
    buf_add(text, items->len ? "\n" : "");
}

static void draw_sizes(const TargetSizeVec *sizes, Buf *text) {
    StrVec by_kind[CODE_PTX + 1] = {{0}};
    StrVec needless = {0};
    uint64_t total = 0;
    uint64_t saved = 0;
    VEC_EACH (const TargetSize, size, sizes) {
        if (size->bytes) {
            VEC_PUSH(&by_kind[size->kind],
                     str_format("%s: %s", target_name(size->target), bytes_prose(size->bytes)));
        }
        if (size->needless) {
            VEC_PUSH(&needless, code_name(size->kind, size->target));
        }
        total += size->bytes;
        saved += size->needless;
    }
    buf_printf(text, "GPU code: %s\n", bytes_prose(total));
    for (size_t kind = 0; kind < COUNT_OF(by_kind); kind++) {
        draw_wrapped(kind_names[kind], &by_kind[kind], text);
    }
    if (saved) {
        buf_printf(text, "--minimal would save %s of %s\n", bytes_prose(saved),
                   str_join_prose(&needless, "and"));
    }
}

static const char *lowest_driver_prose(LowestDriver lowest) {
    return !version_known(lowest.version) ? "unknown"
           : !lowest.is_inexact           ? lowest.version.text
                                          : str_format("at least %s", lowest.version.text);
}

static void draw_totals(const Survey *survey, const TargetSizeVec *sizes, Buf *text) {
    buf_printf(text, "lowest driver: %s\n", lowest_driver_prose(survey->lowest_driver));
    draw_sizes(sizes, text);
}

static void add_table(const Survey *survey, const BuiltFile *file, Buf *text) {
    Arena *scratch = scratch_begin();
    Buf table = {0};
    draw_file(survey, file, &table);
    scratch_leave(scratch);
    buf_add(text, text->len ? "\n" : "");
    buf_add(text, buf_text(&table));
    scratch_free(scratch);
}

/* What was named and has no GPU code keeps its line in a summary. */
void draw_survey(const Survey *survey, const TargetSizeVec *sizes, bool is_verbose, Buf *text) {
    size_t with_code = 0;
    bool is_in_operand = false;
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        with_code += file->tallies.len > 0;
        is_in_operand |= file->tallies.len && (!file->is_named || file->package);
    }
    VEC_EACH (const BuiltFile, file, &survey->inventory->files) {
        if (with_code < 2 || !file->tallies.len || is_verbose) {
            add_table(survey, file, text);
        }
    }
    if (with_code > 1) {
        buf_add(text, text->len ? "\n" : "");
        draw_summary(survey, text);
    }
    if (with_code > 1 || is_in_operand) {
        draw_totals(survey, sizes, text);
    }
}

static void add_change(Table *table, const char *name, uint64_t before, uint64_t after) {
    TABLE_ROW(table, name, "", "", "");
    const char **cells = VEC_LAST(&table->rows)->at;
    cells[1] = before ? with_commas(before) : "none";
    cells[2] = after ? with_commas(after) : "none";
    cells[3] = after < before ? str_format("-%s", with_commas(before - after))
                              : str_format("+%s", with_commas(after - before));
}

void draw_comparison(const Policy *policy, const Comparison *comparison, const TargetSizeVec *sizes,
                     const char *old_path, Buf *text) {
    Table table = {.right_aligned = 1U << 1 | 1U << 2 | 1U << 3};
    TABLE_ROW(&table, "bytes", "before", "now", "change");
    TargetSize total = {0};
    VEC_EACH (const TargetSize, size, sizes) {
        if (size->bytes != size->old_bytes) {
            add_change(&table, code_name(size->kind, size->target), size->old_bytes, size->bytes);
        }
        total.bytes += size->bytes;
        total.old_bytes += size->old_bytes;
    }
    add_change(&table, "all", total.old_bytes, total.bytes);
    buf_printf(text, "against %s:\n", printable(old_path));
    table_draw(&table, "  ", text);
    buf_printf(text, "  GPUs gained: %s\n",
               comparison->gained.len ? printable(gpus_prose(policy, &comparison->gained)) : "none");
    buf_printf(text, "  GPUs lost: %s\n",
               comparison->lost.len ? printable(gpus_prose(policy, &comparison->lost)) : "none");
    buf_printf(text, "  lowest driver: %s before, %s now\n", lowest_driver_prose(comparison->old_driver),
               lowest_driver_prose(comparison->new_driver));
}
