#include "packager/atlas/draw.h"

#include "packager/catalog/build_input.h"
#include "packager/types/pixels.h"

#include <string.h>

/* The border repeats the image's own edge, so nothing of a neighbour in its sheet comes along. */
static void draw_image(const kp_image *page, const kp_atlas_image *image, const kp_image *built)
{
    size_t border = image->atlas->extrude, size = (size_t)image->width * KP_PIXEL_SIZE;
    for (size_t y = 0; y < image->height + 2 * border; y++) {
        size_t row = y < border ? 0 : y - border < image->height ? y - border : image->height - 1;
        const unsigned char *from =
            built->pixels + ((image->top + row) * built->width + image->left) * KP_PIXEL_SIZE;
        unsigned char *to =
            page->pixels + ((image->y - border + y) * page->width + image->x) * KP_PIXEL_SIZE;
        memcpy(to, from, size);
        for (size_t x = 0; x < border; x++) {
            memcpy(to - (x + 1) * KP_PIXEL_SIZE, from, KP_PIXEL_SIZE);
            memcpy(to + size + x * KP_PIXEL_SIZE, from + size - KP_PIXEL_SIZE, KP_PIXEL_SIZE);
        }
    }
}

bool kp_draw_page(const kp_page *page, const kp_plan *plan, kp_buffer *out, kp_diag *diag)
{
    size_t size = (size_t)page->width * page->height * KP_PIXEL_SIZE;
    kp_image canvas = {page->width, page->height, (unsigned char *)kp_extend(out, size)};
    memset(canvas.pixels, 0, size);
    kp_build_scratch scratch = {0};
    kp_built built = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < page->images.count; i++) {
        /* Measuring the image has given its warnings already. */
        kp_diag messages = {0};
        uint32_t asset = page->images.items[i]->asset;
        ok = kp_build_from(kp_shipped_source(plan, asset), &scratch, plan->catalog, asset, &built,
                           &messages);
        if (ok) {
            kp_image pixels = kp_built_image(&built);
            draw_image(&canvas, page->images.items[i], &pixels);
        } else {
            kp_diag_merge(diag, &messages);
        }
        kp_diag_free(&messages);
    }
    kp_free_build_scratch(&scratch);
    kp_buffer_free(&built.bytes);
    return ok;
}
