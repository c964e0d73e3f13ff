#include "packager/report/pictures.h"

#include "base/text.h"
#include "packager/types/pixels.h"

bool kp_is_picture(const kp_asset *asset)
{
    return kp_has_image_extension(asset->name) || kp_type_of(asset->type)->is_image ||
           kp_is_sheet_type(asset->type);
}

/* The mean of the pixels that (x, y) of `small` covers. Each counts by its alpha, so that the
 * colour of what is transparent does not bleed in. */
static void average(const kp_image *image, const kp_image *small, size_t x, size_t y)
{
    size_t left = x * image->width / small->width, right = (x + 1) * image->width / small->width;
    size_t top = y * image->height / small->height, end = (y + 1) * image->height / small->height;
    uint64_t colour[3] = {0}, alpha = 0;
    for (size_t row = top; row < end; row++) {
        const unsigned char *pixel = image->pixels + (row * image->width + left) * KP_PIXEL_SIZE;
        for (size_t column = left; column < right; column++, pixel += KP_PIXEL_SIZE) {
            for (size_t channel = 0; channel < 3; channel++)
                colour[channel] += (uint64_t)pixel[channel] * pixel[3];
            alpha += pixel[3];
        }
    }
    if (!alpha)
        return;
    unsigned char *out = small->pixels + (y * small->width + x) * KP_PIXEL_SIZE;
    for (size_t channel = 0; channel < 3; channel++)
        out[channel] = (unsigned char)(colour[channel] / alpha);
    out[3] = (unsigned char)(alpha / ((right - left) * (end - top)));
}

kp_image kp_shrink_image(const kp_image *image, uint32_t side)
{
    uint32_t longest = image->width > image->height ? image->width : image->height;
    if (longest < side)
        longest = side;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): `side` is never 0. */
    kp_image small = {(image->width * side + longest - 1) / longest,
                      (image->height * side + longest - 1) / longest};
    small.pixels = kp_alloc((size_t)small.width * small.height, KP_PIXEL_SIZE);
    for (size_t y = 0; y < small.height; y++)
        for (size_t x = 0; x < small.width; x++)
            average(image, &small, x, y);
    return small;
}

enum { LEAST_SHEET_SIDE = 384, LEAST_THINGS_ACROSS = 8, SAMPLED_ROWS = 64, PARTS_ACROSS = 6 };

static bool is_solid(const kp_image *image, size_t x, size_t y)
{
    return image->pixels[(y * image->width + x) * KP_PIXEL_SIZE + 3] >= 128;
}

/* Whether the average row crosses many things with gaps between them. */
static bool is_crowded(const kp_image *image)
{
    if (image->width < LEAST_SHEET_SIDE || image->height < LEAST_SHEET_SIDE)
        return false;
    size_t things = 0;
    for (size_t row = 0; row < SAMPLED_ROWS; row++) {
        size_t y = (2 * row + 1) * image->height / SAMPLED_ROWS / 2;
        for (size_t x = 1; x < image->width; x++)
            things += is_solid(image, x, y) && !is_solid(image, x - 1, y);
    }
    return things / SAMPLED_ROWS >= LEAST_THINGS_ACROSS;
}

typedef struct square {
    uint32_t x, y, side;
} square;

static size_t count_solid(const kp_image *image, square part)
{
    size_t count = 0;
    for (size_t y = part.y; y < part.y + part.side; y += 2)
        for (size_t x = part.x; x < part.x + part.side; x += 2)
            count += is_solid(image, x, y);
    return count;
}

static square fullest_part(const kp_image *image)
{
    uint32_t longest = image->width > image->height ? image->width : image->height;
    uint32_t shortest = image->width > image->height ? image->height : image->width;
    uint32_t side = longest / PARTS_ACROSS < shortest ? longest / PARTS_ACROSS : shortest;
    size_t most = 0;
    square best = {0, 0, side};
    for (uint32_t y = 0; y + side <= image->height; y += side) {
        for (uint32_t x = 0; x + side <= image->width; x += side) {
            size_t count = count_solid(image, (square){x, y, side});
            if (count > most) {
                most = count;
                best = (square){x, y, side};
            }
        }
    }
    return best;
}

kp_image kp_thumbnail_of(const kp_image *image, uint32_t side)
{
    square part = is_crowded(image) ? fullest_part(image) : (square){0};
    if (!part.side)
        return kp_shrink_image(image, side);
    size_t row_size = (size_t)part.side * KP_PIXEL_SIZE;
    kp_image detail = {part.side, part.side, kp_alloc(part.side, row_size)};
    for (size_t y = 0; y < detail.height; y++)
        memcpy(detail.pixels + y * row_size,
               image->pixels + ((part.y + y) * image->width + part.x) * KP_PIXEL_SIZE, row_size);
    kp_image small = kp_shrink_image(&detail, side);
    free(detail.pixels);
    return small;
}
