/* `explain` of another program's message, or of a log. */
#include "explain/diagnosis.h"
#include "explain/internal.h"
#include "os/os.h"

enum { TEXT_WIDTH = 92, CHUNK = 1 << 16 };

/* A command stays whole, so that it can be copied. */
static void add_wrapped(Table *table, const char *label, const char *text) {
    while (*text) {
        size_t end = 0;
        bool in_command = false;
        size_t size = 0;
        for (; text[size] && (size <= TEXT_WIDTH || !end); size++) {
            in_command = in_command != (text[size] == '`');
            end = text[size] == ' ' && !in_command ? size : end;
        }
        end = text[size] ? end : size;
        TABLE_ROW(table, label, str_copy(text, end));
        text += end + (text[end] == ' ');
        label = "";
    }
}

static const char *or_null(const char *text) {
    return *text ? text : NULL;
}

static void add_keys(const Sighting *sighting, const Diagnosis *diagnosis, Json *json) {
    json_string(json, "id", sighting->message->id);
    json_string(json, "code", or_null(sighting->message->code));
    json_string(json, "target", sighting->target.number ? target_name(sighting->target) : NULL);
    json_string(json, "cuda", or_null(sighting->slots[SLOT_CUDA]));
    json_string(json, "cause", sighting->message->cause);
    json_strings(json, "details", &diagnosis->details);
    json_string(json, "next", diagnosis->next);
}

static void draw(Page *page, const Messages *messages, const SightingVec *sightings) {
    Json *json = &page->out->json;
    Diagnosis first = diagnose(&page->packages, messages, sightings->at);
    json_string(json, "kind", "error");
    json_string(json, "name", sightings->at->message->id);
    add_keys(sightings->at, &first, json);
    json_open_array(json, "errors");
    VEC_EACH (const Sighting, sighting, sightings) {
        const Message *message = sighting->message;
        Diagnosis diagnosis = diagnose(&page->packages, messages, sighting);
        json_open_object(json, NULL);
        add_keys(sighting, &diagnosis, json);
        json_close_object(json);
        Table table = {0};
        add_wrapped(&table, "cause", message->cause);
        add_wrapped(&table, "here", str_join(&diagnosis.details, " "));
        TABLE_ROW(&table, "next", diagnosis.next);
        buf_printf(&page->out->text, "%s%s\n", message->id,
                   *message->code ? str_format(" (error %s)", message->code) : "");
        table_draw(&table, "  ", &page->out->text);
    }
    json_close_array(json);
}

bool explain_message(Page *page, const char *text) {
    const Messages *messages = messages_load();
    SightingVec sightings = messages_in(messages, text);
    if (sightings.len) {
        draw(page, messages, &sightings);
    }
    return sightings.len;
}

Status report_unknown_message(const char *what, Diags *diags) {
    diag_error(diags, DIAG_UNKNOWN_MESSAGE, "%s holds no message that nvcc-arch knows", what)->help =
        "`nvcc-arch doctor` checks the machine";
    return STATUS_UNSURE;
}

Status explain_log(Page *page) {
    const Messages *messages = messages_load();
    LogScan *scan = log_begin(messages);
    OsFile *input = os_stdin();
    char *chunk = arena_alloc(CHUNK);
    for (size_t count = 1; count; log_add(scan, chunk, count)) {
        if (!os_read(input, chunk, CHUNK, &count)) {
            diag_error(&page->out->diags, DIAG_IO, "cannot read stdin: %s", os_error());
            return STATUS_UNSURE;
        }
    }
    SightingVec sightings = log_end(scan);
    if (!sightings.len) {
        return report_unknown_message("the log", &page->out->diags);
    }
    draw(page, messages, &sightings);
    return STATUS_YES;
}
