/* The values of attributes, checked. */
#include "packager/formats/world/builder.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

void kp_world_fail(kp_world_builder *b, const kp_element *at, const char *cure, const char *format,
                   ...)
{
    if (b->has_failed)
        return;
    b->has_failed = true;
    kp_buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    kp_append_vformat(&cause, format, arguments);
    va_end(arguments);
    kp_fail(b->diag, kp_element_place(at), "%s", kp_buffer_text(&cause));
    kp_cure(b->diag, "%s", cure);
    kp_buffer_free(&cause);
}

static void fail_value(kp_world_builder *b, const kp_element *element, const char *name,
                       const char *wanted)
{
    kp_world_fail(b, element, KP_SAVE_AGAIN, "the %s's %s is '%.60s', but must be %s",
                  element->name, name, kp_attribute(element, name), wanted);
}

const char *kp_tiled_text(const kp_element *element, const char *name)
{
    const char *text = kp_attribute(element, name);
    return text ? text : "";
}

void kp_tiled_require(kp_world_builder *b, const kp_element *element, const char *name)
{
    if (!*kp_tiled_text(element, name))
        kp_world_fail(b, element, KP_SAVE_AGAIN, "the %s has no %s", element->name, name);
}

double kp_tiled_number(kp_world_builder *b, const kp_element *element, const char *name,
                       double otherwise)
{
    const char *text = kp_tiled_text(element, name);
    char *end;
    double value = strtod(text, &end);
    if (*end || !isfinite(value))
        fail_value(b, element, name, "a number");
    else if (*text)
        return value;
    return otherwise;
}

int64_t kp_tiled_integer(kp_world_builder *b, const kp_element *element, const char *name,
                         int64_t least, int64_t most, int64_t otherwise)
{
    double value = kp_tiled_number(b, element, name, (double)otherwise);
    if (value >= (double)least && value <= (double)most && value == floor(value))
        return (int64_t)value;
    fail_value(b, element, name,
               kp_arena_format(&b->out->arena, "a whole number from %" PRId64 " to %" PRId64, least,
                               most));
    return otherwise;
}

uint32_t kp_tiled_count(kp_world_builder *b, const kp_element *element, const char *name)
{
    return (uint32_t)kp_tiled_integer(b, element, name, 0, KP_FARTHEST_CELL, 0);
}

uint32_t kp_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value == 0 ? 0 : bits;
}

uint32_t kp_tiled_float(kp_world_builder *b, const kp_element *element, const char *name,
                        float otherwise)
{
    double value = kp_tiled_number(b, element, name, otherwise);
    if (fabs(value) <= FLT_MAX)
        return kp_float_bits((float)value);
    fail_value(b, element, name, "small enough for a float");
    return 0;
}

bool kp_tiled_flag(kp_world_builder *b, const kp_element *element, const char *name, bool otherwise)
{
    return kp_tiled_choice(b, element, name, "0 1 false true", otherwise) % 2;
}

uint32_t kp_tiled_color(kp_world_builder *b, const kp_element *element, const char *name,
                        uint32_t otherwise)
{
    const char *text = kp_tiled_text(element, name);
    if (!*text)
        return otherwise;
    text += *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (!text[digits] && (digits == 6 || digits == 8))
        return (uint32_t)strtoul(text, NULL, 16) | (digits == 6 ? 0xff000000 : 0);
    fail_value(b, element, name, "a colour, #RRGGBB or #AARRGGBB");
    return otherwise;
}

uint32_t kp_find_word(const char *words, const char *word)
{
    for (uint32_t index = 0; *words; index++) {
        size_t length = strcspn(words, " ");
        if (strncmp(words, word, length) == 0 && !word[length])
            return index;
        words += length + (words[length] == ' ');
    }
    return KP_NONE;
}

uint32_t kp_tiled_choice(kp_world_builder *b, const kp_element *element, const char *name,
                         const char *choices, uint32_t otherwise)
{
    const char *text = kp_tiled_text(element, name);
    if (!*text)
        return otherwise;
    uint32_t index = kp_find_word(choices, text);
    if (index != KP_NONE)
        return index;
    fail_value(b, element, name, kp_arena_format(&b->out->arena, "one of: %s", choices));
    return otherwise;
}

const char *kp_tiled_class(const kp_element *element)
{
    const char *name = kp_attribute(element, "class");
    return name ? name : kp_attribute(element, "type");
}
