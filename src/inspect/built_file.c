#include "inspect/built_file.h"

/* With common code, and so many modules of their own for each of so many capabilities, a file is no ordinary
 * build that went wrong. One embedded module is enough, since only the file's own code can load it. */
enum { FEWEST_CAPABILITIES = 3, FEWEST_OWN_MODULES = 4 };
/* Numbers have at most three digits. */
enum { NUMBERS = 1000 };

static bool is_only_lto(const ModuleGroup *group) {
    VEC_EACH (const Image, image, &group->images) {
        if (image->kind != CODE_LTO) {
            return false;
        }
    }
    return true;
}

bool is_link_input(Role role) {
    return role == ROLE_RELOCATABLE || role == ROLE_INPUT;
}

/* Embedded LTO code is input to a link at run time, of which the file tells nothing. */
static bool is_judged(const FileFacts *facts, const ModuleGroup *group) {
    return group->role != ROLE_STUB && group->role != ROLE_RUNTIME &&
           !(group->role == ROLE_LINKED && facts->has_link_inputs) &&
           !(group->role == ROLE_EMBEDDED && is_only_lto(group));
}

CodeVec codes_of_images(const Policy *policy, const ImageVec *images) {
    CodeVec codes = {0};
    VEC_EACH (const Image, image, images) {
        VEC_PUSH(&codes, code_make(policy, image->kind, image->target, NULL));
    }
    codes_normalise(&codes);
    return codes;
}

/* The one capability that it has code for, or 0. Plain PTX is for later ones too. */
static int sole_number(const ModuleGroup *group) {
    int number = group->images.at[0].target.number;
    VEC_EACH (const Image, image, &group->images) {
        if (image->target.number != number ||
            (image->kind != CODE_SASS && image->target.suffix == SUFFIX_NONE)) {
            return 0;
        }
    }
    return number;
}

static int generations_in(const ModuleGroup *group) {
    bool has[NUMBERS / 10] = {false};
    int count = 0;
    VEC_EACH (const Image, image, &group->images) {
        count += !has[image->target.number / 10];
        has[image->target.number / 10] = true;
    }
    return count;
}

/* `span` is the most generations that a module has code for. */
static bool has_alternatives(const FileFacts *facts, int span) {
    size_t own[NUMBERS] = {FEWEST_OWN_MODULES};
    int capabilities = 0;
    VEC_EACH (const ModuleGroup *const, group, &facts->groups) {
        size_t *count = &own[sole_number(*group)];
        if (*count >= FEWEST_OWN_MODULES) {
            continue;
        }
        if ((*group)->role == ROLE_EMBEDDED) {
            *count += FEWEST_OWN_MODULES;
        } else if (span > 1) {
            *count += (*group)->count;
        }
        capabilities += *count >= FEWEST_OWN_MODULES;
    }
    return capabilities >= FEWEST_CAPABILITIES;
}

/* The modules that span the most generations are common, and so is what most of the file was built for,
 * however far a few other modules reach. Embedded ones count only where there are no others. All of them
 * must run, but where they are embedded and none spans generations: then each GPU has a set of its own, which
 * must be half as large as the largest. */
static void find_common_modules(FileFacts *facts) {
    bool is_all_embedded = true;
    VEC_EACH (const ModuleGroup *const, group, &facts->groups) {
        is_all_embedded &= (*group)->role == ROLE_EMBEDDED;
    }
    int *spans = arena_alloc(facts->groups.len * sizeof *spans);
    int widest = 0;
    for (size_t i = 0; i < facts->groups.len; i++) {
        const ModuleGroup *group = facts->groups.at[i];
        spans[i] = (group->role == ROLE_EMBEDDED) == is_all_embedded ? generations_in(group) : 0;
        if (spans[i] > widest) {
            widest = spans[i];
        }
    }
    size_t all = 0;
    size_t largest = 0;
    for (size_t i = 0; i < facts->judged.modules.len; i++) {
        Module *module = &facts->judged.modules.at[i];
        module->is_common = spans[i] == widest || (spans[i] > 1 && module->count * 2 > facts->modules);
        all += module->is_common ? module->count : 0;
        if (module->is_common && module->count > largest) {
            largest = module->count;
        }
    }
    facts->judged.chooses = has_alternatives(facts, widest);
    facts->judged.common_needed = is_all_embedded && widest == 1 ? (largest + 1) / 2 : all;
}

static void add_group(FileFacts *facts, const ModuleGroup *group) {
    GpuCode *judged = &facts->judged;
    if (is_judged(facts, group)) {
        VEC_PUSH(&judged->modules, (Module){group->images, group->count, is_link_input(group->role), false});
        VEC_PUSH(&facts->groups, group);
        facts->modules += group->count;
    } else if (group->role != ROLE_LINKED) {
        return;
    }
    VEC_EACH (const Image, image, &group->images) {
        VEC_PUSH(&judged->images, *image);
        if (group->role == ROLE_LINKED && image->kind == CODE_SASS) {
            VEC_PUSH(&judged->linked, *image);
        }
    }
}

FileFacts file_facts(const Rules *rules, Platform platform, const Toolkit *toolkit, const FileCode *code) {
    FileFacts facts = {.code = code, .judged = {.rules = rules, .platform = platform, .toolkit = toolkit}};
    facts.judged.links_loosely =
        toolkit && !code->links_are_empty &&
        version_compare(toolkit->entry.version, rules->policy->loose_links_until) <= 0;
    VEC_EACH (const ModuleGroup, group, &code->groups) {
        facts.has_link_inputs |= is_link_input(group->role);
    }
    VEC_EACH (const ModuleGroup, group, &code->groups) {
        add_group(&facts, group);
    }
    find_common_modules(&facts);
    return facts;
}

const char *why_unjudged(const FileFacts *facts) {
    const FileCode *code = facts->code;
    return facts->modules                       ? NULL
           : code->unknown_modules              ? "its GPU code is of a kind that is not known here"
           : count_modules(code, ROLE_EMBEDDED) ? "its GPU code is LTO code, to be linked at run time"
           : code->is_quick && code->groups.len ? "any kernels that it has are outside nvcc's sections"
                                                : NULL;
}
