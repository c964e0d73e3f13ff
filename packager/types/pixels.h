/* What is done to RGBA8 pixels once they are decoded. */
#pragma once

#include "packager/formats/atlas.h"
#include "packager/formats/image.h"

enum { KP_PIXEL_SIZE = 4 };

/* Puts the frame, upright, in its place in `out`, which has the frame's untrimmed size. */
void kp_copy_frame(const kp_image *sheet, const kp_frame *frame, unsigned char *out);

/* Makes each pixel of the key's colour transparent black. */
void kp_clear_color(unsigned char *pixels, size_t count, kp_color_key key);
void kp_premultiply(unsigned char *pixels, size_t count);
