#include "base/base.h"

#include <string.h>

const char *source_origin(const Source *source) {
    size_t size = strlen(source->label);
    while (size > 0 && strchr("=: ", source->label[size - 1])) {
        size--;
    }
    return str_copy(source->label, size);
}

bool diags_count_unkept(Diags *diags, Level level) {
    bool is_full = diags->count[level] >= DIAG_LIMIT;
    diags->count[level] += is_full;
    return is_full;
}

void diags_keep(Diags *diags, Diag *diag) {
    if (diags->count[diag->level]++ < DIAG_LIMIT) {
        VEC_PUSH(&diags->kept, diag);
    }
}

Diag *diag_add(Diags *diags, Level level, DiagKind kind, const char *format, ...) {
    Diag *diag = ARENA_NEW(Diag);
    va_list arguments;
    va_start(arguments, format);
    *diag = (Diag){.level = level,
                   .kind = kind,
                   .code = diag_kinds[kind].code,
                   .status = diag_kinds[kind].status,
                   .message = str_vformat(format, arguments)};
    va_end(arguments);
    diags_keep(diags, diag);
    return diag;
}

void diags_append(Diags *diags, const Diags *from) {
    VEC_EACH (Diag *const, diag, &from->kept) {
        diags_keep(diags, *diag);
    }
    for (int level = 0; level < LEVEL_COUNT; level++) {
        diags->count[level] += from->count[level] > DIAG_LIMIT ? from->count[level] - DIAG_LIMIT : 0;
    }
}

static bool is_new(const Diags *diags, const Diag *diag) {
    VEC_EACH (Diag *const, old, &diags->kept) {
        if ((*old)->level == diag->level && str_equal((*old)->message, diag->message)) {
            return false;
        }
    }
    return true;
}

void diags_append_new(Diags *diags, const Diags *from) {
    VEC_EACH (Diag *const, diag, &from->kept) {
        if (is_new(diags, *diag)) {
            diags_keep(diags, *diag);
        }
    }
}

void diags_append_as_warnings(Diags *diags, const Diags *from) {
    Diags lowered = {0};
    VEC_EACH (Diag *const, diag, &from->kept) {
        (*diag)->level = (*diag)->level == LEVEL_ERROR ? LEVEL_WARNING : (*diag)->level;
        diags_keep(&lowered, *diag);
    }
    diags_append_new(diags, &lowered);
}

/* Many diagnostics in a row point into one long text, which is copied once. */
static Source copy_source(const Diags *diags, Source source) {
    Source last = diags->kept.len ? (*VEC_LAST(&diags->kept))->span.source : (Source){0};
    bool is_same = source.text && last.text && str_equal(source.text, last.text);
    return (Source){str_clone(source.label), is_same ? last.text : str_clone(source.text)};
}

void diags_copy_new(Diags *diags, const Diags *from) {
    VEC_EACH (Diag *const, each, &from->kept) {
        const Diag *diag = *each;
        if (!is_new(diags, diag) || diags_count_unkept(diags, diag->level)) {
            continue;
        }
        Span span = {copy_source(diags, diag->span.source), diag->span.start, diag->span.size};
        Diag *copy = ARENA_NEW(Diag);
        *copy = *diag;
        copy->message = str_clone(diag->message);
        copy->span = span;
        copy->note = str_clone(diag->note);
        copy->help = str_clone(diag->help);
        diags_keep(diags, copy);
    }
}

const Diag *diags_first_error(const Diags *diags) {
    VEC_EACH (Diag *const, diag, &diags->kept) {
        if ((*diag)->level == LEVEL_ERROR) {
            return *diag;
        }
    }
    return NULL;
}

Status status_of(const Diags *diags) {
    Status status = STATUS_YES;
    VEC_EACH (Diag *const, diag, &diags->kept) {
        if ((*diag)->level == LEVEL_ERROR && (*diag)->status > status) {
            status = (*diag)->status;
        }
    }
    return status;
}

size_t diags_errors(const Diags *diags) {
    return diags->count[LEVEL_ERROR];
}

const char *level_name(Level level) {
    return level == LEVEL_ERROR ? "error" : level == LEVEL_WARNING ? "warning" : "note";
}
