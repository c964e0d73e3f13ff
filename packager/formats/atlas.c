/* { "frames": { "walk 0": { "frame": {"x":0,"y":0,"w":14,"h":16}, "rotated": false,
 *                           "spriteSourceSize": {"x":1,"y":0}, "sourceSize": {"w":16,"h":16} } } }
 *
 * `frames` may also be a list whose items have a `filename`, and may lie in an item of `textures`.
 */
#include "packager/formats/atlas.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/formats/image.h"
#include "packager/formats/json.h"

/* Leaves `*out` alone if `object` is absent. */
static bool take_length(const json_t *object, const char *key, uint32_t *out)
{
    if (!object)
        return true;
    const json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > KP_LONGEST_IMAGE_SIDE)
        return false;
    *out = (uint32_t)number;
    return *out == number;
}

static bool take_fraction(const json_t *object, const char *key, float *out)
{
    const json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    if (!json_is_number(value) || number < -KP_LONGEST_IMAGE_SIDE || number > KP_LONGEST_IMAGE_SIDE)
        return false;
    *out = (float)number;
    return true;
}

static const char *read_frame(const json_t *entry, kp_frame *frame)
{
    const json_t *area = json_object_get(entry, "frame");
    if (!area || !take_length(area, "x", &frame->x) || !take_length(area, "y", &frame->y) ||
        !take_length(area, "w", &frame->width) || !take_length(area, "h", &frame->height))
        return "has no `frame` of whole numbers x, y, w and h";
    frame->full_width = frame->width;
    frame->full_height = frame->height;
    const json_t *kept = json_object_get(entry, "spriteSourceSize");
    const json_t *full = json_object_get(entry, "sourceSize");
    if (!take_length(kept, "x", &frame->left) || !take_length(kept, "y", &frame->top) ||
        !take_length(full, "w", &frame->full_width) || !take_length(full, "h", &frame->full_height))
        return "has a malformed `spriteSourceSize` or `sourceSize`";
    /* Aseprite counts its inner padding in the frame, but not in the source. */
    if (frame->full_width < frame->left + frame->width)
        frame->full_width = frame->left + frame->width;
    if (frame->full_height < frame->top + frame->height)
        frame->full_height = frame->top + frame->height;
    uint64_t pixels = (uint64_t)frame->full_width * frame->full_height;
    if (!pixels || pixels > KP_MOST_PIXELS)
        return pixels ? "is past the limit for the size of an image" : "has no pixels";

    frame->is_rotated = json_is_true(json_object_get(entry, "rotated"));
    double duration = json_number_value(json_object_get(entry, "duration"));
    frame->duration = duration > 0 && duration <= UINT32_MAX ? (uint32_t)duration : 0;
    const json_t *pivot = json_object_get(entry, "pivot");
    if (!pivot)
        pivot = json_object_get(entry, "anchor");
    frame->has_pivot = json_is_object(pivot);
    if (frame->has_pivot && (!take_fraction(pivot, "x", &frame->pivot[0]) ||
                             !take_fraction(pivot, "y", &frame->pivot[1])))
        return "has a malformed `pivot` or `anchor`";
    return NULL;
}

static bool take_corner(const json_t *vertices, const json_t *index, float *corner)
{
    double number = json_is_number(index) ? json_number_value(index) : -1;
    if (number < 0 || number >= (double)json_array_size(vertices))
        return false;
    for (size_t axis = 0; axis < 2; axis++) {
        const json_t *value = json_array_get(json_array_get(vertices, (size_t)number), axis);
        double at = json_number_value(value);
        if (!json_is_number(value) || at < -KP_LONGEST_IMAGE_SIDE || at > 2 * KP_LONGEST_IMAGE_SIDE)
            return false;
        corner[axis] = (float)at;
    }
    return true;
}

/* TexturePacker's polygon mode packs other frames into the corners of a frame's rectangle. */
static const char *read_polygon(const json_t *entry, kp_arena *arena, kp_frame *frame)
{
    const json_t *vertices = json_object_get(entry, "verticesUV");
    const json_t *triangles = json_object_get(entry, "triangles");
    bool ok = json_array_size(triangles) || !json_array_size(vertices);
    for (size_t i = 0; ok && i < json_array_size(triangles); i++) {
        kp_triangle triangle = {0};
        for (size_t j = 0; ok && j < 3; j++)
            ok = take_corner(vertices, json_array_get(json_array_get(triangles, i), j),
                             triangle.corners[j]);
        KP_PUSH(&frame->triangles, triangle);
    }
    KP_SETTLE(arena, &frame->triangles);
    return ok ? NULL : "has malformed `triangles` or `verticesUV`";
}

static bool add_frame(const char *path, const char *name, const json_t *entry, kp_arena *arena,
                      kp_named_frames *frames, kp_diag *diag)
{
    kp_named_frame named = {kp_arena_string(arena, name ? name : "")};
    const char *fault = name ? read_frame(entry, &named.frame) : "has no `filename`";
    if (!fault)
        fault = read_polygon(entry, arena, &named.frame);
    if (fault) {
        kp_fail(diag, KP_IN(path), "frame %zu, '%s', %s", frames->count, named.name, fault);
        return kp_cure(diag, "export the atlas again");
    }
    KP_PUSH(frames, named);
    return true;
}

/* The object that holds the image's frames. */
static const json_t *texture_of(const json_t *root, const char *image)
{
    const json_t *textures = json_object_get(root, "textures");
    for (size_t i = 0; i < json_array_size(textures); i++) {
        const json_t *texture = json_array_get(textures, i);
        const char *name = json_string_value(json_object_get(texture, "image"));
        if (json_array_size(textures) == 1 || (name && kp_equal_folded(kp_path_leaf(name), image)))
            return texture;
    }
    return root;
}

static kp_image stated_size(const json_t *root, const json_t *texture)
{
    const json_t *size =
        json_object_get(texture == root ? json_object_get(root, "meta") : texture, "size");
    kp_image stated = {0};
    bool is_whole = take_length(size, "w", &stated.width) && take_length(size, "h", &stated.height);
    return is_whole ? stated : (kp_image){0};
}

bool kp_read_atlas(const char *path, const void *bytes, size_t size, const char *image,
                   kp_arena *arena, kp_named_frames *frames, kp_image *stated, kp_diag *diag)
{
    json_t *root = kp_parse_json(path, bytes, size, diag);
    if (!root)
        return false;
    const json_t *texture = texture_of(root, image);
    *stated = stated_size(root, texture);
    json_t *list = json_object_get(texture, "frames"), *entry;
    bool ok = json_array_size(list) || json_object_size(list);
    if (!ok) {
        kp_fail(diag, KP_IN(path), "there are no `frames` for '%s' here", image);
        kp_cure(diag, "export the JSON from Aseprite or TexturePacker, as a hash or an array");
    }
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        entry = json_array_get(list, i);
        ok = add_frame(path, json_string_value(json_object_get(entry, "filename")), entry, arena,
                       frames, diag);
    }
    for (void *at = json_object_iter(list); ok && at; at = json_object_iter_next(list, at))
        ok = add_frame(path, json_object_iter_key(at), json_object_iter_value(at), arena, frames,
                       diag);
    json_decref(root);
    return ok;
}
