/* A level's map: the tile layer "ground", and points in the object layer "things". The class of
 * each tile and point says what it is. */
#include "level.h"

#include <string.h>

static const Thing *find_thing(const Level *level, const char *class_name)
{
    for (int i = 0; i < level->thing_count; i++)
        if (strcmp(level->things[i].class_name, class_name) == 0)
            return &level->things[i];
    fail("the level \"%s\" does not explain the class \"%s\"", level->title, class_name);
}

static void read_ground(Level *level)
{
    uint64_t guid = level->map.asset.guid;
    const Thing *things[MAX_TILES];
    for (uint32_t i = 0; i < level->world.tile_count; i++) {
        kea_world_tile tile;
        check(kea_world_get_tile(&level->world, i, &tile), guid);
        level->tiles[i] = load_guid(tile.guid);
        things[i] = find_thing(level, tile.class_name);
    }
    for (int y = 0; y < level->height; y++) {
        for (int x = 0; x < level->width; x++) {
            kea_world_cell cell;
            check(kea_world_get_cell(&level->world, &level->ground, x, y, &cell), guid);
            level->cells[y][x] = cell.tile == KEA_WORLD_NONE ? NULL : things[cell.tile];
        }
    }
}

static void place_things(Level *level, kea_range objects)
{
    for (uint32_t i = 0; i < objects.count; i++) {
        kea_world_object point;
        check(kea_world_get_object(&level->world, objects.first + i, &point),
              level->map.asset.guid);
        Point at = {(int)point.x / CELL, (int)point.y / CELL};
        if (!is_walkable(level, at))
            fail("the level \"%s\" has a %s off its floor", level->title, point.class_name);
        if (strcmp(point.class_name, "hero") == 0)
            level->hero = at;
        else
            level->cells[at.y][at.x] = find_thing(level, point.class_name);
    }
}

void read_map(Level *level, const char *name)
{
    level->map = load_named(name);
    kea_world *world = &level->world;
    check(kea_world_open(level->map.bytes, (size_t)level->map.asset.size, world),
          level->map.asset.guid);
    if (world->width > MAX_WIDTH || world->height > MAX_HEIGHT || world->tile_count > MAX_TILES)
        fail("%s is too large", name);
    level->width = (int)world->width;
    level->height = (int)world->height;

    kea_world_layer things;
    if (kea_world_find_layer(world, "ground", &level->ground) != KEA_OK ||
        kea_world_find_layer(world, "things", &things) != KEA_OK)
        fail("%s needs the layers \"ground\" and \"things\"", name);
    read_ground(level);
    place_things(level, things.objects);
    if (!thing_at(level, level->hero))
        fail("%s has no hero", name);
}
