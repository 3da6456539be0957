#include "cli/cli.h"

#include <string.h>

#include "os/os.h"

/* Bytes of a long list that are shown on each side of the item. */
enum { CONTEXT = 48 };

const char *printable(const char *text) {
    Buf out = {0};
    while (*text) {
        uint32_t c;
        size_t size = utf8_decode(text, &c);
        if (c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == UTF8_INVALID) {
            buf_add_char(&out, c == '\t' || c == '\n' || c == '\r' ? ' ' : '?');
        } else {
            buf_add_bytes(&out, text, size);
        }
        text += size;
    }
    return buf_text(&out);
}

size_t display_width(const char *text) {
    size_t width = 0;
    while (*text) {
        uint32_t c;
        text += utf8_decode(text, &c);
        bool is_invisible = (c >= 0x300 && c <= 0x36F) || (c >= 0x200B && c <= 0x200F) || c == 0xFEFF;
        bool is_wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60);
        width += is_invisible ? 0 : 1 + (size_t)is_wide;
    }
    return width;
}

static const char *coloured(const char *colour, const char *text) {
    return colour ? str_format("\033[%sm%s\033[0m", colour, text) : text;
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void draw_span(Buf *out, const Span *span, const char *colour) {
    const char *text = span->source.text;
    size_t start = span->start > CONTEXT ? span->start - CONTEXT : 0;
    while (start < span->start && continues_character(text[start])) {
        start++;
    }
    const char *before = printable(str_format("%s%s%.*s", span->source.label, start ? "..." : "",
                                              (int)(span->start - start), text + start));
    const char *item = printable(str_brief(str_copy(text + span->start, span->size)));
    buf_printf(out, "  %s%s%s\n", before, item, printable(str_brief(text + span->start + span->size)));
    Buf marker = {0};
    do {
        buf_add_char(&marker, marker.len ? '~' : '^');
    } while (marker.len < display_width(item));
    buf_printf(out, "  %*s%s\n", (int)display_width(before), "", coloured(colour, buf_text(&marker)));
}

static const Diag *first_about_toolkit(const Diags *diags) {
    VEC_EACH (Diag *const, diag, &diags->kept) {
        const char *note = (*diag)->note;
        if (strstr((*diag)->message, diags->toolkit) || (note && strstr(note, diags->toolkit))) {
            return *diag;
        }
    }
    return NULL;
}

static void draw(Buf *out, const Diags *diags, const Diag *diag, bool in_colour) {
    static const char *const colours[] = {"1;36", "1;35", "1;31"};
    const char *colour = in_colour ? colours[diag->level] : NULL;
    const char *bold = in_colour ? "1" : NULL;
    buf_printf(out, "nvcc-arch: %s: %s [%s]\n", coloured(colour, level_name(diag->level)),
               coloured(bold, printable(diag->message)), printable(diag->code));
    if (diag->span.source.text) {
        draw_span(out, &diag->span, colour);
    }
    if (diag->note) {
        buf_printf(out, "  %s: %s\n", coloured(bold, "note"), printable(diag->note));
    }
    if (diags->toolkit && diag == first_about_toolkit(diags)) {
        buf_printf(out, "  %s: %s\n", coloured(bold, "nvcc"), printable(diags->nvcc));
    }
    if (diag->help) {
        buf_printf(out, "  %s: %s\n", coloured(bold, "help"), printable(diag->help));
    }
}

void print_to_stderr(const char *text) {
    os_write(OS_STDERR, text, strlen(text));
}

/* One write, so that the messages of parallel compiles do not interleave. */
void print_diagnostics(const Diags *diags) {
    if (!diags->kept.len) {
        return;
    }
    Buf out = {0};
    bool in_colour = !os_getenv("NO_COLOR") && os_enable_colour();
    VEC_EACH (Diag *const, diag, &diags->kept) {
        draw(&out, diags, *diag, in_colour);
    }
    size_t total = diags->count[LEVEL_NOTE] + diags->count[LEVEL_WARNING] + diags->count[LEVEL_ERROR];
    if (total > diags->kept.len) {
        buf_printf(&out, "nvcc-arch: and %zu more\n", total - diags->kept.len);
    }
    print_to_stderr(buf_text(&out));
}

static void add_diagnostic(Json *json, const Diags *diags, const Diag *diag) {
    json_open_object(json, NULL);
    json_string(json, "level", level_name(diag->level));
    json_string(json, "code", diag->code);
    json_string(json, "message", diag->message);
    json_string(json, "note", diag->note);
    json_string(json, "help", diag->help);
    const Span *span = &diag->span;
    json_string(json, "item",
                span->source.text ? str_copy(span->source.text + span->start, span->size) : NULL);
    json_string(json, "origin", span->source.text ? source_origin(&span->source) : NULL);
    Buf rendered = {0};
    draw(&rendered, diags, diag, false);
    json_string(json, "rendered", buf_text(&rendered));
    json_close_object(json);
}

static void add_fixes(Json *json, const FixVec *fixes, bool has_package) {
    json_open_array(json, "fixes");
    VEC_EACH (const Fix, fix, fixes) {
        json_open_object(json, NULL);
        json_string(json, "list", fix->list);
        if (fix->setting) {
            json_string(json, "setting", fix->setting);
        }
        json_string(json, "cuda", fix->cuda.text);
        json_string(json, "driver", fix->driver.text);
        if (has_package) {
            json_string(json, "package", fix->package);
        }
        json_close_object(json);
    }
    json_close_array(json);
}

/* Returns what goes before the keys, which may be too many to copy. */
static const char *finish_json(Output *out, Status status) {
    const char *verdict = status != STATUS_YES ? "fail" : out->diags.count[LEVEL_WARNING] ? "warn" : "pass";
    if (out->offers_fixes && status != STATUS_YES) {
        add_fixes(&out->json, &out->fixes, out->judges_package);
    }
    json_open_array(&out->json, "diagnostics");
    VEC_EACH (Diag *const, diag, &out->diags.kept) {
        add_diagnostic(&out->json, &out->diags, *diag);
    }
    json_close_array(&out->json);
    buf_add(&out->json.text, "}\n");
    return str_format("{\"schema\": 1, \"status\": \"%s\", ", verdict);
}

static bool print(const char *text) {
    if (os_write(OS_STDOUT, text, strlen(text))) {
        return true;
    }
    Diags diags = {0};
    diag_error(&diags, DIAG_IO, "cannot write to stdout: %s", os_error());
    print_diagnostics(&diags);
    return false;
}

Status print_result(Output *out, Status status) {
    if (out->as_json) {
        return print(finish_json(out, status)) && print(buf_text(&out->json.text)) ? status : STATUS_UNSURE;
    }
    bool printed = print(buf_text(&out->text));
    print_diagnostics(&out->diags);
    return printed && print(out->closing ? out->closing : "") ? status : STATUS_UNSURE;
}

void offer_fixes(Output *out, FixVec fixes) {
    out->fixes = fixes;
    add_help(&out->diags, fixes_prose(&fixes, NULL, NULL));
}

static void print_exhaustion(void) {
    static const char text[] = "nvcc-arch: error: out of memory [io]\n";
    os_write(OS_STDERR, text, sizeof text - 1);
}

static void print_exhaustion_as_json(void) {
    static const char text[] =
        "{\"schema\": 1, \"status\": \"fail\", \"diagnostics\": [{\"level\": \"error\", \"code\": \"io\", "
        "\"message\": \"out of memory\", \"note\": null, \"help\": null, \"item\": null, \"origin\": null, "
        "\"rendered\": \"nvcc-arch: error: out of memory [io]\\n\"}]}\n";
    os_write(OS_STDOUT, text, sizeof text - 1);
}

void prepare_for_exhaustion(bool as_json) {
    arena_on_exhaustion(as_json ? print_exhaustion_as_json : print_exhaustion);
}
