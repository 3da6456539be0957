#include "inspect/links.h"

#include "arch/arch.h"

bool is_link_input(Role role) {
    return role == ROLE_RELOCATABLE || role == ROLE_INPUT;
}

Links links_of(const Policy *policy, const GpuCode *code, const Toolkit *toolkit) {
    Links links = {.policy = policy};
    links.is_loose = toolkit && !code->links_are_empty &&
                     version_compare(toolkit->entry.version, policy->loose_links_until) <= 0;
    VEC_EACH (const ModuleGroup, group, &code->groups) {
        links.has_inputs |= is_link_input(group->role);
        VEC_EACH (const Image, image, &group->images) {
            if (group->role == ROLE_LINKED && image->kind == CODE_SASS) {
                VEC_PUSH(&links.results, *image);
            }
        }
    }
    return links;
}

static bool image_feeds(const Links *links, const Image *image, Target linked) {
    bool is_sass = image->kind == CODE_SASS;
    if (image->target.suffix == SUFFIX_A && linked.suffix != SUFFIX_A && !(is_sass && links->is_loose)) {
        return false;
    }
    return is_sass ? sass_runs_on(links->policy, image->target, linked.number)
                   : ptx_runs_on(links->policy, image->target, linked.number);
}

bool feeds_link(const Links *links, const ImageVec *images, Target linked) {
    VEC_EACH (const Image, image, images) {
        if (image_feeds(links, image, linked)) {
            return true;
        }
    }
    return false;
}
