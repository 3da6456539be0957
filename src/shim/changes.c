#include "shim/shim.h"

#include "arch/arch.h"
#include "os/os.h"
#include "verdict/verdict.h"

static const char *resolved(const ShimQuestion *question, const SourceVec *list, bool may_minimise,
                            Diags *diags) {
    BuildQuestion build = {.request = question->request, .list = *list};
    build.request.choices.minimal &= may_minimise;
    Resolution resolution = resolve_list(&build.request, list, diags);
    if (!resolution.valid) {
        FixVec fixes = find_list_fixes(
            &(ListSearch){.build = build, .toolkits = toolkits_of_one(question->request.toolkit)});
        add_help(diags, fixes_prose(&fixes, NULL, NULL));
    }
    return resolution.codes.len ? codes_prose(&resolution.codes) : "nvcc's default";
}

StrVec judge_shim(const ShimQuestion *question, Diags *diags) {
    static const char *const lacks[] = {"is an error", "is left out", "gives way to the nearest that it has"};
    const Request *request = &question->request;
    SourceVec unflagged = question->default_list;
    SourceVec native = list_of("-arch=", "native");
    StrVec changes = {0};
    if (question->override.len) {
        VEC_PUSH(&changes,
                 str_format("every command builds %s, but keeps its own a and f targets",
                            resolved(question, &question->override, question->minimises_override, diags)));
        return changes;
    }
    if (unflagged.len) {
        VEC_PUSH(&changes,
                 str_format("a command without targets builds %s, from %s",
                            resolved(question, &unflagged, true, diags), source_origin(&unflagged.at[0])));
    }
    /* A GPU that the toolkit lacks is no fault until a build asks for it. */
    Diags ignored = {0};
    if (request->native.why_none ? request->native_fallback.len > 0
                                 : resolve_list(request, &native, &ignored).valid) {
        VEC_PUSH(&changes, str_format("-arch=native builds %s", resolved(question, &native, false, diags)));
    }
    if (request->ptx != PTX_LISTED || request->choices.minimal) {
        VEC_PUSH(&changes, "a command's own flags are not cut or given PTX; --override replaces them");
    }
    VEC_PUSH(&changes,
             str_format("a target that %s lacks %s", request->toolkit->name, lacks[request->unsupported]));
    return changes;
}

bool judge_shim_layout(const char *nvcc, const NvccLayout *layout, Diags *diags) {
    if (!layout->program) {
        diag_error(diags, DIAG_NO_NVCC, "%s stands for another nvcc, and its dry run does not say which",
                   nvcc)
            ->help = "name the real one with --nvcc";
    } else if (layout->lacks_headers) {
        diag_warning(diags, DIAG_HOST_COMPILER, "a dry run of %s fails, so the shim has no include or lib64",
                     nvcc)
            ->help =
            "put a host compiler on PATH, or its -ccbin in NVCC_PREPEND_FLAGS, and make the shim again";
    }
    return layout->program;
}

void judge_new_shim(const char *failure, bool was_different, Diags *diags) {
    if (failure) {
        diag_error(diags, DIAG_SHIM, "the shim does not work: %s", failure);
    } else if (was_different) {
        diag_warning(diags, DIAG_SHIM, "the shim that was there differed, and a build does not notice that")
            ->help = "build from clean";
    }
}

void judge_shim_as_nvcc(const char *nvcc, Diags *diags) {
    const Shim *shim = nvcc ? shim_read(nvcc) : NULL;
    if (shim && shim->override) {
        diag_warning(diags, DIAG_SHIM, "%s is a shim, and builds \"%s\" in place of these targets", nvcc,
                     str_brief(shim->override))
            ->help =
            str_format("to build them, use %s, or make the shim again without --override", shim->nvcc);
    }
}

bool judge_shim_toolkit(const Shim *shim, const char *path, Version now, const char *failure, Diags *diags) {
    if (!failure && str_equal(now.text, shim->cuda)) {
        return true;
    }
    const char *words[] = {"nvcc-arch", "shim", path_parent(path_parent(path))};
    Diag *diag = diag_error(diags, DIAG_SHIM, "this shim was made for CUDA %s, and that toolkit has %s",
                            shim->cuda, failure ? "gone" : "changed");
    diag->note = failure ? failure : str_format("%s is now CUDA %s", shim->nvcc, now.text);
    const char *variable =
        shim->default_list ? str_format(" with CUDAARCHS set to \"%s\"", shim->default_list) : "";
    diag->help = str_format("make it again%s, and build from clean: %s %s --nvcc NVCC", variable,
                            os_traits.command_line(&(StrVec){words, COUNT_OF(words), 0}), shim->remake);
    return false;
}

static IntVec gpus_in(const char *names) {
    IntVec numbers = {0};
    TargetVec targets = nvcc_targets_in(names, "");
    VEC_EACH (const Target, target, &targets) {
        VEC_PUSH(&numbers, target->number);
    }
    return numbers;
}

bool shim_minimises_override(const Shim *shim) {
    return shim->minimal && str_equal(shim->minimal, "--minimal");
}

const Settings *shim_context(const Shim *shim, Diags *diags) {
    const Policy *policy = policy_load(shim->policy_file, buf_text(&shim->policy), shim->policy.len, diags);
    Rules *rules = policy ? rules_read(policy, diags) : NULL;
    if (!rules) {
        return NULL;
    }
    rules->fleet = gpus_in(shim->fleet);
    Settings *settings = ARENA_NEW(Settings);
    *settings = (Settings){
        .rules = rules,
        .policy = policy,
        .platform = (Platform)platform_of_word(os_traits.platform),
        .unsupported = (UnsupportedMode)str_index(unsupported_words, shim->unsupported),
        .minimal = shim->minimal ? shim_minimises_override(shim) : policy->minimal,
        .ptx = (PtxMode)str_index(ptx_words, shim->ptx),
        .native_fallback = shim->native_fallback
                               ? list_of("the shim's --native-fallback=", shim->native_fallback)
                               : policy->native_fallback,
    };
    return settings;
}

const Toolkit *shim_toolkit(const Shim *shim, const Policy *policy, Diags *diags) {
    return toolkit_of_version(policy, version_leading(shim->cuda), nvcc_targets_in(shim->targets, ""), diags);
}

NativeGpus shim_native_gpus(const Shim *shim) {
    return (NativeGpus){.numbers = gpus_in(shim->native), .why_none = shim->why_no_gpu};
}
