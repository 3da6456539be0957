/* The GPU code in a built file, as its headers tell it. */
#ifndef NVCC_ARCH_INSPECT_CONTENTS_H
#define NVCC_ARCH_INSPECT_CONTENTS_H

#include "arch/arch.h"
#include "inspect/region.h"

/* Of images and containers in one file, so that no file can take much memory. */
enum { CONTENTS_LIMIT = 1000000 };
enum { TAR_BLOCK = 512 };

typedef enum {
    ROLE_PLAIN,
    ROLE_RELOCATABLE, /* made by -dc or -dlto, and waiting for a device link */
    ROLE_LINKED,      /* what a device link made */
    ROLE_STUB,        /* what a device link made of no input, as nvcc does in every program: no kernels */
    ROLE_INPUT,       /* of a device link, which stays beside its result for the driver to link anew */
    ROLE_RUNTIME,     /* the input that is the toolkit's cudadevrt, with targets of its own */
    ROLE_EMBEDDED,    /* outside nvcc's sections, for the file's own code to load */
    ROLE_COUNT,
} Role;

typedef struct {
    uint64_t bytes; /* as stored, so after compression */
    Target target;
    CodeKind kind;
    uint16_t isa_major; /* of PTX */
    uint16_t isa_minor;
    bool is_zstd;
} StoredImage;

/* One container, usually of one source file. The driver chooses among its images. */
typedef struct {
    uint64_t address; /* by which its host file points to it */
    uint32_t first_image;
    uint32_t image_count;
    Role role;
    bool has_stub_size;     /* each image is SASS, and too small for a kernel */
    bool has_unknown_image; /* of a kind that is not known here, and is not among its images */
} Container;

typedef enum {
    BINARY_FOREIGN,
    BINARY_ELF,
    BINARY_PE,
    BINARY_COFF,
    BINARY_STATIC_LIBRARY,
    BINARY_FATBIN,
    BINARY_CUBIN,
    BINARY_PTX,
    /* From here on, the archives, whose members are files of their own. */
    BINARY_ZIP,
    BINARY_TAR,
    BINARY_DEB,
    BINARY_COMPRESSED,
    BINARY_FORMAT_COUNT,
} BinaryFormat;

typedef struct {
    BinaryFormat format;
    const char *fault; /* why it could not be read to its end, or null */
    uint64_t size;     /* with the members of a thin archive */
    VEC(Container) modules;
    VEC(StoredImage) images;
    const char *runtime; /* the CUDA runtime library that it links to, or null */
    Version toolkit;     /* the newest that a cubin names */
    int second_layout;   /* the lowest number whose SASS has the second layout of cubins, or 0 */
    bool is_for_windows;
    bool is_quick; /* embedded code was not searched for */
} Contents;

static inline bool format_is_archive(BinaryFormat format) {
    return format >= BINARY_ZIP;
}

/* Of an archive, it tells only the format. */
Contents contents_of(Region file, bool is_quick);

#endif
