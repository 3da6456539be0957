#include "inspect/tally.h"

/* Numbers have at most three digits. */
enum { NUMBERS = 1000, KINDS = CODE_PTX + 1 };

/* For one number: where each of its tallies is, counted from 1, and the last module that added to it. */
typedef struct {
    struct Slot {
        uint32_t position;
        uint32_t module;
    } slot[ROLE_COUNT][KINDS][SUFFIX_COUNT];
} Slots;

Version image_isa(const StoredImage *image) {
    return (Version){{image->isa_major, image->isa_minor}, image->isa_major ? 2 : 0, NULL};
}

static int compare_tallies(const void *left, const void *right) {
    const Tally *a = left;
    const Tally *b = right;
    int order = a->role != b->role ? (int)a->role - (int)b->role : target_compare(a->target, b->target);
    return order ? order : (int)a->kind - (int)b->kind;
}

static void add_to(Tally *sum, const Tally *more) {
    sum->count += more->count;
    sum->modules += more->modules;
    sum->bytes += more->bytes;
    sum->isa = version_compare(more->isa, sum->isa) > 0 ? more->isa : sum->isa;
}

static void add_module(const Contents *contents, uint32_t index, Slots **by_number, TallyVec *tallies) {
    const Container *module = &contents->modules.at[index];
    for (uint32_t i = 0; i < module->image_count; i++) {
        const StoredImage *image = &contents->images.at[module->first_image + i];
        Slots **slots = &by_number[image->target.number];
        *slots = *slots ? *slots : ARENA_NEW(Slots);
        struct Slot *slot = &(*slots)->slot[module->role][image->kind][image->target.suffix];
        bool is_new_module = !slot->position || slot->module != index;
        Tally one = {module->role,  image->kind,  image->target,   1,
                     is_new_module, image->bytes, image_isa(image)};
        if (slot->position && slot->position <= tallies->len) {
            add_to(&tallies->at[slot->position - 1], &one);
        } else {
            VEC_PUSH(tallies, one);
            slot->position = (uint32_t)tallies->len;
        }
        slot->module = index;
    }
}

TallyVec tally_images(const Contents *contents) {
    Slots *by_number[NUMBERS] = {0};
    TallyVec tallies = {0};
    for (uint32_t i = 0; i < contents->modules.len; i++) {
        add_module(contents, i, by_number, &tallies);
    }
    VEC_EACH (Tally, tally, &tallies) {
        if (version_known(tally->isa)) {
            tally->isa = version_make(tally->isa.part[0], tally->isa.part[1]);
        }
    }
    VEC_SORT(&tallies, compare_tallies);
    return tallies;
}

TallyVec tally_roles(const TallyVec *tallies, Role first, Role last) {
    TallyVec chosen = {0};
    VEC_EACH (const Tally, tally, tallies) {
        if (tally->role >= first && tally->role <= last) {
            VEC_PUSH(&chosen, *tally);
            VEC_LAST(&chosen)->role = first;
        }
    }
    VEC_SORT(&chosen, compare_tallies);
    size_t kept = 0;
    VEC_EACH (const Tally, tally, &chosen) {
        if (kept && compare_tallies(&chosen.at[kept - 1], tally) == 0) {
            add_to(&chosen.at[kept - 1], tally);
        } else {
            chosen.at[kept++] = *tally;
        }
    }
    chosen.len = kept;
    return chosen;
}
