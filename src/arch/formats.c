#include "arch/arch.h"

const char *const format_words[] = {"nvcc", "cmake", "torch", "msbuild", "header", "numbers", "clang", NULL};

static const struct {
    bool lacks_pairs;
    bool lacks_lone_ptx;
    bool has_lto;
    const char *lacks_off; /* why */
} traits[] = {
    [FORMAT_NVCC] = {.has_lto = true},
    [FORMAT_CMAKE] = {.lacks_pairs = true},
    [FORMAT_TORCH] = {.lacks_lone_ptx = true,
                      .lacks_off = "PyTorch takes an empty list to mean the GPUs of this machine"},
    [FORMAT_MSBUILD] = {.has_lto = true},
    [FORMAT_HEADER] = {.lacks_off = "OFF does not say what is built"},
    [FORMAT_NUMBERS] = {.lacks_off = "OFF does not say what is built"},
    [FORMAT_CLANG] = {.lacks_pairs = true, .lacks_lone_ptx = true},
};

/* The SASS of the same target for PTX, and the PTX for SASS. */
static bool has_partner(const CodeVec *codes, const Code *code) {
    return codes_have(codes,
                      &(Code){code->kind == CODE_PTX ? CODE_SASS : CODE_PTX, code->target, code->from, NULL});
}

/* Null where the format can express that code. */
static const char *what_is_inexpressible(Format format, const CodeVec *codes, const Code *code) {
    if (traits[format].lacks_pairs && code_is_pair(code)) {
        return str_format("built from %s", code_name(CODE_PTX, code->from));
    }
    bool is_lone_ptx = code->kind == CODE_PTX && !has_partner(codes, code);
    return traits[format].lacks_lone_ptx && is_lone_ptx ? "without its SASS" : NULL;
}

static void report_inexpressible(Format format, const Code *code, const char *how, Diags *diags) {
    Diag *diag = diag_error(diags, DIAG_FORMAT, "the %s format cannot express %s %s", format_words[format],
                            code_name(code->kind, code->target), how);
    diag->span = code->item->span;
    diag->note = "the nvcc format can";
}

bool check_format(Format format, bool lto, const CodeVec *codes, Diags *diags) {
    size_t errors_before = diags_errors(diags);
    if (lto && !traits[format].has_lto) {
        diag_error(diags, DIAG_FORMAT, "the %s format cannot express LTO code", format_words[format]);
    }
    if (!codes->len && traits[format].lacks_off) {
        diag_error(diags, DIAG_FORMAT, "the %s format cannot express OFF", format_words[format])->note =
            traits[format].lacks_off;
    }
    const Item *reported = NULL; /* once is enough for a range */
    VEC_EACH (const Code, code, codes) {
        const char *how = what_is_inexpressible(format, codes, code);
        if (how && code->item != reported) {
            report_inexpressible(format, code, how, diags);
            reported = code->item;
        }
    }
    return diags_errors(diags) == errors_before;
}

CodeVec codes_for_format(const Policy *policy, Format format, const CodeVec *codes) {
    CodeVec fitted = {0};
    VEC_EACH (const Code, code, codes) {
        VEC_PUSH(&fitted, traits[format].lacks_pairs
                              ? code_make(policy, code->kind, code_image_target(code), code->item)
                              : *code);
        if (traits[format].lacks_lone_ptx && code->kind == CODE_PTX) {
            VEC_PUSH(&fitted, code_make(policy, CODE_SASS, code->target, code->item));
        }
    }
    codes_normalise(&fitted);
    return fitted;
}

StrVec emit_nvcc(const PlatformSyntax *syntax, const CodeVec *codes) {
    StrVec words = {0};
    VEC_EACH (const Code, code, codes) {
        const char *value = str_format("arch=%s,code=%s", code_name(CODE_PTX, code->from),
                                       code_name(code->kind, code->target));
        if (syntax->join_with_space) {
            VEC_PUSH(&words, syntax->gencode);
        }
        VEC_PUSH(&words, syntax->join_with_space ? value : str_format("%s=%s", syntax->gencode, value));
    }
    return words;
}

static StrVec emit_msbuild(const CodeVec *codes) {
    StrVec words = {0};
    VEC_EACH (const Code, code, codes) {
        VEC_PUSH(&words,
                 str_format("%s,%s", code_name(CODE_PTX, code->from), code_name(code->kind, code->target)));
    }
    return words;
}

static StrVec emit_torch(const CodeVec *codes) {
    StrVec words = {0};
    VEC_EACH (const Code, code, codes) {
        const char *number = target_dotted(code->target);
        if (code_is_pair(code)) {
            VEC_PUSH(&words, str_format("%s(%s)", number, target_dotted(code->from)));
        } else if (code->kind != CODE_PTX) {
            VEC_PUSH(&words, has_partner(codes, code) ? str_format("%s+PTX", number) : number);
        }
    }
    return words;
}

static StrVec emit_numbers(const CodeVec *codes) {
    StrVec words = {0};
    VEC_EACH (const Code, code, codes) {
        if (code == codes->at || code[-1].target.number != code->target.number) {
            VEC_PUSH(&words, target_name(target_plain(code->target.number)));
        }
    }
    return words;
}

/* Whether Clang embeds PTX by default depends on its version, so all is switched off first. */
static StrVec emit_clang(const CodeVec *codes) {
    StrVec words = str_split(codes->len ? "--no-cuda-include-ptx=all" : "", "");
    VEC_EACH (const Code, code, codes) {
        VEC_PUSH(&words, str_format("%s=%s", code->kind == CODE_PTX ? "--cuda-include-ptx" : "--offload-arch",
                                    code_name(CODE_SASS, code->target)));
    }
    return words;
}

StrVec emit_words(Format format, const PlatformSyntax *syntax, const CodeVec *codes) {
    switch (format) {
    case FORMAT_CMAKE:
        return codes->len ? codes_as_items(codes) : str_split("OFF", "");
    case FORMAT_TORCH:
        return emit_torch(codes);
    case FORMAT_MSBUILD:
        return emit_msbuild(codes);
    case FORMAT_NUMBERS:
        return emit_numbers(codes);
    case FORMAT_CLANG:
        return emit_clang(codes);
    default:
        return emit_nvcc(syntax, codes);
    }
}

bool format_is_flags(Format format) {
    return format == FORMAT_NVCC || format == FORMAT_CLANG;
}

CodeVec codes_for_lto(const CodeVec *codes) {
    CodeVec converted = {0};
    VEC_EACH (const Code, code, codes) {
        VEC_PUSH(&converted, code->kind == CODE_SASS
                                 ? (Code){CODE_LTO, code_image_target(code), code->from, code->item}
                                 : *code);
    }
    codes_normalise(&converted);
    return converted;
}
