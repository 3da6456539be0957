/* The readers of a policy's top-level sections. Each fills in the whole Policy that `out` points to. */
#ifndef NVCC_ARCH_POLICY_SECTIONS_H
#define NVCC_ARCH_POLICY_SECTIONS_H

#include "policy/policy.h"

/* What exists: hardware.c */
FieldReader read_toolkits;
FieldReader read_architectures;
FieldReader read_families;
FieldReader read_drivers;
FieldReader read_pytorch;
/* Sorts those sections and works out what they imply about one another. */
void link_hardware(Policy *policy, Diags *diags);

/* features.c */
FieldReader read_features;

/* What a project chooses: choices.c */
FieldReader read_platforms;
FieldReader read_profiles;
FieldReader read_advisories;
FieldReader read_unsupported_mode; /* int */
FieldReader read_ptx_mode;         /* int */

#endif
