/* JSON as people save it, and values that are safe to write. */
#pragma once

#include "base/diag.h"

#include <jansson.h>

/* Takes any encoding that kp_decode_text does. Every number is a real. NULL, with an error at its
 * line, if it is malformed. Release it with json_decref. */
json_t *kp_parse_json(const char *path, const void *bytes, size_t size, kp_diag *diag);

/* The same, but a string may hold \u0000, so the caller must go by its length. */
json_t *kp_parse_json_with_nuls(const char *path, const void *bytes, size_t size, kp_diag *diag);

/* A JSON string, with bytes that are not UTF-8 escaped as text; null for NULL. */
json_t *kp_json_text(const char *text);

/* Sixteen hexadecimal digits, since many JSON readers round large numbers. */
json_t *kp_json_guid(uint64_t guid);

/* Null where the place has no line. */
json_t *kp_json_line(kp_place place);

/* Adds "file" and "line" to the object, and returns it. */
json_t *kp_json_with_place(json_t *object, kp_place place);

/* A field of an object that was built here. NULL or 0 where it is absent or null. */
static inline const char *kp_json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline uint64_t kp_json_number_at(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}
