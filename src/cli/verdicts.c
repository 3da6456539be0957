#include "cli/cli.h"

const char *verdict_brief(const Verdict *verdict) {
    if (verdict->runs == RUNS_NO) {
        return str_format("no: %s", verdict_code(verdict));
    }
    return str_format("%s %s", verdict->runs == RUNS_SASS ? "SASS" : "PTX",
                      code_name(verdict->image.kind, verdict->image.target));
}

void json_open_verdict(Json *json, const Deployment *deployment, const Gpu *gpu, const Verdict *verdict) {
    json_open_object(json, NULL);
    json_string(json, "gpu", gpu->name);
    json_string(json, "cc", target_dotted(target_plain(gpu->number)));
    json_string(json, "cuda", deployment->toolkit ? deployment->toolkit->entry.version.text : NULL);
    json_string(json, "driver", deployment->driver.version.text);
    json_string(json, "runs", runs_words[verdict->runs]);
    json_string(json, "reason", verdict->obstacle ? verdict_code(verdict) : NULL);
}
