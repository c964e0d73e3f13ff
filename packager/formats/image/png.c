/* libpng's row interface, since its simple one changes pixels by the file's gamma. */
#include "packager/formats/image/codec.h"

#include <png.h>
#include <string.h>

typedef struct source {
    kp_image_job *job;
    size_t at;
} source;

static void on_error(png_structp png, png_const_charp message)
{
    kp_set_image_fault(png_get_error_ptr(png), message);
    png_longjmp(png, 1);
}

/* libpng would drop bad transparency and surplus rows. Other warnings do not bear on the pixels. */
static void on_warning(png_structp png, png_const_charp message)
{
    if (strcmp(message, "tRNS: CRC error") == 0)
        on_error(png, message);
    kp_image_job *job = png_get_error_ptr(png);
    if (strcmp(message, "tRNS: invalid") == 0 || strcmp(message, "tRNS: out of place") == 0)
        job->doubt = "has a malformed tRNS chunk, so its transparency is left out";
    if (strcmp(message, "IDAT: Too much image data") == 0)
        job->doubt = "holds more pixels than its header states, and the rest are left out";
}

static void read_bytes(png_structp png, png_bytep out, size_t size)
{
    source *from = png_get_io_ptr(png);
    if (size > from->job->size - from->at)
        png_error(png, "the file is cut off");
    memcpy(out, from->job->bytes + from->at, size);
    from->at += size;
}

static void read_rows(png_structp png, png_infop info, const kp_image *image)
{
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    while (passes-- > 0)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(png, image->pixels + y * image->width * 4, NULL);
}

static bool decode(png_structp png, png_infop info, source *from)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, from, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    if (!kp_begin_pixels(from->job, png_get_image_width(png, info),
                         png_get_image_height(png, info)))
        return false;
    if (!from->job->only_measure)
        read_rows(png, info, &from->job->image);
    return true;
}

bool kp_read_png(kp_image_job *job)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, job, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool ok = info ? decode(png, info, &(source){job}) : kp_set_image_fault(job, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

bool kp_append_png(kp_buffer *out, const kp_image *image, bool is_quick)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = PNG_FORMAT_RGBA,
                     .flags = is_quick ? PNG_IMAGE_FLAG_FAST : 0};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    size_t start = out->size;
    bool ok =
        png_image_write_to_memory(&png, kp_extend(out, size), &size, 0, image->pixels, 0, NULL);
    kp_truncate(out, ok ? start + size : start);
    return ok;
}
