/* What one image format supplies. Each is one file here and one row in image.c. */
#pragma once

#include "packager/formats/image.h"

typedef struct kp_image_job {
    const unsigned char *bytes;
    size_t size;
    bool only_measure;
    kp_image image;
    char fault[200];   /* why it failed */
    const char *doubt; /* worth a warning; may be NULL */
} kp_image_job;

/* Once the size is known: false if it is past the limits, or else makes room for the pixels, unless
 * only measuring. */
bool kp_begin_pixels(kp_image_job *job, uint64_t width, uint64_t height);

/* Returns false. */
bool kp_set_image_fault(kp_image_job *job, const char *fault);

/* Whether every pixel has this alpha. */
bool kp_is_all_alpha(const kp_image *image, unsigned char alpha);
void kp_make_opaque(const kp_image *image);

/* For pixels whose spare byte was read as alpha: some programs mean it so without saying, and the
 * others leave it at zero. If it is in use though the header `denies` it, that is a doubt. */
void kp_settle_spare_alpha(kp_image_job *job, bool denies);

bool kp_read_png(kp_image_job *job);
bool kp_read_jpeg(kp_image_job *job);
bool kp_read_bmp(kp_image_job *job);
bool kp_read_tga(kp_image_job *job);
