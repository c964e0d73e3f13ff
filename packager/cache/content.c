#include "base/threads.h"
#include "packager/cache/ledger.h"
#include "packager/kea/content_digest.h"

enum { BATCH_FILES = 32 };

typedef struct batch_result {
    kp_digest contents[BATCH_FILES];
    kp_diag diag;
} batch_result;

typedef struct hashing {
    kp_ledger *ledger;
    kp_indices unknown;
    batch_result *results;
    kp_diag *diag;
} hashing;

static bool hash_file(const kp_asset *asset, kp_buffer *block, kp_digest *content, kp_diag *diag)
{
    kp_input input;
    kp_buffer digests = {0};
    bool ok = kp_input_open(&input, asset->path, diag);
    for (uint64_t at = 0; ok && at < asset->stamp.size; at += KP_BLOCK_SIZE) {
        size_t size = kp_block_size_at(at, asset->stamp.size);
        kp_truncate(block, 0);
        ok = kp_input_read_at(&input, at, kp_extend(block, size), size, diag);
        kp_append_block_digest(&digests, kp_digest_of(block->data, size));
    }
    ok = ok && kp_input_unchanged(&input, asset->stamp, diag);
    *content = kp_content_digest(&digests);
    kp_input_close(&input);
    kp_buffer_free(&digests);
    return ok;
}

static size_t batch_size(const hashing *run, size_t batch)
{
    size_t left = run->unknown.count - batch * BATCH_FILES;
    return left < BATCH_FILES ? left : BATCH_FILES;
}

static void hash_batch(void *context, size_t batch, size_t slot, unsigned worker)
{
    (void)worker;
    const hashing *run = context;
    batch_result *result = &run->results[slot];
    const uint32_t *assets = run->unknown.items + batch * BATCH_FILES;
    kp_buffer block = {0};
    for (size_t i = 0; i < batch_size(run, batch) && !result->diag.errors; i++)
        hash_file(&run->ledger->catalog->assets.items[assets[i]], &block, &result->contents[i],
                  &result->diag);
    kp_buffer_free(&block);
}

static bool learn_batch(void *context, size_t batch, size_t slot)
{
    hashing *run = context;
    batch_result *result = &run->results[slot];
    if (result->diag.errors) {
        kp_diag_merge(run->diag, &result->diag);
        return false;
    }
    for (size_t i = 0; i < batch_size(run, batch); i++)
        kp_learn_content(run->ledger, run->unknown.items[batch * BATCH_FILES + i],
                         result->contents[i]);
    return true;
}

bool kp_hash_sources(kp_ledger *ledger, const kp_indices *assets, kp_diag *diag)
{
    unsigned jobs = ledger->jobs;
    hashing run = {.ledger = ledger, .diag = diag};
    KP_EACH (asset, assets)
        if (!kp_facts_of(ledger, *asset)->has_content)
            KP_PUSH(&run.unknown, *asset);
    if (!run.unknown.count)
        return true;
    KP_SORT_UNIQUE(&run.unknown, kp_compare_indices);
    size_t slots = kp_pipeline_slots(jobs);
    run.results = kp_alloc(slots, sizeof *run.results);
    bool ok = kp_run_pipeline(&(kp_pipeline){(run.unknown.count + BATCH_FILES - 1) / BATCH_FILES,
                                             jobs, &run, hash_batch, learn_batch});
    for (size_t i = 0; i < slots; i++)
        kp_diag_free(&run.results[i].diag);
    free(run.results);
    free(run.unknown.items);
    return ok;
}
