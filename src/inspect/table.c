/* What a file holds and where it runs, as a table. */
#include "inspect/internal.h"

#include "cli/cli.h"

const char *const kind_names[] = {[CODE_SASS] = "SASS", [CODE_LTO] = "LTO", [CODE_PTX] = "PTX"};

static const char *const role_notes[] = {
    [ROLE_RELOCATABLE] = "relocatable",       [ROLE_LINKED] = "device-linked",
    [ROLE_STUB] = "link stub, no kernels",    [ROLE_INPUT] = "link input",
    [ROLE_RUNTIME] = "link input, cudadevrt", [ROLE_EMBEDDED] = "embedded",
};

const char *const format_names[] = {
    [BINARY_FOREIGN] = "folder",
    [BINARY_ELF] = "ELF",
    [BINARY_PE] = "PE",
    [BINARY_COFF] = "COFF",
    [BINARY_STATIC_LIBRARY] = "archive",
    [BINARY_FATBIN] = "fatbin",
    [BINARY_CUBIN] = "cubin",
    [BINARY_PTX] = "PTX",
    [BINARY_ZIP] = "zip",
    [BINARY_TAR] = "tar",
    [BINARY_DEB] = "deb",
    [BINARY_COMPRESSED] = "compressed",
};

const char *with_commas(uint64_t number) {
    return number < 1000 ? str_format("%u", (unsigned)number)
                         : str_format("%s,%03u", with_commas(number / 1000), (unsigned)(number % 1000));
}

static const char *share_of(uint64_t bytes, uint64_t whole) {
    return str_format("%.1f%%", 100.0 * (double)bytes / (double)whole);
}

static void draw_heading(const BuiltFile *file, Buf *text) {
    uint64_t bytes = 0;
    VEC_EACH (const Tally, tally, &file->tallies) {
        bytes += tally->bytes;
    }
    const char *caveat = file->code->is_quick && !bytes ? " (embedded code was not searched for)" : "";
    buf_printf(text, "%s: ", printable(file->path));
    if (file->format == BINARY_FOREIGN) {
        buf_printf(text, "no GPU code in this folder%s\n", caveat);
        return;
    }
    buf_printf(text, "%s, %s bytes, %s GPU code", format_names[file->format], with_commas(file->size),
               file->tallies.len             ? share_of(bytes, file->size)
               : file->code->unknown_modules ? "unknown"
                                             : "no");
    if (file->code->runtime) {
        buf_printf(text, ", links to %s", printable(file->code->runtime));
    }
    buf_printf(text, "%s\n", caveat);
}

static void draw_table(const BuiltFile *file, Buf *text) {
    Table table = {.right_aligned = 1U << 2 | 1U << 3 | 1U << 4};
    TABLE_ROW(&table, "target", "code", "modules", "bytes", "share", "PTX ISA");
    VEC_EACH (const Tally, tally, &file->tallies) {
        TABLE_ROW(&table, target_name(tally->target), kind_names[tally->kind]);
        table_cell(&table, with_commas(tally->modules));
        table_cell(&table, with_commas(tally->bytes));
        table_cell(&table, share_of(tally->bytes, file->size));
        table_cell(&table, tally->isa.text);
        table_cell(&table, role_notes[tally->role]);
    }
    table_draw(&table, "  ", text);
}

static const char *file_verdict_brief(const FileFacts *facts, const Verdict *file) {
    Runs runs = file->runs;
    if (runs == RUNS_NO) {
        return verdict_brief(file);
    }
    if (runs == RUNS_PARTIAL) {
        return str_format("partial: %zu of %zu modules run", count_running(file), facts->modules);
    }
    const char *how = runs == RUNS_SASS          ? "runs from SASS"
                      : file->running[RUNS_SASS] ? str_format("runs, %zu of %zu modules from PTX",
                                                              file->running[RUNS_PTX], count_running(file))
                                                 : "runs from PTX";
    return count_running(file) == facts->modules
               ? how
               : str_format("%s (it chooses: %zu of its %zu modules are for this GPU)", how,
                            count_running(file), facts->modules);
}

void start_site_row(Table *table, const Machine *machine) {
    TABLE_ROW(table, str_format("on %s,", gpu_prose(&machine->gpu)));
    table_cell(table, str_format("%s:", driver_is_known(machine->driver) ? driver_prose(machine->driver)
                                                                         : "driver not tested"));
}

static void draw_verdicts(const FileFacts *facts, Buf *text) {
    Table table = {0};
    VEC_EACH (const Verdict, verdict, &facts->verdicts) {
        start_site_row(&table, verdict->machine);
        table_cell(&table, file_verdict_brief(facts, verdict));
    }
    table_draw(&table, "  ", text);
}

void draw_file(const Survey *survey, const BuiltFile *file, Buf *text) {
    const FileFacts *facts = facts_of(survey, file);
    draw_heading(file, text);
    if (file->tallies.len) {
        draw_table(file, text);
    }
    if (survey_has_gpus(survey) && facts->modules) {
        draw_verdicts(facts, text);
    } else if (survey_has_gpus(survey) && (file->tallies.len || why_unjudged(facts))) {
        buf_printf(text, "  no verdict: %s\n",
                   why_unjudged(facts) ? why_unjudged(facts) : "it has no kernels");
    }
}
