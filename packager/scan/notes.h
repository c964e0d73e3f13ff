/* References in an action's note. */
#pragma once

#include "packager/action/action.h"

void kp_put_references(kp_buffer *note, const kp_references *references);

/* Appends them. They point into the result and the arena. */
void kp_get_references(const kp_result *result, kp_arena *arena, kp_references *out);
