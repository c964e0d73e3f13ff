/* Which pixels of its sheet belong to a frame. */
#pragma once

#include "packager/formats/atlas.h"

/* The columns or rows from `first` up to `end`. */
typedef struct kp_extent {
    uint32_t first, end;
} kp_extent;

static inline kp_extent kp_columns_of(const kp_frame *frame)
{
    return (kp_extent){frame->x, frame->x + (frame->is_rotated ? frame->height : frame->width)};
}

static inline kp_extent kp_rows_of(const kp_frame *frame)
{
    return (kp_extent){frame->y, frame->y + (frame->is_rotated ? frame->width : frame->height)};
}

/* Sets a flag for each of these columns in a row of the sheet: whether the pixel's centre is in one
 * of the frame's triangles, or it has none. The pixels must be within the frame's rectangle. */
void kp_cover_row(const kp_frame *frame, uint32_t row, kp_extent columns, bool *covered);
