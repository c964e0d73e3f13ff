#include "packager/editor/preview.h"

#include "packager/catalog/build_input.h"
#include "packager/editor/parts.h"

static kp_build_input input_of(const kp_catalog *catalog, uint32_t index)
{
    const kp_asset *asset = &catalog->assets.items[index];
    const kp_cut *frames = kp_is_animation(asset) ? kp_cut_of(catalog, asset) : NULL;
    if (frames && frames->pieces.count)
        index = kp_table_get(&catalog->asset_by_guid, frames->pieces.items[0]);
    kp_build_input input = kp_build_input_of(catalog, index);
    const kp_source *source = asset->source;
    kp_digest id = {source->guid};
    KP_DIGEST_VALUE(&id, source->stamp);
    input.source_id = id.low | 1;
    return input;
}

static uint64_t stamp_of(const kp_build_input *input)
{
    bool shows_options = input->type->is_image || input->type->number == KEA_TYPE_SOUND;
    kp_digest digest = shows_options ? kp_build_settings(input) : (kp_digest){0};
    KP_DIGEST_VALUE(&digest, input->source_id);
    return digest.low | 1;
}

uint64_t kp_preview_stamp(const kp_catalog *catalog, uint32_t asset)
{
    kp_build_input input = input_of(catalog, asset);
    return stamp_of(&input);
}

static bool read_source(const void *source, const char *name, kp_buffer *out, kp_diag *diag)
{
    (void)name;
    return kp_read_source(source, out, diag);
}

static const kp_frame *copy_frame(const kp_frame *frame, kp_arena *arena)
{
    kp_frame *copy = kp_arena_copy(arena, frame, 1, sizeof *frame);
    copy->triangles.items =
        kp_arena_copy(arena, frame->triangles.items, frame->triangles.count, sizeof(kp_triangle));
    return copy;
}

/* NULL until a SKU that ships the asset has been packed. */
static const kp_source *cooked_output(kp_editor *editor, uint32_t asset)
{
    KP_EACH (sku, &editor->view.catalog->project->skus) {
        const kp_sku_view *view = kp_view_of_sku(editor, sku);
        const kp_cooked *cooked =
            view->state == KP_SKU_PACKED ? kp_cooked_of(&view->replay.plan, asset) : NULL;
        if (cooked && cooked->output && cooked->output->product)
            return cooked->output;
    }
    return NULL;
}

typedef struct kept_output {
    kp_product product;
    const void *bytes;
    size_t size;
} kept_output;

static bool read_kept(const kp_product *product, kp_buffer *out, kp_diag *diag)
{
    (void)diag;
    const kept_output *kept = (const kept_output *)product;
    kp_append(out, kept->bytes, kept->size);
    return true;
}

static void use_output(kp_preview *preview, const kp_source *output, kp_arena *arena)
{
    kp_buffer bytes = {0};
    kp_diag ignored = {0};
    if (output && kp_read_source(output, &bytes, &ignored)) {
        kept_output kept = {{output->product->content, read_kept},
                            kp_arena_copy(arena, bytes.data, bytes.size, 1),
                            bytes.size};
        preview->source.product = kp_arena_copy(arena, &kept, 1, sizeof kept);
        preview->source.stamp.size = bytes.size;
        preview->input.source_id = kept.product.content.low | 1;
        preview->stamp = stamp_of(&preview->input);
    }
    kp_diag_free(&ignored);
    kp_buffer_free(&bytes);
}

kp_preview *kp_preview_of(kp_editor *editor, uint32_t asset, kp_arena *arena)
{
    const kp_catalog *catalog = editor->view.catalog;
    kp_build_input input = input_of(catalog, asset);
    kp_preview *preview = kp_arena_alloc(arena, 1, sizeof *preview);
    kp_source *source = &preview->source;
    *source = *catalog->assets.items[asset].source;
    source->name = kp_arena_string(arena, source->name);
    source->path = kp_arena_string(arena, source->path);
    kp_recipe recipe = input.recipe;
    recipe.place = KP_NOWHERE;
    recipe.pivot = recipe.frames = NULL;
    recipe.next = recipe.next ? kp_arena_string(arena, recipe.next) : NULL;
    preview->stamp = stamp_of(&input);
    preview->input = (kp_build_input){input.type,
                                      kp_arena_string(arena, input.name),
                                      source->path,
                                      recipe,
                                      input.frame ? copy_frame(input.frame, arena) : NULL,
                                      .source = source->name,
                                      .source_id = input.source_id,
                                      .files = {source, .read = read_source}};
    /* A typed asset is built from its cooker's output, and its source may be in any format. */
    if (catalog->assets.items[asset].cook && input.type->build && !kp_is_view_broken(&editor->view))
        use_output(preview, cooked_output(editor, asset), arena);
    return preview;
}

bool kp_build_sound(const kp_preview *preview, bool is_whole, kp_built *out, kp_diag *diag)
{
    kp_build_input input = preview->input;
    if (is_whole || input.type->number != KEA_TYPE_SOUND)
        input.recipe = (kp_recipe){0};
    input.type = kp_type_of(KEA_TYPE_SOUND);
    return kp_build(&input, &(kp_build_scratch){0}, out, diag);
}
