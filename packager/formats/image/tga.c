/* stb_image, with every other format left out. */
#include "packager/formats/image/codec.h"

#include <string.h>

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#include <stb/stb_image.h>

/* stb_image reads zeros past the end of a file, so we watch for that ourselves. */
typedef struct source {
    const kp_image_job *job;
    size_t at;
    const char *buffer; /* stb_image's own, which it fills ahead of need */
    bool ran_out;
} source;

static int read_bytes(void *context, char *out, int wanted)
{
    source *from = context;
    size_t left = from->at < from->job->size ? from->job->size - from->at : 0;
    size_t size = (size_t)wanted < left ? (size_t)wanted : left;
    if (!from->buffer)
        from->buffer = out;
    from->ran_out |= out == from->buffer ? size == 0 : size < (size_t)wanted;
    if (size)
        memcpy(out, from->job->bytes + from->at, size);
    from->at += size;
    return (int)size;
}

static void skip_bytes(void *context, int count)
{
    ((source *)context)->at += (size_t)count;
}

static int is_at_end(void *context)
{
    const source *from = context;
    return from->at >= from->job->size;
}

static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};

static bool fail(kp_image_job *job, const source *from)
{
    return kp_set_image_fault(job, from->ran_out ? "the file is cut off" : "it is malformed");
}

static void mirror(const kp_image *image)
{
    for (size_t y = 0; y < image->height; y++) {
        unsigned char *left = image->pixels + y * image->width * 4, kept[4];
        for (unsigned char *right = left + ((size_t)image->width - 1) * 4; left < right;
             left += 4, right -= 4) {
            memcpy(kept, left, 4);
            memcpy(left, right, 4);
            memcpy(right, kept, 4);
        }
    }
}

bool kp_read_tga(kp_image_job *job)
{
    /* stb_image misreads the first of these fields, and overlooks the flag in the second. */
    enum { HAS_PALETTE = 1, FIRST_COLOR = 3, DESCRIPTOR = 17, RIGHT_TO_LEFT = 16 };
    if (job->bytes[HAS_PALETTE] && (job->bytes[FIRST_COLOR] || job->bytes[FIRST_COLOR + 1]))
        return kp_set_image_fault(job, "its palette does not start at 0");
    int width, height, channels;
    source from = {job};
    if (!stbi_info_from_callbacks(&callbacks, &from, &width, &height, &channels) || from.ran_out)
        return fail(job, &from);
    if (!kp_begin_pixels(job, (uint64_t)width, (uint64_t)height))
        return false;
    if (job->only_measure)
        return true;
    from = (source){job};
    free(job->image.pixels);
    job->image.pixels = stbi_load_from_callbacks(&callbacks, &from, &width, &height, &channels, 4);
    if (!job->image.pixels || from.ran_out)
        return fail(job, &from);
    if (job->bytes[DESCRIPTOR] & RIGHT_TO_LEFT)
        mirror(&job->image);
    return true;
}
