#include "packager/formats/json.h"

#include "base/encoding.h"
#include "base/text.h"

#include <inttypes.h>

static json_t *parse(const char *path, const void *bytes, size_t size, size_t flags, kp_diag *diag)
{
    kp_buffer text = {0};
    json_error_t error = {.text = "the file is not whole UTF-8, UTF-16 or Windows-1252 text"};
    json_t *value =
        kp_decode_text(&text, bytes, size)
            ? json_loadb(kp_buffer_text(&text), text.size, JSON_DECODE_INT_AS_REAL | flags, &error)
            : NULL;
    kp_buffer_free(&text);
    if (!value && json_error_code(&error) == json_error_stack_overflow) {
        kp_fail(diag, KP_AT(path, error.line), "values nest past the limit of %d levels",
                JSON_PARSER_MAX_DEPTH);
        kp_cure(diag, "flatten them");
    } else if (!value) {
        kp_fail(diag, KP_AT(path, error.line > 0 ? error.line : 0), "malformed JSON: %s",
                error.text);
        kp_cure(diag, "mend it, or export it again");
    }
    return value;
}

json_t *kp_parse_json(const char *path, const void *bytes, size_t size, kp_diag *diag)
{
    return parse(path, bytes, size, 0, diag);
}

json_t *kp_parse_json_with_nuls(const char *path, const void *bytes, size_t size, kp_diag *diag)
{
    return parse(path, bytes, size, JSON_ALLOW_NUL, diag);
}

json_t *kp_json_text(const char *text)
{
    if (!text)
        return json_null();
    if (kp_is_utf8(text, strlen(text)))
        return json_string_nocheck(text);
    kp_buffer clean = {0};
    kp_append_printable(&clean, text);
    json_t *value = json_string(kp_buffer_text(&clean));
    kp_buffer_free(&clean);
    return value;
}

json_t *kp_json_guid(uint64_t guid)
{
    return json_sprintf("%016" PRIx64, guid);
}

json_t *kp_json_line(kp_place place)
{
    return place.line ? json_integer(place.line) : json_null();
}

json_t *kp_json_with_place(json_t *object, kp_place place)
{
    json_object_set_new(object, "file", kp_json_text(place.file));
    json_object_set_new(object, "line", kp_json_line(place));
    return object;
}
