/* stb_image, with every other format left out. */
#include "packager/formats/image/codec.h"

#include <string.h>

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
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
    enum { BMP_COMPRESSION = 30, RLE8 = 1, RLE4 = 2 };
    unsigned method =
        job->bytes[0] == 'B' && job->size > BMP_COMPRESSION ? job->bytes[BMP_COMPRESSION] : 0;
    if (method == RLE8 || method == RLE4)
        return kp_set_image_fault(job, "run-length BMPs are not supported");
    return kp_set_image_fault(job, from->ran_out ? "the file is cut off" : stbi_failure_reason());
}

bool kp_read_bmp_or_tga(kp_image_job *job)
{
    int width, height, channels;
    source from = {job};
    if (!stbi_info_from_callbacks(&callbacks, &from, &width, &height, &channels) || from.ran_out)
        return fail(job, &from);
    /* A BMP with its top row first has a negative height. */
    if (!kp_begin_pixels(job, (uint64_t)llabs(width), (uint64_t)llabs(height)))
        return false;
    if (job->only_measure)
        return true;
    from = (source){job};
    free(job->image.pixels);
    job->image.pixels = stbi_load_from_callbacks(&callbacks, &from, &width, &height, &channels, 4);
    return (job->image.pixels && !from.ran_out) || fail(job, &from);
}
