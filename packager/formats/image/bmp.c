/* Windows and OS/2 bitmaps: palettes, run lengths and bit fields. */
#include "packager/formats/image/codec.h"

#include <string.h>

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, HEADER_WITH_ALPHA = 56 };
enum { PLAIN = 0, RLE8 = 1, RLE4 = 2, BIT_FIELDS = 3, ALPHA_BIT_FIELDS = 6 };

typedef struct bitmap {
    kp_image_job *job;
    size_t at;
    bool ran_out, is_top_down, denies_alpha;
    uint32_t depth, method;
    uint32_t masks[4];
    uint32_t color_count;
    unsigned char colors[256][4];
} bitmap;

static uint32_t take(bitmap *b, size_t size)
{
    uint32_t value = 0;
    b->ran_out |= b->at > b->job->size || size > b->job->size - b->at;
    for (size_t i = 0; !b->ran_out && i < size; i++)
        value |= (uint32_t)b->job->bytes[b->at++] << 8 * i;
    return value;
}

static uint32_t take_at(bitmap *b, size_t at, size_t size)
{
    b->at = at;
    return take(b, size);
}

static bool is_whole(const bitmap *b)
{
    return !b->ran_out || kp_set_image_fault(b->job, "the file is cut off");
}

static bool is_known_kind(const bitmap *b)
{
    if (b->method == RLE8 || b->method == RLE4)
        return b->depth == (b->method == RLE8 ? 8 : 4);
    if (b->depth == 16 || b->depth == 24 || b->depth == 32)
        return b->method == PLAIN || b->method == BIT_FIELDS || b->method == ALPHA_BIT_FIELDS;
    return b->method == PLAIN && (b->depth == 1 || b->depth == 2 || b->depth == 4 || b->depth == 8);
}

static void read_masks(bitmap *b, uint32_t header)
{
    static const uint32_t of_16[4] = {0x7c00, 0x3e0, 0x1f}, of_24[4] = {0xff0000, 0xff00, 0xff};
    memcpy(b->masks, b->depth == 16 ? of_16 : of_24, sizeof b->masks);
    if (b->method == PLAIN) {
        b->masks[3] = b->depth == 32 ? 0xff000000 : 0;
        b->denies_alpha =
            header >= HEADER_WITH_ALPHA && !take_at(b, FILE_HEADER + HEADER_WITH_ALPHA - 4, 4);
        return;
    }
    size_t count = header >= HEADER_WITH_ALPHA || b->method == ALPHA_BIT_FIELDS ? 4 : 3;
    for (size_t i = 0; i < count; i++)
        b->masks[i] = take_at(b, FILE_HEADER + INFO_HEADER + 4 * i, 4);
}

static void read_palette(bitmap *b, uint32_t header, uint32_t pixels_at)
{
    size_t entry = header == CORE_HEADER ? 3 : 4;
    b->at = FILE_HEADER + (size_t)header;
    while (b->color_count < 1u << b->depth && b->at + entry <= pixels_at) {
        uint32_t color = take(b, entry);
        unsigned char *out = b->colors[b->color_count++];
        for (size_t channel = 0; channel < 3; channel++)
            out[channel] = (unsigned char)(color >> (16 - 8 * channel));
        out[3] = 0xff;
    }
}

/* Leaves `at` at the pixels. */
static bool read_header(bitmap *b)
{
    uint32_t pixels_at = take_at(b, 10, 4), header = take(b, 4);
    size_t side = header == CORE_HEADER ? 2 : 4;
    uint32_t width = take(b, side);
    int64_t height = (int32_t)take(b, side);
    b->is_top_down = height < 0;
    b->depth = take(b, 4) >> 16;
    b->method = header == CORE_HEADER ? PLAIN : take(b, 4);
    if (!is_whole(b))
        return false;
    if ((header != CORE_HEADER && header < INFO_HEADER) || !is_known_kind(b) ||
        pixels_at < FILE_HEADER + (uint64_t)header)
        return kp_set_image_fault(b->job, "its header, depth or compression is of no known kind");
    if (b->depth > 8)
        read_masks(b, header);
    else
        read_palette(b, header, pixels_at);
    b->at = pixels_at;
    return is_whole(b) && kp_begin_pixels(b->job, width, (uint64_t)llabs(height));
}

static unsigned char *pixel_at(const bitmap *b, size_t x, size_t row)
{
    const kp_image *image = &b->job->image;
    return image->pixels +
           ((b->is_top_down ? row : image->height - 1 - row) * image->width + x) * 4;
}

static bool put_color(const bitmap *b, size_t x, size_t row, uint32_t index)
{
    if (index >= b->color_count)
        return kp_set_image_fault(b->job, "a pixel is not in the palette");
    memcpy(pixel_at(b, x, row), b->colors[index], 4);
    return true;
}

static void put_fields(const bitmap *b, unsigned char *pixel, uint32_t value)
{
    for (size_t channel = 0; channel < 4; channel++) {
        uint32_t mask = b->masks[channel];
        pixel[channel] = mask ? (unsigned char)((uint64_t)(value & mask) * 255 / mask)
                              : (channel == 3 ? 0xff : 0);
    }
}

static bool read_rows(bitmap *b)
{
    size_t start = b->at, stride = ((size_t)b->job->image.width * b->depth + 31) / 32 * 4;
    for (size_t row = 0; row < b->job->image.height; row++)
        for (size_t x = 0, bit = 0; x < b->job->image.width; x++, bit += b->depth) {
            uint32_t value = take_at(b, start + row * stride + bit / 8, (b->depth + 7) / 8);
            if (!is_whole(b))
                return false;
            if (b->depth > 8)
                put_fields(b, pixel_at(b, x, row), value);
            else if (!put_color(b, x, row,
                                value >> (8 - b->depth - bit % 8) & ((1u << b->depth) - 1)))
                return false;
        }
    return true;
}

/* Pixels past the row's end are padding. */
static bool put_run(bitmap *b, size_t x, size_t row, uint32_t count, uint32_t byte, bool is_literal)
{
    size_t start = b->at;
    for (uint32_t i = 0; i < count; i++) {
        if (is_literal && (b->depth == 8 || i % 2 == 0))
            byte = take(b, 1);
        uint32_t index = b->depth == 8 ? byte : i % 2 ? byte & 15 : byte >> 4;
        if (!is_whole(b) || (x + i < b->job->image.width && !put_color(b, x + i, row, index)))
            return false;
    }
    b->at += (b->at - start) % 2;
    return true;
}

/* Pixels that the runs skip stay transparent. */
static bool read_runs(bitmap *b)
{
    enum { END_OF_ROW, END_OF_IMAGE, SKIP };
    for (size_t x = 0, row = 0; row < b->job->image.height;) {
        uint32_t count = take(b, 1), code = take(b, 1);
        if (b->ran_out || (!count && code == END_OF_IMAGE))
            break;
        if (count || code > SKIP) {
            if (!put_run(b, x, row, count ? count : code, code, !count))
                return false;
            x += count ? count : code;
        } else {
            x = code == SKIP ? x + take(b, 1) : 0;
            row += code == SKIP ? take(b, 1) : 1;
        }
    }
    return is_whole(b);
}

bool kp_read_bmp(kp_image_job *job)
{
    bitmap b = {job};
    if (!read_header(&b))
        return false;
    if (job->only_measure)
        return true;
    if (b.method == RLE8 || b.method == RLE4)
        return read_runs(&b);
    if (!read_rows(&b))
        return false;
    if (b.method == PLAIN && b.depth == 32)
        kp_settle_spare_alpha(job, b.denies_alpha);
    return true;
}
