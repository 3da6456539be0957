/* Which toolkit built a file. A cubin says so; other files give it away by their runtime, PTX or layout. */
#ifndef NVCC_ARCH_INSPECT_ORIGIN_H
#define NVCC_ARCH_INSPECT_ORIGIN_H

#include "inspect/inventory.h"

/* The oldest release that fits all the signs, which may be a major release alone; unknown without any. */
Version release_of_code(const Policy *policy, const FileCode *code);
/* The toolkit whose drivers that release needs, under the release's name. Null where the policy has none. */
const Toolkit *toolkit_of_release(const Policy *policy, Version release);

#endif
