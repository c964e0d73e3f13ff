/* Tells Make or Ninja when a pack must be made again. */
#pragma once

#include "packager/plan/plan.h"

/* Lists the Lua files, the link, the base packs, the traces, every file that was read, and the
 * asset folders, whose times change when a file comes or goes. */
bool kp_write_depfile(const char *path, const char *target, const kp_plan *plan,
                      const kp_link *link, const kp_strings *bases, kp_diag *diag);
