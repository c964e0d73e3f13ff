#include "viewer.h"

#include <inttypes.h>

typedef struct printer {
    FILE *out;
    const kea_pack *pack;
    const kea_world *world;
    size_t faults;
} printer;

#define EACH_INDEX(i, range)                                                                       \
    for (uint32_t i = (range).first; i - (range).first < (range).count; i++)

static int ok(printer *p, kea_status status)
{
    p->faults += status != KEA_OK;
    return status == KEA_OK;
}

static const char *name_of(const printer *p, uint64_t guid)
{
    kea_asset asset;
    return p->pack && kea_find_guid(p->pack, guid, &asset) == KEA_OK ? asset.name : "-";
}

static const char *tile_name(printer *p, uint32_t index)
{
    kea_world_tile tile;
    return ok(p, kea_world_get_tile(p->world, index, &tile)) ? name_of(p, tile.guid) : "";
}

/* NOLINTNEXTLINE(misc-no-recursion): the tests' maps are shallow */
static void print_properties(printer *p, kea_range range, int depth)
{
    static const char *const types[] = {"string", "int",    "float", "bool", "color",
                                        "file",   "object", "class", "list"};
    EACH_INDEX (i, range) {
        kea_world_property it, first;
        if (!ok(p, kea_world_get_property(p->world, i, &it)) ||
            !ok(p, kea_world_find_property(p->world, range, it.name, &first)))
            continue;
        fprintf(p->out, "%*s%s %s:%s '%s' %" PRId64 " %g %s\n", 2 * depth, "", it.name,
                types[it.type], it.custom_type, it.text, it.integer, it.number,
                name_of(p, it.guid));
        print_properties(p, it.members, depth + 1);
    }
}

static void print_objects(printer *p, kea_range range)
{
    static const char *const shapes[] = {"rectangle", "ellipse", "point", "polygon",
                                         "polyline",  "text",    "tile",  "capsule"};
    EACH_INDEX (i, range) {
        kea_world_object it;
        kea_world_point point;
        if (!ok(p, kea_world_get_object(p->world, i, &it)))
            continue;
        fprintf(p->out, "  %s %u %s:%s at %g,%g %gx%g turn %g visible %u", shapes[it.shape], it.id,
                it.name, it.class_name, it.x, it.y, it.width, it.height, it.rotation, it.visible);
        if (it.cell.tile != KEA_WORLD_NONE)
            fprintf(p->out, " %s/%u anchor %g,%g", tile_name(p, it.cell.tile), it.cell.flips,
                    it.anchor_x, it.anchor_y);
        if (it.shape == KEA_SHAPE_TEXT)
            fprintf(p->out, " '%s' %s %u %08x style %u align %u,%u", it.text, it.font, it.font_size,
                    it.text_color, it.text_style, it.text_align_x, it.text_align_y);
        EACH_INDEX (k, it.points)
            if (ok(p, kea_world_get_point(p->world, k, &point)))
                fprintf(p->out, " %g,%g", point.x, point.y);
        fputc('\n', p->out);
        print_properties(p, it.properties, 2);
    }
}

static void print_cells(printer *p, const kea_world_layer *layer, kea_world_chunk chunk)
{
    for (uint32_t i = 0; i < chunk.side * chunk.side; i++) {
        int32_t x = chunk.x + (int32_t)(i % chunk.side), y = chunk.y + (int32_t)(i / chunk.side);
        kea_world_cell cell;
        if (ok(p, kea_world_get_cell(p->world, layer, x, y, &cell)) && cell.tile != KEA_WORLD_NONE)
            fprintf(p->out, "  %d,%d %s/%u\n", x, y, tile_name(p, cell.tile), cell.flips);
    }
}

static void print_layer(printer *p, uint32_t index)
{
    static const char *const kinds[] = {"tiles", "objects", "image", "group"};
    kea_world_layer it, first;
    kea_world_chunk chunk;
    if (!ok(p, kea_world_get_layer(p->world, index, &it)) ||
        !ok(p, kea_world_find_layer(p->world, it.name, &first)))
        return;
    fprintf(p->out, "%s %u %s:%s in %d visible %u opacity %g offset %g,%g parallax %g,%g %08x\n",
            kinds[it.kind], it.id, it.name, it.class_name, (int)it.parent, it.visible, it.opacity,
            it.offset_x, it.offset_y, it.parallax_x, it.parallax_y, it.tint);
    if (it.width)
        fprintf(p->out, "  box %d,%d %ux%u\n", it.x, it.y, it.width, it.height);
    if (it.top_down)
        fputs("  top down\n", p->out);
    if (it.image != KEA_WORLD_NONE)
        fprintf(p->out, "  %s repeat %u,%u\n", tile_name(p, it.image), it.repeat_x, it.repeat_y);
    print_properties(p, it.properties, 1);
    EACH_INDEX (i, it.chunks)
        if (ok(p, kea_world_get_chunk(p->world, i, &chunk)))
            print_cells(p, &it, chunk);
    print_objects(p, it.objects);
}

static void print_tile(printer *p, uint32_t index)
{
    kea_world_tile it;
    kea_world_frame frame;
    uint32_t shown;
    if (!ok(p, kea_world_get_tile(p->world, index, &it)))
        return;
    fprintf(p->out, "tile %s:%s %ux%u offset %d,%d fit %u,%u\n", name_of(p, it.guid), it.class_name,
            it.width, it.height, it.offset_x, it.offset_y, it.fits_grid, it.keeps_aspect);
    print_properties(p, it.properties, 1);
    print_properties(p, it.tileset_properties, 1);
    print_objects(p, it.shapes);
    EACH_INDEX (i, it.frames)
        if (ok(p, kea_world_get_frame(p->world, i, &frame)))
            fprintf(p->out, "  %s for %u\n", tile_name(p, frame.tile), frame.duration);
    if (ok(p, kea_world_animate(p->world, index, 1000, &shown)) && it.frames.count)
        fprintf(p->out, "  after a second, %s\n", tile_name(p, shown));
}

size_t describe(FILE *out, const kea_pack *pack, const kea_world *world)
{
    printer p = {out, pack, world, 0};
    fprintf(out,
            "map :%s %ux%u of %ux%u orientation %u order %u infinite %u stagger %u,%u,%u %08x\n",
            world->class_name, world->width, world->height, world->tile_width, world->tile_height,
            world->orientation, world->render_order, world->infinite, world->stagger_x,
            world->stagger_even, world->hex_side, world->background);
    print_properties(&p, world->properties, 1);
    for (uint32_t i = 0; i < world->layer_count; i++)
        print_layer(&p, i);
    for (uint32_t i = 0; i < world->tile_count; i++)
        print_tile(&p, i);
    return p.faults;
}
