/* All that the page shows of one asset, apart from its references and its SKUs. */
#include "base/text.h"
#include "packager/catalog/build_input.h"
#include "packager/catalog/readings.h"
#include "packager/editor/messages.h"
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"
#include "packager/report/pictures.h"

static json_t *pair_json(double x, double y)
{
    return json_pack("[ff]", x, y);
}

static json_t *align_json(const kp_build_input *input)
{
    bool by_pivot =
        input->frame && input->frame->has_pivot && !(input->recipe.given & KP_GIVES_ALIGN);
    const float *align = by_pivot ? input->frame->pivot : input->recipe.align;
    return pair_json(align[0], align[1]);
}

/* Where the frame lies in its sheet. */
static json_t *frame_json(const kp_frame *frame)
{
    return json_pack("{si si si si si}", "x", frame->x, "y", frame->y, "width",
                     frame->is_rotated ? frame->height : frame->width, "height",
                     frame->is_rotated ? frame->width : frame->height, "duration", frame->duration);
}

static json_t *piece_json(const kp_catalog *catalog, const kp_asset *asset)
{
    if (!asset->piece)
        return json_null();
    json_t *piece = frame_json(&asset->piece->frame);
    kp_json_set(piece, "sheet", kp_json_text(catalog->assets.items[asset->piece->sheet].name));
    return piece;
}

static json_t *animations_json(const kp_catalog *catalog, uint32_t sheet)
{
    json_t *names = json_array();
    KP_EACH (asset, &catalog->assets)
        if (kp_is_animation(asset) && asset->piece->sheet == sheet)
            kp_json_push(names, kp_json_text(asset->name));
    return names;
}

static json_t *sheet_json(const kp_catalog *catalog, uint32_t index)
{
    const kp_cut *cut = kp_cut_of(catalog, &catalog->assets.items[index]);
    const kp_piece *own = catalog->assets.items[index].piece;
    if (!cut || (own && !kp_is_animation(&catalog->assets.items[index])))
        return json_null();
    json_t *pieces = json_array();
    KP_EACH (guid, &cut->pieces) {
        kp_build_input input =
            kp_build_input_of(catalog, kp_table_get(&catalog->asset_by_guid, *guid));
        json_t *piece = frame_json(input.frame);
        kp_json_set(piece, "name", kp_json_text(input.name));
        kp_json_set(piece, "align", align_json(&input));
        kp_json_push(pieces, piece);
    }
    kp_grid grid = cut->grid;
    return json_pack("{so si si si so so}", "cell",
                     grid.width ? json_pack("[ii]", grid.width, grid.height) : json_null(),
                     "margin", grid.margin, "spacing", grid.spacing, "columns", cut->columns,
                     "pieces", pieces, "animations", animations_json(catalog, index));
}

static void add_record(kp_exchange *x, const kp_asset *asset)
{
    const kp_stored *record =
        kp_find_record(&x->editor->view.workspace.store.assets, kp_asset_record(asset->name));
    kp_buffer line = {0};
    json_t *fields = json_array();
    if (record) {
        kp_append_record(&line, record);
        KP_EACH (field, &record->fields)
            kp_json_push(fields, json_sprintf("%s%s=%s", kp_field_name(field->kind), field->key,
                                              field->value));
    }
    kp_json_set(x->json, "record", kp_json_text(line.data));
    kp_json_set(x->json, "fields", fields);
    kp_buffer_free(&line);
}

static json_t *options_json(const kp_asset *asset)
{
    json_t *names = json_array();
    for (kp_field_kind kind = 0; kind < KP_FIELD_TAG; kind++)
        if (kp_type_of(asset->type)->fields & kp_field_gives(kind))
            kp_json_push(names, json_string(kp_field_name(kind)));
    return names;
}

static const char *symbol_of(kp_exchange *x, const kp_asset *asset)
{
    kp_view *view = &x->editor->view;
    kp_diag ignored = {0};
    const kp_symbols *symbols =
        kp_is_view_broken(view) ? NULL : kp_workspace_symbols(&view->workspace, &ignored);
    kp_diag_free(&ignored);
    return symbols ? kp_symbol_of(symbols, (kp_id){asset->guid, KP_ID_STRONG}, &x->arena) : NULL;
}

typedef struct measuring {
    const kp_preview *preview;
    bool is_picture, is_sound;
} measuring;

static bool is_sound(const kp_asset *asset)
{
    static const char *const endings[] = {".wav", ".ogg", ".oga", ".opus", ".flac"};
    bool has_ending = false;
    for (size_t i = 0; i < KP_COUNT(endings); i++)
        has_ending |= kp_ends_with_folded(asset->name, endings[i]);
    return asset->type == KEA_TYPE_SOUND || (has_ending && !asset->piece);
}

bool kp_describe_asset(kp_exchange *x)
{
    const kp_view *view = &x->editor->view;
    const kp_catalog *catalog = view->catalog;
    uint32_t index = kp_required_asset(x, catalog);
    if (index == KP_NONE)
        return false;
    const kp_asset *asset = &catalog->assets.items[index];
    measuring m = {kp_preview_of(x->editor, index, &x->arena), kp_is_picture(asset),
                   is_sound(asset)};
    x->carried = kp_arena_copy(&x->arena, &m, 1, sizeof m);
    json_t *out = x->json = json_object();
    kp_json_set(out, "name", kp_json_text(asset->name));
    kp_json_set(out, "guid", kp_json_guid(asset->guid));
    kp_json_set(out, "type", kp_json_text(kea_type_name(kp_row_of(&view->rows, index)->type)));
    kp_json_set(out, "path", kp_json_text(asset->path));
    kp_json_set(out, "size", kp_json_count(kp_source_size(asset)));
    kp_json_set(out, "stamp", kp_json_guid(kp_preview_stamp(catalog, index)));
    kp_json_set(out, "symbol", kp_json_text(symbol_of(x, asset)));
    kp_json_set(out, "options", options_json(asset));
    kp_json_set(out, "piece", piece_json(catalog, asset));
    kp_json_set(out, "sheet", sheet_json(catalog, index));
    add_record(x, asset);
    return true;
}

static json_t *image_json(const kp_preview *preview, kp_diag *diag)
{
    const kp_frame *frame = preview->input.frame;
    kp_image size = {frame ? frame->full_width : 0, frame ? frame->full_height : 0};
    if (!frame && !kp_measure_source(&preview->source, &size, diag))
        return json_null();
    return json_pack("{si si so sb si}", "width", size.width, "height", size.height, "align",
                     align_json(&preview->input), "premultiplied",
                     preview->input.recipe.premultiply, "duration", frame ? frame->duration : 0);
}

/* The number of sample frames, or 0 on failure. Only the typed information is kept. */
static uint64_t count_frames(const kp_preview *preview, bool is_whole, kp_built *sound,
                             kp_diag *diag)
{
    bool ok = kp_build_sound(preview, is_whole, sound, diag);
    uint64_t samples = sound->bytes.size / sizeof(int16_t);
    kp_buffer_free(&sound->bytes);
    return ok ? samples / kea_load32(sound->info + KEA_INFO_CHANNELS) : 0;
}

static json_t *sound_json(const kp_preview *preview, kp_diag *diag)
{
    const kp_recipe *recipe = &preview->input.recipe;
    kp_built sound = {0};
    uint64_t frames = count_frames(preview, false, &sound, diag), all = frames;
    if (diag->errors)
        return json_null();
    if (recipe->given & KP_GIVES_RANGE)
        all = count_frames(preview, true, &(kp_built){0}, diag);
    const unsigned char *info = sound.info;
    uint32_t flags = kea_load32(info + KEA_INFO_FLAGS);
    bool loops = flags & KEA_INFO_LOOPS, has_points = flags & KEA_INFO_LOOP_POINTS;
    json_t *out = json_object();
    kp_json_set(out, "rate", kp_json_count(kea_load32(info + KEA_INFO_RATE)));
    kp_json_set(out, "channels", kp_json_count(kea_load32(info + KEA_INFO_CHANNELS)));
    kp_json_set(out, "frames", kp_json_count(frames));
    kp_json_set(out, "source_frames", kp_json_count(all));
    kp_json_set(out, "first_frame", kp_json_count(kea_load64(info + KEA_INFO_FIRST_FRAME)));
    kp_json_set(out, "end", json_string(loops ? "loops" : recipe->next ? "goes_on" : "stops"));
    kp_json_set(out, "loop_start",
                kp_json_count(has_points ? kea_load32(info + KEA_INFO_LOOP_START) : 0));
    kp_json_set(out, "loop_end",
                kp_json_count(has_points ? kea_load32(info + KEA_INFO_LOOP_END) : loops * frames));
    kp_json_set(out, "next", kp_json_text(recipe->next));
    return out;
}

bool kp_measure_asset(kp_exchange *x)
{
    const measuring *m = x->carried;
    kp_json_set(x->json, "sound", m->is_sound ? sound_json(m->preview, &x->diag) : json_null());
    kp_json_set(x->json, "image", m->is_picture ? image_json(m->preview, &x->diag) : json_null());
    kp_json_set(x->json, "messages", kp_messages_json(&x->diag, NULL));
    return true;
}
