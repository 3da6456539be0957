#include "arch/internal.h"

#include <string.h>

enum { LONGEST_NAME = 200 };

static const char digits[] = "0123456789";

static void add_model(GpuMatch *match, const GpuModel *model) {
    VEC_PUSH(&match->models, model);
    VEC_EACH (const int, number, &model->numbers) {
        bool is_new = true;
        VEC_EACH (const int, seen, &match->numbers) {
            is_new = is_new && *seen != *number;
        }
        if (is_new) {
            VEC_PUSH(&match->numbers, *number);
        }
    }
}

static GpuMatch match_run(Catalogue *catalogue, const char *run) {
    GpuMatch match = {0};
    GpuModelRefs models = catalogue_find_run(catalogue, run);
    VEC_EACH (const GpuModel *const, model, &models) {
        add_model(&match, *model);
    }
    return match;
}

static const char *without_first(Catalogue *catalogue, WordKind kind, const char *run) {
    VEC_EACH (const char *, word, catalogue_words(catalogue, kind)) {
        const char *rest = str_after(run, *word);
        if (rest) {
            run = rest;
        }
    }
    return run;
}

static const char *without_end(const char *text, const char *end) {
    return str_ends_with(text, end) ? str_copy(text, strlen(text) - strlen(end)) : NULL;
}

/* Null where the name does not end in one. */
static const char *without_form(Catalogue *catalogue, const char *run) {
    VEC_EACH (const char *, form, catalogue_words(catalogue, WORDS_FORMS)) {
        if (str_ends_with(run, *form)) {
            return without_end(run, *form);
        }
    }
    return NULL;
}

static const char *run_without_sizes(Catalogue *catalogue, const StrVec *words) {
    Buf kept = {0};
    for (size_t i = 0; i < words->len; i++) {
        const char *next = i + 1 < words->len ? words->at[i + 1] : "";
        bool is_before_unit = char_is_letter(*next) && catalogue_has_word(catalogue, WORDS_SIZES, next) &&
                              !words->at[i][strspn(words->at[i], digits)];
        bool is_size = i > 0 && (is_before_unit || catalogue_has_word(catalogue, WORDS_SIZES, words->at[i]));
        buf_add(&kept, is_size ? "" : words->at[i]);
    }
    return buf_text(&kept);
}

static GpuMatch match_in_order(Catalogue *catalogue, const StrVec *words) {
    const char *whole = str_join(words, "");
    GpuMatch match = match_run(catalogue, whole);
    if (!match.models.len) {
        match = match_run(catalogue, without_first(catalogue, WORDS_BRANDS, whole));
    }
    for (const char *run = without_first(catalogue, WORDS_BRANDS, run_without_sizes(catalogue, words));
         run && !match.models.len; run = without_form(catalogue, run)) {
        match = match_run(catalogue, run);
        if (!match.models.len) {
            match = match_run(catalogue, without_first(catalogue, WORDS_SYSTEMS, run));
        }
    }
    return match;
}

static GpuMatch match_virtual(Catalogue *catalogue, const char *typed) {
    const char *dash = strrchr(typed, '-');
    if (!dash || !catalogue_has_word(catalogue, WORDS_VGPU_PROFILES, str_lower(dash + 1))) {
        return (GpuMatch){0};
    }
    StrVec words = gpu_name_words(str_copy(typed, (size_t)(dash - typed)));
    words.len -= words.len > 1 && char_is_digit(**VEC_LAST(&words)) && !(*VEC_LAST(&words))[1];
    GpuMatch match = match_in_order(catalogue, &words);
    VEC_EACH (const char *, board, catalogue_words(catalogue, WORDS_VGPU_BOARDS)) {
        const char *run = match.models.len ? NULL : without_end(str_join(&words, ""), *board);
        if (run) {
            match = match_in_order(catalogue, &(StrVec){&run, 1, 0});
        }
    }
    return match;
}

GpuMatch gpu_match_exactly(Catalogue *catalogue, const char *typed) {
    if (strlen(typed) > LONGEST_NAME) {
        return (GpuMatch){0};
    }
    StrVec words = gpu_name_words(typed);
    GpuMatch match = match_in_order(catalogue, &words);
    return match.models.len ? match : match_virtual(catalogue, typed);
}

static bool is_brand(Catalogue *catalogue, const char *word) {
    return catalogue_has_word(catalogue, WORDS_BRANDS, word) ||
           catalogue_has_word(catalogue, WORDS_SYSTEMS, word);
}

/* The model's word must be among them. */
static GpuMatch match_in_any_order(Catalogue *catalogue, const StrVec *typed) {
    GpuMatch match = {0};
    bool names_any = false;
    VEC_EACH (const char *, word, typed) {
        names_any = names_any || catalogue_find_run(catalogue, *word).len;
    }
    for (size_t at = 0; names_any && at < catalogue->models.len; at++) {
        const GpuModel *model = &catalogue->models.at[at];
        bool fits = str_vec_has(typed, model->words.at[model->model_word]);
        for (size_t i = 0; fits && i < typed->len; i++) {
            fits = str_vec_has(&model->words, typed->at[i]) || is_brand(catalogue, typed->at[i]);
        }
        if (fits) {
            add_model(&match, model);
        }
    }
    return match;
}

static GpuMatch match_name(Catalogue *catalogue, const char *typed) {
    GpuMatch match = gpu_match_exactly(catalogue, typed);
    StrVec words = gpu_name_words(typed);
    return match.models.len ? match : match_in_any_order(catalogue, &words);
}

/* A bare number is as likely to be a part number or a clock rate. Computers too are named by a letter and a
 * number, so such a model counts only at the start or after a brand. */
static bool is_model_run(Catalogue *catalogue, const StrVec *words, size_t first, size_t end) {
    const char *run = gpu_name_run(words, first, end);
    return char_is_letter(*run) && strpbrk(run, digits) && catalogue_find_run(catalogue, run).len &&
           (!char_is_digit(run[1]) || first <= 1 || is_brand(catalogue, words->at[first - 1]));
}

/* The longest name among words of any kind. With a second model beside it, there is no telling. */
static GpuMatch match_within(Catalogue *catalogue, const StrVec *words) {
    enum { MOST_WORDS = 8 };
    size_t start = 0;
    size_t count = 0;
    for (size_t first = 0; first < words->len; first++) {
        for (size_t size = count + 1; size <= MOST_WORDS && first + size <= words->len; size++) {
            if (is_model_run(catalogue, words, first, first + size)) {
                start = first;
                count = size;
            }
        }
    }
    StrVec name = {0};
    for (size_t i = 0; count && i < words->len; i++) {
        const char *word = words->at[i];
        if ((i >= start && i < start + count) || catalogue_has_word(catalogue, WORDS_GENERATIONS, word)) {
            VEC_PUSH(&name, word);
        } else if (strpbrk(word, digits) && catalogue_find_run(catalogue, word).len) {
            return (GpuMatch){0};
        }
    }
    return match_name(catalogue, str_join(&name, " "));
}

static GpuMatch match_board(Catalogue *catalogue, const char *typed) {
    StrVec words = gpu_name_words(typed);
    VEC_EACH (const char *, word, &words) {
        if (catalogue_has_word(catalogue, WORDS_MAKERS, *word)) {
            return match_within(catalogue, &words);
        }
    }
    return (GpuMatch){0};
}

static const char *after_mark(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found ? found + strlen(mark) : NULL;
}

static const char *up_to(const char *text, const char *ends) {
    return str_copy(text, strcspn(text, ends));
}

static GpuMatch match_name_or_within(Catalogue *catalogue, const char *text) {
    GpuMatch match = match_name(catalogue, text);
    StrVec words = gpu_name_words(text);
    return match.models.len ? match : match_within(catalogue, &words);
}

/* "GA102 [GeForce RTX 3090] [10de:2204] (rev a1)"; "Device 2204" where lspci lacks the name. Chips that are
 * sold under several names have "[A2 / A16]". */
static GpuMatch match_pci_device(Catalogue *catalogue, const char *device) {
    const char *id = after_mark(device, "10de:");
    if (!id) {
        id = str_after(device, "device ");
    }
    const GpuModel *by_id = id ? catalogue_find_pci_id(catalogue, up_to(id, "] \"")) : NULL;
    const char *in_brackets = after_mark(device, "[");
    StrVec names = str_split(in_brackets ? up_to(in_brackets, "]") : "", "/");
    GpuMatch match = match_name(catalogue, up_to(device, "[(\""));
    VEC_EACH (const char *, name, &names) {
        if (!match.models.len) {
            match = match_name_or_within(catalogue, *name);
        }
    }
    bool agrees = by_id && match.numbers.len == 1 && by_id->numbers.at[0] == match.numbers.at[0];
    if (by_id && !agrees) {
        match = (GpuMatch){0};
        add_model(&match, by_id);
    }
    return match;
}

/* The device in a line of lspci, with or without its -n or -m; else null. */
static const char *pci_device_in(const char *line) {
    const char *device = after_mark(line, "nvidia corporation");
    if (device) {
        return device + strspn(device, "\" ");
    }
    return strstr(line, "10de:") || (strstr(line, " [") && str_ends_with(line, "]")) ? line : NULL;
}

/* The name in "gpu 0: NAME (uuid: ...)" of `nvidia-smi -L`; else null. */
static const char *name_in_listing(const char *line) {
    const char *number = after_mark(line, "gpu ");
    const char *name = number ? str_after(number + strspn(number, digits), ": ") : NULL;
    const char *uuid = name ? strstr(name, "(uuid") : NULL;
    return uuid ? str_copy(name, (size_t)(uuid - name)) : name;
}

/* The type in Slurm's "gpu:TYPE:2(S:0-1)", "gres/gpu:TYPE=2" or "--gpus=TYPE:2"; null if there are more. */
static const char *slurm_type_in(const char *line) {
    const char *type = after_mark(line, "gpu:");
    if (!type) {
        type = after_mark(line, "gpus=");
    }
    const char *end = type ? type + strcspn(type, ":=(,") : strchr(line, ':');
    bool is_alone = end && !end[strspn(end, ":=0123456789(sidx-,)")];
    return is_alone ? up_to(type ? type : line, ":=(") : NULL;
}

GpuMatch gpu_match(Catalogue *catalogue, const char *typed) {
    if (strlen(typed) > LONGEST_NAME) {
        return (GpuMatch){0};
    }
    const char *lower = str_lower(typed);
    const char *device = pci_device_in(lower);
    if (device) {
        return match_pci_device(catalogue, device);
    }
    const char *name = catalogue_find_instance(catalogue, lower);
    if (name && char_is_digit(*name) && !str_ends_with(lower, name)) { /* a compute capability of the table */
        GpuMatch match = {0};
        VEC_PUSH(&match.numbers, item_parse(name).target.number);
        return match;
    }
    if (!name) {
        name = name_in_listing(lower);
    }
    const char *type = name ? NULL : slurm_type_in(lower);
    if (type) {
        return match_name_or_within(catalogue, type); /* each machine names its own: "v100-32" */
    }
    GpuMatch match = match_name(catalogue, str_trim(name ? name : lower));
    return match.models.len ? match : match_board(catalogue, lower);
}

const char *gpu_match_name(const GpuMatch *match, const char *typed) {
    return match->models.len == 1 ? match->models.at[0]->name : typed;
}

const char *gpu_match_candidates(const GpuMatch *match) {
    StrVec candidates = {0};
    VEC_EACH (const int, number, &match->numbers) {
        const GpuModel *plainest = NULL;
        VEC_EACH (const GpuModel *const, model, &match->models) {
            VEC_EACH (const int, own, &(*model)->numbers) {
                bool is_plainer = !plainest || (*model)->words.len < plainest->words.len;
                if (*own == *number && is_plainer) {
                    plainest = *model;
                }
            }
        }
        if (plainest) {
            VEC_PUSH(&candidates,
                     str_format("%s (%s)", plainest->name, target_dotted(target_plain(*number))));
        }
    }
    return str_join_prose(&candidates, "or");
}

const GpuModel *gpu_match_plainest(const GpuMatch *match) {
    const GpuModel *plainest = NULL;
    VEC_EACH (const GpuModel *const, model, &match->models) {
        if (!plainest || (*model)->words.len < plainest->words.len) {
            plainest = *model;
        }
    }
    return match->numbers.len == 1 ? plainest : NULL;
}

/* Null unless every GPU with that model word is one architecture. */
static const GpuModel *unmistakable(Catalogue *catalogue, const char *run) {
    GpuMatch match = match_run(catalogue, run);
    const GpuModel *found = gpu_match_plainest(&match);
    VEC_EACH (const GpuModel, model, &catalogue->models) {
        if (found && str_equal(model->words.at[model->model_word], found->words.at[found->model_word]) &&
            model->numbers.at[0] != found->numbers.at[0]) {
            return NULL;
        }
    }
    return found;
}

/* One letter tells a B100 from an H100, so no spelling is near: the model must be there unharmed. Only a
 * little may follow it, and only a long number can do without the right letters before it. */
const GpuModel *gpu_nearest(Catalogue *catalogue, const char *typed) {
    enum { SHORTEST_MODEL = 3, LONG_NUMBER = 4, LONGEST_SERIES = 3, LONGEST_EXCESS = 2 };
    StrVec words = gpu_name_words(typed);
    const char *run = without_first(catalogue, WORDS_BRANDS, str_join(&words, ""));
    size_t series = strcspn(run, digits);
    bool has_long_number =
        series > 1 && series <= LONGEST_SERIES && strspn(run + series, digits) == LONG_NUMBER;
    for (size_t excess = 0; excess <= LONGEST_EXCESS && excess + SHORTEST_MODEL <= strlen(run); excess++) {
        const char *kept = str_copy(run, strlen(run) - excess);
        bool cuts_number = char_is_digit(run[strlen(kept)]) && strlen(*VEC_LAST(&words)) != excess;
        const GpuModel *model = cuts_number ? NULL : unmistakable(catalogue, kept);
        model = model || cuts_number || !has_long_number ? model : unmistakable(catalogue, kept + series);
        if (model) {
            return model;
        }
    }
    /* No two generations differ only in the last of four digits. */
    bool ends_in_long_number = has_long_number && !run[series + LONG_NUMBER];
    return ends_in_long_number ? unmistakable(catalogue, str_format("%.*s0", (int)strlen(run) - 1, run))
                               : NULL;
}

const char *gpu_as_word(const GpuModel *model) {
    size_t first = char_is_letter(*model->words.at[model->first_word]) ? model->first_word : 0;
    return gpu_name_run(&model->words, first, model->words.len);
}
