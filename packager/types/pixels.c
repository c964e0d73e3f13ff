#include "packager/types/pixels.h"

#include <string.h>

static const unsigned char *pixel_at(const kp_image *image, size_t x, size_t y)
{
    return image->pixels + (y * image->width + x) * KP_PIXEL_SIZE;
}

void kp_copy_frame(const kp_image *sheet, const kp_frame *frame, unsigned char *out)
{
    for (size_t y = 0; y < frame->height; y++) {
        unsigned char *row =
            out + ((frame->top + y) * frame->full_width + frame->left) * KP_PIXEL_SIZE;
        if (!frame->is_rotated) {
            memcpy(row, pixel_at(sheet, frame->x, frame->y + y),
                   (size_t)frame->width * KP_PIXEL_SIZE);
            continue;
        }
        for (size_t x = 0; x < frame->width; x++)
            memcpy(row + x * KP_PIXEL_SIZE,
                   pixel_at(sheet, frame->x + (frame->height - 1 - y), frame->y + x),
                   KP_PIXEL_SIZE);
    }
}

void kp_clear_color(unsigned char *pixels, size_t count, kp_color_key key)
{
    for (; count--; pixels += KP_PIXEL_SIZE)
        if (KP_COLOR_KEY((uint32_t)pixels[0] << 16 | (uint32_t)pixels[1] << 8 | pixels[2]) == key)
            memset(pixels, 0, KP_PIXEL_SIZE);
}

void kp_premultiply(unsigned char *pixels, size_t count)
{
    for (; count--; pixels += KP_PIXEL_SIZE)
        for (size_t channel = 0; channel < 3; channel++)
            pixels[channel] = (unsigned char)((pixels[channel] * pixels[3] + 127) / 255);
}
