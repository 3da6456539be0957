/* The machines of a fleet file, a log or the policy. Each row is read in a scratch arena. */
#include "machine/machine.h"

#include <string.h>

#include "machine/fleet_row.h"

enum { LONGEST_LINE = 8192 };

typedef struct {
    const char *file;
    Map seen;
    MachineVec machines;
    Diags *diags;
} FleetReader;

/* Copies a new machine, or the errors of its row, out of `scratch`, and frees that. */
static void keep(FleetReader *reader, Arena *scratch, Machine machine, const Diags *found,
                 const char *place) {
    bool is_new =
        machine.gpu.number && !diags_errors(found) && !map_get(&reader->seen, machine_key(&machine));
    scratch_leave(scratch);
    for (size_t i = 0; (is_new || diags_errors(found)) && i < found->kept.len; i++) {
        const Diag *diag = found->kept.at[i];
        Diag *copy = diag_add(reader->diags, diag->level, diag->kind, "%s: %s", place, diag->message);
        copy->note = str_clone(diag->note);
        copy->help = str_clone(diag->help);
    }
    if (is_new) {
        machine.gpu.name = str_clone(machine.gpu.name);
        machine.driver.version.text = str_clone(machine.driver.version.text);
        map_put(&reader->seen, machine_key(&machine), reader);
        VEC_PUSH(&reader->machines, machine);
        if (reader->machines.len > FLEET_MACHINE_LIMIT) {
            diag_error(reader->diags, DIAG_FLEET, "%s has more than the limit of %d kinds of machine",
                       reader->file, FLEET_MACHINE_LIMIT);
        }
    }
    scratch_free(scratch);
}

static bool has_room(const FleetReader *reader) {
    return reader->machines.len <= FLEET_MACHINE_LIMIT && diags_errors(reader->diags) <= DIAG_LIMIT;
}

static MachineVec read_rows(const Rules *rules, const char *file, const char *text, Diags *diags) {
    FleetReader reader = {.file = file, .diags = diags};
    FleetHeader header = {0};
    for (size_t line = 1; *text && has_room(&reader); line++) {
        Arena *scratch = scratch_begin();
        Diags found = {0};
        Machine machine = {0};
        const char *host;
        const char *row = fleet_next_line(&text, &host);
        if (strlen(row) > LONGEST_LINE) {
            diag_error(&found, DIAG_FLEET, "the line is longer than the limit of %d bytes", LONGEST_LINE);
        } else {
            machine = fleet_row_read(rules, row, &header, &found);
        }
        keep(&reader, scratch, machine, &found, str_format("%s:%zu", file, line));
    }
    return reader.machines;
}

MachineVec fleet_of_file(const Rules *rules, const char *file, const Buf *content, Diags *diags) {
    const char *text = buf_text(content);
    if (content->len > FLEET_SIZE_LIMIT) {
        diag_error(diags, DIAG_FLEET, "%s is larger than the limit of 16 MiB", file);
        return (MachineVec){0};
    }
    const char *not_text = not_text_reason(file, content, content->len);
    if (not_text) {
        diag_error(diags, DIAG_FLEET, "%s", not_text)->help = "save it as CSV or plain text, in UTF-8";
        return (MachineVec){0};
    }
    size_t errors_before = diags_errors(diags);
    const char *rows = smi_tables_as_rows(rules->catalogue, file, text, false, diags);
    MachineVec machines = read_rows(rules, file, rows, diags);
    if (!machines.len && diags_errors(diags) == errors_before) {
        diag_error(diags, DIAG_FLEET, "%s names no GPU", file)->help =
            "write a machine a line, as NAME or NAME@DRIVER";
    }
    return machines;
}

MachineVec fleet_of_log(const Rules *rules, const char *file, const char *log, Diags *diags) {
    return read_rows(rules, file, smi_tables_as_rows(rules->catalogue, file, log, true, diags), diags);
}

MachineVec fleet_of_policy(const Rules *rules, Diags *diags) {
    FleetReader reader = {.file = rules->policy->file, .diags = diags};
    VEC_EACH (const Source, source, &rules->policy->fleet) {
        StrVec names = str_split(source->text, ",;\r\n");
        for (size_t i = 0; i < names.len && has_room(&reader); i++) {
            Arena *scratch = scratch_begin();
            Diags found = {0};
            const char *name = str_trim(names.at[i]);
            Machine machine = *name ? machine_named(rules, name, &found) : (Machine){0};
            keep(&reader, scratch, machine, &found, source_origin(source));
        }
    }
    return reader.machines;
}
