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

/* Embedded LTO code is input to a link at run time, of which the file tells nothing. */
bool group_is_judged(const FileFacts *facts, const ModuleGroup *group) {
    return group->role != ROLE_STUB && group->role != ROLE_RUNTIME &&
           !(group->role == ROLE_LINKED && facts->links.has_inputs) &&
           !(group->role == ROLE_EMBEDDED && is_only_lto(group));
}

bool group_is_loaded(const FileFacts *facts, const ModuleGroup *group) {
    return group_is_judged(facts, group) || group->role == ROLE_LINKED;
}

CodeVec codes_of_group(const Policy *policy, const ModuleGroup *group) {
    CodeVec codes = {0};
    VEC_EACH (const Image, image, &group->images) {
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

static bool has_alternatives(const FileFacts *facts) {
    size_t own[NUMBERS] = {FEWEST_OWN_MODULES};
    int capabilities = 0;
    VEC_EACH (const ModuleGroup, group, &facts->code->groups) {
        size_t *count = &own[sole_number(group)];
        if (group_is_judged(facts, group) && *count < FEWEST_OWN_MODULES) {
            *count += group->role == ROLE_EMBEDDED ? FEWEST_OWN_MODULES
                      : facts->common_span > 1     ? group->count
                                                   : 0;
            capabilities += *count >= FEWEST_OWN_MODULES;
        }
    }
    return capabilities >= FEWEST_CAPABILITIES;
}

static bool may_be_common(const FileFacts *facts, const ModuleGroup *group) {
    return group_is_judged(facts, group) && (group->role == ROLE_EMBEDDED) == facts->common_is_embedded;
}

/* What most of a file was built for is common too, however far a few other modules reach. */
static bool is_common(const FileFacts *facts, const ModuleGroup *group) {
    int span = may_be_common(facts, group) ? generations_in(group) : 0;
    return span == facts->common_span || (span > 1 && group->count * 2 > facts->modules);
}

/* All of it, but where it is embedded and no module spans generations. Then each GPU has a set of its own,
 * which must be half as large as the largest. */
static size_t common_needed(const FileFacts *facts) {
    size_t all = 0;
    size_t largest = 0;
    VEC_EACH (const ModuleGroup, group, &facts->code->groups) {
        size_t count = is_common(facts, group) ? group->count : 0;
        all += count;
        largest = count > largest ? count : largest;
    }
    return facts->common_is_embedded && facts->common_span == 1 ? (largest + 1) / 2 : all;
}

FileFacts file_facts(const Policy *policy, const GpuCode *code, const Toolkit *toolkit) {
    FileFacts facts = {.code = code,
                       .toolkit = toolkit,
                       .links = links_of(policy, code, toolkit),
                       .common_is_embedded = true};
    VEC_EACH (const ModuleGroup, group, &code->groups) {
        if (group_is_judged(&facts, group)) {
            facts.modules += group->count;
            facts.common_is_embedded &= group->role == ROLE_EMBEDDED;
        }
    }
    VEC_EACH (const ModuleGroup, group, &code->groups) {
        int span = may_be_common(&facts, group) ? generations_in(group) : 0;
        facts.common_span = span > facts.common_span ? span : facts.common_span;
    }
    facts.chooses = has_alternatives(&facts);
    facts.common_needed = common_needed(&facts);
    return facts;
}

const char *why_unjudged(const FileFacts *facts) {
    const GpuCode *code = facts->code;
    return facts->modules                       ? NULL
           : code->unknown_modules              ? "its GPU code is of a kind that is not known here"
           : count_modules(code, ROLE_EMBEDDED) ? "its GPU code is LTO code, to be linked at run time"
           : code->is_quick && code->groups.len ? "any kernels that it has are outside nvcc's sections"
                                                : NULL;
}

/* A relocatable module runs as a part of the linked image, if it had code to put into that. Where no linked
 * image fits, the driver links anew from the module's own. */
static Verdict judge_group(const Deployment *deployment, const FileFacts *facts, const ModuleGroup *group,
                           Image linked) {
    if (!linked.target.number || !is_link_input(group->role)) {
        return verdict_of(deployment, &group->images);
    }
    return verdict_of(deployment,
                      &(ImageVec){&linked, feeds_link(&facts->links, &group->images, linked.target), 0});
}

size_t count_running(const FileVerdict *verdict) {
    return verdict->running[RUNS_SASS] + verdict->running[RUNS_PTX];
}

/* A driver that cannot unpack an image is too old for the file, whatever else is in it. */
static Runs runs_in_spite_of(const FileFacts *facts, const FileVerdict *file, Obstacle obstacle,
                             size_t common) {
    bool is_foreign = facts->chooses && !common && count_running(file) * 2 < facts->modules;
    if (!count_running(file) || is_foreign || obstacle == OBSTACLE_DRIVER_TOO_OLD_FOR_ZSTD) {
        return RUNS_NO;
    }
    if (obstacle &&
        !(facts->chooses && obstacle == OBSTACLE_NO_KERNEL_IMAGE && common >= facts->common_needed)) {
        return RUNS_PARTIAL;
    }
    return file->running[RUNS_PTX] ? RUNS_PTX : RUNS_SASS;
}

FileVerdict judge_file(const Deployment *deployment, const FileFacts *facts) {
    Image linked =
        facts->links.results.len ? verdict_of(deployment, &facts->links.results).image : (Image){0};
    FileVerdict file = {0};
    Verdict refusal = {0};
    size_t common = 0;
    VEC_EACH (const ModuleGroup, group, &facts->code->groups) {
        if (!group_is_judged(facts, group)) {
            continue;
        }
        Verdict verdict = judge_group(deployment, facts, group, linked);
        if (verdict.runs != RUNS_NO) {
            file.running[verdict.runs] += group->count;
            file.verdict = file.verdict.is_unpromised ? file.verdict : verdict;
            common += facts->chooses && is_common(facts, group) ? group->count : 0;
        } else if (!file.refused || verdict.obstacle < refusal.obstacle ||
                   (verdict.obstacle == refusal.obstacle && group->count > file.refused->count)) {
            refusal = verdict;
            file.refused = group;
        }
    }
    Runs runs = runs_in_spite_of(facts, &file, refusal.obstacle, common);
    file.verdict = runs >= RUNS_PARTIAL ? refusal : file.verdict;
    file.verdict.runs = runs;
    return file;
}
