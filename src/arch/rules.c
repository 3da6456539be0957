#include "arch/arch.h"

enum { PROFILE_DEPTH_LIMIT = 32 };

typedef struct {
    const Policy *policy;
    Diags *diags;
    Map heights; /* of the profiles that are done; as pointers to int */
    StrVec path;
} ProfileWalk;

static int profile_height(ProfileWalk *walk, const Profile *profile);

typedef VEC(const Profile *) ProfileRefs;

static ProfileRefs profiles_in(const Policy *policy, const SourceVec *list) {
    Arena *scratch = scratch_begin();
    Diags ignored = {0};
    ItemVec items = {0};
    items_parse(list, &items, &ignored);
    scratch_leave(scratch);
    ProfileRefs profiles = {0};
    VEC_EACH (Item *const, item, &items) {
        const Profile *profile = (*item)->kind == ITEM_NAME ? policy_profile(policy, (*item)->name) : NULL;
        if (profile) {
            VEC_PUSH(&profiles, profile);
        }
    }
    scratch_free(scratch);
    return profiles;
}

static int list_height(ProfileWalk *walk, const SourceVec *list) {
    ProfileRefs inner = profiles_in(walk->policy, list);
    int highest = 0;
    VEC_EACH (const Profile *const, profile, &inner) {
        int height = profile_height(walk, *profile);
        if (height < 0) {
            return -1;
        }
        highest = height > highest ? height : highest;
    }
    return highest;
}

/* How many profiles deep this one goes; -1 after an error. */
static int profile_height(ProfileWalk *walk, const Profile *profile) {
    const char *name = profile->key->text;
    const int *known = map_get(&walk->heights, name);
    if (str_vec_has(&walk->path, name)) {
        node_error(walk->diags, profile->key, "profiles form a loop: %s -> %s", str_join(&walk->path, " -> "),
                   name);
        return -1;
    }
    if (walk->path.len + (size_t)(known ? *known : 1) > PROFILE_DEPTH_LIMIT) {
        node_error(walk->diags, profile->key, "profiles nest deeper than the limit of %d",
                   PROFILE_DEPTH_LIMIT);
        return -1;
    }
    if (known) {
        return *known;
    }
    int *height = ARENA_NEW(int);
    VEC_PUSH(&walk->path, name);
    VEC_EACH (const ProfileChoice, choice, &profile->choices) {
        int below = list_height(walk, &choice->archs);
        if (below < 0) {
            return -1;
        }
        *height = below + 1 > *height ? below + 1 : *height;
    }
    walk->path.len--;
    map_put(&walk->heights, name, height);
    return *height;
}

/* A profile that a list could not name would be passed over in silence. */
static bool is_usable_name(const char *name) {
    Diags ignored = {0};
    ItemVec items = {0};
    SourceVec list = list_of("", name);
    return items_parse(&list, &items, &ignored) && items.at[0]->kind == ITEM_NAME &&
           str_equal(items.at[0]->name, name);
}

static void check_profiles(const Policy *policy, Diags *diags) {
    ProfileWalk walk = {.policy = policy, .diags = diags};
    VEC_EACH (Profile *const, profile, &policy->profiles) {
        const Node *key = (*profile)->key;
        if (!is_usable_name(key->text)) {
            node_error(diags, key, "a list cannot name the profile \"%s\"", str_brief(key->text))->help =
                "choose one word that is not a keyword, target or range";
        } else if (profile_height(&walk, *profile) < 0) {
            return;
        }
    }
}

Rules *rules_read(const Policy *policy, Diags *diags) {
    size_t errors_before = diags_errors(diags);
    Rules *rules = ARENA_NEW(Rules);
    rules->policy = policy;
    rules->catalogue = ARENA_NEW(Catalogue);
    rules->allow = filter_parse(rules, &policy->allow, FILTER_OF_POLICY, diags);
    VEC_EACH (const Advisory, advisory, &policy->advisories) {
        Filter archs = filter_parse(rules, &advisory->when.archs, FILTER_OF_POLICY, diags);
        VEC_PUSH(&rules->advisories, (AdvisoryRule){advisory, archs});
    }
    check_profiles(policy, diags);
    return diags_errors(diags) == errors_before ? rules : NULL;
}

bool advisory_concerns(const Advisory *advisory, Platform platform, const Toolkit *toolkit) {
    const Condition *when = &advisory->when;
    return (!when->platforms || when->platforms & 1U << platform) &&
           (!when->cuda.len || (toolkit && ranges_hold(&when->cuda, toolkit->release)));
}

Diag *advisory_report(const Advisory *advisory, Diags *diags) {
    Level level = advisory->level == ADVISORY_ERROR ? LEVEL_ERROR : LEVEL_WARNING;
    Diag *diag = diag_add(diags, level, DIAG_ADVISORY, "%s", advisory->message);
    diag->code = advisory->id;
    diag->help = advisory->help;
    return diag;
}
