#include "front_end/arch_flags.h"

#include <string.h>

static bool has_paired_brackets(const char *value) {
    int depth = 0;
    for (const char *c = value; *c && depth >= 0; c++) {
        depth += (*c == '[') - (*c == ']');
    }
    return depth == 0 && strchr(value, '[');
}

/* The option's value as this toolkit's nvcc gets to see it. */
static const char *value_as_seen(const Command *command, const Occurrence *occurrence,
                                 const Toolkit *toolkit) {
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

/* Why nvcc refuses the option for its punctuation alone, or null. */
static const char *punctuation_fault(const Command *command, const Occurrence *occurrence,
                                     const Toolkit *toolkit) {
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

static ArchFlag *read_flag(const Command *command, const Occurrence *occurrence, FlagValues values,
                           const Toolkit *toolkit, Diags *diags) {
    ArchFlag *flag = ARENA_NEW(ArchFlag);
    flag->item = (Item){.kind = ITEM_FLAG,
                        .text = occurrence->value,
                        .name = occurrence->value,
                        .span = command_span(command, occurrence),
                        .position = (int)occurrence->first_word};
    flag->occurrences = (OccurrenceVec){ARENA_NEW(Occurrence), 0, 1};
    VEC_PUSH(&flag->occurrences, *occurrence);
    flag->names_plain_target = flag_read(&flag->item, &values, toolkit, diags);
    return flag;
}

/* A flag that is refused here keeps its codes, from which a help line can write it again. */
static void check_punctuation(const Command *command, const ArchFlagVec *flags, const Toolkit *toolkit,
                              Diags *diags) {
    VEC_EACH (ArchFlag *const, flag, flags) {
        VEC_EACH (const Occurrence, occurrence, &(*flag)->occurrences) {
            const char *fault =
                (*flag)->item.changed ? NULL : punctuation_fault(command, occurrence, toolkit);
            if (fault) {
                refuse_item(&(*flag)->item, DIAG_SYNTAX, fault, diags)->span =
                    command_span(command, occurrence);
            }
        }
    }
}

/* Repeats of one flag share its fate, and are read once. */
static ArchFlagVec read_gencodes(const Command *command, const Toolkit *toolkit, Diags *diags) {
    ArchFlagVec flags = {0};
    Map by_value = {0};
    VEC_EACH (const Occurrence, occurrence, &command->arch_options) {
        if (occurrence->option != NVCC_GENCODE) {
            continue;
        }
        ArchFlag *flag = map_get(&by_value, occurrence->value);
        if (flag) {
            VEC_PUSH(&flag->occurrences, *occurrence);
        } else {
            flag = read_flag(command, occurrence, (FlagValues){.gencode = occurrence->value}, toolkit, diags);
            map_put(&by_value, occurrence->value, flag);
            VEC_PUSH(&flags, flag);
        }
    }
    return flags;
}

ArchFlags arch_flags_read(const Command *command, const Toolkit *toolkit, Diags *diags) {
    ArchFlags flags = {.effective = read_gencodes(command, toolkit, diags)};
    OccurrenceVec together = {0};
    FlagValues values = {0};
    const Occurrence *arch = NULL;
    VEC_EACH (const Occurrence, occurrence, &command->arch_options) {
        if (occurrence->option == NVCC_GENCODE) {
            continue;
        }
        VEC_PUSH(&together, *occurrence);
        if (occurrence->option == NVCC_CODE) {
            VEC_PUSH(&values.codes, occurrence->value);
            continue;
        }
        if (arch && toolkit->entry.quirks & QUIRK_EVERY_ARCH_CHECKED) {
            ArchFlag *flag = read_flag(command, arch, (FlagValues){.arch = values.arch}, toolkit, diags);
            VEC_PUSH(&flags.overridden, flag);
        }
        arch = occurrence;
        values.arch = value_as_seen(command, arch, toolkit);
    }
    if (together.len) {
        ArchFlag *flag = read_flag(command, arch ? arch : &together.at[0], values, toolkit, diags);
        flag->occurrences = together;
        VEC_PUSH(&flags.effective, flag);
    }
    check_punctuation(command, &flags.effective, toolkit, diags);
    return flags;
}
