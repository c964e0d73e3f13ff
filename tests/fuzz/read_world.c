#include "runtime/kea.h"
#include "tests/fuzz/fuzz.h"

typedef struct reading {
    kea_world world;
    bool is_damaged;
} reading;

static bool is_ok(reading *r, kea_status status)
{
    r->is_damaged |= status == KEA_DAMAGED;
    return status == KEA_OK;
}

static void read_properties(reading *r, kea_range range)
{
    kea_world_property property;
    if (range.count > 0)
        REQUIRE(kea_world_get_property(&r->world, range.first + range.count - 1, &property) !=
                KEA_BAD_ARGUMENT);
    is_ok(r, kea_world_find_property(&r->world, range, "depth", &property));
}

static void read_layer(reading *r, uint32_t index, const kea_world_layer *layer)
{
    kea_world_layer found;
    kea_world_chunk chunk;
    kea_world_cell cell;
    REQUIRE(layer->parent == KEA_WORLD_NONE || layer->parent < index);
    fuzz_touch(layer->class_name);
    read_properties(r, layer->properties);
    is_ok(r, kea_world_find_layer(&r->world, layer->name, &found));
    is_ok(r, kea_world_get_cell(&r->world, layer, layer->x, layer->y, &cell));
    is_ok(r, kea_world_get_cell(&r->world, layer, INT32_MIN, INT32_MAX, &cell));
    for (uint32_t i = 0; i < layer->chunks.count && i < 8; i++)
        if (is_ok(r, kea_world_get_chunk(&r->world, layer->chunks.first + i, &chunk)) &&
            is_ok(r, kea_world_get_cell(&r->world, layer, chunk.x, chunk.y, &cell)))
            REQUIRE(cell.tile == KEA_WORLD_NONE || cell.tile < r->world.tile_count);
}

static void read_tile(reading *r, uint32_t index, const kea_world_tile *tile)
{
    uint32_t shown;
    fuzz_touch(tile->class_name);
    read_properties(r, tile->properties);
    read_properties(r, tile->tileset_properties);
    if (is_ok(r, kea_world_animate(&r->world, index, UINT64_MAX - index, &shown)))
        REQUIRE(shown < r->world.tile_count);
}

bool fuzz_read_world(const void *bytes, size_t size)
{
    reading r = {0};
    const kea_world *world = &r.world;
    if (kea_world_open(bytes, size, &r.world) != KEA_OK)
        return false;
    fuzz_touch(world->class_name);
    read_properties(&r, world->properties);
    kea_world_layer layer;
    for (uint32_t i = 0; is_ok(&r, kea_world_get_layer(world, i, &layer)); i++)
        read_layer(&r, i, &layer);
    kea_world_tile tile;
    for (uint32_t i = 0; is_ok(&r, kea_world_get_tile(world, i, &tile)); i++)
        read_tile(&r, i, &tile);
    kea_world_frame frame;
    for (uint32_t i = 0; is_ok(&r, kea_world_get_frame(world, i, &frame)); i++)
        REQUIRE(frame.tile < world->tile_count);
    kea_world_object object;
    kea_world_point point;
    for (uint32_t i = 0; is_ok(&r, kea_world_get_object(world, i, &object)); i++) {
        fuzz_touch(object.name), fuzz_touch(object.class_name);
        fuzz_touch(object.text), fuzz_touch(object.font);
        read_properties(&r, object.properties);
        for (uint32_t k = 0; k < object.points.count && k < 8; k++)
            REQUIRE(is_ok(&r, kea_world_get_point(world, object.points.first + k, &point)) ||
                    r.is_damaged);
    }
    kea_world_property property;
    for (uint32_t i = 0; is_ok(&r, kea_world_get_property(world, i, &property)); i++) {
        fuzz_touch(property.name), fuzz_touch(property.custom_type), fuzz_touch(property.text);
        REQUIRE(property.members.count == 0 || property.members.first > i);
        read_properties(&r, property.members);
    }
    return !r.is_damaged;
}
