/* Listing everything below a folder. */
#pragma once

#include "base/files.h"

typedef struct kp_tree_entry {
    const char *path; /* below the root; valid during the call */
    const char *leaf;
    kp_file_kind kind; /* KP_ABSENT for a link that leads nowhere */
    kp_stamp stamp;
} kp_tree_entry;

/* For a folder, the result says whether to go into it. */
typedef bool kp_tree_visitor(void *context, const kp_tree_entry *entry);

/* Visits entries in no particular order, passing over those whose name starts with a dot. Follows
 * links, except one that leads back to a folder that holds it, which gets a warning. */
bool kp_walk_tree(const char *root, kp_tree_visitor *visit, void *context, kp_diag *diag);

/* The same, with `jobs` threads to ask the system. The visitor still runs on the caller's. */
bool kp_walk_tree_on(unsigned jobs, const char *root, kp_tree_visitor *visit, void *context,
                     kp_diag *diag);

/* Does nothing unless it is a folder with nothing in it. */
void kp_remove_empty_folder(const char *path);
