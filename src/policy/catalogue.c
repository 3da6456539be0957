#include "policy/policy.h"

#include <string.h>

#include "base/base.h"
#include "policy/internal.h"

StrVec gpu_name_words(const char *name) {
    char *spaced = (char *)str_lower(name);
    for (char *c = spaced; *c; c++) {
        if (!char_is_letter(*c) && !char_is_digit(*c)) {
            *c = ' ';
        }
    }
    return str_split(spaced, " ");
}

const char *gpu_name_run(const StrVec *words, size_t first, size_t end) {
    return str_join(&(StrVec){words->at + first, end - first, 0}, "");
}

static size_t skip_words(const StrVec *words, size_t first, const StrVec *skipped) {
    while (first + 1 < words->len && str_vec_has(skipped, words->at[first])) {
        first++;
    }
    return first;
}

static void find_key_words(const Catalogue *catalogue, GpuModel *model) {
    model->first_word = skip_words(&model->words, 0, &catalogue->words[WORDS_BRANDS]);
    model->model_word = skip_words(&model->words, model->first_word, &catalogue->words[WORDS_LINES]);
    for (size_t i = model->words.len; i-- > 0;) {
        if (strpbrk(model->words.at[i], "0123456789")) {
            model->model_word = i;
        }
    }
}

static void add_group(Catalogue *catalogue, const Entry *group) {
    IntVec numbers = {0};
    StrVec capabilities = str_split(group->key->text, "|");
    VEC_EACH (const char *, text, &capabilities) {
        Version capability = version_leading(*text);
        VEC_PUSH(&numbers, capability.part[0] * 10 + capability.part[1]);
    }
    VEC_EACH (const Entry, row, &group->value->entries) {
        GpuModel model = {.name = row->key->text,
                          .words = gpu_name_words(row->key->text),
                          .numbers = numbers,
                          .pci_ids = node_texts(group->value, row->key->text)};
        find_key_words(catalogue, &model);
        VEC_PUSH(&catalogue->models, model);
    }
}

/* The file is our own, and the tests look up every row of it. */
static void load(Catalogue *catalogue) {
    static const char *const keys[WORDS_COUNT] = {
        "brands",        "lines",       "systems", "forms",       "sizes",
        "vgpu-profiles", "vgpu-boards", "makers",  "generations", "instance-prefixes"};
    if (catalogue->models.len) {
        return;
    }
    Arena *previous = arena_use(NULL);
    Diags ignored = {0};
    const Node *tree = node_of_embedded(embedded_gpus, embedded_gpus_size, &ignored);
    for (int kind = 0; kind < WORDS_COUNT; kind++) {
        catalogue->words[kind] = node_texts(node_get(tree, "words"), keys[kind]);
    }
    catalogue->instances = node_get(tree, "instances");
    VEC_EACH (const Entry, group, &tree->entries) {
        if (char_is_digit(*group->key->text)) {
            add_group(catalogue, group);
        }
    }
    arena_use(previous);
}

const GpuModelVec *catalogue_models(Catalogue *catalogue) {
    load(catalogue);
    return &catalogue->models;
}

const GpuModel *catalogue_find_pci_id(Catalogue *catalogue, const char *id) {
    const GpuModel *found = NULL;
    const GpuModelVec *models = catalogue_models(catalogue);
    VEC_EACH (const GpuModel, model, models) {
        if (str_vec_has(&model->pci_ids, id) && (!found || model->numbers.len < found->numbers.len)) {
            found = model;
        }
    }
    return found;
}

typedef struct {
    GpuModelRefs models;
    bool is_whole_name;
} Run;

static void index_run(Map *by_run, const char *text, const GpuModel *model, bool is_whole_name) {
    Run *run = map_get(by_run, text);
    if (!run || (is_whole_name && !run->is_whole_name)) {
        run = ARENA_NEW(Run);
        run->is_whole_name = is_whole_name;
        map_put(by_run, text, run);
    }
    if (run->is_whole_name == is_whole_name) {
        VEC_PUSH(&run->models, model);
    }
}

static void index_model(Map *by_run, const GpuModel *model) {
    for (size_t first = 0; first <= model->model_word; first++) {
        for (size_t end = model->model_word + 1; end <= model->words.len; end++) {
            index_run(by_run, gpu_name_run(&model->words, first, end), model,
                      first <= model->first_word && end == model->words.len);
        }
    }
}

GpuModelRefs catalogue_find_run(Catalogue *catalogue, const char *run) {
    if (!catalogue->by_run.len) {
        load(catalogue);
        Arena *previous = arena_use(NULL);
        VEC_EACH (const GpuModel, model, &catalogue->models) {
            index_model(&catalogue->by_run, model);
        }
        arena_use(previous);
    }
    const Run *found = map_get(&catalogue->by_run, run);
    return found ? found->models : (GpuModelRefs){0};
}

/* The size of the start of `text` that fits `pattern`, in which # is a number; 0 where it does not fit. */
static size_t size_of_match(const char *text, const char *pattern) {
    size_t total = 0;
    for (; *pattern; pattern++) {
        size_t size = *pattern == '#' ? strspn(text + total, "0123456789") : text[total] == *pattern;
        if (!size) {
            return 0;
        }
        total += size;
    }
    return total;
}

/* The name that a key of `instances` gives, where `rest` follows one of its families; else null. */
static const char *instance_gpu(const char *key, const char *rest) {
    if (str_equal(key, "*")) {
        return *rest ? rest : NULL;
    }
    if (char_is_digit(*key)) {
        return !*rest || str_equal(rest, "=on") || str_equal(rest, ":bool=on") ? key : NULL;
    }
    return strchr(".-", *rest) && !strpbrk(rest, " ,;") ? key : NULL;
}

const char *catalogue_find_instance(Catalogue *catalogue, const char *type) {
    VEC_EACH (const char *, prefix, catalogue_words(catalogue, WORDS_INSTANCE_PREFIXES)) {
        const char *rest = str_after(type, *prefix);
        if (rest) {
            type = rest;
        }
    }
    VEC_EACH (const Entry, gpu, &catalogue->instances->entries) {
        VEC_EACH (const Entry, family, &gpu->value->entries) {
            size_t size = size_of_match(type, family->value->text);
            const char *name = size ? instance_gpu(gpu->key->text, type + size) : NULL;
            if (name) {
                return name;
            }
        }
    }
    return NULL;
}

const StrVec *catalogue_words(Catalogue *catalogue, WordKind kind) {
    load(catalogue);
    return &catalogue->words[kind];
}

bool catalogue_has_word(Catalogue *catalogue, WordKind kind, const char *word) {
    VEC_EACH (const char *, pattern, catalogue_words(catalogue, kind)) {
        size_t size = size_of_match(word, *pattern);
        if (size && !word[size]) {
            return true;
        }
    }
    return false;
}
