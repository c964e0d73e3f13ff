/* Divides a pack among its files: into parts, and each of those into volumes. */
#pragma once

#include "packager/diff/inventory.h"

/* All are open at once while they are written. */
enum { KP_MOST_PACK_FILES = 500 };

typedef struct kp_laid_file {
    kp_pack_contents contents;
    const char *part;     /* NULL for the main pack and its volumes */
    uint64_t size;        /* set where there is a limit */
    kp_digest *listed_at; /* where an earlier file awaits its fingerprint; NULL for the first */
} kp_laid_file;

/* The main file, its volumes, then each part that has assets, with its volumes. */
typedef KP_ARRAY(kp_laid_file) kp_layout;

/* No file is larger than `limit`, unless that is 0; `place` is where it was set. What the files
 * point to is in the inventory's arena. Free the items whatever happens. */
bool kp_lay_out(kp_layout *layout, kp_inventory *inventory, uint64_t limit, kp_place place,
                kp_diag *diag);
