#include "packager/formats/image/codec.h"

#include <setjmp.h>
#include <stdio.h> /* jpeglib.h needs it first */

#include <jpeglib.h>
/* After jpeglib.h, whose settings decide how the codes are numbered. */
#include <jerror.h>

/* Some cameras leave a few bytes after the last block. */
enum { MOST_PADDING = 16 };

typedef struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    kp_image_job *job;
    bool has_all_rows; /* damage after them loses nothing */
} decoder;

static void on_error(j_common_ptr jpeg)
{
    decoder *d = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    kp_set_image_fault(d->job, message);
    longjmp(d->escape, 1);
}

/* After most warnings libjpeg would make up grey pixels and go on. */
static void on_message(j_common_ptr jpeg, int level)
{
    decoder *d = jpeg->client_data;
    int code = jpeg->err->msg_code;
    bool is_surplus = code == JWRN_EXTRANEOUS_DATA && jpeg->err->msg_parm.i[0] > MOST_PADDING;
    if (is_surplus && d->jpeg.input_scan_number > 0)
        d->job->doubt = "holds more data than its stated size needs, and the rest is left out";
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

/* Photoshop, which writes nearly all CMYK files, stores the inks inverted. */
static void inks_to_light(unsigned char *pixel, size_t count)
{
    for (; count--; pixel += 4) {
        for (size_t channel = 0; channel < 3; channel++)
            pixel[channel] = (unsigned char)((pixel[channel] * pixel[3] + 127) / 255);
        pixel[3] = 0xff;
    }
}

static void read_rows(struct jpeg_decompress_struct *jpeg, const kp_image *image)
{
    bool has_inks = jpeg->out_color_space == JCS_CMYK;
    if (!has_inks)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < image->height) {
        JSAMPROW row = image->pixels + (size_t)jpeg->output_scanline * image->width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
        if (has_inks)
            inks_to_light(row, image->width);
    }
}

static bool decode(decoder *d)
{
    if (setjmp(d->escape))
        return d->has_all_rows;
    jpeg_create_decompress(&d->jpeg);
    jpeg_mem_src(&d->jpeg, d->job->bytes, d->job->size);
    jpeg_read_header(&d->jpeg, TRUE);
    if (!kp_begin_pixels(d->job, d->jpeg.image_width, d->jpeg.image_height))
        return false;
    if (d->job->only_measure)
        return true;
    read_rows(&d->jpeg, &d->job->image);
    d->has_all_rows = true;
    jpeg_finish_decompress(&d->jpeg); /* meets any surplus rows */
    return true;
}

bool kp_read_jpeg(kp_image_job *job)
{
    decoder d = {.job = job};
    d.jpeg.err = jpeg_std_error(&d.errors);
    d.jpeg.client_data = &d;
    d.errors.error_exit = on_error;
    d.errors.emit_message = on_message;
    bool ok = decode(&d);
    jpeg_destroy_decompress(&d.jpeg);
    return ok;
}
