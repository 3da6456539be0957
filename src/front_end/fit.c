#include "front_end/fit.h"

#include "arch/arch.h"

bool compiles_with_dlto(const Command *command) {
    return command->dlto_options.len && (command->has_cuda_source || command->has_ptx_source);
}

bool command_takes_targets_whole(const Command *command) {
    return command->single_output != NVCC_SWITCH || compiles_with_dlto(command);
}

static CodeVec lowest_ptx(const CodeVec *codes) {
    Target lowest = codes->at[0].from;
    VEC_EACH (const Code, code, codes) {
        lowest = target_compare(code->from, lowest) < 0 ? code->from : lowest;
    }
    CodeVec only = {0};
    VEC_PUSH(&only, (Code){CODE_PTX, lowest, lowest, NULL});
    return only;
}

CodeVec without_ptx(const CodeVec *codes) {
    CodeVec kept = {0};
    VEC_EACH (const Code, code, codes) {
        if (code->kind != CODE_PTX) {
            VEC_PUSH(&kept, *code);
        }
    }
    return kept;
}

/* As nvcc does for -dlto -arch=compute_X, PTX alone gets LTO code beside it. */
static CodeVec with_lto(const CodeVec *codes) {
    CodeVec converted = codes_for_lto(codes);
    for (size_t i = 0; i < codes->len && !without_ptx(codes).len; i++) {
        VEC_PUSH(&converted, (Code){CODE_LTO, codes->at[i].target, codes->at[i].from, NULL});
    }
    codes_normalise(&converted);
    return converted;
}

static const char *unless_single(const char *what, const CodeVec *codes) {
    if (codes->len == 1) {
        return NULL;
    }
    return str_format("%s takes exactly one real target, and here there %s", what,
                      codes->len ? str_format("are %s", codes_prose(codes)) : "is none");
}

/* Here -dlto must stay for the link, and beside it nvcc takes only a lone -arch. That cannot say a pair, and
 * with a suffix it compiles for the plain target too, which such sources may not survive. */
static const char *fit_lone_arch(const char *what, const CodeVec *codes, StrVec *flags) {
    CodeVec real = without_ptx(codes);
    const CodeVec *choices = real.len ? &real : codes;
    const Code *only = &choices->at[0];
    const char *problem = unless_single(what, choices);
    VEC_EACH (const Code, code, codes) {
        if (!problem && code->target.number != only->target.number) {
            problem =
                str_format("%s takes exactly one target, and here there are %s", what, codes_prose(codes));
        }
    }
    if (!problem && (code_is_pair(only) || only->target.suffix != SUFFIX_NONE)) {
        problem = str_format("%s takes only a plain target that is built from its own virtual one", what);
    }
    if (!problem) {
        VEC_PUSH(flags, str_format("-arch=%s", code_name(real.len ? CODE_SASS : CODE_PTX, only->target)));
    }
    return problem;
}

/* lto_ codes need -rdc=true, which the -dlto or -arch=lto_X that they replace only implied. */
static void make_way_for_lto(Command *command, StrVec *flags) {
    command_drop(command, &command->dlto_options);
    if (!command->relocatable) {
        command_drop(command, &command->rdc_options);
        bool was_device_w = command->rdc_options.len && command->rdc_options.at[0].option == NVCC_DEVICE_W;
        VEC_PUSH(flags, was_device_w ? "-dc" : "-rdc=true");
    }
}

const char *fit_codes(Command *command, const PlatformSyntax *syntax, const CodeVec *codes, StrVec *flags) {
    CodeVec fitted = *codes;
    const char *problem = NULL;
    bool is_ltoir = command->single_output == NVCC_LTOIR;
    if (!codes->len) {
        return NULL;
    }
    if (command->single_output == NVCC_PTX) {
        fitted = lowest_ptx(codes);
    } else if (compiles_with_dlto(command) && (is_ltoir || !command->stops_before_link)) {
        return fit_lone_arch(is_ltoir ? "-ltoir with -dlto" : "compiling and linking at once with -dlto",
                             codes, flags);
    } else if (command->single_output != NVCC_SWITCH) {
        fitted = is_ltoir ? codes_for_lto(codes) : *codes;
        fitted = without_ptx(&fitted);
        problem = unless_single(is_ltoir ? "-ltoir" : "-cubin", &fitted);
    } else if (compiles_with_dlto(command) ||
               (command->has_cuda_source && codes_have_kind(codes, CODE_LTO))) {
        fitted = compiles_with_dlto(command) ? with_lto(codes) : fitted;
        make_way_for_lto(command, flags);
    }
    StrVec words = problem ? (StrVec){0} : emit_nvcc(syntax, &fitted);
    str_vec_append(flags, &words);
    return problem;
}

bool is_cubin_of_several(const Command *command, const CodeVec *codes) {
    return command->single_output == NVCC_CUBIN && without_ptx(codes).len > 1;
}

static bool has_option(const Command *command, NvccOption option) {
    VEC_EACH (const Occurrence, occurrence, &command->arch_options) {
        if (occurrence->option == option) {
            return true;
        }
    }
    return false;
}

/* Beside -dlto, nvcc judges a mix of kinds by one of its codes, and which one depends on the spelling. */
static bool names_only_sass(const CodeVec *codes) {
    return !codes_have_kind(codes, CODE_PTX) && !codes_have_kind(codes, CODE_LTO);
}

static bool has_several_sources(const CodeVec *codes) {
    VEC_EACH (const Code, code, codes) {
        if (code->from.number != codes->at[0].from.number) {
            return true;
        }
    }
    return false;
}

/* What only some releases refuse, or what depends on which flag named a code, is left to nvcc. */
const char *own_flags_misfit(const Command *command, const CodeVec *codes) {
    bool names_each_code = has_option(command, NVCC_CODE) || !has_option(command, NVCC_ARCH);
    /* Given PTX, nvcc crashes instead of saying so. */
    if (codes->len && compiles_with_dlto(command) &&
        ((names_each_code && names_only_sass(codes)) ||
         (command->has_cuda_source && has_option(command, NVCC_GENCODE)))) {
        return "where it compiles, nvcc does not take -gencode or -code beside -dlto";
    }
    if (!command->has_cuda_source || !codes->len) {
        return NULL;
    }
    if (command->single_output == NVCC_PTX && has_several_sources(codes)) {
        return "this command makes one PTX file, and its flags name several virtual targets";
    }
    CodeVec real = without_ptx(codes);
    if (command->single_output == NVCC_CUBIN && real.len == 1 && codes->len > 1 && names_each_code) {
        return "-cubin takes exactly one code, and here there is PTX too";
    }
    return command->single_output == NVCC_CUBIN ? unless_single("-cubin", &real) : NULL;
}
