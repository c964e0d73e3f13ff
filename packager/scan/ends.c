#include "packager/scan/ends.h"

#include "base/encoding.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/sources/stand_ins.h"
#include "runtime/kea_format.h"

enum { END_SIZE = 64 };

static bool has_start(const kp_project *project, const char *bytes, size_t size)
{
    KP_EACH (start, &project->stock_starts)
        if (size >= strlen(*start) && memcmp(bytes, *start, strlen(*start)) == 0)
            return true;
    return false;
}

static bool suggests_stock(const kp_project *project, const char *name, const char *head,
                           size_t size)
{
    const char *extension = kp_path_extension(name);
    KP_EACH (known, &project->stock_extensions)
        if (kp_equal_folded(*known, extension))
            return true;
    kp_buffer text = {0};
    bool found = has_start(project, head, size) ||
                 (kp_decode_text(&text, head, size) && has_start(project, text.data, text.size));
    kp_buffer_free(&text);
    return found;
}

static bool take_footer(const char *path, const char *bytes, size_t size, kp_scan *scan,
                        kp_diag *diag)
{
    kea_footer footer;
    kea_status status = kea_read_footer(bytes, size, &footer);
    if (status == KEA_TOO_NEW) {
        kp_fail(diag, KP_IN(path), "the file's footer is of a later version");
        return kp_cure(diag, "use a later keapack");
    }
    if (status != KEA_OK) {
        kp_fail(diag, KP_IN(path), "the file's footer is damaged");
        return kp_cure(diag, "export it again, and have version control treat it as binary");
    }
    for (size_t i = 0; i < footer.need_count; i++)
        KP_PUSH(&scan->references, (kp_reference){KP_NEEDS, .guid = kea_footer_need(&footer, i)});
    for (size_t i = 0; i < footer.weak_count; i++)
        KP_PUSH(&scan->references, (kp_reference){KP_WEAK, .guid = kea_footer_weak(&footer, i)});
    scan->has_own_footer = true;
    return true;
}

static bool read_footer(const kp_source_reader *input, const unsigned char *tail, size_t tail_size,
                        kp_scan *scan, kp_diag *diag)
{
    size_t size = 0;
    if (tail_size >= KEA_TRAILER_SIZE) {
        const unsigned char *trailer = tail + tail_size - KEA_TRAILER_SIZE;
        size = kea_footer_size(kea_load32(trailer + KEA_TRAILER_NEED_COUNT),
                               kea_load32(trailer + KEA_TRAILER_WEAK_COUNT));
    }
    if (!size || size > input->source->stamp.size)
        size = tail_size;
    char *bytes = kp_alloc(size, 1);
    bool ok = kp_read_range(input, input->source->stamp.size - size, bytes, size, diag) &&
              take_footer(input->source->path, bytes, size, scan, diag);
    free(bytes);
    return ok;
}

/* Line breaks after the mark are an editor's doing. Passing over such a footer would lose all its
 * references, so it counts as damaged. */
static bool has_mark(const unsigned char *tail, size_t size)
{
    while (size && (tail[size - 1] == '\n' || tail[size - 1] == '\r'))
        size--;
    return size >= KEA_MAGIC_SIZE &&
           memcmp(tail + size - KEA_MAGIC_SIZE, KEA_TRAILER_MAGIC, KEA_MAGIC_SIZE) == 0;
}

bool kp_scan_ends(const kp_project *project, const kp_source *source, kp_scan *scan, bool *is_stock,
                  kp_diag *diag)
{
    kp_source_reader input;
    char head[KP_TELLING_START];
    unsigned char tail[END_SIZE];
    size_t size = source->stamp.size < END_SIZE ? (size_t)source->stamp.size : END_SIZE;
    size_t head_size = source->stamp.size < sizeof head ? (size_t)source->stamp.size : sizeof head;
    bool ok = kp_open_source(&input, source, diag) &&
              kp_read_range(&input, 0, head, head_size, diag) &&
              kp_check_not_stand_in(source->path, head, head_size, diag) &&
              kp_check_not_output(source->path, head, head_size, diag) &&
              kp_read_range(&input, source->stamp.size - size, tail, size, diag) &&
              (!has_mark(tail, size) || read_footer(&input, tail, size, scan, diag));
    ok = kp_close_source(&input, ok, diag);
    *is_stock = ok && suggests_stock(project, source->name, head, size);
    return ok;
}
