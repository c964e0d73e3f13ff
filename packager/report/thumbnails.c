/* Small PNGs of the pictures, those from the largest files first, until their room is used up.
 * A whole file also gets a larger copy to zoom into, while the room for those lasts. */
#include "base/threads.h"
#include "packager/catalog/build_input.h"
#include "packager/report/base64.h"
#include "packager/report/pictures.h"
#include "packager/report/sections.h"

#include <stdatomic.h>

enum { ROOM = 8000000, LARGE_ROOM = 8000000, MOST_THUMBNAILS = 20000 };

typedef struct picture {
    uint64_t source_size;
    uint32_t source, asset;
} picture;

typedef struct thumbnail {
    uint32_t width, height; /* of the picture itself */
    kp_buffer png, large;   /* as base64; empty if there is none */
} thumbnail;

typedef struct studio {
    const kp_catalog *catalog;
    KP_ARRAY(picture) pictures;
    uint32_t side, large_side;
    size_t bytes, large_bytes;
    atomic_bool is_large_full;
    kp_build_scratch *scratches; /* by worker */
    thumbnail *slots;
    kp_progress progress;
    kp_data *data;
    kp_buffer *pngs;
    size_t done;
} studio;

static bool cooks_to_pixels(const kp_asset *asset)
{
    return kp_type_of(asset->type)->is_image;
}

/* The pieces of a sheet stay together, so that a worker decodes it once. */
static int compare_pictures(const void *left, const void *right)
{
    const picture *a = left, *b = right;
    if (a->source_size != b->source_size)
        return KP_ORDER(b->source_size, a->source_size);
    return a->source != b->source ? KP_ORDER(a->source, b->source) : KP_ORDER(a->asset, b->asset);
}

/* `image->pixels` is to be freed, and NULL on failure. */
static void load(const kp_catalog *catalog, kp_build_scratch *scratch, uint32_t index,
                 kp_image *image)
{
    const kp_asset *asset = &catalog->assets.items[index];
    kp_diag ignored = {0};
    kp_built cooked = {0};
    if (!cooks_to_pixels(asset)) {
        if (kp_read_asset(catalog, index, &cooked.bytes, &ignored))
            kp_decode_image(asset->path, kp_buffer_text(&cooked.bytes), cooked.bytes.size, image,
                            &ignored);
    } else if (kp_build_asset(scratch, catalog, index, &cooked, &ignored)) {
        *image = (kp_image){kea_load32(cooked.info + KEA_INFO_WIDTH),
                            kea_load32(cooked.info + KEA_INFO_HEIGHT),
                            (unsigned char *)cooked.bytes.data};
        cooked.bytes = (kp_buffer){0};
    }
    kp_buffer_free(&cooked.bytes);
    kp_diag_free(&ignored);
}

/* This frees the image. */
static void append_image(kp_buffer *out, kp_image small)
{
    kp_buffer png = {0};
    kp_append_png(&png, &small, false);
    kp_append_base64(out, png.data, png.size);
    kp_buffer_free(&png);
    free(small.pixels);
}

/* A crowded sheet can still be made out at half its size. */
static kp_image larger_copy(const kp_image *image, uint32_t side)
{
    bool is_whole = image->width <= 2 * side && image->height <= 2 * side;
    return is_whole ? kp_shrink_image(image, side) : kp_thumbnail_of(image, side);
}

static void produce(void *context, size_t item, size_t slot, unsigned worker)
{
    studio *work = context;
    thumbnail *out = &work->slots[slot];
    kp_image image = {0};
    const picture *wanted = &work->pictures.items[item];
    load(work->catalog, &work->scratches[worker], wanted->asset, &image);
    kp_buffer_free(&out->large);
    kp_buffer_free(&out->png);
    if (!image.pixels)
        return;
    out->width = image.width;
    out->height = image.height;
    append_image(&out->png, kp_thumbnail_of(&image, work->side));
    if (wanted->source == wanted->asset && !work->is_large_full &&
        (image.width > work->side || image.height > work->side))
        append_image(&out->large, larger_copy(&image, work->large_side));
    free(image.pixels);
}

static bool consume(void *context, size_t item, size_t slot)
{
    studio *work = context;
    const thumbnail *made = &work->slots[slot];
    if (item == MOST_THUMBNAILS || work->bytes + made->png.size >= ROOM)
        return false;
    kp_report_progress(work->progress, "thumbnails", ++work->done, work->pictures.count);
    if (!made->png.size)
        return true;
    work->bytes += made->png.size;
    kp_append_string(work->pngs, made->png.data);
    work->large_bytes += made->large.size;
    if (work->large_bytes >= LARGE_ROOM)
        work->is_large_full = true;
    else if (made->large.size)
        kp_append_format(work->pngs, " %s", made->large.data);
    kp_append_char(work->pngs, '\n');
    kp_data_open(work->data, NULL, '[');
    kp_data_index(work->data, work->pictures.items[item].asset);
    kp_data_number(work->data, made->width);
    kp_data_number(work->data, made->height);
    kp_data_close(work->data, ']');
    return true;
}

static void find_pictures(studio *work)
{
    const kp_asset *assets = work->catalog->assets.items;
    for (uint32_t asset = 0; asset < work->catalog->assets.count; asset++) {
        uint32_t source = assets[asset].piece ? assets[asset].piece->sheet : asset;
        if (kp_is_picture(&assets[asset]))
            KP_PUSH(&work->pictures, (picture){assets[source].source->stamp.size, source, asset});
    }
    KP_SORT(&work->pictures, compare_pictures);
}

void kp_make_thumbnails(kp_data *data, const kp_catalog *catalog, unsigned jobs,
                        kp_progress progress, kp_buffer *pngs)
{
    size_t slots = kp_pipeline_slots(jobs);
    studio work = {.catalog = catalog,
                   .scratches = kp_alloc(jobs, sizeof(kp_build_scratch)),
                   .slots = kp_alloc(slots, sizeof(thumbnail)),
                   .progress = progress,
                   .data = data,
                   .pngs = pngs};
    find_pictures(&work);
    size_t count = work.pictures.count;
    work.side = count <= 400 ? 128 : count <= 1500 ? 64 : 32;
    size_t files = 0;
    KP_EACH (each, &work.pictures)
        files += each->source == each->asset;
    work.large_side = files <= 50 ? 2048 : files <= 200 ? 1024 : 256;

    kp_data_open(data, "pictures", '[');
    kp_run_pipeline(&(kp_pipeline){count, jobs, &work, produce, consume});
    kp_data_close(data, ']');
    kp_data_key(data, "withoutThumbnail");
    kp_data_number(data, count - work.done);

    for (size_t worker = 0; worker < jobs; worker++)
        kp_free_build_scratch(&work.scratches[worker]);
    for (size_t slot = 0; slot < slots; slot++) {
        kp_buffer_free(&work.slots[slot].png);
        kp_buffer_free(&work.slots[slot].large);
    }
    free(work.scratches);
    free(work.slots);
    free(work.pictures.items);
}
