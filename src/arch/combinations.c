/* Pairs of a virtual and a real target, and targets that nvcc refuses together. */
#include <string.h>

#include "arch/arch.h"
#include "arch/steps.h"

static const char *pair_rule(const Code *code) {
    if (code->kind == CODE_PTX) {
        return "PTX can only be that of the virtual target itself";
    }
    if (code->target.number < code->from.number) {
        return "code cannot be older than the virtual target that it is built from";
    }
    return code->from.suffix == SUFFIX_A ? "a virtual target with the suffix a builds only itself"
           : code->from.suffix == SUFFIX_F
               ? "a virtual target with the suffix f builds only its own family"
               : "this toolkit builds f code only from a target of the same family";
}

void check_pairs(const Request *request, Item *item, Diags *diags) {
    const Toolkit *toolkit = request->toolkit;
    VEC_EACH (Code, code, &item->codes) {
        bool avoids_ptxas = item->kind == ITEM_FLAG && (code->kind == CODE_LTO || request->makes_no_sass);
        if (!pair_is_valid(toolkit, code) && !(avoids_ptxas && pair_fails_only_in_ptxas(toolkit, code))) {
            const char *message =
                str_format("%s cannot be built from %s", code_name(code->kind, code->target),
                           code_name(CODE_PTX, code->from));
            refuse_item(item, DIAG_BAD_PAIR, message, diags)->note = pair_rule(code);
            *code = code_make(toolkit->policy, code->kind, code->target, item);
        }
    }
}

/* None, after an error, where --from names no plain target that will do. */
static Target virtual_target(const Request *request, const CodeVec *codes, Diags *diags) {
    const Source *from = &request->choices.from;
    const Toolkit *toolkit = request->toolkit;
    Item item = item_parse(str_trim(from->text));
    item.span = (Span){*from, 0, strlen(from->text)};
    if (str_equal_nocase(item.text, "lowest")) {
        Target lowest = {0};
        VEC_EACH (const Code, code, codes) {
            lowest = code_is_plain(code) && (!lowest.number || code->from.number < lowest.number) ? code->from
                                                                                                  : lowest;
        }
        return lowest;
    }
    const char *name = code_name(CODE_PTX, item.target);
    if (item.kind != ITEM_TARGET || item.target.suffix != SUFFIX_NONE) {
        refuse_item(&item, DIAG_BAD_PAIR, "--from takes a plain target, or \"lowest\"", diags);
    } else {
        Request strict = {.rules = request->rules, .toolkit = toolkit};
        VEC_PUSH(&item.codes, code_make(toolkit->policy, CODE_PTX, item.target, &item));
        handle_unsupported(&strict, &(ItemVec){(Item *[]){&item}, 1, 0}, diags);
    }
    Diags reported_before = {0};
    Filter only = filter_parse(request->rules, &request->choices.only, FILTER_OF_OPTION, &reported_before);
    if (!item.changed && !(sources_build_as(request, item.target) && filter_holds(&only, item.target))) {
        refuse_item(&item, DIAG_BAD_PAIR,
                    str_format("%s rules out %s", choices_prose(&request->choices), name), diags);
    }
    return item.changed ? (Target){0} : item.codes.at[0].target;
}

CodeVec build_from_one(const Request *request, const CodeVec *codes, Diags *diags) {
    Target from = virtual_target(request, codes, diags);
    CodeVec paired = {0};
    const Item *refused = NULL;
    VEC_EACH (const Code, code, codes) {
        if (!from.number || !code_is_plain(code)) {
            VEC_PUSH(&paired, *code);
        } else if (code->target.number >= from.number) {
            VEC_PUSH(&paired,
                     (Code){code->kind, code->kind == CODE_PTX ? from : code->target, from, code->item});
        } else if (code->item != refused) {
            const char *message = str_format("%s cannot be built from %s",
                                             code_name(code->kind, code->target), code_name(CODE_PTX, from));
            refuse_item(code->item, DIAG_BAD_PAIR, message, diags)->note =
                "no item may be older than the target in --from";
            refused = code->item;
        }
    }
    codes_normalise(&paired);
    return paired;
}

/* nvcc takes two SASS codes for one and the same when they differ only in `f`. */
static const Code *clashing_family_code(const CodeVec *family_codes, const Code *code) {
    if (code->kind != CODE_SASS || code->from.suffix == SUFFIX_F) {
        return NULL;
    }
    VEC_EACH (const Code, other, family_codes) {
        if (other->target.number == code->target.number &&
            (other->target.suffix == SUFFIX_A) == (code->target.suffix == SUFFIX_A)) {
            return other;
        }
    }
    return NULL;
}

static bool does_not_clash(const void *family_codes, const Code *code) {
    return !clashing_family_code(family_codes, code);
}

static void report_clash(const Code *code, const Code *family_code, Diags *diags) {
    const char *name = code_name(CODE_SASS, code->target);
    const char *family_name = code_name(CODE_SASS, code_image_target(family_code));
    Diag *diag =
        item_is_implicit(code->item)
            ? diag_warning(diags, DIAG_FAMILY_CLASH, "%s gives way to %s", name, family_name)
            : refuse_item(code->item, DIAG_FAMILY_CLASH,
                          str_format("%s and %s cannot be built together", name, family_name), diags);
    diag->span = code->item->span;
    diag->note = str_format("nvcc refuses one GPU's code from both %s and %s",
                            code_name(CODE_PTX, code->from), code_name(CODE_PTX, family_code->from));
}

void remove_clashes(const ItemVec *items, Diags *diags) {
    CodeVec family_codes = {0};
    CodeVec all = gather_codes(items);
    VEC_EACH (const Code, code, &all) {
        if (code->kind == CODE_SASS && code->from.suffix == SUFFIX_F) {
            VEC_PUSH(&family_codes, *code);
        }
    }
    VEC_EACH (const Code, code, &all) {
        const Code *family_code = clashing_family_code(&family_codes, code);
        if (family_code) {
            report_clash(code, family_code, diags);
        }
    }
    VEC_EACH (Item *const, item, items) {
        take_failing(*item, does_not_clash, &family_codes);
    }
}
