#include "packager/formats/polygon.h"

#include <string.h>

/* The first of the columns whose centre is at `x` or beyond. */
static uint32_t column_at(double x, kp_extent columns)
{
    x -= 0.5;
    if (x <= columns.first || x >= columns.end)
        return x <= columns.first ? columns.first : columns.end;
    return (uint32_t)x + ((uint32_t)x < x);
}

/* A centre on an edge belongs to the triangle to the right or below, as on a graphics card. */
static kp_extent cross(const kp_triangle *triangle, double y, kp_extent columns)
{
    kp_extent inside = {columns.end, columns.first};
    for (size_t i = 0; i < 3; i++) {
        const float *a = triangle->corners[i], *b = triangle->corners[(i + 1) % 3];
        const float *top = a[1] < b[1] ? a : b, *bottom = a[1] < b[1] ? b : a;
        if (y < top[1] || y >= bottom[1])
            continue;
        double x = top[0] + (y - top[1]) * (bottom[0] - top[0]) / (bottom[1] - top[1]);
        uint32_t column = column_at(x, columns);
        inside.first = column < inside.first ? column : inside.first;
        inside.end = column > inside.end ? column : inside.end;
    }
    return inside;
}

void kp_cover_row(const kp_frame *frame, uint32_t row, kp_extent columns, bool *covered)
{
    memset(covered, !frame->triangles.count, columns.end - columns.first);
    KP_EACH (triangle, &frame->triangles) {
        kp_extent inside = cross(triangle, row + 0.5, columns);
        if (inside.first < inside.end)
            memset(covered + (inside.first - columns.first), true, inside.end - inside.first);
    }
}
