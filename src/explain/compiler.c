/* `explain msvc-1944`, which is also how the MSVC toolchain file asks. */
#include "cli/cli.h"
#include "explain/internal.h"
#include "machine/machine.h"

static bool add_fit(Page *page, const Options *options, const HostCompiler *compiler) {
    FoundToolkit found = find_toolkit(page->settings->policy, options, &page->out->diags);
    if (!found.toolkit) {
        return false;
    }
    CompilerFit fit =
        judge_compiler_fit(found.toolkit, host_config_range(found.nvcc.path, compiler->kind), compiler);
    const char *answer = !range_known(fit.range) ? "unknown" : fit.is_accepted ? "yes" : "no";
    TABLE_ROW(&page->facts, str_format("%s takes it", found.toolkit->name),
              range_known(fit.range) ? str_format("%s (%s)", answer, range_prose(fit.range)) : answer);
    Json *json = &page->out->json;
    json_string(json, "cuda", found.toolkit->entry.version.text);
    json_string(json, "accepted", answer);
    json_string(json, "min", fit.range.low.text);
    json_string(json, "max", fit.range.high.text);
    json_strings(json, "other_toolkits", &fit.other_toolkits);
    return true;
}

Status explain_compiler(Page *page, const Options *options, const HostCompiler *compiler) {
    StrVec toolkits = toolkits_for_compiler(page->settings->policy, compiler);
    json_string(&page->out->json, "kind", "compiler");
    json_strings(&page->out->json, "toolkits", &toolkits);
    TABLE_ROW(&page->facts, "toolkits that take it",
              toolkits.len ? str_join(&toolkits, " ") : "none is known");
    page->title = str_format("%s %s", compiler_words[compiler->kind], compiler->version.text);
    bool names_toolkit = option_value(options, OPTION_CUDA) || option_value(options, OPTION_NVCC);
    return !names_toolkit || add_fit(page, options, compiler) ? STATUS_YES : STATUS_UNSURE;
}
