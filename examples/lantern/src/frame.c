/* Draws a level from the pixels in the pack: tiles, sprites, light, then the gauge and cards. */
#include "game.h"
#include "png.h"

#include <stdlib.h>

enum { PANEL = 44, CARD_STEP = 25, ZOOM = 3, MILLISECONDS_A_MOVE = 200, FULL_LIGHT = 256 };

typedef struct Canvas {
    int width, height;
    uint8_t (*pixels)[3];
    int *light;
} Canvas;

static bool is_on(const Canvas *canvas, int x, int y)
{
    return x >= 0 && x < canvas->width && y >= 0 && y < canvas->height;
}

static void blend(Canvas *canvas, int x, int y, const uint8_t *rgba)
{
    if (!is_on(canvas, x, y))
        return;
    uint8_t *pixel = canvas->pixels[y * canvas->width + x];
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)((rgba[i] * rgba[3] + pixel[i] * (255 - rgba[3])) / 255);
}

static void fill(Canvas *canvas, Point corner, Point size, const uint8_t *rgba)
{
    for (int i = 0; i < size.x * size.y; i++)
        blend(canvas, corner.x + i % size.x, corner.y + i / size.x, rgba);
}

/* Puts the image's alignment point at `at`. */
static void draw(Canvas *canvas, const Resource *image, Point at, uint32_t flips)
{
    kea_image_info info = image_info(image);
    int width = (int)info.width, height = (int)info.height;
    at.x -= (int)(info.align_x * (float)width);
    at.y -= (int)(info.align_y * (float)height);
    const uint8_t *rgba = (const uint8_t *)image->bytes;
    for (int i = 0; i < width * height; i++, rgba += 4) {
        Point to = {i % width, i / width};
        if (flips & KEA_FLIP_DIAGONAL)
            to = (Point){to.y, to.x};
        blend(canvas, at.x + (flips & KEA_FLIP_HORIZONTAL ? width - 1 - to.x : to.x),
              at.y + (flips & KEA_FLIP_VERTICAL ? height - 1 - to.y : to.y), rgba);
    }
}

static Point middle(Point cell)
{
    return (Point){cell.x * CELL + CELL / 2, cell.y * CELL + CELL / 2};
}

static void shine(Canvas *canvas, Point from, int radius)
{
    for (int y = 1 - radius; y < radius; y++) {
        for (int x = 1 - radius; x < radius; x++) {
            int near = FULL_LIGHT - FULL_LIGHT * (x * x + y * y) / (radius * radius);
            if (near <= 0 || !is_on(canvas, from.x + x, from.y + y))
                continue;
            int *light = &canvas->light[(from.y + y) * canvas->width + from.x + x];
            *light += (FULL_LIGHT - *light) * near * near / (FULL_LIGHT * FULL_LIGHT);
        }
    }
}

/* The dark is blue, and the light is warm. */
static void apply_light(Canvas *canvas)
{
    static const int dark[3] = {70, 80, 135}, lit[3] = {310, 270, 215};
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        for (int channel = 0; channel < 3; channel++) {
            int gain = dark[channel] + (lit[channel] - dark[channel]) * canvas->light[i] / 256;
            int value = canvas->pixels[i][channel] * gain / 256;
            canvas->pixels[i][channel] = (uint8_t)(value < 255 ? value : 255);
        }
    }
}

static void draw_cell(Canvas *canvas, const Level *level, Point at, uint64_t milliseconds)
{
    const kea_world *world = &level->world;
    uint64_t guid = level->map.asset.guid;
    kea_world_cell cell;
    uint32_t shown;
    check(kea_world_get_cell(world, &level->ground, at.x, at.y, &cell), guid);
    if (cell.tile == KEA_WORLD_NONE)
        return;
    check(kea_world_animate(world, cell.tile, milliseconds, &shown), guid);
    draw(canvas, &level->tiles[shown], (Point){at.x * CELL, at.y * CELL}, cell.flips);

    kea_world_tile tile;
    kea_world_property glow;
    check(kea_world_get_tile(world, shown, &tile), guid);
    if (kea_world_find_property(world, tile.properties, "glow", &glow) == KEA_OK)
        shine(canvas, middle(at), (int)glow.integer);

    const Thing *thing = thing_at(level, at);
    if (thing->picture.bytes)
        draw(canvas, &thing->picture, middle(at), 0);
}

/* A monster's card lies face down until the hero has scared one away. */
static void draw_panel(Canvas *canvas, const Game *game, const Level *level)
{
    static const uint8_t back[4] = {18, 15, 28, 255}, rim[4] = {92, 76, 88, 255},
                         amber[4] = {248, 184, 64, 255};
    int top = canvas->height - PANEL;
    int oil = game->oil < FULL_LANTERN ? game->oil : FULL_LANTERN;
    fill(canvas, (Point){0, top}, (Point){canvas->width, PANEL}, back);
    draw(canvas, &game->hero, (Point){14, top + PANEL / 2}, 0);
    fill(canvas, (Point){26, top + 19}, (Point){FULL_LANTERN + 2, 7}, rim);
    fill(canvas, (Point){27, top + 20}, (Point){oil, 5}, amber);

    Point at = {canvas->width - 4, top + 6};
    for (int i = 0; i < level->thing_count; i++) {
        const Thing *thing = &level->things[i];
        if (thing->role == MONSTER) {
            at.x -= CARD_STEP;
            draw(canvas, level->was_met[i] ? &thing->card_front : &thing->card_back, at, 0);
        }
    }
}

void draw_frame(const Game *game, const Level *level, const char *path)
{
    Canvas canvas = {.width = level->width * CELL, .height = level->height * CELL + PANEL};
    size_t count = (size_t)canvas.width * (size_t)canvas.height;
    canvas.pixels = allocate(count, sizeof *canvas.pixels);
    canvas.light = allocate(count, sizeof *canvas.light);

    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x++)
            draw_cell(&canvas, level, (Point){x, y}, (uint64_t)game->moves * MILLISECONDS_A_MOVE);
    draw(&canvas, &game->hero, middle(level->hero), 0);
    shine(&canvas, middle(level->hero), 2 * CELL + game->oil);
    apply_light(&canvas);
    draw_panel(&canvas, game, level);

    if (!save_png(path, (const uint8_t *)canvas.pixels, canvas.width, canvas.height, ZOOM))
        fail("cannot write %s", path);
    free(canvas.pixels);
    free(canvas.light);
}
