#include "packager/pack/writer.h"

#include "base/output.h"
#include "packager/action/receipt.h"

enum { SYNC_STEP = 8 << 20 };

typedef struct copying {
    const kp_output *output;
    uint64_t offset;
    kp_progress progress;
} copying;

/* A file that has not been touched since it was written from the same draft need not be read. The
 * header stands for the draft: it has the contents' fingerprint and the index's checksum. Two
 * levels may give different bytes of the same length, which neither of those shows. */
static kp_digest digest_draft(const kp_pack_file *file)
{
    kp_digest digest = kp_all_tools_digest();
    kp_digest_add(&digest, file->draft.header, KEA_HEADER_SIZE);
    KP_DIGEST_VALUE(&digest, file->level);
    return digest;
}

static bool is_current(kp_pack_file *file, kp_runner *runner)
{
    kp_digest written;
    return kp_find_receipt(runner, "pack", file->path, &file->stamp, &written) &&
           kp_same_digest(written, digest_draft(file));
}

static bool copy_bytes(void *context, const void *bytes, size_t size, kp_diag *diag)
{
    copying *c = context;
    if (!kp_check_not_cancelled(c->progress, diag) ||
        !kp_output_write_at(c->output, c->offset, bytes, size, diag))
        return false;
    if (c->offset / SYNC_STEP != (c->offset + size) / SYNC_STEP)
        kp_output_start_sync(c->output);
    c->offset += size;
    return true;
}

static bool fill_file(const kp_output *output, const kp_draft *draft, kp_runner *runner,
                      kp_diag *diag)
{
    kp_output_reserve(output, draft->size);
    bool ok = kp_output_write_at(output, 0, draft->header, KEA_HEADER_SIZE, diag);
    for (size_t id = 0; ok && id < KEA_KNOWN_SECTIONS; id++) {
        const unsigned char *slot = draft->header + KEA_HEADER_SECTIONS + id * KEA_SLOT_SIZE;
        const kp_buffer *section = &draft->index.sections[id];
        ok = kp_output_write_at(output, kea_load64(slot + KEA_SLOT_OFFSET), section->data,
                                section->size, diag);
    }
    return ok &&
           kp_stream_blobs(
               kp_cache_of(runner), &draft->payloads, kp_options_of(runner)->jobs, copy_bytes,
               &(copying){output, draft->data_offset, kp_options_of(runner)->progress}, diag) &&
           kp_output_truncate(output, draft->size, diag);
}

bool kp_write_packs(kp_pack_files *files, kp_runner *runner, kp_diag *diag)
{
    kp_output *outputs = kp_alloc(files->count, sizeof *outputs);
    size_t *numbers = kp_alloc(files->count, sizeof *numbers), count = 0;
    bool ok = true;
    /* The main file comes last, so that a new one never names a file that is not there yet. */
    for (size_t i = files->count; ok && i-- > 0;) {
        kp_pack_file *file = &files->items[i];
        if (is_current(file, runner))
            continue;
        kp_output *output = &outputs[count];
        numbers[count++] = i;
        ok = kp_output_open(output, file->path, diag) &&
             fill_file(output, &file->draft, runner, diag);
        output->durable = true;
    }
    for (size_t i = 0; !ok && i < count; i++)
        kp_output_abandon(&outputs[i]);
    ok = ok && kp_output_commit_all(outputs, count, diag);
    for (size_t i = 0; ok && i < count; i++) {
        kp_pack_file *file = &files->items[numbers[i]];
        file->changed = outputs[i].changed;
        file->stamp = outputs[i].stamp;
        kp_leave_receipt(runner, "pack", file->path, file->stamp, digest_draft(file));
    }
    free(outputs);
    free(numbers);
    return ok;
}

void kp_free_pack_files(kp_pack_files *files)
{
    KP_EACH (file, files)
        kp_free_draft(&file->draft);
    free(files->items);
    *files = (kp_pack_files){0};
}
