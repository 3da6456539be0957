/* `explain` of another program's message, or of a log, which may be the table of nvidia-smi. */
#include "explain/diagnosis.h"
#include "explain/internal.h"
#include "os/os.h"

enum { TEXT_WIDTH = 92, CHUNK = 1 << 16, LONGEST_LOG_OF_TABLES = 1 << 20 };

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

static void draw_machines(Page *page, const MachineVec *machines) {
    Json *json = &page->out->json;
    StrVec words = {0};
    json_string(json, "kind", "machines");
    json_open_array(json, "machines");
    VEC_EACH (const Machine, machine, machines) {
        const char *driver = machine->driver.version.text;
        json_open_object(json, NULL);
        json_string(json, "gpu", machine->gpu.name);
        json_string(json, "cc", target_dotted(target_plain(machine->gpu.number)));
        json_string(json, "driver", driver);
        json_close_object(json);
        TABLE_ROW(&page->facts, "GPU",
                  str_format("%s, driver %s", gpu_prose(&machine->gpu), driver ? driver : "unknown"));
        /* So spelled, a name needs no quotes in any shell. */
        StrVec name = gpu_name_words(machine->gpu.name);
        VEC_PUSH(&words, str_format("%s%s%s", str_join(&name, "-"), driver ? "@" : "", driver ? driver : ""));
    }
    json_close_array(json);
    const char *next = str_format("nvcc-arch plan --gpu %s", str_join(&words, ","));
    json_string(json, "next", next);
    TABLE_ROW(&page->facts, "next", next);
    page->title = "nvidia-smi";
}

static Status explain_smi_tables(Page *page, const char *log) {
    Diags *diags = &page->out->diags;
    MachineVec machines = fleet_of_log(page->settings->rules, "stdin", log, diags);
    if (diags_errors(diags)) {
        return STATUS_UNSURE;
    }
    if (!machines.len) {
        return report_unknown_message("the log", diags);
    }
    draw_machines(page, &machines);
    return STATUS_YES;
}

Status explain_log(Page *page) {
    const Messages *messages = messages_load();
    LogScan *scan = log_begin(messages);
    OsFile *input = os_stdin();
    char *chunk = arena_alloc(CHUNK);
    Buf log = {0}; /* without the zeros of UTF-16, as PowerShell saves it */
    for (size_t count = 1; count; log_add(scan, chunk, count)) {
        if (!os_read(input, chunk, CHUNK, &count)) {
            diag_error(&page->out->diags, DIAG_IO, "cannot read stdin: %s", os_error());
            return STATUS_UNSURE;
        }
        for (size_t i = 0; i < count && log.len < LONGEST_LOG_OF_TABLES; i++) {
            buf_add_bytes(&log, chunk + i, chunk[i] != '\0');
        }
    }
    SightingVec sightings = log_end(scan);
    if (!sightings.len) {
        return explain_smi_tables(page, log.len < LONGEST_LOG_OF_TABLES ? buf_text(&log) : "");
    }
    draw(page, messages, &sightings);
    return STATUS_YES;
}
