/* From a linker's symbol to the name in the source. */
#pragma once

#include "base/arena.h"

/* Without an optimiser's suffixes, and demangled. NULL for what the compiler made up. */
const char *kp_source_name(const char *symbol, kp_arena *arena);
