/* Truevision TGA: palettes, run lengths, and the alpha that a file declares. */
#include "packager/formats/image/codec.h"
#include "runtime/kea_format.h"

#include <string.h>

enum { ID_LENGTH, HAS_PALETTE, KIND, FIRST_COLOR, COLOR_COUNT = 5, COLOR_DEPTH = 7 };
enum { WIDTH = 12, HEIGHT = 14, DEPTH = 16, DESCRIPTOR, HEADER };
enum { INDEXED = 1, GREY = 3, RUN_LENGTH = 8 };
enum { ALPHA_BITS = 15, RIGHT_TO_LEFT = 16, TOP_DOWN = 32, INTERLEAVED = 192 };
/* What the extension area says of the alpha. The values below STRAIGHT mean that there is none. */
enum { STRAIGHT = 3, PREMULTIPLIED, UNSTATED };

typedef struct targa {
    kp_image_job *job;
    size_t at;
    unsigned kind;
    unsigned color_depth; /* of a pixel, or of the palette's entries */
    const unsigned char *palette;
} targa;

static size_t short_at(const unsigned char *at)
{
    return at[0] | (size_t)at[1] << 8;
}

static size_t bytes_of(unsigned bits)
{
    return (bits + 7) / 8;
}

/* NULL, with a fault, past the end. */
static const unsigned char *take(targa *t, size_t size)
{
    if (size > t->job->size - t->at) {
        kp_set_image_fault(t->job, "the file is cut off");
        return NULL;
    }
    t->at += size;
    return t->job->bytes + t->at - size;
}

static void put_color(const targa *t, const unsigned char *in, unsigned char *out)
{
    if (t->color_depth >= 24) {
        for (size_t channel = 0; channel < 3; channel++)
            out[channel] = in[2 - channel];
        out[3] = t->color_depth == 32 ? in[3] : 0xff;
    } else if (t->color_depth == 8 || t->kind == GREY) {
        memset(out, in[0], 3);
        out[3] = t->color_depth == 16 ? in[1] : 0xff;
    } else {
        for (size_t channel = 0; channel < 3; channel++)
            out[channel] = (unsigned char)((short_at(in) >> (10 - 5 * channel) & 31) * 255 / 31);
        out[3] = t->color_depth == 15 || in[1] >> 7 ? 0xff : 0;
    }
}

/* NULL after a fault. */
static const unsigned char *take_color(targa *t)
{
    const unsigned char *header = t->job->bytes, *value = take(t, bytes_of(header[DEPTH]));
    if (!value || t->kind != INDEXED)
        return value;
    size_t index = (header[DEPTH] == 8 ? *value : short_at(value)) - short_at(header + FIRST_COLOR);
    if (index < short_at(header + COLOR_COUNT))
        return t->palette + index * bytes_of(t->color_depth);
    kp_set_image_fault(t->job, "a pixel is not in the palette");
    return NULL;
}

static bool read_pixels(targa *t)
{
    enum { REPEATS = 128 };
    const unsigned char *header = t->job->bytes, *color = NULL;
    const kp_image *image = &t->job->image;
    size_t left = header[KIND] & RUN_LENGTH ? 0 : SIZE_MAX;
    bool repeats = false;
    for (size_t row = 0; row < image->height; row++)
        for (size_t column = 0; column < image->width; column++, left--) {
            if (!left) {
                const unsigned char *packet = take(t, 1);
                if (!packet)
                    return false;
                left = (size_t)*packet % REPEATS + 1;
                repeats = *packet >= REPEATS;
                color = NULL;
            }
            color = repeats && color ? color : take_color(t);
            if (!color)
                return false;
            size_t x = header[DESCRIPTOR] & RIGHT_TO_LEFT ? image->width - 1 - column : column;
            size_t y = header[DESCRIPTOR] & TOP_DOWN ? row : image->height - 1 - row;
            put_color(t, color, image->pixels + (y * image->width + x) * 4);
        }
    return true;
}

static unsigned stated_alpha(const kp_image_job *job)
{
    static const char signature[] = "TRUEVISION-XFILE.";
    enum { FOOTER = 26, EXTENSION = 495 };
    if (job->size < HEADER + EXTENSION + FOOTER ||
        memcmp(job->bytes + job->size - sizeof signature, signature, sizeof signature) != 0)
        return UNSTATED;
    size_t at = kea_load32(job->bytes + job->size - FOOTER);
    bool is_there = at && at <= job->size - EXTENSION && short_at(job->bytes + at) >= EXTENSION;
    return is_there ? job->bytes[at + EXTENSION - 1] : UNSTATED;
}

static void straighten(const kp_image *image)
{
    unsigned char *pixel = image->pixels;
    for (size_t count = (size_t)image->width * image->height; count--; pixel += 4)
        for (size_t channel = 0; pixel[3] && channel < 3; channel++) {
            unsigned value = (pixel[channel] * 255u + pixel[3] / 2u) / pixel[3];
            pixel[channel] = (unsigned char)(value < 255 ? value : 255);
        }
}

static void settle_alpha(const targa *t)
{
    kp_image_job *job = t->job;
    unsigned stated = stated_alpha(job);
    bool has_bits = job->bytes[DESCRIPTOR] & ALPHA_BITS;
    bool is_one_bit = t->color_depth == 16 && t->kind != GREY;
    if (stated < STRAIGHT || (is_one_bit && !has_bits))
        kp_make_opaque(&job->image);
    else if (stated == PREMULTIPLIED)
        straighten(&job->image);
    /* Programs often declare the one bit and never set it, or leave a palette's alpha undeclared.
     */
    else if (is_one_bit || (!has_bits && stated != STRAIGHT))
        kp_settle_spare_alpha(job, !has_bits && t->kind != INDEXED);
}

static bool is_known_kind(const targa *t)
{
    const unsigned char *header = t->job->bytes;
    unsigned depth = t->color_depth;
    if (t->kind == INDEXED && (!header[HAS_PALETTE] || (header[DEPTH] != 8 && header[DEPTH] != 16)))
        return false;
    return !(header[DESCRIPTOR] & INTERLEAVED) &&
           (depth == 8 || depth == 15 || depth == 16 || depth == 24 || depth == 32);
}

bool kp_read_tga(kp_image_job *job)
{
    const unsigned char *header = job->bytes;
    targa t = {job, HEADER, header[KIND] & ~(unsigned)RUN_LENGTH};
    t.color_depth = header[t.kind == INDEXED ? COLOR_DEPTH : DEPTH];
    if (!is_known_kind(&t))
        return kp_set_image_fault(job, "its depth or order of rows is of no known kind");
    if (!kp_begin_pixels(job, short_at(header + WIDTH), short_at(header + HEIGHT)))
        return false;
    if (job->only_measure)
        return true;
    size_t colors = header[HAS_PALETTE] ? short_at(header + COLOR_COUNT) : 0;
    if (!take(&t, header[ID_LENGTH]))
        return false;
    t.palette = take(&t, colors * bytes_of(header[COLOR_DEPTH]));
    if (!t.palette || !read_pixels(&t))
        return false;
    settle_alpha(&t);
    return true;
}
