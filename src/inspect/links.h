/* What a device link takes from its inputs, as measured with nvlink. It only warns where it takes nothing,
 * and writes an image without kernels. */
#ifndef NVCC_ARCH_INSPECT_LINKS_H
#define NVCC_ARCH_INSPECT_LINKS_H

#include "inspect/inventory.h"

typedef struct {
    const Policy *policy;
    ImageVec results; /* the SASS of all the file's device links */
    bool has_inputs;  /* that are the user's own */
    bool is_loose;    /* SASS with the suffix a went into plain targets too */
} Links;

/* The toolkit may be null. */
Links links_of(const Policy *policy, const GpuCode *code, const Toolkit *toolkit);
bool is_link_input(Role role);
/* Whether a link for `linked` takes code from a module with these images. */
bool feeds_link(const Links *links, const ImageVec *images, Target linked);

#endif
