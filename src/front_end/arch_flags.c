#include "front_end/arch_flags.h"

#include "arch/arch.h"
#include "front_end/punctuation.h"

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
