#include "map_sdl.h"

/* A tile as the renderer needs it. */
typedef struct Tile {
    uint64_t bitmap; /* the GUID of its page, or else its own */
    SDL_Texture *texture;
    int owns_texture;
    SDL_Rect source;
    SDL_Point offset; /* of `source` in the whole tile */
    kea_world_tile whole;
} Tile;

static int holds(kea_status status)
{
    if (status != KEA_OK)
        SDL_SetError("%s", kea_status_text(status));
    return status == KEA_OK;
}

static SDL_Texture *load_texture(SDL_Renderer *renderer, const kea_pack *pack, uint64_t guid)
{
    kea_asset bitmap;
    kea_image_info size;
    if (!holds(kea_find_guid(pack, guid, &bitmap)) ||
        !holds(kea_get_image_info(pack, &bitmap, &size)))
        return NULL;
    void *pixels = SDL_malloc((size_t)bitmap.size);
    SDL_Texture *texture = NULL;
    if (holds(pixels ? kea_read(pack, &bitmap, 0, pixels, (size_t)bitmap.size) : KEA_OUT_OF_MEMORY))
        texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                    (int)size.width, (int)size.height);
    if (texture) {
        SDL_UpdateTexture(texture, NULL, pixels, (int)size.width * 4);
        SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    }
    SDL_free(pixels);
    return texture;
}

static int locate_tile(const kea_pack *pack, const kea_world *world, uint32_t index, Tile *tile)
{
    kea_asset image;
    kea_atlas_info place;
    if (!holds(kea_world_get_tile(world, index, &tile->whole)) ||
        !holds(kea_find_guid(pack, tile->whole.guid, &image)))
        return 0;
    kea_status status = kea_get_atlas_info(pack, &image, &place);
    if (status == KEA_NOT_FOUND)
        place = (kea_atlas_info){
            .page = image.guid, .width = tile->whole.width, .height = tile->whole.height};
    tile->bitmap = place.page;
    tile->source = (SDL_Rect){(int)place.x, (int)place.y, (int)place.width, (int)place.height};
    tile->offset = (SDL_Point){(int)place.offset_x, (int)place.offset_y};
    return status == KEA_NOT_FOUND || holds(status);
}

/* Tiles on one page share its texture. */
static int load_tiles(SDL_Renderer *renderer, const kea_pack *pack, const kea_world *world,
                      Tile *tiles)
{
    for (uint32_t i = 0; i < world->tile_count; i++) {
        if (!locate_tile(pack, world, i, &tiles[i]))
            return 0;
        uint32_t first = 0;
        while (tiles[first].bitmap != tiles[i].bitmap)
            first++;
        tiles[i].texture =
            first < i ? tiles[first].texture : load_texture(renderer, pack, tiles[i].bitmap);
        if (!tiles[i].texture)
            return 0;
        tiles[i].owns_texture = first == i;
    }
    return 1;
}

/* `corner` is the cell's bottom left one. A trimmed tile's offset is mirrored along with it. */
static int draw_tile(SDL_Renderer *renderer, const Tile *tile, uint32_t flips, SDL_Point corner)
{
    if (flips & KEA_FLIP_DIAGONAL)
        return SDL_SetError("this example does not turn tiles") == 0;
    int width = (int)tile->whole.width, height = (int)tile->whole.height, flip = SDL_FLIP_NONE;
    SDL_Rect to = {tile->offset.x, tile->offset.y, tile->source.w, tile->source.h};
    if (flips & KEA_FLIP_HORIZONTAL) {
        to.x = width - to.x - to.w;
        flip |= SDL_FLIP_HORIZONTAL;
    }
    if (flips & KEA_FLIP_VERTICAL) {
        to.y = height - to.y - to.h;
        flip |= SDL_FLIP_VERTICAL;
    }
    to.x += corner.x + tile->whole.offset_x;
    to.y += corner.y + tile->whole.offset_y - height;
    return SDL_RenderCopyEx(renderer, tile->texture, &tile->source, &to, 0, NULL,
                            (SDL_RendererFlip)flip) == 0;
}

static int draw_layer(SDL_Renderer *renderer, const kea_world *world, uint32_t index,
                      const Tile *tiles)
{
    kea_world_layer layer;
    int ok = holds(kea_world_get_layer(world, index, &layer));
    if (!ok || layer.kind != KEA_TILE_LAYER || !layer.visible)
        return ok;
    for (int y = layer.y; ok && y < layer.y + (int)layer.height; y++) {
        for (int x = layer.x; ok && x < layer.x + (int)layer.width; x++) {
            kea_world_cell cell;
            SDL_Point corner = {x * (int)world->tile_width, (y + 1) * (int)world->tile_height};
            ok = holds(kea_world_get_cell(world, &layer, x, y, &cell)) &&
                 (cell.tile == KEA_WORLD_NONE ||
                  draw_tile(renderer, &tiles[cell.tile], cell.flips, corner));
        }
    }
    return ok;
}

int draw_map(SDL_Renderer *renderer, const kea_pack *pack, const kea_world *world)
{
    Tile *tiles = SDL_calloc(world->tile_count + 1, sizeof *tiles);
    if (!tiles)
        return SDL_OutOfMemory();
    int ok = load_tiles(renderer, pack, world, tiles), textures = 0;
    for (uint32_t i = 0; ok && i < world->layer_count; i++)
        ok = draw_layer(renderer, world, i, tiles);
    for (uint32_t i = 0; i < world->tile_count; i++) {
        if (tiles[i].owns_texture)
            SDL_DestroyTexture(tiles[i].texture);
        textures += tiles[i].owns_texture;
    }
    SDL_free(tiles);
    return ok ? textures : -1;
}
