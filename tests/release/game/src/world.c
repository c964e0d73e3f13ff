/* Prints every field of a world map. */
#include "game.h"

#define EACH_INDEX(index, range)                                                                   \
    for (uint32_t index = (range).first; index < (range).first + (range).count; index++)

static void print_properties(const kea_world *world, kea_range range)
{
    EACH_INDEX (index, range) {
        kea_world_property it, member = {.name = ""};
        OK(kea_world_get_property(world, index, &it));
        if (it.members.count)
            OK(kea_world_find_property(world, it.members, "age", &member));
        printf("  property %s '%s' type %u '%s' %" PRId64 " %g " GUID " member '%s' %" PRId64 "\n",
               it.name, it.custom_type, it.type, it.text, it.integer, it.number, it.guid,
               member.name, member.integer);
    }
}

static void print_objects(const kea_world *world, kea_range range)
{
    EACH_INDEX (index, range) {
        kea_world_object it;
        OK(kea_world_get_object(world, index, &it));
        printf("  object %u '%s' '%s' shape %u visible %u at %g,%g %gx%g turn %g anchor %g,%g",
               it.id, it.name, it.class_name, it.shape, it.visible, it.x, it.y, it.width, it.height,
               it.rotation, it.anchor_x, it.anchor_y);
        printf(" tile %d flips %u", (int)it.cell.tile, it.cell.flips);
        if (it.shape == KEA_SHAPE_TEXT)
            printf(" '%s' %s %u %08x style %u align %u,%u", it.text, it.font, it.font_size,
                   it.text_color, it.text_style, it.text_align_x, it.text_align_y);
        EACH_INDEX (at, it.points) {
            kea_world_point point;
            OK(kea_world_get_point(world, at, &point));
            printf(" (%g,%g)", point.x, point.y);
        }
        printf("\n");
        print_properties(world, it.properties);
    }
}

static void print_cells(const kea_world *world, const kea_world_layer *layer)
{
    EACH_INDEX (index, layer->chunks) {
        kea_world_chunk chunk;
        OK(kea_world_get_chunk(world, index, &chunk));
        for (uint32_t at = 0; at < chunk.side * chunk.side; at++) {
            int32_t x = chunk.x + (int32_t)(at % chunk.side),
                    y = chunk.y + (int32_t)(at / chunk.side);
            kea_world_cell cell;
            OK(kea_world_get_cell(world, layer, x, y, &cell));
            if (cell.tile != KEA_WORLD_NONE)
                printf("  cell %d,%d tile %u flips %u\n", x, y, cell.tile, cell.flips);
        }
    }
}

static void print_layer(const kea_world *world, uint32_t index)
{
    kea_world_layer it, named;
    OK(kea_world_get_layer(world, index, &it));
    OK(kea_world_find_layer(world, it.name, &named));
    MUST(named.id == it.id);
    printf("layer %u %s '%s' kind %u parent %d visible %u opacity %g offset %g,%g parallax %g,%g",
           it.id, it.name, it.class_name, it.kind, (int)it.parent, it.visible, it.opacity,
           it.offset_x, it.offset_y, it.parallax_x, it.parallax_y);
    printf(" tint %08x box %d,%d %ux%u top down %u image %d repeat %u,%u\n", it.tint, it.x, it.y,
           it.width, it.height, it.top_down, (int)it.image, it.repeat_x, it.repeat_y);
    print_properties(world, it.properties);
    print_cells(world, &it);
    print_objects(world, it.objects);
}

static void print_tile(const kea_world *world, uint32_t index)
{
    kea_world_tile it;
    uint32_t shown;
    OK(kea_world_get_tile(world, index, &it));
    OK(kea_world_animate(world, index, 50, &shown));
    printf("tile %u " GUID " '%s' %ux%u offset %d,%d fits %u aspect %u shows %u\n", index, it.guid,
           it.class_name, it.width, it.height, it.offset_x, it.offset_y, it.fits_grid,
           it.keeps_aspect, shown);
    print_properties(world, it.properties);
    print_properties(world, it.tileset_properties);
    print_objects(world, it.shapes);
    EACH_INDEX (at, it.frames) {
        kea_world_frame frame;
        OK(kea_world_get_frame(world, at, &frame));
        printf("  frame %u for %u\n", frame.tile, frame.duration);
    }
}

void print_world(const void *bytes, size_t size)
{
    kea_world it;
    OK(kea_world_open(bytes, size, &it));
    MUST(it.bytes == bytes && it.size == size);
    printf("world '%s' %ux%u of %ux%u orientation %u order %u infinite %u", it.class_name, it.width,
           it.height, it.tile_width, it.tile_height, it.orientation, it.render_order, it.infinite);
    printf(" stagger %u,%u hex %u background %08x origin %g,%g\n", it.stagger_x, it.stagger_even,
           it.hex_side, it.background, it.parallax_origin_x, it.parallax_origin_y);
    print_properties(&it, it.properties);
    for (uint32_t index = 0; index < it.layer_count; index++)
        print_layer(&it, index);
    for (uint32_t index = 0; index < it.tile_count; index++)
        print_tile(&it, index);
}
