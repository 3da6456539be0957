/* nvcc's architecture flags, read as the codes that it would build. */
#include "arch/internal.h"

#include <string.h>

typedef struct {
    Item *flag;
    const Toolkit *toolkit;
    Diags diags;
    CodeVec codes;   /* after an error, those that were probably meant */
    bool is_unclear; /* not even that can be told */
    bool names_plain_target;
} FlagReader;

/* What mends one flag need not mend the command, so it is a note. The help comes from the search for fixes.
 */
static void refuse(FlagReader *reader, const char *message, const char *note) {
    refuse_item(reader->flag, DIAG_SYNTAX, message, &reader->diags)->note = note;
}

/* `kind` is what a bare number is taken to have meant. */
static bool read_name(FlagReader *reader, const char *name, CodeKind kind, Code *code) {
    *code = (Code){.item = reader->flag};
    if (code_name_parse(name, &code->kind, &code->target)) {
        return true;
    }
    Item meant = item_parse(name);
    bool is_clear = meant.kind == ITEM_TARGET;
    code->kind = meant.sass ? kind : CODE_PTX;
    code->target = meant.target;
    reader->is_unclear |= !is_clear;
    refuse(
        reader, str_format("nvcc does not take \"%s\" as an architecture", str_brief(name)),
        is_clear
            ? str_format("write %s", code_name(code->kind, code->target))
            : "nvcc takes one sm_ or compute_ name here; `nvcc-arch flags LIST` writes the flags for a list");
    return is_clear;
}

static const char *bare(const char *text) {
    return without_characters(text, "\"[]\\ \t");
}

static void read_codes(FlagReader *reader, const char *arch, const StrVec *names) {
    Code from;
    if (!read_name(reader, arch, CODE_PTX, &from)) {
        return;
    }
    if (from.kind == CODE_SASS) {
        refuse(reader, str_format("%s is not a virtual target, so no code can be built from it", arch),
               str_format("write %s there", code_name(CODE_PTX, from.target)));
    }
    Map seen = {0};
    for (size_t i = 0; i < names->len && diags_errors(&reader->diags) <= DIAG_LIMIT; i++) {
        Code code;
        if (map_put(&seen, names->at[i], NULL) && read_name(reader, names->at[i], CODE_SASS, &code)) {
            code.from = from.target;
            reader->names_plain_target |= code_image_target(&code).suffix == SUFFIX_NONE;
            VEC_PUSH(&reader->codes, code);
        }
    }
}

/* Sets the value of `arch` or `code`; returns what is wrong with the part, or null. */
static const char *read_keyword(const char *part, const char *values[2]) {
    static const char *const keywords[] = {"arch", "code", NULL};
    const char *equals = strchr(part, '=');
    int keyword = equals ? str_index(keywords, str_copy(part, (size_t)(equals - part))) : -1;
    if (keyword < 0) {
        return str_format("\"%s\" in -gencode is neither arch=... nor code=...", str_brief(part));
    }
    if (values[keyword]) {
        return str_format("-gencode takes %s= only once", keywords[keyword]);
    }
    values[keyword] = equals + 1;
    return NULL;
}

/* What "code=a,code=b" and "code=a,b" were meant to build. */
static void guess_codes(FlagReader *reader, const char *arch, const StrVec *parts) {
    StrVec names = {0};
    VEC_EACH (const char *, part, parts) {
        const char *text = bare(*part);
        const char *value = str_after(text, "code=");
        if (!str_equal(text, str_format("arch=%s", arch))) {
            StrVec more = str_split(value ? value : text, ",");
            str_vec_append(&names, &more);
        }
    }
    FlagReader guess = {.flag = reader->flag, .toolkit = reader->toolkit};
    read_codes(&guess, arch, &names);
    reader->codes = guess.codes;
    reader->is_unclear = guess.is_unclear;
}

static void read_gencode(FlagReader *reader, const char *value) {
    enum { LONGEST_GUESS = 500 };
    const char *values[2] = {NULL, NULL};
    const char *problem = NULL;
    StrVec parts = parts_of_value(value);
    for (size_t i = 0; i < parts.len && !problem; i++) {
        problem = read_keyword(bare(parts.at[i]), values);
    }
    StrVec codes = str_split(values[1] ? values[1] : "", ",");
    if (!problem && values[0] && codes.len) {
        read_codes(reader, values[0], &codes);
        return;
    }
    if (!problem) {
        problem = str_format("-gencode lacks its %s=", values[0] ? "code" : "arch");
    }
    refuse(reader, problem, "write one -gencode arch=compute_X,code=Y for each code");
    if (values[0] && strlen(value) <= LONGEST_GUESS) {
        guess_codes(reader, values[0], &parts);
    }
}

static void add_own_code(FlagReader *reader, CodeKind kind, Target target) {
    VEC_PUSH(&reader->codes, code_make(reader->toolkit->policy, kind, target, reader->flag));
}

/* -arch without -code. A suffixed one brings the plain PTX, or LTO code, along. */
static void read_shorthand(FlagReader *reader, const char *value) {
    Code named = {0};
    if (str_equal(value, "native")) {
        reader->flag->kind = ITEM_LEFT_TO_NVCC;
    } else if (str_equal(value, "all") || str_equal(value, "all-major")) {
        toolkit_add_all(reader->toolkit, !str_equal(value, "all"), reader->flag, &reader->codes);
    } else if (read_name(reader, value, CODE_SASS, &named)) {
        CodeKind portable = named.kind == CODE_LTO ? CODE_LTO : CODE_PTX;
        add_own_code(reader, named.kind, named.target);
        add_own_code(reader, portable, named.target);
        add_own_code(reader, portable, target_plain(named.target.number));
    }
    reader->names_plain_target = named.target.suffix == SUFFIX_NONE;
}

static void read_values(FlagReader *reader, const FlagValues *values) {
    StrVec codes = str_split(bare(str_join(&values->codes, ",")), ",");
    if (values->gencode) {
        read_gencode(reader, values->gencode);
    } else if (!values->arch && codes.len) {
        refuse(reader, "-code needs an -arch beside it", "add -arch=compute_X, or use -gencode");
    } else if (!values->arch) {
        reader->flag->kind = ITEM_LEFT_TO_NVCC; /* an empty -code */
        reader->names_plain_target = true;
    } else if (codes.len) {
        read_codes(reader, values->arch, &codes);
    } else {
        read_shorthand(reader, values->arch);
    }
}

/* A better spelling is of no use where the toolkit would refuse that too. */
static void drop_useless_notes(FlagReader *reader) {
    const Toolkit *toolkit = reader->toolkit;
    bool builds = true;
    VEC_EACH (const Code, code, &reader->codes) {
        builds = builds && toolkit_has(toolkit, code->target) && toolkit_has(toolkit, code->from) &&
                 pair_is_valid(toolkit, code);
    }
    for (size_t i = 0; !builds && i < reader->diags.kept.len; i++) {
        reader->diags.kept.at[i]->note = NULL;
    }
}

static const char *meant_list(FlagReader *reader) {
    codes_normalise(&reader->codes);
    StrVec items = codes_as_items(&reader->codes);
    bool can_be_told = items.len && !reader->is_unclear && !codes_have_kind(&reader->codes, CODE_LTO);
    return can_be_told ? str_join(&items, ";") : NULL;
}

/* An options file can hold a quarter of a million flags, so only the result of each is kept. */
bool flag_read(Item *flag, const FlagValues *values, const Toolkit *toolkit, Diags *diags) {
    Arena *scratch = scratch_begin();
    FlagReader reader = {.flag = flag, .toolkit = toolkit};
    read_values(&reader, values);
    bool is_refused = diags_errors(&reader.diags);
    const char *correction = NULL;
    if (is_refused) {
        drop_useless_notes(&reader);
        correction = meant_list(&reader);
    }
    scratch_leave(scratch);
    diags_copy_new(diags, &reader.diags);
    flag->correction = str_clone(correction);
    size_t count = is_refused ? 0 : reader.codes.len;
    flag->codes = (CodeVec){count ? arena_alloc(count * sizeof(Code)) : NULL, 0, count};
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(&flag->codes, reader.codes.at[i]);
    }
    scratch_free(scratch);
    return reader.names_plain_target;
}
