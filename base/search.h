/* Searching bytes that need not end in a NUL. Standard C has neither search, and the system's are
 * much faster than a loop. */
#pragma once

#include <stddef.h>

/* The first place where the `length` bytes of `wanted` occur, or NULL. */
const void *kp_find_bytes(const void *bytes, size_t size, const void *wanted, size_t length);

/* The last place where `wanted` occurs, or NULL. */
const void *kp_find_last_byte(const void *bytes, size_t size, char wanted);
