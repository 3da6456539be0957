#include "doctor/internal.h"
