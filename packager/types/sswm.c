/* World maps: a Tiled map with its tilesets and templates, as tables that a game reads in place. */
#include "packager/formats/world/world.h"
#include "packager/types/type.h"

/* The paths in a map are relative to its name. */
static void add_settings(const kp_build_input *input, kp_digest *digest)
{
    kp_digest_add_string(digest, input->name);
}

static bool build(const kp_build_input *input, kp_build_scratch *scratch, kp_built *out,
                  kp_diag *diag)
{
    (void)scratch;
    kp_import import = {0};
    bool ok = kp_import_world(&input->files, input->memo, input->name, &import, diag);
    kp_append(&out->bytes, kp_buffer_text(&import.bytes), import.bytes.size);
    kp_free_import(&import);
    return ok;
}

const kp_asset_type kp_sswm_type = {
    .number = KEA_TYPE_SSWM,
    .name = "sswm",
    .is_importable = true,
    /* Layers may be compressed, and a tile that is a whole image is measured. */
    .libraries = (const char *const[]){"libexpat", "libjansson", "libutf8proc", "libzstd",
                                       KP_IMAGE_LIBRARIES, NULL},
    .settings = add_settings,
    .build = build,
    .import = kp_import_world,
    .import_collection = kp_import_collection,
};
