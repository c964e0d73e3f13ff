/* Which paths matter to a workspace, and which folders give notice of them. */
#pragma once

#include "packager/workspace/workspace.h"

typedef enum kp_interest_kind {
    KP_OF_ASSETS = 1,  /* anything in an asset folder, or what a link there leads to */
    KP_OF_PROJECT = 2, /* Lua, a record, a tool or a base */
    KP_OF_LINK = 4,    /* a program or a linker map */
    KP_OF_CODE = 8,    /* what the program is compiled from */
    KP_OF_LOCK = 16,   /* the publisher's lock, which matters once it has gone */
} kp_interest_kind;

/* What a client cares about beside the workspace's own files. */
typedef struct kp_other_files {
    kp_strings link, bases, traces, code;
    kp_strings code_folders; /* where a new source would appear */
    const char *lock;        /* may be NULL */
} kp_other_files;

/* Its paths are absolute. Zeroed, it is empty. */
typedef struct kp_interests {
    kp_pool paths;      /* of files, of the folders above them, and of folders with their "/" */
    kp_indices kinds;   /* by path: kp_interest_kind bits */
    kp_strings folders; /* to listen to; sorted */
    const char *root;   /* the project's folder, with links resolved */
    const char *lock;   /* may be NULL */
    kp_arena arena;
} kp_interests;

/* `links` are the symbolic links among the assets. */
kp_interests kp_find_interests(const kp_workspace *workspace, const kp_strings *links,
                               const kp_other_files *others);
void kp_free_interests(kp_interests *interests);

/* Changes with the files of that, other than those in the asset folders. */
kp_digest kp_digest_interests(const kp_workspace *workspace, const kp_other_files *others);

/* Judges by the extension. */
bool kp_is_header(const char *path);

/* The kinds that a change at that path is of. Sets `*is_inside` if it is in an asset folder, and
 * no link leads to it. */
unsigned kp_interest_in(const kp_interests *interests, const char *path, bool is_folder,
                        bool *is_inside);
