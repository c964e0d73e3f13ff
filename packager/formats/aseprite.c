/* "frameTags": [ { "name": "walk", "from": 0, "to": 3, "direction": "pingpong", "repeat": "2" } ]
 * "slices": [ { "name": "feet", "keys": [ { "frame": 0, "bounds": {"x":4,"y":12,"w":8,"h":4},
 *                                           "pivot": {"x":4,"y":4} } ] } ]
 */
#include "packager/formats/aseprite.h"

#include "base/encoding.h"
#include "base/text.h"
#include "packager/formats/json.h"

#include <string.h>

#define EXPORT_WHOLE "export one sprite with all its frames, and its layers merged"

/* NULL, with an error, if the export left it out. */
static const json_t *list_in_meta(const char *path, const json_t *root, const char *key,
                                  const char *option, kp_diag *diag)
{
    const json_t *list = json_object_get(json_object_get(root, "meta"), key);
    if (json_is_array(list))
        return list;
    if (root) {
        kp_fail(diag, KP_IN(path), "there is no `%s` list in `meta`", key);
        kp_cure(diag, "export it from Aseprite with %s", option);
    }
    return NULL;
}

static bool take_index(const json_t *object, const char *key, uint32_t *out)
{
    const json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > INT32_MAX)
        return false;
    *out = (uint32_t)number;
    return *out == number;
}

static const char *text_in(const json_t *object, const char *key, const char *absent,
                           kp_arena *arena)
{
    const char *text = kp_json_text_at(object, key);
    kp_buffer composed = {0};
    if (text && kp_append_nfc(&composed, text))
        absent = kp_arena_string(arena, kp_buffer_text(&composed));
    kp_buffer_free(&composed);
    return absent;
}

static const char *animation_fault(const json_t *tag, size_t frame_count, kp_animation *animation)
{
    static const char *directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    if (!take_index(tag, "from", &animation->first) || !take_index(tag, "to", &animation->last) ||
        animation->first > animation->last || animation->last >= frame_count)
        return "names frames that the file does not have";
    if (!kp_strings_have(&(kp_strings){directions, KP_COUNT(directions)}, animation->direction))
        return "has an unknown `direction`";
    if (animation->repeat[strspn(animation->repeat, "0123456789")])
        return "has a malformed `repeat`";
    return NULL;
}

bool kp_read_animations(const char *path, const void *bytes, size_t size, size_t frame_count,
                        kp_arena *arena, kp_animations *animations, kp_diag *diag)
{
    json_t *root = kp_parse_json(path, bytes, size, diag);
    const json_t *tags = list_in_meta(path, root, "frameTags", "--list-tags", diag);
    bool ok = tags != NULL;
    for (size_t i = 0; ok && i < json_array_size(tags); i++) {
        const json_t *tag = json_array_get(tags, i);
        kp_animation animation = {text_in(tag, "name", "", arena),
                                  text_in(tag, "direction", "forward", arena),
                                  text_in(tag, "repeat", "", arena)};
        const char *fault = animation_fault(tag, frame_count, &animation);
        if (fault) {
            kp_fail(diag, KP_IN(path), "the tag '%s' %s", animation.name, fault);
            ok = kp_cure(diag, EXPORT_WHOLE);
        }
        KP_PUSH(animations, animation);
    }
    json_decref(root);
    return ok;
}

void kp_play_order(const kp_animation *animation, kp_indices *frames)
{
    uint32_t span = animation->last - animation->first;
    bool goes_back = kp_starts_with(animation->direction, "pingpong") && span;
    bool is_reversed = strstr(animation->direction, "reverse") != NULL;
    for (uint32_t step = 0; step < (goes_back ? 2 * span : span + 1); step++) {
        uint32_t offset = step <= span ? step : 2 * span - step;
        KP_PUSH(frames, is_reversed ? animation->last - offset : animation->first + offset);
    }
}

typedef struct pivots {
    const char *path;
    kp_named_frames *frames;
    const char **slices; /* by frame: the one that has given it a pivot */
    kp_diag *diag;
} pivots;

/* In the sprite's pixels. A key's own pivot counts from the corner of its bounds. */
static bool take_point(const json_t *key, const char *axis, double *out)
{
    const json_t *corner = json_object_get(json_object_get(key, "bounds"), axis);
    const json_t *pivot = json_object_get(json_object_get(key, "pivot"), axis);
    *out = json_number_value(corner) + json_number_value(pivot);
    return json_is_number(corner) && json_is_number(pivot) && *out >= -KP_LONGEST_IMAGE_SIDE &&
           *out <= KP_LONGEST_IMAGE_SIDE;
}

/* A slice with no width is hidden from that frame on. */
static bool shows_pivot(const json_t *key)
{
    return json_object_get(key, "pivot") &&
           json_number_value(json_object_get(json_object_get(key, "bounds"), "w")) > 0;
}

static bool set_pivot(const pivots *p, size_t index, const char *slice, const double point[2])
{
    kp_named_frame *named = &p->frames->items[index];
    if (p->slices[index]) {
        kp_fail(p->diag, KP_IN(p->path), "the slices '%s' and '%s' both give '%s' a pivot",
                p->slices[index], slice, named->name);
        return kp_cure(p->diag, "give `pivot` the name of one slice");
    }
    p->slices[index] = slice;
    named->frame.has_pivot = true;
    named->frame.pivot[0] = (float)(point[0] / named->frame.full_width);
    named->frame.pivot[1] = (float)(point[1] / named->frame.full_height);
    return true;
}

/* A key holds until the next one. */
static bool apply_slice(const pivots *p, const char *name, const json_t *keys)
{
    uint32_t end = UINT32_MAX, first;
    for (size_t i = json_array_size(keys); i-- > 0; end = first) {
        const json_t *key = json_array_get(keys, i);
        double point[2] = {0};
        bool shows = shows_pivot(key);
        if (!take_index(key, "frame", &first) || first >= end ||
            (shows && !(take_point(key, "x", &point[0]) && take_point(key, "y", &point[1])))) {
            kp_fail(p->diag, KP_IN(p->path), "the slice '%s' has malformed `keys`", name);
            return kp_cure(p->diag, EXPORT_WHOLE);
        }
        for (size_t frame = first; shows && frame < end && frame < p->frames->count; frame++)
            if (!set_pivot(p, frame, name, point))
                return false;
    }
    return true;
}

static bool has_any_pivot(const pivots *p)
{
    for (size_t i = 0; i < p->frames->count; i++)
        if (p->slices[i])
            return true;
    return false;
}

bool kp_read_pivots(const char *path, const void *bytes, size_t size, const char *slice,
                    kp_named_frames *frames, kp_diag *diag)
{
    json_t *root = kp_parse_json(path, bytes, size, diag);
    const json_t *slices = list_in_meta(path, root, "slices", "--list-slices", diag);
    pivots p = {path, frames, kp_alloc(frames->count, sizeof(const char *)), diag};
    kp_arena scratch = {0};
    bool ok = slices != NULL;
    for (size_t i = 0; ok && i < json_array_size(slices); i++) {
        const json_t *entry = json_array_get(slices, i);
        const char *name = text_in(entry, "name", "", &scratch);
        if (!*slice || kp_equal_folded(name, slice))
            ok = apply_slice(&p, name, json_object_get(entry, "keys"));
    }
    if (ok && *slice && !has_any_pivot(&p)) {
        kp_fail(diag, KP_IN(path), "there is no slice '%s' with a pivot", slice);
        ok = kp_cure(diag, "correct `pivot`, or give the slice a pivot in Aseprite");
    }
    kp_arena_free(&scratch);
    free((void *)p.slices);
    json_decref(root);
    return ok;
}
