/* The sections that nvcc puts in a host object or program, which are the same in ELF and COFF. */
#ifndef NVCC_ARCH_INSPECT_HOST_H
#define NVCC_ARCH_INSPECT_HOST_H

#include "inspect/formats.h"

/* Enough to tell each of nvcc's section names from a longer one. */
enum { SECTION_NAME_SIZE = 32 };

/* The pointer by which a container is registered with the runtime. */
typedef struct {
    uint64_t address;
    uint64_t value;
    bool is_link; /* it leads to the result of a device link */
} Wrapper;

typedef struct {
    Region file;
    Contents *contents;
    ExtentVec code_sections;
    size_t first_module;
    uint64_t unclaimed;
    VEC(Wrapper) wrappers;
    bool has_link;
    bool names_link_inputs;
    size_t relocatable_ids;
    IntVec runtime_ids; /* which of the relocatable modules are cudadevrt's, in order */
} HostFile;

HostFile host_start(Region file, Contents *contents);
/* Call before walking a section. Sections that overlap could otherwise make the work quadratic. */
bool host_claim(HostFile *host, Region section);
/* Reads a section if it is one of nvcc's. */
bool host_read_section(HostFile *host, const char *name, Region section, uint64_t address);
/* Takes note of a library that the file needs, if it is the CUDA runtime. */
void host_needs_library(HostFile *host, Window *names, uint64_t offset);
/* Whether the roles depend on where the wrappers point. In most libraries they do not. */
bool host_needs_wrappers(const HostFile *host);
/* Gives each module its role, and adds those outside nvcc's sections. */
bool host_finish(HostFile *host);

#endif
