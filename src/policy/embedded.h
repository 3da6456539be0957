/* The name under which the generated arrays and the catalogues include the folder's private header. */
#include "policy/internal.h"
