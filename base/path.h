/* File paths as text, with `/` between their parts. */
#pragma once

#include "base/arena.h"

/* The length of "/", or on Windows also of "C:/" or "//server/share/". 0 for a relative path. */
size_t kp_path_root_length(const char *path);

static inline bool kp_is_absolute(const char *path)
{
    return kp_path_root_length(path) > 0;
}

/* "/", or on Windows the top of a drive or a share. */
static inline bool kp_is_root(const char *path)
{
    return path[0] && !path[kp_path_root_length(path)];
}

/* A path that a user or another program gave, as keapack spells it. On Windows `\` becomes `/`. */
const char *kp_path_from_system(kp_arena *arena, const char *path);

/* Why this system cannot give a new file or folder that name, as a clause; else NULL. */
const char *kp_file_name_fault(const char *leaf);

/* `path` with its leaf as the folder lists it, which on Windows may differ in letter case. */
const char *kp_path_as_listed(kp_arena *arena, const char *path);

/* `path` itself where it is absolute or `folder` is "" or ".". */
const char *kp_path_join(kp_arena *arena, const char *folder, const char *path);

/* "a/b" for "a/b/c", and "." for "c". */
const char *kp_path_folder(kp_arena *arena, const char *path);

/* "c.png" for "a/b/c.png": a pointer into `path`. */
const char *kp_path_leaf(const char *path);

/* ".png" for "a/b/c.png", and "" where the leaf has no dot: a pointer into `path`. */
const char *kp_path_extension(const char *path);

/* Removes ".", "x/.." and doubled or final slashes in place, without asking the disk. What
 * climbs above the start keeps its leading "..". Returns the new length. */
size_t kp_path_tidy(char *path);

/* The same for a path on this system, which keeps its root. The one above is for assets' names. */
size_t kp_tidy_file_path(char *path);

/* "c/d" for "a/b" and "a/b/c/d": a pointer into `path`. "" when the two are equal, and NULL when
 * `path` lies outside. Both must be tidy, so the current folder is "". */
const char *kp_path_below(const char *folder, const char *path);

/* `path` joined to the current folder, and tidied. Links are not followed, and the file need not
 * exist. If the current folder has been removed, a relative path stays relative. */
const char *kp_absolute_path(kp_arena *arena, const char *path);
