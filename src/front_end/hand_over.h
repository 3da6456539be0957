/* Runs nvcc in this program's place. */
#ifndef NVCC_ARCH_FRONT_END_HAND_OVER_H
#define NVCC_ARCH_FRONT_END_HAND_OVER_H

#include "cli/cli.h"
#include "front_end/front_end.h"

/* Call before any nvcc is run. False, after an error, where this program has been entered in a loop. */
bool count_depth(Diags *diags);
/* Returns only where nvcc was not started, and has then said why. */
Status hand_over(const Call *call, const Invocation *invocation);

#endif
