/* Paths in a record, written so that the project and its state folder can be copied or moved. */
#pragma once

#include "packager/catalog/catalog.h"

/* At least one of the two is not empty. */
typedef struct kp_record_path {
    const char *direct;     /* empty within the state folder; relative within the project */
    const char *from_state; /* empty where `direct` is relative */
} kp_record_path;

kp_record_path kp_make_record_path(kp_arena *arena, kp_location location, const char *path);

/* A build system that packs with a state folder of its own may name that folder in this file, from
 * the project's folder. The path takes the usual state folder and the SKU. */
#define KP_STATE_NOTE_PATH "%s/.packed/%s"

/* The state folder that has the record of the SKU's last pack. */
const char *kp_state_of_last_pack(kp_arena *arena, kp_location location, const char *sku);

/* Where that file is now, or else where it should be. */
const char *kp_find_record_path(kp_arena *arena, kp_location location, kp_record_path path);
