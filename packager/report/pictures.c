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
    kp_image small = {(image->width * side + longest - 1) / longest,
                      (image->height * side + longest - 1) / longest};
    small.pixels = kp_alloc((size_t)small.width * small.height, KP_PIXEL_SIZE);
    for (size_t y = 0; y < small.height; y++)
        for (size_t x = 0; x < small.width; x++)
            average(image, &small, x, y);
    return small;
}
