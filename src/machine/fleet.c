#include "machine/machine.h"

#include <string.h>

#include "machine/fleet_row.h"

typedef struct {
    const Rules *rules;
    const char *file;
    FleetHeader header;
    Map seen;
    MachineVec machines;
    Diags *diags;
} FleetReader;

/* For a machine and diagnostics in a scratch arena that has been left. */
static void keep(FleetReader *reader, const Machine *machine, const Diags *found, const char *place) {
    VEC_EACH (Diag *const, each, &found->kept) {
        const Diag *diag = *each;
        Diag *copy = diag_add(reader->diags, diag->level, diag->kind, "%s: %s", place, diag->message);
        copy->note = str_clone(diag->note);
        copy->help = str_clone(diag->help);
    }
    if (machine->gpu.number && !diags_errors(found)) {
        Machine copy = *machine;
        copy.gpu.name = str_clone(machine->gpu.name);
        copy.driver.version.text = str_clone(machine->driver.version.text);
        map_put(&reader->seen, machine_key(&copy), reader);
        VEC_PUSH(&reader->machines, copy);
    }
}

/* The line of a file where `origin` is null, else an entry of the policy. */
static void read_row(FleetReader *reader, const char *text, size_t size, size_t line, const Source *origin) {
    Arena *scratch = scratch_begin();
    Diags found = {0};
    const char *row = str_copy(text, size);
    Machine machine = origin ? machine_named(reader->rules, str_trim(row), &found)
                             : fleet_row_read(reader->rules, row, &reader->header, &found);
    bool is_news =
        diags_errors(&found) || (machine.gpu.number && !map_get(&reader->seen, machine_key(&machine)));
    const char *place = origin ? source_origin(origin) : str_format("%s:%zu", reader->file, line);
    scratch_leave(scratch);
    if (is_news) {
        keep(reader, &machine, &found, place);
    }
    scratch_free(scratch);
}

static bool has_room(const FleetReader *reader) {
    return reader->machines.len <= FLEET_SITE_LIMIT && diags_errors(reader->diags) <= DIAG_LIMIT;
}

static MachineVec finish(const FleetReader *reader) {
    if (reader->machines.len > FLEET_SITE_LIMIT) {
        diag_error(reader->diags, DIAG_FLEET, "%s has more than the limit of %d kinds of machine",
                   reader->file, FLEET_SITE_LIMIT);
    }
    return reader->machines;
}

MachineVec fleet_of_file(const Rules *rules, const char *file, const Buf *content, Diags *diags) {
    FleetReader reader = {.rules = rules, .file = file, .diags = diags};
    const char *text = buf_text(content);
    if (content->len > FLEET_SIZE_LIMIT) {
        diag_error(diags, DIAG_FLEET, "%s is larger than the limit of 16 MiB", file);
        return reader.machines;
    }
    if (strlen(text) < content->len) {
        diag_error(diags, DIAG_FLEET, "%s is UTF-16, or not text", file)->help =
            "save it as CSV or plain text, in UTF-8";
        return reader.machines;
    }
    size_t errors_before = diags_errors(diags);
    for (size_t line = 1; *text && has_room(&reader); line++) {
        size_t size = strcspn(text, "\r\n");
        read_row(&reader, text, size, line, NULL);
        text += size + (str_after(text + size, "\r\n") ? 2 : text[size] != '\0');
    }
    if (!reader.machines.len && diags_errors(diags) == errors_before) {
        diag_error(diags, DIAG_FLEET, "%s names no GPU", file)->help =
            "write a machine a line, as NAME or NAME@DRIVER";
    }
    return finish(&reader);
}

MachineVec fleet_of_policy(const Rules *rules, Diags *diags) {
    FleetReader reader = {.rules = rules, .file = rules->policy->file, .diags = diags};
    VEC_EACH (const Source, source, &rules->policy->fleet) {
        for (const char *text = source->text + strspn(source->text, ",; \t\r\n");
             *text && has_room(&reader);) {
            size_t size = strcspn(text, ",;\r\n");
            read_row(&reader, text, size, 0, source);
            text += size + strspn(text + size, ",; \t\r\n");
        }
    }
    return finish(&reader);
}
