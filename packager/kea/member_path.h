/* The names of a pack's other files. */
#pragma once

#include "base/arena.h"

/* Where a volume or a part lies: "a/game.kea" with "2" or "de" gives "a/game.de.kea". */
const char *kp_member_path(kp_arena *arena, const char *path, const char *member);
