/* References as bytes for the cache. Those are checked, and were written by this very build. */
#pragma once

#include "packager/catalog/catalog.h"

void kp_write_references(kp_buffer *note, const kp_reference *references, size_t count);

/* Appends them. They point into `note` and `arena`. */
void kp_read_references(const char *note, size_t size, kp_arena *arena, kp_references *out);
