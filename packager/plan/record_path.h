/* Paths in a record, written so that the project and its state folder can be copied or moved. */
#pragma once

#include "packager/catalog/catalog.h"

/* At least one of the two is not empty. */
typedef struct kp_record_path {
    const char *direct;     /* empty within the state folder; relative within the project */
    const char *from_state; /* empty where `direct` is relative */
} kp_record_path;

kp_record_path kp_make_record_path(kp_arena *arena, kp_location location, const char *path);

/* Where that file is now, or else where it should be. */
const char *kp_find_record_path(kp_arena *arena, kp_location location, kp_record_path path);
