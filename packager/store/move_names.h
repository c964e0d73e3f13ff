/* Which files a move takes, and the name that each gets. */
#pragma once

#include "packager/store/move.h"

/* Fills all of the move but `breaks` and `kept`. Fails if a new name is another asset's. */
bool kp_name_moved_files(kp_edit *edit, const kp_strings *from, const char *to, kp_move *move,
                         kp_diag *diag);

/* The file that has this name, or a piece with this name. NULL if it does not move. */
const kp_moved_file *kp_moved_file_of(const kp_edit *edit, const kp_move *move, const char *name);

/* What the name of a moved asset, or of one of its pieces, becomes. NULL for any other name. */
const char *kp_moved_name(kp_edit *edit, const kp_move *move, const char *name);

/* The path that a file has after the move. */
const char *kp_moved_path(const kp_edit *edit, const kp_move *move, const kp_asset *asset);
