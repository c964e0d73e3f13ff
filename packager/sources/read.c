/* Reads a source, be it a file or a product. */
#include "packager/sources/sources.h"
#include "packager/sources/stand_ins.h"

#include <string.h>

bool kp_read_source(const kp_source *source, kp_buffer *out, kp_diag *diag)
{
    if (source->product)
        return source->product->read(source->product, out, diag);
    size_t start = out->size;
    return kp_read_file(source->path, &source->stamp, out, diag) &&
           kp_check_not_stand_in(source->path, kp_buffer_text(out) + start, out->size - start,
                                 diag);
}

bool kp_open_source(kp_source_reader *reader, const kp_source *source, kp_diag *diag)
{
    *reader = (kp_source_reader){source, .input.descriptor = -1};
    return source->product ? kp_read_source(source, &reader->product, diag)
                           : kp_input_open(&reader->input, source->path, diag);
}

bool kp_read_range(const kp_source_reader *reader, uint64_t offset, void *bytes, size_t size,
                   kp_diag *diag)
{
    if (!reader->source->product)
        return kp_input_read_at(&reader->input, offset, bytes, size, diag);
    memcpy(bytes, kp_buffer_text(&reader->product) + offset, size);
    return true;
}

bool kp_close_source(kp_source_reader *reader, bool ok, kp_diag *diag)
{
    const kp_source *source = reader->source;
    ok = ok && (source->product || kp_input_unchanged(&reader->input, source->stamp, diag));
    kp_input_close(&reader->input);
    kp_buffer_free(&reader->product);
    return ok;
}

bool kp_read_source_at(const kp_source *source, uint64_t offset, void *bytes, size_t size,
                       kp_diag *diag)
{
    kp_source_reader reader;
    bool ok =
        kp_open_source(&reader, source, diag) && kp_read_range(&reader, offset, bytes, size, diag);
    return kp_close_source(&reader, ok, diag);
}
