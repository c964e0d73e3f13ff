#include "viewer.h"

#include <png.h>
#include <stdlib.h>

typedef struct canvas {
    const kea_pack *pack;
    const kea_world *world;
    int width, height;
    float *pixels; /* premultiplied, from 0 to 255 */
    float opacity;
} canvas;

static void blend(const canvas *c, int x, int y, const unsigned char *source)
{
    if (x < 0 || y < 0 || x >= c->width || y >= c->height)
        return;
    float *target = c->pixels + 4 * ((size_t)y * (size_t)c->width + (size_t)x);
    float alpha = c->opacity * (float)source[3] / 255;
    for (int i = 0; i < 4; i++)
        target[i] = (float)(i < 3 ? source[i] : 255) * alpha + target[i] * (1 - alpha);
}

/* `y` is the bottom edge where `stands`, else the top one. */
static void draw_tile(const canvas *c, kea_world_cell cell, int x, int y, int stands)
{
    kea_world_tile tile;
    kea_asset asset;
    must(kea_world_get_tile(c->world, cell.tile, &tile));
    must(kea_find_guid(c->pack, tile.guid, &asset));
    unsigned char *pixels = malloc(asset.size);
    must(kea_read(c->pack, &asset, 0, pixels, asset.size));
    int swaps = (cell.flips & KEA_FLIP_DIAGONAL) != 0;
    int width = (int)(swaps ? tile.height : tile.width);
    int height = (int)(swaps ? tile.width : tile.height);
    for (int i = 0; i < width * height; i++) {
        int u = cell.flips & KEA_FLIP_HORIZONTAL ? width - 1 - i % width : i % width;
        int v = cell.flips & KEA_FLIP_VERTICAL ? height - 1 - i / width : i / width;
        blend(c, x + tile.offset_x + i % width, y + tile.offset_y - stands * height + i / width,
              pixels + 4 * (size_t)(swaps ? u * height + v : v * width + u));
    }
    free(pixels);
}

static void draw_layer(canvas *c, const kea_world_layer *layer, uint64_t time)
{
    const kea_world *world = c->world;
    c->opacity = layer->visible ? layer->opacity : 0;
    for (kea_world_layer group = *layer; group.parent != KEA_WORLD_NONE;) {
        must(kea_world_get_layer(world, group.parent, &group));
        c->opacity *= group.visible ? group.opacity : 0;
    }
    if (layer->image != KEA_WORLD_NONE)
        draw_tile(c, (kea_world_cell){layer->image, 0}, 0, 0, 0);
    for (uint32_t i = 0; i < layer->width * layer->height; i++) {
        int x = layer->x + (int)(i % layer->width), y = layer->y + (int)(i / layer->width);
        kea_world_cell cell;
        must(kea_world_get_cell(world, layer, x, y, &cell));
        if (cell.tile == KEA_WORLD_NONE)
            continue;
        must(kea_world_animate(world, cell.tile, time, &cell.tile));
        draw_tile(c, cell, x * (int)world->tile_width, (y + 1) * (int)world->tile_height, 1);
    }
}

int compare(const kea_pack *pack, const kea_world *world, const char *png_path, uint64_t time)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, png_path) ||
        image.width != world->width * world->tile_width ||
        image.height != world->height * world->tile_height)
        must(KEA_IO_ERROR);
    size_t size = (size_t)image.width * image.height * 4;
    unsigned char *expected = malloc(size);
    canvas c = {pack, world, (int)image.width, (int)image.height, calloc(size, sizeof(float)), 1};
    image.format = PNG_FORMAT_RGBA;
    if (!expected || !c.pixels || !png_image_finish_read(&image, NULL, expected, 0, NULL))
        abort();
    for (uint32_t i = 0; i < world->layer_count; i++) {
        kea_world_layer layer;
        must(kea_world_get_layer(world, i, &layer));
        draw_layer(&c, &layer, time);
    }
    int worst = 0;
    for (size_t i = 0; i < size; i++) {
        int wanted = i % 4 == 3 ? expected[i] : (expected[i] * expected[i | 3] + 127) / 255;
        int difference = abs(wanted - (int)(2 * c.pixels[i] + 1) / 2);
        worst = difference > worst ? difference : worst;
    }
    free(expected);
    free(c.pixels);
    return worst;
}
