/* `explain` of another program's message, or of a log, which may be the table of nvidia-smi. */
#include "explain/internal.h"

#include <string.h>

#include "os/os.h"

enum { TEXT_WIDTH = 92, CHUNK = 1 << 16, LONGEST_LOG_OF_TABLES = 1 << 20 };

/* ---- What a message means here ---- */

typedef VEC(Blank) BlankVec;

/* The one with the longest name in the text. */
static const Feature *feature_in(const Policy *policy, const Messages *messages, const char *text) {
    const Feature *found = NULL;
    size_t longest = 0;
    VEC_EACH (const Feature, feature, &policy->features) {
        if (strstr(text, feature->name) && strlen(feature->name) > longest) {
            found = feature;
            longest = strlen(feature->name);
        }
    }
    VEC_EACH (const Entry, name, &messages->instructions->entries) {
        if (strstr(text, name->key->text) && strlen(name->key->text) > longest) {
            found = policy_feature(policy, name->value->text);
            longest = strlen(name->key->text);
        }
    }
    return found;
}

static const char *targets_with(const Toolkit *toolkit, const FeatureVec *feature) {
    StrVec names = {0};
    VEC_EACH (const Target, target, &toolkit->targets) {
        /* Where the plain target has it, its variants go without saying. */
        if (target_has_features(toolkit, *target, feature) &&
            !(target->suffix && target_has_features(toolkit, target_plain(target->number), feature))) {
            VEC_PUSH(&names, target_name(*target));
        }
    }
    return names.len ? str_join(&names, " ") : NULL;
}

/* A message names the target that an instruction needs, or one that lacks it. Where the policy's feature does
 * not agree with that, the instruction is only a relative of it, and nothing is said. */
static void add_feature(const Toolkit *toolkit, const Feature *feature, const Sighting *sighting,
                        BlankVec *blanks) {
    FeatureVec one = {&feature, 1, 0};
    Target target = sighting->target;
    bool is_lowest = range_holds((Range){feature->archs.at[0].low, feature->archs.at[0].low},
                                 version_of_number(target.number));
    if (target_has_features(toolkit, target, &one) ? !is_lowest || target.suffix : !feature->suffixes) {
        return;
    }
    /* The most specific variant, because every toolkit that has the number has that one. */
    Target variant = {0};
    for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++) {
        Target each = {target.number, (Suffix)suffix};
        if (toolkit_has(toolkit, each) && target_has_features(toolkit, each, &one)) {
            variant = each;
        }
    }
    bool has_variant = variant.number;
    VEC_PUSH(blanks, (Blank){"{feature}", feature->name});
    VEC_PUSH(blanks, (Blank){"{feature-targets}", targets_with(toolkit, &one)});
    VEC_PUSH(blanks, (Blank){"{variant}", has_variant && feature->suffixes ? target_name(variant) : NULL});
    VEC_PUSH(blanks, (Blank){has_variant ? "{has-variant}" : "{no-variant}", ""});
}

static void add_target(const PackageQuestion *question, const Messages *messages, const Sighting *sighting,
                       BlankVec *blanks) {
    const Policy *policy = question->settings->policy;
    Target target = sighting->target;
    Lifetime lifetime = target_lifetime(policy, target);
    VEC_PUSH(blanks, (Blank){"{target}", target_name(target)});
    VEC_PUSH(blanks, (Blank){"{cc}", target_dotted(target)});
    VEC_PUSH(blanks, (Blank){"{number}", target_name(target_plain(target.number))});
    if (!lifetime.first) {
        VEC_PUSH(blanks, (Blank){"{unknown-target}", ""});
        return;
    }
    VEC_PUSH(blanks, (Blank){"{toolkits}", lifetime_prose(policy, lifetime)});
    VEC_PUSH(blanks, install_blank(question, target.number));
    const Feature *feature = feature_in(policy, messages, sighting->slots[SLOT_TEXT]);
    if (feature && feature->archs.len) {
        Toolkit toolkit = toolkit_listed(policy, lifetime.last);
        add_feature(&toolkit, feature, sighting, blanks);
    }
}

static void add_isa(const Policy *policy, Version isa, BlankVec *blanks) {
    VEC_EACH (const ToolkitEntry, entry, &policy->toolkits) {
        if (version_compare(entry->ptx_isa, isa) >= 0) {
            Toolkit toolkit = toolkit_listed(policy, entry);
            VEC_PUSH(blanks, (Blank){"{isa-cuda}", entry->version.text});
            VEC_PUSH(blanks, (Blank){"{isa-driver}", lowest_driver_for_ptx(&toolkit, PLATFORM_LINUX).text});
            return;
        }
    }
}

static StrVec lines_without_blanks(const StrVec *forms, const BlankVec *blanks) {
    StrVec lines = {0};
    VEC_EACH (const char *, form, forms) {
        const char *line = fill_blanks(*form, blanks->at, blanks->len);
        if (!strchr(line, '{')) {
            VEC_PUSH(&lines, line);
        }
    }
    return lines;
}

Diagnosis diagnose(const PackageQuestion *question, const Messages *messages, const Sighting *sighting) {
    BlankVec blanks = {0};
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        VEC_PUSH(&blanks, (Blank){slot_names[slot], *sighting->slots[slot] ? sighting->slots[slot] : NULL});
    }
    if (sighting->target.number) {
        add_target(question, messages, sighting, &blanks);
    }
    if (*sighting->slots[SLOT_ISA]) {
        add_isa(question->settings->policy, version_leading(sighting->slots[SLOT_ISA]), &blanks);
    }
    StrVec next = lines_without_blanks(&sighting->message->next, &blanks);
    return (Diagnosis){lines_without_blanks(&sighting->message->details, &blanks),
                       next.len ? next.at[0] : NULL};
}

/* ---- Its drawings ---- */

/* A command stays whole, so that it can be copied. */
static void add_wrapped(Table *table, const char *label, const char *text) {
    while (*text) {
        size_t end = 0;
        bool in_command = false;
        size_t size = 0;
        for (; text[size] && (size <= TEXT_WIDTH || !end); size++) {
            in_command = in_command != (text[size] == '`');
            if (text[size] == ' ' && !in_command) {
                end = size;
            }
        }
        if (!text[size]) {
            end = size;
        }
        TABLE_ROW(table, label, str_copy(text, end));
        text += end + (text[end] == ' ');
        label = "";
    }
}

static const char *or_null(const char *text) {
    return *text ? text : NULL;
}

static void draw_text(const Message *message, const Diagnosis *diagnosis, Buf *text) {
    Table table = {0};
    add_wrapped(&table, "cause", message->cause);
    add_wrapped(&table, "here", str_join(&diagnosis->details, " "));
    TABLE_ROW(&table, "next", diagnosis->next);
    buf_printf(text, "%s%s\n", message->id, *message->code ? str_format(" (error %s)", message->code) : "");
    table_draw(&table, "  ", text);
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

/* The first message's keys are at the top too. */
static void draw_json(const SightingVec *sightings, const Diagnosis *diagnoses, Json *json) {
    json_string(json, "kind", "error");
    json_string(json, "name", sightings->at->message->id);
    add_keys(sightings->at, diagnoses, json);
    json_open_array(json, "errors");
    for (size_t i = 0; i < sightings->len; i++) {
        json_open_object(json, NULL);
        add_keys(&sightings->at[i], &diagnoses[i], json);
        json_close_object(json);
    }
    json_close_array(json);
}

/* False where there are none. */
static bool explain_sightings(Page *page, const Messages *messages, SightingVec sightings) {
    if (!sightings.len) {
        return false;
    }
    Diagnosis *diagnoses = arena_alloc(sightings.len * sizeof *diagnoses);
    for (size_t i = 0; i < sightings.len; i++) {
        diagnoses[i] = diagnose(&page->packages, messages, &sightings.at[i]);
    }
    if (page->out->as_json) {
        draw_json(&sightings, diagnoses, &page->out->json);
        return true;
    }
    for (size_t i = 0; i < sightings.len; i++) {
        draw_text(sightings.at[i].message, &diagnoses[i], &page->out->text);
    }
    return true;
}

bool explain_message(Page *page, const char *text) {
    const Messages *messages = messages_load();
    return explain_sightings(page, messages, messages_in(messages, text));
}

void report_unknown_message(const char *what, Diags *diags) {
    diag_error(diags, DIAG_UNKNOWN_MESSAGE, "%s holds no message that nvcc-arch knows", what)->help =
        "`nvcc-arch doctor` checks the machine";
}

/* ---- A whole log ---- */

static void explain_machines(Page *page, const MachineVec *machines) {
    Json *json = &page->out->json;
    StrVec words = {0};
    page_begin(page, "machines", "nvidia-smi");
    json_open_array(json, "machines");
    VEC_EACH (const Machine, machine, machines) {
        const char *driver = machine->driver.version.text;
        json_open_object(json, NULL);
        json_string(json, "gpu", machine->gpu.name);
        json_string(json, "cc", target_dotted(target_plain(machine->gpu.number)));
        json_string(json, "driver", driver);
        json_close_object(json);
        page_fact(page, "GPU", NULL,
                  str_format("%s, driver %s", gpu_prose(&machine->gpu), driver ? driver : "unknown"));
        /* So spelled, a name needs no quotes in any shell. */
        StrVec name = gpu_name_words(machine->gpu.name);
        VEC_PUSH(&words, str_format("%s%s%s", str_join(&name, "-"), driver ? "@" : "", driver ? driver : ""));
    }
    json_close_array(json);
    page_fact(page, "next", "next", str_format("nvcc-arch plan --gpu %s", str_join(&words, ",")));
}

Status explain_log(Page *page) {
    Diags *diags = &page->out->diags;
    const Messages *messages = messages_load();
    LogScan *scan = log_begin(messages);
    OsFile *input = os_stdin();
    char *chunk = arena_alloc(CHUNK);
    Buf log = {0}; /* without the zeros of UTF-16, as PowerShell saves it */
    for (size_t count = 1; count; log_add(scan, chunk, count)) {
        if (!os_read(input, chunk, CHUNK, &count)) {
            diag_error(diags, DIAG_IO, "cannot read stdin: %s", os_error());
            return STATUS_UNSURE;
        }
        for (size_t i = 0; i < count && log.len < LONGEST_LOG_OF_TABLES; i++) {
            buf_add_bytes(&log, chunk + i, chunk[i] != '\0');
        }
    }
    if (explain_sightings(page, messages, log_end(scan))) {
        return STATUS_YES;
    }
    const char *whole = log.len < LONGEST_LOG_OF_TABLES ? buf_text(&log) : "";
    MachineVec machines = fleet_of_log(page->settings->rules, "stdin", whole, diags);
    if (!machines.len && !diags_errors(diags)) {
        report_unknown_message("the log", diags);
    }
    if (diags_errors(diags)) {
        return STATUS_UNSURE;
    }
    explain_machines(page, &machines);
    return STATUS_YES;
}
