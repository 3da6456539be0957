#include "arch/arch.h"

#include <string.h>

static const char *const code_prefixes[] = {"sm_", "lto_", "compute_"};

static const char *scan_suffix(const char *text, Target *target) {
    target->suffix = *text == 'a' ? SUFFIX_A : *text == 'f' ? SUFFIX_F : SUFFIX_NONE;
    return text + (target->suffix != SUFFIX_NONE);
}

const char *target_scan(const char *text, Target *target) {
    size_t digits = strspn(text, "0123456789");
    if (digits < 2 || digits > 3 || *text == '0') {
        return NULL;
    }
    target->number = version_leading(text).part[0];
    return scan_suffix(text + digits, target);
}

const char *target_scan_typed(const char *text, Target *target) {
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || text[digits] != '.' || !char_is_digit(text[digits + 1])) {
        return target_scan(text, target);
    }
    if (digits > 2 || *text == '0' || char_is_digit(text[digits + 2])) {
        return NULL;
    }
    target->number = version_leading(text).part[0] * 10 + (text[digits + 1] - '0');
    return scan_suffix(text + digits + 2, target);
}

bool code_name_parse(const char *text, CodeKind *kind, Target *target) {
    for (size_t i = 0; i < COUNT_OF(code_prefixes); i++) {
        const char *rest = str_after(text, code_prefixes[i]);
        if (rest) {
            *kind = (CodeKind)i;
            rest = target_scan(rest, target);
            return rest && !*rest;
        }
    }
    return false;
}

Target target_plain(int number) {
    return (Target){number, SUFFIX_NONE};
}

int target_compare(Target a, Target b) {
    return a.number != b.number ? a.number - b.number : (int)a.suffix - (int)b.suffix;
}

bool target_equal(Target a, Target b) {
    return target_compare(a, b) == 0;
}

bool targets_have(const TargetVec *targets, Target target) {
    VEC_EACH (const Target, each, targets) {
        if (target_equal(*each, target)) {
            return true;
        }
    }
    return false;
}

const char *target_name(Target target) {
    return str_format("%d%s", target.number, suffix_words[target.suffix]);
}

const char *target_dotted(Target target) {
    return str_format("%d.%d%s", target.number / 10, target.number % 10, suffix_words[target.suffix]);
}

const char *code_name(CodeKind kind, Target target) {
    return str_format("%s%d%s", code_prefixes[kind], target.number, suffix_words[target.suffix]);
}

Code code_make(const Policy *policy, CodeKind kind, Target target, Item *item) {
    Target from = {policy_architecture_or_blank(policy, target.number).virtual_number, target.suffix};
    return (Code){kind, kind == CODE_PTX ? from : target, from, item};
}

bool code_is_pair(const Code *code) {
    return !target_equal(code->target, code->from);
}

int code_compare(const Code *a, const Code *b) {
    int order = target_compare(a->target, b->target);
    order = order ? order : (int)a->kind - (int)b->kind;
    return order ? order : target_compare(a->from, b->from);
}

Target code_image_target(const Code *code) {
    bool becomes_f = code->target.suffix == SUFFIX_NONE && code->from.suffix == SUFFIX_F;
    return becomes_f ? (Target){code->target.number, SUFFIX_F} : code->target;
}

static int compare_codes(const void *a, const void *b) {
    return code_compare(a, b);
}

bool codes_have(const CodeVec *codes, const Code *code) {
    return codes->len && bsearch(code, codes->at, codes->len, sizeof *code, compare_codes);
}

void codes_normalise(CodeVec *codes) {
    codes_normalise_by(codes, compare_codes);
}

void codes_normalise_by(CodeVec *codes, int (*compare)(const void *, const void *)) {
    VEC_SORT(codes, compare);
    size_t kept = 0;
    VEC_EACH (const Code, code, codes) {
        if (kept == 0 || code_compare(&codes->at[kept - 1], code) != 0) {
            codes->at[kept++] = *code;
        }
    }
    codes->len = kept;
}

bool codes_have_kind(const CodeVec *codes, CodeKind kind) {
    VEC_EACH (const Code, code, codes) {
        if (code->kind == kind) {
            return true;
        }
    }
    return false;
}

void codes_append(CodeVec *codes, const CodeVec *more) {
    VEC_EACH (const Code, code, more) {
        VEC_PUSH(codes, *code);
    }
}

const char *codes_prose(const CodeVec *codes) {
    StrVec names = {0};
    VEC_EACH (const Code, code, codes) {
        VEC_PUSH(&names, code_name(code->kind, code->target));
    }
    return str_join_prose(&names, "and");
}

StrVec codes_as_items(const CodeVec *codes) {
    StrVec items = {0};
    VEC_EACH (const Code, code, codes) {
        const char *name = target_name(code->target);
        Code other = {code->kind == CODE_PTX ? CODE_SASS : CODE_PTX, code->target, code->target, NULL};
        if (code_is_pair(code)) {
            VEC_PUSH(&items, str_format("%s(%s)", target_dotted(code->target), target_dotted(code->from)));
        } else if (!codes_have(codes, &other)) {
            VEC_PUSH(&items, str_format("%s-%s", name, code->kind == CODE_PTX ? "virtual" : "real"));
        } else if (code->kind != CODE_PTX) {
            VEC_PUSH(&items, name);
        }
    }
    return items;
}
