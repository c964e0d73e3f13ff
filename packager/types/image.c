/* Bitmaps, sprites and tiles: a whole image or one frame of it, as RGBA8 pixels. */
#include "packager/formats/bytes.h"
#include "packager/types/pixels.h"
#include "packager/types/type.h"

static void add_settings(const kp_build_input *input, kp_digest *digest)
{
    const kp_recipe *recipe = &input->recipe;
    uint32_t options[] = {recipe->given & KP_GIVES_ALIGN, recipe->premultiply, recipe->color_key};
    KP_DIGEST_VALUE(digest, options);
    KP_DIGEST_VALUE(digest, recipe->align);
    const kp_frame *frame = input->frame;
    if (!frame)
        return;
    uint32_t fields[] = {frame->x,        frame->y,          frame->width,      frame->height,
                         frame->left,     frame->top,        frame->full_width, frame->full_height,
                         frame->duration, frame->is_rotated, frame->has_pivot};
    KP_DIGEST_VALUE(digest, fields);
    KP_DIGEST_VALUE(digest, frame->pivot);
    KP_EACH (triangle, &frame->triangles)
        KP_DIGEST_VALUE(digest, *triangle);
}

static bool decode(const kp_build_input *input, kp_build_scratch *scratch, kp_diag *diag)
{
    if (input->source_id && scratch->source_id == input->source_id)
        return true;
    kp_free_build_scratch(scratch);
    kp_buffer bytes = {0};
    bool ok =
        kp_read_input(input, &bytes, diag) &&
        kp_decode_image(input->path, kp_buffer_text(&bytes), bytes.size, &scratch->image, diag);
    kp_buffer_free(&bytes);
    scratch->source_id = ok ? input->source_id : 0;
    return ok;
}

static void store_float(unsigned char *at, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    kp_store32(at, bits);
}

static void store_info(const kp_recipe *recipe, const kp_frame *frame, unsigned char *info)
{
    bool by_pivot = frame->has_pivot && !(recipe->given & KP_GIVES_ALIGN);
    const float *align = by_pivot ? frame->pivot : recipe->align;
    kp_store32(info + KEA_INFO_FLAGS, recipe->premultiply ? KEA_INFO_PREMULTIPLIED : 0);
    kp_store32(info + KEA_INFO_WIDTH, frame->full_width);
    kp_store32(info + KEA_INFO_HEIGHT, frame->full_height);
    store_float(info + KEA_INFO_ALIGN_X, align[0]);
    store_float(info + KEA_INFO_ALIGN_Y, align[1]);
    kp_store32(info + KEA_INFO_DURATION, frame->duration);
}

static bool build(const kp_build_input *input, kp_build_scratch *scratch, kp_built *out,
                  kp_diag *diag)
{
    if (!decode(input, scratch, diag))
        return false;
    const kp_image *image = &scratch->image;
    kp_frame whole = {0, 0, image->width, image->height, 0, 0, image->width, image->height};
    const kp_frame *frame = input->frame ? input->frame : &whole;
    size_t count = (size_t)frame->full_width * frame->full_height;
    unsigned char *pixels = kp_append_zeros(&out->bytes, count * KP_PIXEL_SIZE);
    kp_copy_frame(image, frame, pixels);
    if (input->recipe.color_key)
        kp_clear_color(pixels, count, input->recipe.color_key);
    if (input->recipe.premultiply)
        kp_premultiply(pixels, count);
    store_info(&input->recipe, frame, out->info);
    return true;
}

static bool verify(const kea_pack *pack, const kea_asset *asset)
{
    kea_image_info info;
    return kea_get_image_info(pack, asset, &info) == KEA_OK;
}

static const char *const libraries[] = {KP_IMAGE_LIBRARIES, NULL};

#define IMAGE                                                                                      \
    .is_image = true, .has_info = true, .fields = KP_IMAGE_FIELDS, .libraries = libraries,         \
    .settings = add_settings, .build = build, .verify = verify

const kp_asset_type kp_bitmap_type = {KEA_TYPE_BITMAP, "bitmap", .is_importable = true, IMAGE};
const kp_asset_type kp_sprite_type = {KEA_TYPE_SPRITE, "sprite", IMAGE};
const kp_asset_type kp_tile_type = {KEA_TYPE_TILE, "tile", IMAGE};
