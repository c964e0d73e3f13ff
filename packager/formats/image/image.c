#include "base/text.h"
#include "packager/formats/image/codec.h"

#include <inttypes.h>
#include <stdio.h>

static const struct codec {
    const char *name, *magic;
    bool (*read)(kp_image_job *job);
} codecs[] = {
    {"PNG", "\x89PNG", kp_read_png},
    {"JPEG", "\xff\xd8\xff", kp_read_jpeg},
    {"BMP", "BM", kp_read_bmp},
};

/* It has no magic number: the second and third bytes say which kind it is. */
static const struct codec tga = {"TGA", "", kp_read_tga};

bool kp_set_image_fault(kp_image_job *job, const char *fault)
{
    if (!job->fault[0])
        snprintf(job->fault, sizeof job->fault, "%s", fault);
    return false;
}

bool kp_begin_pixels(kp_image_job *job, uint64_t width, uint64_t height)
{
    if (!width || !height)
        return kp_set_image_fault(job, "it has no pixels");
    if (width > KP_LONGEST_IMAGE_SIDE || height > KP_LONGEST_IMAGE_SIDE ||
        width * height > KP_MOST_PIXELS) {
        snprintf(job->fault, sizeof job->fault,
                 "%" PRIu64 " x %" PRIu64 " is past the limit of %d pixels a side and %d in all",
                 width, height, KP_LONGEST_IMAGE_SIDE, KP_MOST_PIXELS);
        return false;
    }
    job->image = (kp_image){(uint32_t)width, (uint32_t)height,
                            job->only_measure ? NULL : kp_alloc((size_t)(width * height), 4)};
    return true;
}

bool kp_is_all_alpha(const kp_image *image, unsigned char alpha)
{
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (image->pixels[4 * i + 3] != alpha)
            return false;
    return true;
}

void kp_make_opaque(const kp_image *image)
{
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        image->pixels[4 * i + 3] = 0xff;
}

void kp_settle_spare_alpha(kp_image_job *job, bool denies)
{
    if (kp_is_all_alpha(&job->image, 0))
        kp_make_opaque(&job->image);
    else if (denies && !kp_is_all_alpha(&job->image, 0xff))
        job->doubt = "declares no alpha, but its pixels have some, which is kept";
}

static const struct codec *codec_of(const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < KP_COUNT(codecs); i++)
        if (size >= strlen(codecs[i].magic) &&
            memcmp(bytes, codecs[i].magic, strlen(codecs[i].magic)) == 0)
            return &codecs[i];
    enum { TGA_HEADER = 18, RUN_LENGTH = 8 };
    unsigned kind = size >= TGA_HEADER && bytes[1] <= 1 ? bytes[2] & ~(unsigned)RUN_LENGTH : 0;
    return kind >= 1 && kind <= 3 ? &tga : NULL;
}

static bool read_image(const char *path, kp_image_job *job, kp_image *out, kp_diag *diag)
{
    static const char lfs[] = "version https://git-lfs";
    const struct codec *codec = codec_of(job->bytes, job->size);
    if (!codec) {
        kp_fail(diag, KP_IN(path), "this is not a PNG, JPEG, BMP or TGA image%s",
                job->size ? "" : ": the file is empty");
        if (job->size >= strlen(lfs) && memcmp(job->bytes, lfs, strlen(lfs)) == 0)
            return kp_cure(diag, "it is a Git LFS pointer: run 'git lfs pull'");
        return kp_cure(diag, "save it as one of those, or import it without a `type`");
    }
    if (!codec->read(job)) {
        free(job->image.pixels);
        kp_fail(diag, KP_IN(path), "cannot read this %s image: %s", codec->name, job->fault);
        return kp_cure(diag, "export it again, or import it without a `type`");
    }
    if (job->doubt && !job->only_measure) {
        kp_warn(diag, KP_IN(path), "this %s image %s", codec->name, job->doubt);
        kp_set_cure(diag, "export it again");
    }
    *out = job->image;
    return true;
}

bool kp_measure_image(const char *path, const void *bytes, size_t size, kp_image *out,
                      kp_diag *diag)
{
    return read_image(path, &(kp_image_job){bytes, size, true}, out, diag);
}

bool kp_decode_image(const char *path, const void *bytes, size_t size, kp_image *out, kp_diag *diag)
{
    return read_image(path, &(kp_image_job){bytes, size, false}, out, diag);
}

bool kp_has_image_extension(const char *name)
{
    static const char *const endings[] = {".png", ".jpg", ".jpeg", ".bmp", ".tga"};
    for (size_t i = 0; i < KP_COUNT(endings); i++)
        if (kp_ends_with_folded(name, endings[i]))
            return true;
    return false;
}
