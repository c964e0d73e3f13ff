/* Where a library may be loaded from, when that depends on the player's machine or on a script. */
#pragma once

#include "base/arena.h"

/* Appends `path` with each value that ld.so may give its $LIB and $PLATFORM. */
void kp_expand_loader_tokens(kp_arena *arena, const char *path, kp_strings *paths);

/* Appends the folders below `folder` that ld.so prefers on some processors. */
void kp_add_processor_folders(kp_arena *arena, const char *folder, kp_strings *folders);

/* Appends the folders that a launch script may add for a program in `folder`. */
void kp_add_launch_folders(kp_arena *arena, const char *folder, kp_strings *folders);

/* Appends the folders in which this process's environment tells a loader to look. */
void kp_add_environment_folders(kp_arena *arena, kp_strings *folders);

/* `text` with `value` for every $TOKEN and ${TOKEN}; `text` itself if it has none. */
const char *kp_replace_token(kp_arena *arena, const char *text, const char *token,
                             const char *value);
