/* The named frames of an Aseprite or TexturePacker JSON file. */
#pragma once

#include "packager/formats/image.h"

typedef struct kp_triangle {
    float corners[3][2]; /* x and y in the sheet */
} kp_triangle;

/* A part of a sheet. */
typedef struct kp_frame {
    uint32_t x, y;          /* its corner in the sheet */
    uint32_t width, height; /* upright; a rotated frame covers `height` by `width` of the sheet */
    uint32_t left, top;     /* where it lies in the untrimmed picture */
    uint32_t full_width, full_height;
    uint32_t duration; /* milliseconds; 0 if not given */
    bool is_rotated;   /* a quarter turn clockwise in the sheet */
    bool has_pivot;
    float pivot[2];                  /* fractions of the untrimmed size */
    KP_ARRAY(kp_triangle) triangles; /* if any, the rest of the rectangle is not the frame's */
} kp_frame;

typedef struct kp_named_frame {
    const char *name; /* as written; UTF-8 */
    kp_frame frame;
} kp_named_frame;
typedef KP_ARRAY(kp_named_frame) kp_named_frames;

/* Appends the frames, in the order written, to a heap array whose names and triangles live in
 * `arena`. Where the file describes several images, `image` (a file name) picks one. Every frame
 * lies within its untrimmed size, which is within the limits for images. `stated` is the size that
 * the file gives for the image, or zero. `path` is for messages. */
bool kp_read_atlas(const char *path, const void *bytes, size_t size, const char *image,
                   kp_arena *arena, kp_named_frames *frames, kp_image *stated, kp_diag *diag);
