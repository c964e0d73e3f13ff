/* What the files of this folder share. */
#pragma once

#include "packager/sources/sources.h"

/* Appends the name of the asset at `below` in the folder. False if that is not UTF-8. */
bool kp_append_asset_name(kp_buffer *name, const kp_asset_folder *folder, const char *below);

/* Whether a file is no asset because it is a backup or the like, or because of `ignore`. */
bool kp_is_passed_over(const kp_project *project, const char *name);

/* Fills by_path and by_inode, unless they are filled. */
void kp_index_sources(kp_sources *sources);

/* In by_inode, for one that several sources share. */
enum { KP_SHARED_INODE = KP_NONE - 1 };

/* Needs the index. NULL if there is none. */
kp_source *kp_find_source(kp_sources *sources, const char *name, const char *path);

/* The handle of a new source. Copies both strings. */
uint32_t kp_add_source(kp_sources *sources, const char *name, const char *path, kp_stamp stamp);

/* Counts the source as edited, unless it had this stamp and that can be relied on. */
void kp_restamp_source(kp_sources *sources, kp_source *source, kp_stamp stamp);

/* Frees the handles below `count` that were not `seen`. */
void kp_remove_unseen(kp_sources *sources, const bool *seen, size_t count);

/* Waits until the stamps can stand for the files' contents. NULL means all sources. */
void kp_settle_sources(kp_sources *sources, const kp_indices *handles);
