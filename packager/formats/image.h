/* Pictures as RGBA8, top row first, with straight alpha. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

enum { KP_LONGEST_IMAGE_SIDE = 32768, KP_MOST_PIXELS = 16384 * 16384 };

typedef struct kp_image {
    uint32_t width, height;
    unsigned char *pixels; /* release with free(); NULL if only measured */
} kp_image;

/* Cells of one size, `margin` from the top and the left, and `spacing` apart. */
typedef struct kp_grid {
    uint32_t width, height, margin, spacing;
} kp_grid;

/* How many whole cells fit along one side of an image. */
static inline uint32_t kp_cells_along(uint32_t side, uint32_t cell, kp_grid grid)
{
    uint64_t first = (uint64_t)grid.margin + cell;
    return side < first ? 0 : (uint32_t)((side - first) / ((uint64_t)cell + grid.spacing) + 1);
}

/* The colour that stands for transparency, from 0xRRGGBB; 0 for none. */
typedef uint32_t kp_color_key;
#define KP_COLOR_KEY(rgb) (UINT32_C(1) << 24 | (rgb))

/* The shared libraries that decode images, as kp_program_identity takes them. */
#define KP_IMAGE_LIBRARIES "libpng", "libjpeg", "libz."

/* PNG, JPEG, BMP and TGA, told apart by their contents. `path` is for messages. Measuring needs
 * only the start of the file: it fails if given too little. Both are thread-safe. */
bool kp_measure_image(const char *path, const void *bytes, size_t size, kp_image *out,
                      kp_diag *diag);
bool kp_decode_image(const char *path, const void *bytes, size_t size, kp_image *out,
                     kp_diag *diag);

/* Whether the name ends as a file in one of those formats does. */
bool kp_has_image_extension(const char *name);

/* A quick one is larger. Fails only for want of memory, and then appends nothing. Thread-safe. */
bool kp_append_png(kp_buffer *out, const kp_image *image, bool is_quick);
