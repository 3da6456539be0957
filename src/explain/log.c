/* Finds the known messages in a log. */
#include "explain/internal.h"

#include <string.h>

const char *const slot_names[] = {"{target}", "{code}", "{text}", "{cuda}", "{other}", "{isa}"};

/* No match is longer than OVERLAP, which each window shares with the next. */
enum { WINDOW = 1 << 16, OVERLAP = 1 << 10 };

typedef struct {
    const char *start; /* the plain text that it starts with */
    const char *rest;
    const Message *message; /* null for one that goes by the code */
} Pattern;

struct LogScan {
    const Messages *messages;
    VEC(Pattern) patterns;
    Sighting *sightings; /* one for each message */
    uint64_t offset;     /* of the window */
    size_t size;
    bool in_escape;
    char window[WINDOW + 1];
};

/* Stands before the text, for ^ to match. */
static const char start_mark = '\n';

static void add_patterns(LogScan *scan, const StrVec *texts, const Message *message) {
    VEC_EACH (const char *, text, texts) {
        size_t size = strcspn(*text, "{");
        char *start = str_copy(*text, size);
        if (*start == '^') {
            *start = start_mark;
        }
        VEC_PUSH(&scan->patterns, (Pattern){start, *text + size, message});
    }
}

LogScan *log_begin(const Messages *messages) {
    LogScan *scan = ARENA_NEW(LogScan);
    scan->messages = messages;
    scan->sightings = arena_alloc(messages->messages.len * sizeof *scan->sightings);
    VEC_EACH (const Message, message, &messages->messages) {
        add_patterns(scan, &message->patterns, message);
    }
    add_patterns(scan, &messages->code_patterns, NULL);
    scan->window[scan->size++] = start_mark;
    return scan;
}

/* Returns what follows the slot's value, or null. `end` is the character that follows it in the pattern. */
static const char *read_slot(const char *text, Slot slot, char end, Sighting *sighting) {
    if (slot == SLOT_TARGET) {
        const char *number = str_after(text, "sm_") ? str_after(text, "sm_") : str_after(text, "compute_");
        return target_scan_typed(number ? number : text, &sighting->target);
    }
    size_t size = 0;
    while (size < SLOT_SIZE && text[size] &&
           (slot == SLOT_TEXT
                ? text[size] != end
                : char_is_digit(text[size]) || (text[size] == '.' && char_is_digit(text[size + 1])))) {
        size++;
    }
    if (size == 0 || size == SLOT_SIZE) {
        return NULL;
    }
    memcpy(sighting->slots[slot], text, size);
    return text + size;
}

static bool matches(const char *text, const char *pattern, Sighting *sighting) {
    while (text && *pattern) {
        int slot = 0;
        while (slot < SLOT_COUNT && !str_after(pattern, slot_names[slot])) {
            slot++;
        }
        if (slot < SLOT_COUNT) {
            pattern += strlen(slot_names[slot]);
            text = read_slot(text, (Slot)slot, *pattern, sighting);
        } else {
            text = *text == *pattern++ ? text + 1 : NULL;
        }
    }
    return text;
}

static const Message *message_of_code(const Messages *messages, const char *code) {
    VEC_EACH (const Message, message, &messages->messages) {
        if (str_equal(message->code, code)) {
            return message;
        }
    }
    return NULL;
}

static int slots_filled(const Sighting *sighting) {
    int count = 0;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        count += sighting->slots[slot][0] != '\0';
    }
    return count;
}

static void try_pattern(LogScan *scan, const Pattern *pattern, const char *at) {
    Sighting seen = {.message = pattern->message, .position = scan->offset + (uint64_t)(at - scan->window)};
    if (!matches(at + strlen(pattern->start), pattern->rest, &seen)) {
        return;
    }
    if (!seen.message) {
        seen.message = message_of_code(scan->messages, seen.slots[SLOT_CODE]);
    }
    Sighting *kept = seen.message ? &scan->sightings[seen.message - scan->messages->messages.at] : NULL;
    if (kept && (!kept->message || seen.target.number > kept->target.number ||
                 (seen.target.number == kept->target.number && slots_filled(&seen) > slots_filled(kept)))) {
        if (kept->message && kept->position < seen.position) {
            seen.position = kept->position;
        }
        *kept = seen;
    }
}

/* Looks at the matches that start in the first `size` bytes, and drops those bytes. */
static void search(LogScan *scan, size_t size) {
    scan->window[scan->size] = '\0';
    VEC_EACH (const Pattern, pattern, &scan->patterns) {
        for (const char *at = strstr(scan->window, pattern->start); at && at < scan->window + size;
             at = strstr(at + 1, pattern->start)) {
            try_pattern(scan, pattern, at);
        }
    }
    scan->size -= size;
    scan->offset += size;
    memmove(scan->window, scan->window + size, scan->size);
}

/* No pattern has a character beyond ASCII, and a byte order mark is no part of the text. But a message that
 * is copied from a web page has curly quotes and no-break spaces, which their last byte in UTF-8 tells. 0 is
 * to be skipped. */
static unsigned char plain_byte(unsigned char c) {
    return c <= '~' ? c : c == 0x98 || c == 0x99 ? '\'' : c == 0x9c || c == 0x9d ? '"' : c == 0xa0 ? ' ' : 0;
}

void log_add(LogScan *scan, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        unsigned char c = plain_byte((unsigned char)bytes[i]);
        bool is_space = c <= ' ';
        if (c == 0) {
            continue;
        }
        if (c == '\033' || (scan->in_escape && !is_space)) {
            scan->in_escape = !char_is_letter((char)c);
            continue;
        }
        scan->in_escape = false;
        if (!is_space || scan->window[scan->size - 1] > ' ') {
            scan->window[scan->size++] = (char)(is_space ? ' ' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
        }
        if (scan->size == WINDOW) {
            search(scan, WINDOW - OVERLAP);
        }
    }
}

static int compare_positions(const void *left, const void *right) {
    const Sighting *a = left;
    const Sighting *b = right;
    return (a->position > b->position) - (a->position < b->position);
}

SightingVec log_end(LogScan *scan) {
    search(scan, scan->size);
    SightingVec causes = {0};
    SightingVec symptoms = {0};
    for (size_t i = 0; i < scan->messages->messages.len; i++) {
        const Sighting *sighting = &scan->sightings[i];
        if (sighting->message) {
            SightingVec *kind = sighting->message->is_symptom ? &symptoms : &causes;
            VEC_PUSH(kind, *sighting);
        }
    }
    VEC_SORT(&causes, compare_positions);
    return causes.len ? causes : symptoms;
}

SightingVec messages_in(const Messages *messages, const char *text) {
    LogScan *scan = log_begin(messages);
    log_add(scan, text, strlen(text));
    return log_end(scan);
}

const char *cause_in_log(const char *log) {
    SightingVec sightings = messages_in(messages_load(), log);
    return sightings.len ? sightings.at[0].message->cause : NULL;
}
