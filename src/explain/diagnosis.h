#include "explain/internal.h"
