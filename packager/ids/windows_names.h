/* The names that <windows.h> has taken, such as FILE_END, and that an ID must therefore avoid. */
#pragma once

#include "base/table.h"

void kp_add_windows_names(kp_pool *names);
