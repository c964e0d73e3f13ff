/* The data area: the payloads fill it, their padding is zero, and each decodes to its digest. */
#include "base/threads.h"
#include "packager/formats/bytes.h"
#include "packager/kea/content_digest.h"
#include "packager/read/verify.h"
#include "runtime/kea_private.h"

/* Payloads go to the threads in about this many runs. Past MOST_ERRORS, checking stops. */
enum { RUNS = 4096, MOST_ERRORS = 20 };

typedef struct extent {
    uint64_t offset, length; /* with the block table, without the padding */
    kea_asset asset;
} extent;

typedef struct checking {
    const kp_reader *reader;
    KP_ARRAY(extent) extents;
    size_t run_length, errors;
    kp_diag *slots, *diag;
    kp_progress progress;
} checking;

static const unsigned char *digest_of(const kp_reader *reader, const extent *payload)
{
    return kea_item(reader->pack, KEA_DIGESTS, payload->asset.index);
}

static int compare_extents(const void *left, const void *right)
{
    const extent *a = left, *b = right;
    if (a->offset != b->offset)
        return KP_ORDER(a->offset, b->offset);
    return a->length != b->length ? KP_ORDER(a->length, b->length)
                                  : KP_ORDER(a->asset.index, b->asset.index);
}

static void list_extents(checking *run)
{
    const kea_pack *pack = run->reader->pack;
    extent next;
    for (size_t i = 0; kea_asset_at(pack, i, &next.asset) == KEA_OK; i++) {
        /* Its digest is that of its pixels on the page. */
        if (kea_is_in_atlas(pack, &next.asset))
            continue;
        next.offset = kea_load64(kea_item(pack, KEA_ASSETS, i) + KEA_ASSET_OFFSET);
        next.length = next.asset.stored_size +
                      kea_block_count(next.asset.size, pack->block_size) * KEA_BLOCK_ROW_SIZE;
        KP_PUSH(&run->extents, next);
    }
    KP_SORT(&run->extents, compare_extents);
}

static bool is_same_payload(const kp_reader *reader, const extent *a, const extent *b)
{
    return a->offset == b->offset && a->length == b->length && a->asset.size == b->asset.size &&
           kea_item(reader->pack, KEA_ASSETS, a->asset.index)[KEA_ASSET_CODEC] ==
               kea_item(reader->pack, KEA_ASSETS, b->asset.index)[KEA_ASSET_CODEC] &&
           memcmp(digest_of(reader, a), digest_of(reader, b), KEA_DIGEST_SIZE) == 0;
}

/* Keeps one extent for each payload. False unless they lie end to end and fill the area. */
static bool keep_distinct(checking *run)
{
    const kea_pack *pack = run->reader->pack;
    uint64_t next = 0, size = pack->size - pack->data_offset;
    size_t kept = 0;
    KP_EACH (payload, &run->extents) {
        if (kept > 0 && is_same_payload(run->reader, &run->extents.items[kept - 1], payload))
            continue;
        if (payload->offset != next || !kea_within(next, payload->length, size))
            return false;
        next += kea_align(payload->length, KEA_PAYLOAD_ALIGNMENT);
        run->extents.items[kept++] = *payload;
    }
    run->extents.count = kept;
    return next == size;
}

static bool hash_block(void *digests, uint64_t offset, const void *bytes, size_t size,
                       kp_diag *diag)
{
    (void)offset, (void)diag;
    kp_append_block_digest(digests, kp_digest_of(bytes, size));
    return true;
}

/* The last row of the table must reach the end of the blocks, and zeros must follow it. */
static bool check_tail(const kp_reader *reader, const extent *payload, bool *sound, kp_diag *diag)
{
    static const unsigned char zeros[KEA_PAYLOAD_ALIGNMENT];
    unsigned char tail[KEA_BLOCK_ROW_SIZE + KEA_PAYLOAD_ALIGNMENT];
    size_t padding = (size_t)(kea_align(payload->length, KEA_PAYLOAD_ALIGNMENT) - payload->length);
    uint64_t end = reader->pack->data_offset + payload->offset + payload->length;
    if (!kp_input_read_at(reader->inputs.items[0], end - KEA_BLOCK_ROW_SIZE, tail,
                          KEA_BLOCK_ROW_SIZE + padding, diag))
        return false;
    *sound = kea_load64(tail + KEA_BLOCK_END) == payload->asset.stored_size &&
             memcmp(tail + KEA_BLOCK_ROW_SIZE, zeros, padding) == 0;
    return true;
}

static void check_payload(const kp_reader *reader, const extent *payload, kp_diag *diag)
{
    kp_buffer digests = {0};
    bool tail_is_sound = true;
    if (kp_stream_asset(reader, &payload->asset, hash_block, &digests, diag) &&
        (payload->length == 0 || check_tail(reader, payload, &tail_is_sound, diag))) {
        kp_label label = kp_label_of(reader, payload->asset.guid);
        if (!kp_same_digest(kp_content_digest(&digests),
                            kp_load_digest(digest_of(reader, payload))))
            kp_add_damage(reader, diag, "'%s' does not match its digest", kp_label_text(&label));
        else if (!tail_is_sound)
            kp_add_damage(reader, diag, "there are stray bytes after '%s'", kp_label_text(&label));
    }
    kp_buffer_free(&digests);
}

static void check_run(void *context, size_t item, size_t slot, unsigned worker)
{
    (void)worker;
    const checking *run = context;
    kp_diag *diag = &run->slots[slot];
    size_t end = (item + 1) * run->run_length;
    for (size_t i = item * run->run_length;
         i < end && i < run->extents.count && diag->errors < MOST_ERRORS; i++)
        check_payload(run->reader, &run->extents.items[i], diag);
}

static bool collect_run(void *context, size_t item, size_t slot)
{
    checking *run = context;
    run->errors += run->slots[slot].errors;
    kp_diag_merge(run->diag, &run->slots[slot]);
    kp_diag_free(&run->slots[slot]);
    kp_report_progress(run->progress, "verifying", item * run->run_length, run->extents.count);
    return run->errors < MOST_ERRORS || kp_fail(run->diag, KP_IN(run->reader->path),
                                                "stopped after %zu damaged assets", run->errors);
}

static bool check_payloads(checking *run, unsigned jobs)
{
    size_t slots = kp_pipeline_slots(jobs);
    run->slots = kp_alloc(slots, sizeof *run->slots);
    run->run_length = run->extents.count / RUNS + 1;
    kp_run_pipeline(
        &(kp_pipeline){.count = (run->extents.count + run->run_length - 1) / run->run_length,
                       .jobs = jobs,
                       .context = run,
                       .produce = check_run,
                       .consume = collect_run});
    for (size_t i = 0; i < slots; i++)
        kp_diag_free(&run->slots[i]);
    free(run->slots);
    return run->errors == 0;
}

bool kp_verify_data(const kp_reader *reader, const kp_verify_options *options, kp_diag *diag)
{
    checking run = {.reader = reader, .diag = diag, .progress = options->progress};
    list_extents(&run);
    bool ok = keep_distinct(&run)
                  ? check_payloads(&run, options->jobs ? options->jobs : 1)
                  : kp_fail_damaged(reader, diag, "its assets overlap or leave gaps");
    free(run.extents.items);
    return ok;
}
