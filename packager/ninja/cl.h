/* The functions of toolchain.h, as Microsoft's cl and clang-cl spell their flags. */
#pragma once

#include "packager/ninja/toolchain.h"

#define KP_CL_SECTION_FLAGS "/Gy /Gw"
#define KP_CL_STRIPPING_FLAGS "/OPT:REF /INCREMENTAL:NO"

kp_strings kp_cl_source_command(kp_arena *arena, const kp_target *target, kp_language language,
                                const char *state);
kp_strings kp_cl_ids_command(kp_arena *arena, const kp_target *target);
kp_strings kp_cl_runtime_command(kp_arena *arena, const kp_target *target);
kp_strings kp_cl_link_command(kp_arena *arena, const kp_target *target, kp_language language);

/* These follow /link. */
kp_strings kp_cl_link_flags(kp_arena *arena, const kp_target *target, const char *map);

/* The words with which /showIncludes starts a line, which cl translates. It compiles a tiny file
 * in `folder` to find out. NULL, with an error, if there is no such line. */
const char *kp_cl_include_prefix(kp_arena *arena, const kp_target *target, const char *folder,
                                 kp_diag *diag);
