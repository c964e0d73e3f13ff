#include "packager/cook/cook.h"

#include "base/path.h"
#include "packager/catalog/maps.h"
#include "packager/cook/pixels.h"
#include "packager/formats/bytes.h"
#include "packager/formats/sound.h"

/* A piece's own options stand on top of its sheet's. */
static kp_recipe recipe_of(const kp_catalog *catalog, const kp_asset *asset)
{
    kp_recipe recipe = {0};
    if (asset->piece) {
        const kp_recipe *sheet = catalog->assets.items[asset->piece->sheet].recipe;
        if (sheet)
            recipe = *sheet;
        recipe.color_key = catalog->cuts.items[asset->piece->cut].color_key;
    }
    if (asset->recipe)
        kp_amend_recipe(&recipe, asset->recipe);
    return recipe;
}

static bool decode(kp_kitchen *kitchen, const kp_catalog *catalog, uint32_t index, kp_diag *diag)
{
    const char *path = catalog->assets.items[index].path;
    if (kitchen->path == path)
        return true;
    kp_free_kitchen(kitchen);
    kp_buffer bytes = {0};
    if (kp_read_asset(catalog, index, &bytes, diag) &&
        kp_decode_image(path, kp_buffer_text(&bytes), bytes.size, &kitchen->image, diag))
        kitchen->path = path;
    kp_buffer_free(&bytes);
    return kitchen->path != NULL;
}

static void store_float(unsigned char *at, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    kp_store32(at, bits);
}

static bool cook_image(kp_kitchen *kitchen, const kp_catalog *catalog, uint32_t index,
                       kp_cooked *out, kp_diag *diag)
{
    if (!decode(kitchen, catalog, index, diag))
        return false;
    const kp_asset *asset = &catalog->assets.items[index];
    kp_image image = kitchen->image;
    kp_frame frame = {0, 0, image.width, image.height, 0, 0, image.width, image.height};
    if (asset->piece)
        frame = asset->piece->frame;
    kp_recipe recipe = recipe_of(catalog, asset);
    size_t count = (size_t)frame.full_width * frame.full_height;
    unsigned char *pixels = kp_append_zeros(&out->bytes, count * KP_PIXEL_SIZE);
    kp_copy_frame(&image, &frame, pixels);
    if (recipe.color_key)
        kp_clear_color(pixels, count, recipe.color_key);
    if (recipe.premultiply)
        kp_premultiply(pixels, count);

    bool by_pivot = frame.has_pivot && !(recipe.given & KP_GIVES_ALIGN);
    const float *align = by_pivot ? frame.pivot : recipe.align;
    kp_store32(out->info + KEA_INFO_FLAGS, recipe.premultiply ? KEA_INFO_PREMULTIPLIED : 0);
    kp_store32(out->info + KEA_INFO_WIDTH, frame.full_width);
    kp_store32(out->info + KEA_INFO_HEIGHT, frame.full_height);
    store_float(out->info + KEA_INFO_ALIGN_X, align[0]);
    store_float(out->info + KEA_INFO_ALIGN_Y, align[1]);
    kp_store32(out->info + KEA_INFO_DURATION, frame.duration);
    return true;
}

static bool cook_sheet(const kp_cut *cut, kp_cooked *out)
{
    KP_EACH (piece, &cut->pieces)
        kp_append64(&out->bytes, *piece);
    kp_store32(out->info + KEA_INFO_WIDTH, cut->grid.width);
    kp_store32(out->info + KEA_INFO_HEIGHT, cut->grid.height);
    kp_store32(out->info + KEA_INFO_COLUMNS, cut->columns);
    return true;
}

static bool cook_sound(const kp_catalog *catalog, uint32_t index, kp_cooked *out, kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[index];
    kp_recipe recipe = recipe_of(catalog, asset);
    kp_buffer bytes = {0};
    kp_sound sound = {0};
    bool ok = kp_read_asset(catalog, index, &bytes, diag) &&
              kp_decode_sound(asset->path, kp_buffer_text(&bytes), bytes.size, recipe.range, &sound,
                              &out->bytes, diag);
    kp_buffer_free(&bytes);
    kp_store32(out->info + KEA_INFO_FLAGS, recipe.loop ? KEA_INFO_LOOPS : 0);
    kp_store32(out->info + KEA_INFO_RATE, sound.rate);
    kp_store32(out->info + KEA_INFO_CHANNELS, sound.channels);
    kp_store64(out->info + KEA_INFO_FIRST_FRAME, recipe.range[0]);
    if (recipe.next) {
        kp_arena scratch = {0};
        kp_store32(out->info + KEA_INFO_FLAGS, KEA_INFO_GOES_ON);
        kp_store64(out->info + KEA_INFO_NEXT, kea_name_guid(kp_next_sound(&recipe, &scratch)));
        kp_arena_free(&scratch);
    }
    return ok;
}

static bool cook_map(const kp_catalog *catalog, uint32_t index, kp_cooked *out, kp_diag *diag)
{
    kp_world world = {0};
    bool ok = kp_build_map(catalog, index, false, &world, NULL, diag);
    kp_append(&out->bytes, kp_buffer_text(&world.bytes), world.bytes.size);
    kp_free_world(&world);
    return ok;
}

bool kp_cook(kp_kitchen *kitchen, const kp_catalog *catalog, uint32_t index, kp_cooked *out,
             kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[index];
    kp_truncate(&out->bytes, 0);
    memset(out->info, 0, sizeof out->info);
    if (asset->type == KEA_TYPE_SSWM)
        return cook_map(catalog, index, out, diag);
    if (asset->type == KEA_TYPE_SOUND)
        return cook_sound(catalog, index, out, diag);
    if (kp_is_sheet_type(asset->type))
        return cook_sheet(kp_cut_of(catalog, asset), out);
    return cook_image(kitchen, catalog, index, out, diag);
}

void kp_free_kitchen(kp_kitchen *kitchen)
{
    free(kitchen->image.pixels);
    *kitchen = (kp_kitchen){0};
}

static void digest_frame(kp_digest *digest, const kp_frame *frame)
{
    uint32_t fields[] = {frame->x,        frame->y,          frame->width,      frame->height,
                         frame->left,     frame->top,        frame->full_width, frame->full_height,
                         frame->duration, frame->is_rotated, frame->has_pivot};
    KP_DIGEST_VALUE(digest, fields);
    KP_DIGEST_VALUE(digest, frame->pivot);
}

kp_digest kp_cook_settings(const kp_catalog *catalog, uint32_t index)
{
    const kp_asset *asset = &catalog->assets.items[index];
    kp_recipe recipe = recipe_of(catalog, asset);
    uint64_t fields[] = {asset->type,      recipe.given,    recipe.premultiply, recipe.loop,
                         recipe.color_key, recipe.range[0], recipe.range[1]};
    kp_digest digest = kp_digest_of(fields, sizeof fields);
    KP_DIGEST_VALUE(&digest, recipe.align);
    kp_digest_add_string(&digest, recipe.next ? recipe.next : "");
    kp_digest_add_string(&digest, kp_path_extension(asset->path));
    if (asset->piece)
        digest_frame(&digest, &asset->piece->frame);
    if (kp_is_sheet_type(asset->type)) {
        const kp_cut *cut = kp_cut_of(catalog, asset);
        uint32_t shape[] = {cut->grid.width, cut->grid.height, cut->columns};
        KP_DIGEST_VALUE(&digest, shape);
        KP_EACH (piece, &cut->pieces)
            KP_DIGEST_VALUE(&digest, *piece);
    }
    return digest;
}
