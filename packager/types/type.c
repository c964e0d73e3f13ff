#include "packager/types/type.h"

#include "base/path.h"
#include "base/text.h"

extern const kp_asset_type kp_bitmap_type, kp_spritesheet_type, kp_sprite_type, kp_tileset_type,
    kp_tile_type, kp_sound_type, kp_sswm_type, kp_text_type, kp_binary_type;

const kp_asset_type *const kp_asset_types[] = {
    &kp_bitmap_type, &kp_spritesheet_type, &kp_sprite_type, &kp_tileset_type, &kp_tile_type,
    &kp_sound_type,  &kp_sswm_type,        &kp_text_type,   &kp_binary_type,  NULL};

static const kp_asset_type no_type = {.libraries = KP_NO_LIBRARIES};

const kp_asset_type *kp_type_of(uint32_t number)
{
    for (const kp_asset_type *const *type = kp_asset_types; number && *type; type++)
        if ((*type)->number == number)
            return *type;
    return &no_type;
}

const kp_asset_type *kp_type_named(const char *name)
{
    for (const kp_asset_type *const *type = kp_asset_types; *type; type++)
        if (kp_equal((*type)->name, name))
            return *type;
    return &no_type;
}

/* The numbers start at 1 and have no gaps. */
uint32_t kp_type_limit(void)
{
    uint32_t count = 0;
    while (kp_asset_types[count])
        count++;
    return count + 1;
}

uint32_t kp_piece_type(uint32_t image_type)
{
    uint32_t own = kp_type_of(image_type)->piece_type;
    return own ? own : KEA_TYPE_TILE;
}

kp_digest kp_build_settings(const kp_build_input *input)
{
    kp_digest digest = kp_digest_of(&input->type->number, sizeof input->type->number);
    kp_digest_add_string(&digest, kp_path_extension(input->path));
    if (input->type->settings)
        input->type->settings(input, &digest);
    return digest;
}

bool kp_build(const kp_build_input *input, kp_build_scratch *scratch, kp_built *out, kp_diag *diag)
{
    kp_truncate(&out->bytes, 0);
    memset(out->info, 0, sizeof out->info);
    return input->type->build(input, scratch, out, diag);
}

void kp_free_build_scratch(kp_build_scratch *scratch)
{
    free(scratch->image.pixels);
    *scratch = (kp_build_scratch){0};
}
