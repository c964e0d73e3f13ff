/* What a pack holds, as one digest that compression, layout and the names section do not affect. */
#pragma once

#include "base/hash.h"
#include "runtime/kea_private.h"

/* `sections` are the KEA_KNOWN_SECTIONS of an index, with as many digests as assets. */
kp_digest kp_fingerprint(const unsigned char *header, const kea_section *sections);
