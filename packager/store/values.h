/* The values of a record's fields, as text and as data. Nothing here depends on the locale. */
#pragma once

#include "packager/store/fields.h"

/* Sets the part of `rule` that a field before KP_FIELD_TAG stands for. Returns the value's one
 * spelling, or NULL if it is no such value. */
const char *kp_read_value(kp_field_kind kind, const char *text, kp_rule *rule, kp_arena *arena);

/* Reads a point such as "8px,16px". */
bool kp_read_pixels(const char *text, float point[2], kp_arena *arena);

/* Such a point as the value of `align`, for an image of that size. NULL if it is too far. */
const char *kp_pixels_as_fractions(const char *text, uint32_t width, uint32_t height,
                                   kp_arena *arena);

/* As the catalog would have it: NFC, with slashes, and tidy. NULL if no asset can be so named. */
const char *kp_clean_name(const char *name, kp_arena *arena);

/* Whether a record can hold it: UTF-8 without control characters. */
bool kp_is_storable(const char *text);
