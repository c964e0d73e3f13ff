/* A move's work on the disk. */
#pragma once

#include "packager/store/move.h"

/* Fails if a path is taken, or leads through a file. Changes nothing. */
bool kp_check_moved_paths(kp_edit *edit, const kp_move *move, kp_diag *diag);

/* Moves the files and writes the records, or else leaves all as it was. Then removes the moved
 * folders that are empty, and lists the others in `move->kept`. */
bool kp_move_files(kp_edit *edit, kp_move *move, kp_diag *diag);

/* Fails unless the catalog has each file under its new name. */
bool kp_check_arrivals(const kp_catalog *catalog, const kp_move *move, kp_diag *diag);

/* Removes the folders above a file that has left, while they are empty and no asset folder. */
void kp_remove_folders_above(kp_edit *edit, const char *path);
