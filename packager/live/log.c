#include "packager/live/log.h"

#include "base/clock.h"
#include "base/output.h"

#include <libdeflate.h>

bool kp_is_log_intact(const kp_update_log *log)
{
    kp_stamp stamp;
    return log->count && kp_look(log->path, &stamp) == KP_FILE && kp_same_stamp(stamp, log->stamp);
}

/* Both limits grow with the cost of a new start, so that each update's share of it is constant. */
bool kp_is_log_long(const kp_update_log *log, size_t live)
{
    enum {
        SPARE_UPDATES = 64,
        SPARE_BYTES = 1 << 20,
        GUIDS_AN_UPDATE = 16,
        BYTES_AN_UPDATE = 1 << 18
    };
    return log->stamp.size > 2 * log->first_size + SPARE_BYTES ||
           log->count > SPARE_UPDATES + live / GUIDS_AN_UPDATE + log->first_size / BYTES_AN_UPDATE;
}

static bool append_bytes(void *out, const void *bytes, size_t size, kp_diag *diag)
{
    (void)diag;
    kp_append(out, bytes, size);
    return true;
}

static bool append_patch(kp_buffer *out, const kp_draft *draft, kp_runner *runner, kp_diag *diag)
{
    size_t start = out->size;
    kp_append(out, draft->header, KEA_HEADER_SIZE);
    for (size_t id = 0; id < KEA_KNOWN_SECTIONS; id++) {
        const kp_buffer *section = &draft->index.sections[id];
        kp_append(out, kp_buffer_text(section), section->size);
        kp_append_zeros(out,
                        (size_t)kea_align(section->size, KEA_SECTION_ALIGNMENT) - section->size);
    }
    if (!kp_stream_blobs(kp_cache_of(runner), &draft->payloads, 1, append_bytes, out, diag))
        return false;
    kp_append_zeros(out, start + (size_t)draft->size - out->size);
    return true;
}

void kp_fill_frame(unsigned char *frame, uint64_t series, kp_digest base, const void *patch,
                   size_t length)
{
    memcpy(frame, KEA_FRAME_MAGIC, KEA_MAGIC_SIZE);
    kp_store64(frame + KEA_FRAME_SERIES, series);
    kp_store_digest(frame + KEA_FRAME_BASE, base);
    kp_store64(frame + KEA_FRAME_LENGTH, length);
    kp_store32(frame + KEA_FRAME_BODY_CHECK, libdeflate_crc32(0, patch, length));
    kp_store32(frame + KEA_FRAME_CHECK, libdeflate_crc32(0, frame, KEA_FRAME_CHECK));
}

/* A game tells one file from the next by this alone, also where another process wrote the last. */
static uint64_t next_series(const kp_update_log *log)
{
    kp_stamp old = {0};
    kp_look(log->path, &old);
    uint64_t fields[] = {log->series, (uint64_t)kp_file_clock(), old.inode, (uint64_t)old.changed};
    return kp_hash(fields, sizeof fields);
}

bool kp_write_update(kp_update_log *log, const kp_draft *draft, bool starts, kp_runner *runner,
                     kp_diag *diag)
{
    kp_buffer update = {0};
    kp_append_zeros(&update, KEA_FRAME_SIZE);
    bool ok = append_patch(&update, draft, runner, diag);
    if (ok) {
        log->series = starts ? next_series(log) : log->series;
        kp_fill_frame((unsigned char *)update.data, log->series, log->base,
                      update.data + KEA_FRAME_SIZE, update.size - KEA_FRAME_SIZE);
        ok = starts ? kp_write_file(log->path, update.data, update.size, diag)
                    : kp_append_to_file(log->path, update.data, update.size, diag);
        log->count = !ok ? 0 : starts ? 1 : log->count + 1;
        log->first_size = starts ? update.size : log->first_size;
        kp_look(log->path, &log->stamp);
    }
    kp_buffer_free(&update);
    return ok;
}
