#include "packages/packages.h"

#include <string.h>

#include "verdict/verdict.h"

static const char *without_ptx_ending(const char *word) {
    return str_ends_with(word, "+PTX") ? str_copy(word, strlen(word) - strlen("+PTX")) : word;
}

/* False where it refuses the word. A name is replaced as text, so "Hopper+PTX" gets that ending twice. */
static bool add_values(const Packages *packages, const char *word, StrVec *values) {
    const char *name = without_ptx_ending(word);
    const Node *named = node_get(packages->torch_extension_names, name);
    StrVec own = str_split(named ? str_format("%s%s", named->text, word + strlen(name)) : word, " ");
    VEC_EACH (const char *, value, &own) {
        if (!str_vec_has(&packages->torch_extension_targets, without_ptx_ending(*value))) {
            return false;
        }
        VEC_PUSH(values, *value);
    }
    return own.len;
}

StrVec torch_values(const Packages *packages, const char *list, Diags *diags) {
    StrVec values = {0};
    StrVec refused = {0};
    bool has_bad_spelling = false;
    /* It splits at each ";" and each space, so two in a row make an empty value. */
    for (const char *at = !*list || str_equal(list, "native") ? NULL : list; at;) {
        size_t size = strcspn(at, "; ");
        const char *word = str_copy(at, size);
        if (!add_values(packages, word, &values)) {
            const char *value = without_ptx_ending(word);
            has_bad_spelling = has_bad_spelling || !char_is_digit(*value) || !strchr(value, '.') ||
                               value[strspn(value, "0123456789.af")];
            VEC_PUSH(&refused, str_format("\"%s\"", str_brief(word)));
        }
        at = at[size] ? at + size + 1 : NULL;
    }
    if (!refused.len) {
        return values;
    }
    diag_warning(diags, DIAG_TORCH_LIST, "PyTorch's cpp_extension refuses %s in TORCH_CUDA_ARCH_LIST",
                 str_join_prose(&refused, "and"))
        ->help = has_bad_spelling
                     ? "write the list as `nvcc-arch flags --format torch` prints it"
                     : "give the flags of the nvcc format in extra_compile_args; it then adds none";
    return (StrVec){0};
}

Diags judge_torch_list(const PackageQuestion *question, const Toolkit *toolkit, const char *list) {
    Diags diags = {0};
    StrVec values = torch_values(question->packages, list, &diags);
    if (!values.len || !toolkit) {
        return diags;
    }
    /* PyTorch knows nothing of the settings that would mend a list. */
    BuildQuestion build_question = {
        .request = {.rules = question->settings->rules, .platform = question->settings->platform},
        .list = list_of("TORCH_CUDA_ARCH_LIST=", str_join(&values, ";")),
        .machines = question->machines,
        .format = FORMAT_TORCH};
    Build build = judge_build(&build_question, toolkit);
    if (diags_errors(&build.diags)) {
        FixVec fixes =
            find_list_fixes(&(ListSearch){.build = build_question, .toolkits = toolkits_of_one(toolkit)});
        add_help(&build.diags, fixes_prose(&fixes, NULL, NULL));
    }
    VEC_EACH (Diag *const, diag, &build.diags.kept) {
        (*diag)->message = str_format("with TORCH_CUDA_ARCH_LIST, %s", (*diag)->message);
    }
    diags_append_as_warnings(&diags, &build.diags);
    return diags;
}
