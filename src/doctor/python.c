/* The active Python environment: what its files tell, and whether that runs here. None of its code is run. */
#include "doctor/internal.h"

#include <string.h>

static const char *small_file(const char *path) {
    Buf content = {0};
    if (os_stat(path).kind == OS_REGULAR) {
        file_read(path, 1 << 16, &content);
    }
    return buf_text(&content);
}

/* Of several Pythons, the newest: an upgrade leaves the old one's folder behind. */
static const char *site_packages(const char *root) {
    const char *found = path_join(path_join(root, "Lib"), "site-packages");
    const char *lib = path_join(root, "lib");
    Version newest = {0};
    StrVec names = tree_names(lib);
    VEC_EACH (const char *, name, &names) {
        Version version = version_leading(str_after(*name, "python") ? str_after(*name, "python") : "");
        const char *folder = path_join(path_join(lib, *name), "site-packages");
        if (version_compare(version, newest) > 0 && os_stat(folder).kind == OS_FOLDER) {
            found = folder;
            newest = version;
        }
    }
    return found;
}

const char *python_string_in(const char *source, const char *name) {
    StrVec lines = str_split(source, "\r\n");
    VEC_EACH (const char *, line, &lines) {
        const char *rest = str_after(*line, name);
        const char *value = rest && *rest && strchr(" :=", *rest) ? strchr(rest, '=') : NULL;
        value = value ? str_trim(value + 1) : "";
        if (*value == '\'' || *value == '"') {
            return str_copy(value + 1, strcspn(value + 1, "'\""));
        }
    }
    return NULL;
}

static void note_compiler(const Packages *packages, PythonEnvironment *environment, const char *name,
                          const char *version) {
    VEC_EACH (const BundledCompiler, compiler, &packages->compilers) {
        const char *rest = compiler->folder ? NULL : str_after(name, compiler->package);
        if (rest && (!*rest || str_after(rest, "-cu"))) {
            VEC_PUSH(&environment->compilers,
                     (PythonCompiler){compiler->name, name, version_leading(version)});
        }
    }
}

/* The first C string in a binary file that passes the test; null where there is none. */
static const char *string_in_file(const char *path, bool (*test)(const char *)) {
    enum { BLOCK = 1 << 20, OVERLAP = 1 << 10 };
    OsFileInfo info = os_stat(path);
    OsFile *file = info.kind == OS_REGULAR ? os_open(path) : NULL;
    if (!file) {
        return NULL;
    }
    char *block = arena_alloc(BLOCK + 1);
    const char *found = NULL;
    for (uint64_t at = 0; at < info.size && !found; at += BLOCK - OVERLAP) {
        size_t size = info.size - at < BLOCK ? (size_t)(info.size - at) : BLOCK;
        if (!os_read_at(file, at, block, size)) {
            size = 0;
        }
        block[size] = '\0';
        /* A string that the edge of a block cuts is whole in the other block. */
        const char *end = block + (size == BLOCK ? BLOCK - OVERLAP + 1 : size);
        for (const char *text = at ? block + strlen(block) + 1 : block; text < end && !found;
             text += strlen(text) + 1) {
            found = *text && test(text) ? text : NULL;
        }
    }
    os_close(file);
    return found;
}

static bool names_release(const char *text) {
    return version_known(nvcc_version_in(text));
}

/* The program holds the words that its --version prints. */
static Version release_in_program(const char *path) {
    const char *text = string_in_file(path, names_release);
    return text ? nvcc_version_in(text) : (Version){0};
}

static bool is_arch_list(const char *text) {
    StrVec words = str_after(text, "sm_") || str_after(text, "compute_") ? str_split(text, " ") : (StrVec){0};
    VEC_EACH (const char *, word, &words) {
        const char *number = str_after(*word, "sm_") ? str_after(*word, "sm_") : str_after(*word, "compute_");
        if (!number || !char_is_digit(*number)) {
            return false;
        }
    }
    return words.len;
}

static void read_framework(const Framework *framework, const char *folder, Distribution *found) {
    const char *source = small_file(path_join(folder, framework->version_file));
    const char *own = python_string_in(source, "__version__");
    const char *cuda = python_string_in(source, "cuda");
    if (own) {
        found->version = own;
    }
    found->cuda = version_leading(cuda ? cuda : "");
    found->lacks_cuda = own && !cuda && !strstr(own, "+cu");
    for (size_t i = 0; i < framework->libraries.len && cuda && !found->archs; i++) {
        found->archs = string_in_file(path_join(folder, framework->libraries.at[i]), is_arch_list);
    }
}

/* "NAME_cu12-9.10.2.21.dist-info" */
static void read_distribution(const Packages *packages, PythonEnvironment *environment, const char *entry) {
    const char *dash = strchr(entry, '-');
    if (!str_ends_with(entry, ".dist-info") || !dash || dash == strrchr(entry, '-')) {
        return;
    }
    const char *installer = small_file(path_join(path_join(environment->folder, entry), "INSTALLER"));
    Distribution found = {.name = normal_name(str_copy(entry, (size_t)(dash - entry))),
                          .version = str_copy(dash + 1, strlen(dash + 1) - strlen(".dist-info")),
                          .is_from_conda = str_after(installer, "conda")};
    if (str_equal(found.name, packages->framework.name)) {
        read_framework(&packages->framework, environment->folder, &found);
    }
    note_compiler(packages, environment, found.name, found.version);
    VEC_PUSH(&environment->distributions, found);
}

/* "LONG-NAME-12.1.105-hd3aeb46_0.json" */
static void read_conda_record(const Packages *packages, PythonEnvironment *environment, const char *entry) {
    StrVec words = str_split(entry, "-");
    if (words.len > 2) {
        words.len -= 2;
        note_compiler(packages, environment, str_join(&words, "-"), words.at[words.len]);
    }
}

/* A package may have several, and takes the newest for the newest GPUs. */
static void read_programs(const BundledCompiler *compiler, PythonEnvironment *environment) {
    const char *folder = path_join(environment->folder, compiler->folder);
    StrVec names = tree_names(folder);
    Version newest = {0};
    VEC_EACH (const char *, name, &names) {
        Version own =
            str_after(*name, compiler->name) ? release_in_program(path_join(folder, *name)) : newest;
        if (version_compare(own, newest) > 0) {
            newest = own;
        }
    }
    if (version_known(newest)) {
        VEC_PUSH(&environment->compilers, (PythonCompiler){compiler->name, compiler->package, newest});
    }
}

PythonEnvironment python_probe(const Packages *packages) {
    /* A virtual environment that is made inside a conda one takes its place. */
    const char *variable = os_getenv("VIRTUAL_ENV") ? "VIRTUAL_ENV" : "CONDA_PREFIX";
    PythonEnvironment environment = {.root = os_getenv(variable), .variable = variable};
    if (!environment.root) {
        return environment;
    }
    environment.folder = site_packages(environment.root);
    StrVec entries = tree_names(environment.folder);
    VEC_EACH (const char *, entry, &entries) {
        read_distribution(packages, &environment, *entry);
    }
    StrVec records = tree_names(path_join(environment.root, "conda-meta"));
    VEC_EACH (const char *, record, &records) {
        read_conda_record(packages, &environment, *record);
    }
    VEC_EACH (const BundledCompiler, compiler, &packages->compilers) {
        if (compiler->folder) {
            read_programs(compiler, &environment);
        }
    }
    return environment;
}

static void warn_of_other_toolkit(const char *name, Version cuda, const Toolkit *toolkit, Diags *diags) {
    if (toolkit && version_known(cuda) && cuda.part[0] != toolkit->entry.version.part[0]) {
        diag_warning(diags, DIAG_TOOLKIT_MISMATCH,
                     "%s was built with CUDA %s, so it builds no extension with the nvcc of %s", name,
                     cuda.text, toolkit->name)
            ->help = str_format("point CUDA_HOME at a toolkit of CUDA %d, or install a %s for CUDA %d",
                                cuda.part[0], name, toolkit->entry.version.part[0]);
    }
}

static void judge_bundled_compiler(const PackageQuestion *question, const PythonCompiler *compiler,
                                   Diags *diags) {
    Diags found = {0};
    VEC_EACH (const Machine, machine, &question->machines) {
        Version first = gpu_first_toolkit(question->settings->policy, machine->gpu.number);
        if (version_known(compiler->cuda) && version_compare(compiler->cuda, first) < 0) {
            diag_warning(&found, DIAG_TOO_NEW, "the %s in %s is from CUDA %d.%d, which cannot compile for %s",
                         compiler->name, compiler->package, compiler->cuda.part[0], compiler->cuda.part[1],
                         gpu_prose(&machine->gpu))
                ->help = str_format("update it, or the framework that brings it, to one for CUDA %s or newer",
                                    first.text);
        }
    }
    diags_append_new(diags, &found);
}

PythonAnswer judge_python(const PackageQuestion *question, const PythonEnvironment *environment,
                          const Toolkit *toolkit) {
    const char *framework = question->packages->framework.name;
    PythonAnswer answer = {0};
    VEC_EACH (const Package, package, &question->packages->packages) {
        VEC_EACH (const Distribution, distribution, &environment->distributions) {
            if (is_distribution_of(package, distribution->name)) {
                VEC_PUSH(&answer.frameworks, judge_distribution(question, distribution, &answer.diags));
                if (!version_known(answer.framework_cuda) && str_equal(distribution->name, framework)) {
                    answer.framework_cuda = VEC_LAST(&answer.frameworks)->cuda;
                }
            }
        }
    }
    warn_of_other_toolkit(framework, answer.framework_cuda, toolkit, &answer.diags);
    VEC_EACH (const PythonCompiler, compiler, &environment->compilers) {
        judge_bundled_compiler(question, compiler, &answer.diags);
    }
    return answer;
}
