/* Which programs and flags build a SKU. This is the only place that knows how a toolchain spells
 * them; today that is gcc and clang, linking ELF.
 *
 * Every list of words that these return lives in the arena. */
#pragma once

#include "packager/project/project.h"

#define KP_IDS_FOLDER KP_BUILD_FOLDER "/_ids"
#define KP_RUNTIME_FOLDER KP_BUILD_FOLDER "/_runtime"

typedef enum kp_language { KP_C, KP_CXX, KP_C_OR_CXX } kp_language;

/* What any build system must add: the SKU's defines, and what lets the linker drop dead IDs. */
kp_strings kp_needed_cflags(kp_arena *arena, const kp_sku *sku, kp_language language);
kp_strings kp_needed_ldflags(kp_arena *arena);

/* The SKU's `cc` or `cxx`, or what stands in for it, split into words. Never empty. */
kp_strings kp_compiler(kp_arena *arena, const kp_sku *sku, kp_language language);

/* Whole commands, but for their input and output files. */
kp_strings kp_source_command(kp_arena *arena, const kp_sku *sku, kp_language language);
kp_strings kp_ids_command(kp_arena *arena, const kp_sku *sku);
kp_strings kp_runtime_command(kp_arena *arena, const kp_sku *sku);

/* What stands before the objects in the link, and what after. */
kp_strings kp_link_command(kp_arena *arena, const kp_sku *sku, kp_language language);
kp_strings kp_link_flags(kp_arena *arena, const kp_sku *sku, const char *map);

/* The files that such flags name, by path or through -L and -l, as far as they exist. */
kp_strings kp_linked_files(kp_arena *arena, const kp_strings *flags);
