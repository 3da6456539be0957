#include "shim/parts.h"

#include "os/os.h"

/* The shim's bin comes first on PATH, and a toolkit may share its own with a conda environment's Python or
 * with all of /usr. So only these are taken from it. */
static const char *const toolkit_programs[] = {
    "__nvcc_device_query",
    "bin2c",
    "compute-sanitizer",
    "crt",
    "cu++filt",
    "cuda-gdb",
    "cudafe++",
    "cuobjdump",
    "fatbinary",
    "nvcc.profile",
    "nvdisasm",
    "nvlink",
    "nvprune",
    "ptxas",
    "tileiras",
    NULL,
};

/* How the names of a toolkit's headers begin, and those of its libraries after "lib". Only these are taken
 * from a system's own folders, which as a whole would hide a project's libraries and break `-isystem`. */
static const char *const toolkit_stems[] = {
    "cub",        "cuda",   "cufft", "cufile", "culibos", "cupti", "curand", "cusolver", "cusparse", "npp",
    "nvToolsExt", "nvjpeg", "nvml",  "nvrtc",  "nvtx",    "nvvm",  "stubs",  "thrust",   NULL};

/* Those would make the shim pass for a Python environment. */
static const char *const never_linked[] = {"bin", "conda-meta", "pyvenv.cfg", SHIM_RECORD, NULL};

static Buf buf_of(const char *text) {
    Buf content = {0};
    buf_add(&content, text);
    return content;
}

/* Of two parts with one name, the first holds. */
static void add_part(PartVec *parts, Part part) {
    VEC_EACH (const Part, earlier, parts) {
        if (str_equal(earlier->name, part.name)) {
            return;
        }
    }
    VEC_PUSH(parts, part);
}

static void add_link(PartVec *parts, const char *folder, Part link) {
    if (link.target && !path_same_file(link.target, folder)) {
        add_part(parts, link);
    }
}

static void add_programs(PartVec *parts, const char *folder, const char *bin) {
    StrVec programs = tree_names(bin);
    VEC_EACH (const char *, name, &programs) {
        if (str_index(toolkit_programs, path_program_name(*name)) >= 0) {
            add_link(parts, folder, (Part){.name = path_join("bin", *name), .target = path_join(bin, *name)});
        }
    }
}

static void add_toolkit(PartVec *parts, const char *folder, const NvccLayout *layout) {
    /* Builds expect these where NVIDIA's installer has them, and conda-forge keeps them further down. */
    bool is_shared = layout->shared_bin != NULL;
    add_link(parts, folder, (Part){.name = "include", .target = layout->headers, .is_selective = is_shared});
    add_link(parts, folder, (Part){.name = "lib64", .target = layout->libraries, .is_selective = is_shared});
    StrVec names = tree_names(layout->root);
    VEC_EACH (const char *, name, &names) {
        if (**name != '.' && str_index(never_linked, *name) < 0) {
            add_link(parts, folder, (Part){.name = *name, .target = path_join(layout->root, *name)});
        }
    }
    add_programs(parts, folder, layout->bin);
    if (is_shared) {
        add_programs(parts, folder, layout->shared_bin);
    }
}

PartVec shim_parts(const char *folder, const char *cuda, const NvccLayout *layout,
                   const Activation *activation) {
    PartVec parts = {0};
    VEC_EACH (const Script, script, &activation->scripts) {
        add_part(&parts, (Part){.name = script->name, .content = buf_of(script->text)});
    }
    /* Without it Meson searches for a header to tell the release by, and does not follow links. */
    const char *version = str_format("CUDA Version %s\n", cuda);
    add_part(&parts, (Part){.name = "version.txt", .content = buf_of(version)});
    add_toolkit(&parts, folder, layout);
    return parts;
}

static bool is_toolkit_file(const char *name) {
    const char *rest = str_after(name, "lib") ? str_after(name, "lib") : name;
    for (const char *const *stem = toolkit_stems; *stem; stem++) {
        if (str_after(rest, *stem)) {
            return true;
        }
    }
    return false;
}

bool part_write(const char *path, const Part *part) {
    if (!part->is_selective) {
        return part->target ? tree_link(path, part->target) : os_make_file(path, &part->content);
    }
    bool ok = tree_make_folder(path);
    StrVec names = tree_names(part->target);
    VEC_EACH (const char *, name, &names) {
        ok = ok &&
             (!is_toolkit_file(*name) || tree_link(path_join(path, *name), path_join(part->target, *name)));
    }
    return ok;
}
