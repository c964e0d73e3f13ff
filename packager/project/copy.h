/* Copying what lua/ has checked into plain structs. Each function reads the table on top of the
 * stack, leaves it there, and allocates only from `arena`. */
#pragma once

#include "packager/project/host.h"

void kp_copy_project(kp_lua *lua, kp_arena *arena, kp_project *out);

/* These read a list, and append to a heap array. */
void kp_copy_references(kp_lua *lua, kp_arena *arena, kp_references *out);
void kp_copy_tags(kp_lua *lua, kp_arena *arena, kp_tag_list *out);
