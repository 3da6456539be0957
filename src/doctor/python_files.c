#include "doctor/python_files.h"

#include <string.h>

#include "machine/machine.h"
#include "os/os.h"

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

/* NVIDIA's packages, for pip and for conda, are numbered like their toolkit. */
static void note_compiler(PythonEnvironment *environment, const char *name, const char *version) {
    static const struct {
        const char *start;
        const char *what;
    } kinds[] = {{"nvidia-cuda-nvrtc", "NVRTC"},
                 {"cuda-nvrtc", "NVRTC"},
                 {"nvidia-cuda-nvcc", "ptxas"},
                 {"cuda-nvcc-tools", "ptxas"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *rest = str_after(name, kinds[i].start);
        if (rest && (!*rest || str_after(rest, "-cu"))) {
            VEC_PUSH(&environment->compilers,
                     (BundledCompiler){kinds[i].what, name, version_leading(version)});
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
        size = os_read_at(file, at, block, size) ? size : 0;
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

/* Its library holds the words that torch.cuda.get_arch_list() returns. */
static void read_torch(const char *site, Distribution *torch) {
    static const char *const libraries[] = {"torch/lib/libtorch_python.so", "torch/lib/torch_python.dll"};
    const char *source = small_file(path_join(site, "torch/version.py"));
    const char *own = python_string_in(source, "__version__");
    const char *cuda = python_string_in(source, "cuda");
    torch->version = own ? own : torch->version;
    torch->cuda = version_leading(cuda ? cuda : "");
    torch->lacks_cuda = own && !cuda && !strstr(own, "+cu");
    for (size_t i = 0; i < COUNT_OF(libraries) && cuda && !torch->archs; i++) {
        torch->archs = string_in_file(path_join(site, libraries[i]), is_arch_list);
    }
}

/* "nvidia_cudnn_cu12-9.10.2.21.dist-info" */
static void read_distribution(PythonEnvironment *environment, const char *site, const char *entry) {
    const char *dash = strchr(entry, '-');
    if (!str_ends_with(entry, ".dist-info") || !dash || dash == strrchr(entry, '-')) {
        return;
    }
    StrVec words = str_split(str_lower(str_copy(entry, (size_t)(dash - entry))), "_.");
    const char *installer = small_file(path_join(path_join(site, entry), "INSTALLER"));
    Distribution found = {.name = str_join(&words, "-"),
                          .version = str_copy(dash + 1, strlen(dash + 1) - strlen(".dist-info")),
                          .is_from_conda = str_after(installer, "conda")};
    if (str_equal(found.name, "torch")) {
        read_torch(site, &found);
    }
    note_compiler(environment, found.name, found.version);
    VEC_PUSH(&environment->distributions, found);
}

/* "cuda-nvrtc-12.1.105-hd3aeb46_0.json" */
static void read_conda_record(PythonEnvironment *environment, const char *entry) {
    StrVec words = str_split(entry, "-");
    if (words.len > 2) {
        words.len -= 2;
        note_compiler(environment, str_join(&words, "-"), words.at[words.len]);
    }
}

/* Triton may have several, and takes the newest for the newest GPUs. */
static void read_triton(PythonEnvironment *environment, const char *site) {
    static const char *const folders[] = {"triton/backends/nvidia/bin", "triton/third_party/cuda/bin"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *folder = path_join(site, folders[i]);
        StrVec names = tree_names(folder);
        Version newest = {0};
        VEC_EACH (const char *, name, &names) {
            Version own = str_after(*name, "ptxas") ? release_in_program(path_join(folder, *name)) : newest;
            newest = version_compare(own, newest) > 0 ? own : newest;
        }
        if (version_known(newest)) {
            VEC_PUSH(&environment->compilers, (BundledCompiler){"ptxas", "triton", newest});
        }
    }
}

PythonEnvironment python_probe(void) {
    /* A virtual environment that is made inside a conda one takes its place. */
    const char *variable = os_getenv("VIRTUAL_ENV") ? "VIRTUAL_ENV" : "CONDA_PREFIX";
    PythonEnvironment environment = {.root = os_getenv(variable), .variable = variable};
    if (!environment.root) {
        return environment;
    }
    const char *site = site_packages(environment.root);
    environment.site = site;
    StrVec entries = tree_names(site);
    VEC_EACH (const char *, entry, &entries) {
        read_distribution(&environment, site, *entry);
    }
    StrVec records = tree_names(path_join(environment.root, "conda-meta"));
    VEC_EACH (const char *, record, &records) {
        read_conda_record(&environment, *record);
    }
    read_triton(&environment, site);
    return environment;
}
