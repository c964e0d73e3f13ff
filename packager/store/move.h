/* Giving assets other names: their files, their records, and the records that refer to them. */
#pragma once

#include "packager/store/edit.h"

/* Something outside the records that an edit leaves for the user to change. */
typedef struct kp_break {
    const char *kind; /* "symbol", "reference", "output", "selector" or "error" */
    const char *text;
    const char *now; /* a symbol's successor, or NULL */
    kp_place place;
} kp_break;

typedef struct kp_moved_file {
    const char *from, *to;                 /* names */
    const char *from_path, *to_path;       /* NULL where the file had been moved already */
    const char *from_renamed, *to_renamed; /* NULL unless a cooker renames it */
    size_t depth;                          /* how many of the folders above it move with it */
} kp_moved_file;

/* Its text lives as long as the edit. */
typedef struct kp_move {
    KP_ARRAY(kp_moved_file) files; /* in the order of `from` */
    KP_ARRAY(kp_break) breaks;
    bool is_of_one_name; /* rather than of a folder, a glob or several names */
    kp_strings kept;     /* paths of moved folders that stay, since they hold more than assets */
    kp_table by_name;    /* into `files`, by the GUIDs of `from` and `from_renamed` */
} kp_move;

/* Each of `from` is an asset, a folder or a glob. A `to` that ends in a slash is the folder to put
 * them in. Any other is the new name, and may hold a glob's captures.
 *
 * Unlike the other edits it writes its result, or else puts every file back. In a dry run it
 * changes nothing. Free the move whether or not this succeeds. */
bool kp_move_assets(kp_edit *edit, const kp_strings *from, const char *to, kp_move *move,
                    kp_diag *diag);
void kp_free_move(kp_move *move);

/* Adds what an edit breaks to `move->breaks`, once `edit->after` has been built. A zeroed move
 * stands for any edit that moves nothing. */
void kp_find_breaks(kp_edit *edit, kp_move *move, kp_diag *diag);
