#include "packager/pack/writer.h"

#include "base/clock.h"
#include "base/output.h"

enum { SYNC_STEP = 8 << 20 };

typedef struct copying {
    const kp_output *output;
    uint64_t offset;
} copying;

/* A file that has not been touched since it was written from the same draft need not be read. The
 * header stands for the draft: it has the contents' fingerprint and the index's checksum. */
static kp_digest receipt_of(const kp_pack_file *file, const kp_ledger *ledger)
{
    kp_digest receipt = kp_digest_of(file->draft.header, KEA_HEADER_SIZE);
    KP_DIGEST_VALUE(&receipt, ledger->tool);
    KP_DIGEST_VALUE(&receipt, file->stamp);
    return receipt;
}

static bool is_current(kp_pack_file *file, const kp_ledger *ledger)
{
    uint32_t item = kp_cache_find(ledger->cache, kp_checkout_key(ledger, "pack", file->path));
    if (item == KP_NONE || kp_look(file->path, &file->stamp) != KP_FILE)
        return false;
    kp_cached cached = kp_cache_at(ledger->cache, item);
    return cached.note_size == KEA_DIGEST_SIZE &&
           kp_same_digest(kp_load_digest(cached.note), receipt_of(file, ledger));
}

/* Without a receipt, the next run only has more to do. */
static void leave_receipt(kp_pack_file *file, kp_ledger *ledger)
{
    kp_diag ignored = {0};
    unsigned char note[KEA_DIGEST_SIZE];
    kp_store_digest(note, receipt_of(file, ledger));
    kp_cache_entry entry = {kp_checkout_key(ledger, "pack", file->path), note, sizeof note};
    if (kp_is_settled(file->stamp, kp_wait_past(file->stamp.changed)) &&
        kp_claim_cache(ledger, &ignored))
        kp_cache_add(ledger->cache, &entry, 1, &ignored);
    kp_release_cache(ledger, &ignored);
    kp_diag_free(&ignored);
}

static bool copy_bytes(void *context, const void *bytes, size_t size, kp_diag *diag)
{
    copying *c = context;
    if (!kp_output_write_at(c->output, c->offset, bytes, size, diag))
        return false;
    if (c->offset / SYNC_STEP != (c->offset + size) / SYNC_STEP)
        kp_output_start_sync(c->output);
    c->offset += size;
    return true;
}

static bool fill_file(const kp_output *output, const kp_draft *draft, const kp_ledger *ledger,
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
           kp_stream_blobs(ledger->cache, &draft->payloads, ledger->jobs, copy_bytes,
                           &(copying){output, draft->data_offset}, diag) &&
           kp_output_truncate(output, draft->size, diag);
}

bool kp_write_packs(kp_pack_files *files, kp_ledger *ledger, kp_diag *diag)
{
    kp_output *outputs = kp_alloc(files->count, sizeof *outputs);
    size_t *numbers = kp_alloc(files->count, sizeof *numbers), count = 0;
    bool ok = true;
    /* The main file comes last, so that a new one never names a file that is not there yet. */
    for (size_t i = files->count; ok && i-- > 0;) {
        kp_pack_file *file = &files->items[i];
        if (is_current(file, ledger))
            continue;
        kp_output *output = &outputs[count];
        numbers[count++] = i;
        ok = kp_output_open(output, file->path, diag) &&
             fill_file(output, &file->draft, ledger, diag);
        output->durable = true;
    }
    for (size_t i = 0; !ok && i < count; i++)
        kp_output_abandon(&outputs[i]);
    ok = ok && kp_output_commit_all(outputs, count, diag);
    for (size_t i = 0; ok && i < count; i++) {
        kp_pack_file *file = &files->items[numbers[i]];
        file->changed = outputs[i].changed;
        file->stamp = outputs[i].stamp;
        leave_receipt(file, ledger);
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
