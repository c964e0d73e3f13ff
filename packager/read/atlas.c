#include "packager/read/atlas.h"

#include "packager/kea/content_digest.h"
#include "packager/types/pixels.h"
#include "runtime/kea_private.h"

#include <string.h>

typedef struct keyed_asset {
    uint64_t page;
    size_t rank;
    kea_asset asset;
} keyed_asset;

static int compare_keyed(const void *left, const void *right)
{
    const keyed_asset *a = left, *b = right;
    return a->page != b->page ? KP_ORDER(a->page, b->page) : KP_ORDER(a->rank, b->rank);
}

void kp_group_by_page(const kp_reader *reader, kp_listing *listing)
{
    KP_ARRAY(keyed_asset) placed = {0};
    size_t next = 0;
    KP_EACH (asset, listing) {
        kea_atlas_info place;
        if (kea_get_atlas_info(reader->pack, asset, &place) == KEA_OK)
            KP_PUSH(&placed, (keyed_asset){place.page, placed.count, *asset});
        else
            listing->items[next++] = *asset;
    }
    KP_SORT(&placed, compare_keyed);
    KP_EACH (keyed, &placed)
        listing->items[next++] = keyed->asset;
    free(placed.items);
}

bool kp_has_contents(const kp_reader *reader, const kea_asset *asset)
{
    kea_atlas_info place;
    kea_asset page;
    return kea_get_atlas_info(reader->pack, asset, &place) != KEA_OK ||
           (kea_find_guid(reader->pack, place.page, &page) == KEA_OK &&
            page.type == KEA_TYPE_BITMAP);
}

static bool append_block(void *out, uint64_t offset, const void *bytes, size_t size, kp_diag *diag)
{
    (void)offset, (void)diag;
    kp_append(out, bytes, size);
    return true;
}

static bool fail_on_page(const kp_reader *reader, const kea_asset *image, kp_diag *diag)
{
    kp_label label = kp_label_of(reader, image->guid);
    return kp_fail_damaged(reader, diag, "'%s' does not match its page", kp_label_text(&label));
}

static bool load_page(const kp_reader *reader, const kea_asset *image, const kea_atlas_info *place,
                      kp_page_cache *cache, kp_diag *diag)
{
    kea_asset page;
    kea_image_info info;
    if (kea_find_guid(reader->pack, place->page, &page) != KEA_OK ||
        kea_get_image_info(reader->pack, &page, &info) != KEA_OK || !page.size ||
        info.width != place->page_width || info.height != place->page_height)
        return fail_on_page(reader, image, diag);
    if (cache->guid == page.guid && cache->pixels.size == page.size)
        return true;
    cache->guid = page.guid;
    kp_truncate(&cache->pixels, 0);
    return kp_stream_asset(reader, &page, append_block, &cache->pixels, diag);
}

static const char *row_of(const kp_page_cache *cache, const kea_atlas_info *place, size_t y)
{
    return cache->pixels.data + ((place->y + y) * place->page_width + place->x) * KP_PIXEL_SIZE;
}

static bool fail_without_pixels(const kp_reader *reader, const kea_asset *image, uint64_t guid,
                                kp_diag *diag)
{
    kea_asset page;
    kp_label label = kp_label_of(reader, image->guid), page_label = kp_label_of(reader, guid);
    bool is_here = kea_find_guid(reader->pack, guid, &page) == KEA_OK;
    kp_fail(diag, KP_IN(reader->path), "'%s' lies on the page '%s', which is %s",
            kp_label_text(&label), kp_label_text(&page_label),
            is_here ? "cooked" : "in another pack");
    return kp_cure(diag, "read the page itself; 'keapack ls --json' gives the image's place");
}

bool kp_stream_contents(const kp_reader *reader, const kea_asset *asset, kp_page_cache *cache,
                        kp_block_taker *take, void *context, kp_diag *diag)
{
    kea_atlas_info place;
    kea_image_info image;
    if (kea_get_atlas_info(reader->pack, asset, &place) != KEA_OK ||
        kea_get_image_info(reader->pack, asset, &image) != KEA_OK)
        return kp_stream_asset(reader, asset, take, context, diag);
    if (!kp_has_contents(reader, asset))
        return fail_without_pixels(reader, asset, place.page, diag);
    bool ok = load_page(reader, asset, &place, cache, diag);
    kp_buffer rows = {0};
    size_t size = (size_t)image.width * KP_PIXEL_SIZE;
    for (uint64_t y = 0; ok && y < image.height; y++) {
        char *row = memset(kp_extend(&rows, size), 0, size);
        if (y >= place.offset_y && y - place.offset_y < place.height)
            memcpy(row + (size_t)place.offset_x * KP_PIXEL_SIZE,
                   row_of(cache, &place, y - place.offset_y), (size_t)place.width * KP_PIXEL_SIZE);
        if (rows.size >= KP_BLOCK_SIZE || y + 1 == image.height) {
            ok = take(context, (y + 1) * size - rows.size, rows.data, rows.size, diag);
            kp_truncate(&rows, 0);
        }
    }
    kp_buffer_free(&rows);
    return ok;
}

static bool verify_image(const kp_reader *reader, const kea_asset *image, kp_page_cache *cache,
                         kp_diag *diag)
{
    kea_atlas_info place;
    kea_get_atlas_info(reader->pack, image, &place);
    if (!load_page(reader, image, &place, cache, diag))
        return false;
    kp_buffer pixels = {0};
    for (size_t y = 0; y < place.height; y++)
        kp_append(&pixels, row_of(cache, &place, y), (size_t)place.width * KP_PIXEL_SIZE);
    kp_digest found = kp_digest_content(pixels.data, pixels.size);
    kp_buffer_free(&pixels);
    return kp_same_digest(found, kp_packed_of(reader, image).digest) ||
           fail_on_page(reader, image, diag);
}

bool kp_verify_atlases(const kp_reader *reader, kp_diag *diag)
{
    kp_listing images = {0};
    kea_asset asset;
    for (size_t i = 0; kea_asset_at(reader->pack, i, &asset) == KEA_OK; i++)
        if (kea_is_in_atlas(reader->pack, &asset) && kp_has_contents(reader, &asset))
            KP_PUSH(&images, asset);
    kp_group_by_page(reader, &images);
    kp_page_cache cache = {0};
    bool ok = true;
    KP_EACH (image, &images)
        ok = ok && verify_image(reader, image, &cache, diag);
    kp_buffer_free(&cache.pixels);
    free(images.items);
    return ok;
}
