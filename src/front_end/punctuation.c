#include "front_end/punctuation.h"

#include <string.h>

static bool has_paired_brackets(const char *value) {
    int depth = 0;
    for (const char *c = value; *c && depth >= 0; c++) {
        depth += (*c == '[') - (*c == ']');
    }
    return depth == 0 && strchr(value, '[');
}

const char *value_as_seen(const Command *command, const Occurrence *occurrence, const Toolkit *toolkit) {
    const Word *word = &command->words.at[occurrence->first_word + occurrence->word_count - 1];
    bool drops = toolkit->entry.quirks & QUIRK_BRACKETS_DROPPED && word->has_bare_bracket;
    return drops && has_paired_brackets(occurrence->value) ? without_characters(occurrence->value, "[]")
                                                           : occurrence->value;
}

static const char *inside(const char *text, const char *open, const char *close) {
    size_t size = strlen(text);
    return size > 1 && str_after(text, open) && str_ends_with(text, close) ? str_copy(text + 1, size - 2)
                                                                           : text;
}

/* Each name may have quotes of its own. */
static const char *code_fault(const char *value, const Toolkit *toolkit) {
    StrVec parts = parts_of_value(value);
    VEC_EACH (const char *, part, &parts) {
        const char *name = toolkit->entry.quirks & QUIRK_BRACKETS_DROPPED ? inside(*part, "[", "]") : *part;
        if (strpbrk(name, "[],")) {
            return "-code takes its list without brackets or quotes";
        }
    }
    return NULL;
}

/* A keyword's value may have brackets, and quotes within those. */
static const char *gencode_fault(const char *value) {
    StrVec parts = parts_of_value(value);
    VEC_EACH (const char *, part, &parts) {
        const char *equals = strchr(*part, '=');
        const char *list = equals ? inside(equals + 1, "[", "]") : "";
        if (equals && strchr("[\"", **part)) {
            return "-gencode takes no brackets or quotes around a keyword";
        }
        if (strpbrk(list, "[]")) {
            return "-gencode takes brackets only as one pair around a whole list";
        }
        if (strstr(list, ", ")) {
            return "-gencode takes no space within a list";
        }
    }
    return NULL;
}

const char *punctuation_fault(const Command *command, const Occurrence *occurrence, const Toolkit *toolkit) {
    const char *value = value_as_seen(command, occurrence, toolkit);
    if (occurrence->option == NVCC_ARCH || !strpbrk(occurrence->value, "[]\"\\")) {
        return NULL;
    }
    if (strchr(value, '\\')) {
        return "nvcc does not take these backslashes: they are for a shell, and none has read them";
    }
    if (occurrence->option == NVCC_CODE) {
        return code_fault(value, toolkit);
    }
    if (value != occurrence->value && parts_of_value(value).len > parts_of_value(occurrence->value).len) {
        return str_format(
            "%s takes a list in brackets only on the command line itself, or within quotes in a file",
            toolkit->name);
    }
    return gencode_fault(value);
}
