/* A built world map as JSON, read with the functions that a game reads it with. */
#include "packager/catalog/build_input.h"
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"

#include <math.h>

typedef struct writer {
    const kp_catalog *catalog;
    kea_world world;
    kp_data data;
    kp_guids images; /* each is an asset and a colour key */
    kp_table image_numbers;
} writer;

/* `key` is NULL within a list. */
static void put_number(writer *w, const char *key, double number)
{
    kp_buffer *json = &w->data.json;
    if (key)
        kp_data_key(&w->data, key);
    else if (json->data[json->size - 1] != '[')
        kp_append_char(json, ',');
    kp_append_format(json, "%.10g", isfinite(number) ? number : 0);
}

static void put_index(writer *w, const char *key, uint32_t index)
{
    kp_data_key(&w->data, key);
    kp_data_index(&w->data, index);
}

static void put_text(writer *w, const char *key, const char *text)
{
    json_t *value = kp_json_text(text);
    kp_data_key(&w->data, key);
    kp_append_json(&w->data.json, value);
    json_decref(value);
}

/* Many fields have one name in the runtime and in the JSON. */
#define PUT(w, from, field) put_number(w, #field, (from).field)

static void write_picture_of_tile(writer *w, uint64_t guid)
{
    const kp_catalog *catalog = w->catalog;
    uint32_t index = kp_table_get(&catalog->asset_by_guid, guid), image = KP_NONE;
    const kp_asset *asset = index == KP_NONE ? NULL : &catalog->assets.items[index];
    const kp_piece *piece = asset ? asset->piece : NULL;
    if (asset) {
        uint64_t key =
            piece ? (uint64_t)catalog->cuts.items[piece->cut].color_key << 32 | piece->sheet
                  : index;
        image = kp_table_add(&w->image_numbers, key, (uint32_t)w->images.count);
        if (image == w->images.count)
            KP_PUSH(&w->images, key);
    }
    put_text(w, "name", asset ? asset->name : NULL);
    put_index(w, "image", image);
    put_number(w, "x", piece ? piece->frame.x : 0);
    put_number(w, "y", piece ? piece->frame.y : 0);
}

static void write_tile(writer *w, const kea_world_tile *tile)
{
    kp_data_open(&w->data, NULL, '{');
    write_picture_of_tile(w, tile->guid);
    PUT(w, *tile, width);
    PUT(w, *tile, height);
    PUT(w, *tile, offset_x);
    PUT(w, *tile, offset_y);
    PUT(w, *tile, fits_grid);
    PUT(w, *tile, keeps_aspect);
    kp_data_open(&w->data, "frames", '[');
    kea_world_frame frame;
    for (uint32_t i = 0; i < tile->frames.count; i++) {
        kea_world_get_frame(&w->world, tile->frames.first + i, &frame);
        kp_data_open(&w->data, NULL, '[');
        kp_data_number(&w->data, frame.tile);
        kp_data_number(&w->data, frame.duration);
        kp_data_close(&w->data, ']');
    }
    kp_data_close(&w->data, ']');
    kp_data_close(&w->data, '}');
}

static void write_images(writer *w)
{
    kp_data_open(&w->data, "images", '[');
    KP_EACH (image, &w->images) {
        uint32_t asset = (uint32_t)*image, color_key = (uint32_t)(*image >> 32);
        json_t *item =
            json_pack("{so so so}", "name", kp_json_text(w->catalog->assets.items[asset].name),
                      "stamp", kp_json_guid(kp_preview_stamp(w->catalog, asset)), "color_key",
                      color_key ? kp_json_count(color_key & 0xffffff) : json_null());
        if (image != w->images.items)
            kp_append_char(&w->data.json, ',');
        kp_append_json(&w->data.json, item);
        json_decref(item);
    }
    kp_data_close(&w->data, ']');
}

static void write_cells(writer *w, const kea_world_layer *layer, kea_world_chunk chunk)
{
    for (int64_t y = chunk.y; y < (int64_t)chunk.y + chunk.side; y++) {
        for (int64_t x = chunk.x; x < (int64_t)chunk.x + chunk.side; x++) {
            kea_world_cell cell;
            if (kea_world_get_cell(&w->world, layer, (int32_t)x, (int32_t)y, &cell) != KEA_OK ||
                cell.tile == KEA_WORLD_NONE)
                continue;
            kp_buffer *json = &w->data.json;
            kp_append_format(json, "%s%d,%d,%u,%u", json->data[json->size - 1] == '[' ? "" : ",",
                             (int)x, (int)y, cell.tile, cell.flips);
        }
    }
}

static void write_object(writer *w, const kea_world_object *object)
{
    static const char *const shapes[] = {"rectangle", "ellipse", "point", "polygon",
                                         "polyline",  "text",    "tile",  "capsule"};
    kp_data_open(&w->data, NULL, '{');
    put_text(w, "name", object->name);
    put_text(w, "class", object->class_name);
    put_text(w, "shape", shapes[object->shape % KP_COUNT(shapes)]);
    put_text(w, "text", object->text);
    PUT(w, *object, visible);
    PUT(w, *object, x);
    PUT(w, *object, y);
    PUT(w, *object, width);
    PUT(w, *object, height);
    PUT(w, *object, rotation);
    PUT(w, *object, anchor_x);
    PUT(w, *object, anchor_y);
    PUT(w, *object, font_size);
    PUT(w, *object, text_color);
    PUT(w, *object, text_style);
    PUT(w, *object, text_align_x);
    PUT(w, *object, text_align_y);
    PUT(w, object->cell, flips);
    put_index(w, "tile", object->shape == KEA_SHAPE_TILE ? object->cell.tile : KP_NONE);
    kp_data_open(&w->data, "points", '[');
    kea_world_point point;
    for (uint32_t i = 0; i < object->points.count; i++) {
        kea_world_get_point(&w->world, object->points.first + i, &point);
        put_number(w, NULL, point.x);
        put_number(w, NULL, point.y);
    }
    kp_data_close(&w->data, ']');
    kp_data_close(&w->data, '}');
}

static void write_layer(writer *w, const kea_world_layer *layer)
{
    static const char *const kinds[] = {"tiles", "objects", "image", "group"};
    kp_data_open(&w->data, NULL, '{');
    put_text(w, "name", layer->name);
    put_text(w, "kind", kinds[layer->kind % KP_COUNT(kinds)]);
    put_index(w, "parent", layer->parent);
    put_index(w, "image", layer->image);
    PUT(w, *layer, visible);
    PUT(w, *layer, opacity);
    PUT(w, *layer, offset_x);
    PUT(w, *layer, offset_y);
    PUT(w, *layer, tint);
    PUT(w, *layer, repeat_x);
    PUT(w, *layer, repeat_y);
    PUT(w, *layer, top_down);
    kp_data_open(&w->data, "cells", '[');
    kea_world_chunk chunk;
    for (uint32_t i = 0; i < layer->chunks.count; i++)
        if (kea_world_get_chunk(&w->world, layer->chunks.first + i, &chunk) == KEA_OK)
            write_cells(w, layer, chunk);
    kp_data_close(&w->data, ']');
    kp_data_open(&w->data, "objects", '[');
    kea_world_object object;
    for (uint32_t i = 0; i < layer->objects.count; i++)
        if (kea_world_get_object(&w->world, layer->objects.first + i, &object) == KEA_OK)
            write_object(w, &object);
    kp_data_close(&w->data, ']');
    kp_data_close(&w->data, '}');
}

static void write_world(writer *w)
{
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
    kp_data_open(&w->data, NULL, '{');
    put_text(w, "orientation", orientations[w->world.orientation % KP_COUNT(orientations)]);
    PUT(w, w->world, width);
    PUT(w, w->world, height);
    PUT(w, w->world, tile_width);
    PUT(w, w->world, tile_height);
    PUT(w, w->world, render_order);
    PUT(w, w->world, infinite);
    PUT(w, w->world, stagger_x);
    PUT(w, w->world, stagger_even);
    PUT(w, w->world, hex_side);
    PUT(w, w->world, background);
    kp_data_open(&w->data, "tiles", '[');
    kea_world_tile tile;
    for (uint32_t i = 0; kea_world_get_tile(&w->world, i, &tile) == KEA_OK; i++)
        write_tile(w, &tile);
    kp_data_close(&w->data, ']');
    write_images(w);
    kp_data_open(&w->data, "layers", '[');
    kea_world_layer layer;
    for (uint32_t i = 0; kea_world_get_layer(&w->world, i, &layer) == KEA_OK; i++)
        write_layer(w, &layer);
    kp_data_close(&w->data, ']');
}

bool kp_answer_world(kp_exchange *x)
{
    writer w = {x->editor->view.catalog};
    uint32_t index = kp_required_asset(x, w.catalog);
    if (index == KP_NONE)
        return false;
    const kp_asset *asset = &w.catalog->assets.items[index];
    if (asset->type != KEA_TYPE_SSWM) {
        kp_fail(&x->diag, KP_NOWHERE, "'%s' is no world map", asset->name);
        return kp_cure(&x->diag, "give it the type sswm");
    }
    kp_built built = {0};
    kp_build_scratch scratch = {0};
    bool ok = kp_build_asset(&scratch, w.catalog, index, &built, &x->diag) &&
              (kea_world_open(built.bytes.data, built.bytes.size, &w.world) == KEA_OK ||
               kp_fail(&x->diag, KP_IN(asset->path), "the built map cannot be read"));
    if (ok) {
        write_world(&w);
        kp_finish_data(x, &w.data);
    }
    free(w.images.items);
    kp_table_free(&w.image_numbers);
    kp_free_build_scratch(&scratch);
    kp_buffer_free(&built.bytes);
    return ok;
}
