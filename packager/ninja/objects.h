/* Where object files go. Each mirrors its source's path, so either can be told from the other. */
#pragma once

#include "packager/ninja/plan.h"

const char *kp_object_path(kp_arena *arena, const kp_sku_plan *owner, const char *source);

/* `objects` is the folder KP_OBJECTS_FOLDER, tidied. NULL for a file that is not an object. */
const char *kp_source_of_object(kp_arena *arena, const char *objects, const char *object);
