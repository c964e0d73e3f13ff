#include "packager/types/pixels.h"

#include "packager/formats/polygon.h"

#include <string.h>

static const unsigned char *pixel_at(const kp_image *image, size_t x, size_t y)
{
    return image->pixels + (y * image->width + x) * KP_PIXEL_SIZE;
}

static void clear_outside_polygon(const kp_frame *frame, unsigned char *out)
{
    kp_extent columns = kp_columns_of(frame), rows = kp_rows_of(frame);
    bool *covered = kp_alloc(columns.end - columns.first, sizeof *covered);
    for (uint32_t down = 0; down < rows.end - rows.first; down++) {
        kp_cover_row(frame, rows.first + down, columns, covered);
        for (uint32_t along = 0; along < columns.end - columns.first; along++) {
            size_t x = frame->left + (frame->is_rotated ? down : along);
            size_t y = frame->top + (frame->is_rotated ? frame->height - 1 - along : down);
            if (!covered[along])
                memset(out + (y * frame->full_width + x) * KP_PIXEL_SIZE, 0, KP_PIXEL_SIZE);
        }
    }
    free(covered);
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
    if (frame->triangles.count)
        clear_outside_polygon(frame, out);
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
