/* Giving an asset another name: its file, its records, and the records that refer to it. */
#pragma once

#include "packager/store/edit.h"

/* Something outside the records that the move leaves for the user to change. */
typedef struct kp_break {
    const char *kind; /* "symbol", "reference", "output", "selector" or "error" */
    const char *text;
    const char *now; /* a symbol's successor, or NULL */
    kp_place place;
} kp_break;

/* Its text lives as long as the edit. */
typedef struct kp_move {
    const char *from, *to;                 /* names */
    const char *from_path, *to_path;       /* NULL where the file had been moved already */
    KP_ARRAY(kp_break) breaks;             /* release with free() */
    const char *from_renamed, *to_renamed; /* NULL unless a cooker renames it */
} kp_move;

/* Unlike the other edits it writes its result, or else puts the file back. */
bool kp_move_asset(kp_edit *edit, const char *from, const char *to, kp_move *move, kp_diag *diag);

/* What follows `whole` in the name of it ("") or of one of its pieces ("#3"); or NULL. */
const char *kp_part_of(const kp_edit *edit, const char *name, const char *whole);

/* These add to `move->breaks`. Call the first before the records change, and the second after
 * kp_try_edit. */
void kp_find_broken_references(kp_edit *edit, kp_move *move, kp_diag *diag);
void kp_find_broken_symbols(kp_edit *edit, kp_move *move, bool has_after);

/* What a name of the moved asset, or of one of its pieces, becomes. NULL for any other name. */
const char *kp_moved_name(kp_edit *edit, const kp_move *move, const char *name);
