#include "cli/cli.h"

static Status run(const Options *options, Output *out) {
    const Rules *rules = expect_operands(options, 0, 0, &out->diags) ? load_rules(NULL, &out->diags) : NULL;
    if (!rules) {
        return STATUS_UNSURE;
    }
    const Policy *policy = rules->policy;
    const char *oldest = policy->toolkits.at[0].version.text;
    const char *newest = VEC_LAST(&policy->toolkits)->version.text;
    buf_printf(&out->text, "nvcc-arch %s\nits policy covers CUDA %s to %s\n", NVCC_ARCH_VERSION, oldest,
               newest);
    json_string(&out->json, "version", NVCC_ARCH_VERSION);
    json_string(&out->json, "oldest_cuda", oldest);
    json_string(&out->json, "newest_cuda", newest);
    return STATUS_YES;
}

const CliCommand version_command = {
    .name = "version",
    .run = run,
    .operands = "",
    .summary = "the version of nvcc-arch",
    .details = "`nvcc-arch --version` is nvcc's, as build systems expect of a compiler.\n",
};
