/* Which flags build a SKU, as gcc and clang spell them for each target. cl.c has the same for cl.
 *
 * Every list of words that these return lives in the arena. */
#pragma once

#include "packager/ninja/target.h"

/* In the state folder. */
#define KP_IDS_FOLDER "_ids"
#define KP_RUNTIME_FOLDER "_runtime"

/* The static library, so that a game needs no further file on a player's machine. */
#define KP_LIBDEFLATE "libdeflate.a"

/* ".exe", ".wasm" or "". */
const char *kp_executable_suffix(const kp_target *target);

/* What any build system must add: the SKU's defines, and what lets the linker drop dead IDs. */
kp_strings kp_needed_cflags(kp_arena *arena, const kp_target *target);
kp_strings kp_needed_ldflags(kp_arena *arena, const kp_target *target);

/* Whole commands, but for their input and output files. */
kp_strings kp_source_command(kp_arena *arena, const kp_target *target, kp_language language,
                             const char *state);
kp_strings kp_ids_command(kp_arena *arena, const kp_target *target);
kp_strings kp_runtime_command(kp_arena *arena, const kp_target *target);

/* The runtime's switches for the SKU's compression, between blanks. */
const char *kp_codec_switches(kp_arena *arena, const kp_target *target);

/* Whether the SKU's `defines` or `cflags` define this macro, with any value. */
bool kp_has_switch(const kp_sku *sku, const char *name);

/* Whether the runtime calls zlib, rather than its own inflate or neither. */
bool kp_uses_zlib(const kp_target *target);

/* What stands before the objects in the link, and what after. `map` may be NULL. */
kp_strings kp_link_command(kp_arena *arena, const kp_target *target, kp_language language);
kp_strings kp_link_flags(kp_arena *arena, const kp_target *target, const char *map);

/* Parts of the latter: the SKU's `ldflags` and `libs`, and what links zlib ("" if those do). */
kp_strings kp_own_link_flags(kp_arena *arena, const kp_sku *sku);
const char *kp_zlib_flag(const kp_target *target);

/* The files that such flags name, by path or through -L and -l, as far as they exist. */
kp_strings kp_linked_files(kp_arena *arena, const kp_strings *flags);

/* A -L for each folder that the link searches without being told, those of LIBRARY_PATH too. */
kp_strings kp_default_library_flags(kp_arena *arena, const kp_target *target);

/* As kp_linked_files, and also the files that those name. */
kp_strings kp_all_linked_files(kp_arena *arena, const kp_strings *driver_flags);
