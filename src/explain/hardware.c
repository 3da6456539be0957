#include "arch/arch.h"
#include "explain/internal.h"

static const char *or_unknown(const char *text) {
    return text ? text : "unknown";
}

static void add_capability(Page *page, const char *kind, const Architecture *architecture) {
    const char *cc = target_dotted(target_plain(architecture->number));
    TABLE_ROW(&page->facts, "compute capability", cc);
    TABLE_ROW(&page->facts, "family",
              str_format("%s%s", or_unknown(architecture->family), architecture->tegra ? " (Tegra)" : ""));
    json_string(&page->out->json, "kind", kind);
    json_string(&page->out->json, "cc", cc);
    json_string(&page->out->json, "family", architecture->family);
}

static void add_toolkits(Page *page, Version first, const ToolkitEntry *last) {
    Range range = {.low = first};
    if (last && last != VEC_LAST(&page->settings->policy->toolkits)) {
        range.high = last->version;
    }
    TABLE_ROW(&page->facts, "toolkits",
              range_known(range) ? str_format("CUDA %s", range_prose(range)) : "unknown");
    json_string(&page->out->json, "first_cuda", range.low.text);
    json_string(&page->out->json, "last_cuda", range.high.text);
}

static void add_drivers(Page *page, const Architecture *architecture) {
    Range range = drivers_of_gpu(page->settings->policy, architecture->number);
    TABLE_ROW(&page->facts, "drivers", architecture->tegra ? "the one in JetPack" : range_prose(range));
    json_string(&page->out->json, "first_driver", range.low.text);
    json_string(&page->out->json, "last_driver", range.high.text);
}

static void add_renumbering(Page *page, const Architecture *architecture) {
    const Policy *policy = page->settings->policy;
    int other = architecture->was ? architecture->was : architecture->becomes;
    Lifetime lifetime = target_lifetime(policy, target_plain(other));
    if (lifetime.first) {
        TABLE_ROW(&page->facts, "other number",
                  str_format("%d in %s", other, lifetime_prose(policy, lifetime)));
    }
}

static const char *gpus_served(const Policy *policy, Target target,
                               bool (*runs_on)(const Policy *, Target, int)) {
    StrVec capabilities = {0};
    VEC_EACH (const Architecture, gpu, &policy->architectures) {
        if (!gpu->unlisted && runs_on(policy, target, gpu->number)) {
            VEC_PUSH(&capabilities, target_dotted(target_plain(gpu->number)));
        }
    }
    return capabilities.len ? str_join(&capabilities, ", ") : "no known GPU";
}

static void add_list(Page *page, Target target) {
    const char *name = target_name(target);
    TABLE_ROW(&page->facts, "list to use", str_format("%s, or %s-real for SASS alone", name, name));
    json_string(&page->out->json, "list", name);
}

void explain_target(Page *page, Target target) {
    const Policy *policy = page->settings->policy;
    Architecture architecture = policy_architecture_or_blank(policy, target.number);
    add_capability(page, "target", &architecture);
    TABLE_ROW(&page->facts, "such as", or_unknown(architecture.such_as));
    add_toolkits(page, target_first_toolkit(policy, target), target_lifetime(policy, target).last);
    add_renumbering(page, &architecture);
    add_drivers(page, &architecture);
    TABLE_ROW(&page->facts, "its SASS runs on", gpus_served(policy, target, sass_runs_on));
    TABLE_ROW(&page->facts, "its PTX runs on",
              target.suffix ? gpus_served(policy, target, ptx_runs_on)
                            : str_format("%s and every newer GPU",
                                         target_dotted(target_plain(architecture.virtual_number))));
    add_list(page, target);
    page->title = code_name(CODE_SASS, target);
}

void explain_gpu(Page *page, const Gpu *gpu) {
    const Policy *policy = page->settings->policy;
    Architecture architecture = policy_architecture_or_blank(policy, gpu->number);
    Target target = target_plain(gpu->number);
    add_capability(page, "gpu", &architecture);
    add_toolkits(page, gpu_first_toolkit(policy, gpu->number), target_lifetime(policy, target).last);
    add_renumbering(page, &architecture);
    add_drivers(page, &architecture);
    add_list(page, target);
    add_wheels(page, gpu);
    page->title = gpu->name;
}

void explain_family(Page *page, const Family *family) {
    const Policy *policy = page->settings->policy;
    StrVec members = {0};
    VEC_EACH (const int, number, &family->members) {
        Target target = target_plain(*number);
        Lifetime lifetime = target_lifetime(policy, target);
        VEC_PUSH(&members, target_name(target));
        TABLE_ROW(&page->facts, code_name(CODE_SASS, target),
                  policy_architecture_or_blank(policy, *number).such_as,
                  lifetime.first ? lifetime_prose(policy, lifetime) : "no toolkit");
    }
    json_string(&page->out->json, "kind", "family");
    json_strings(&page->out->json, "members", &members);
    page->title = family->name;
}
