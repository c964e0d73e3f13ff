#include "packager/pack/sources.h"

#include "base/encoding.h"
#include "base/threads.h"
#include "packager/catalog/build_input.h"
#include "packager/formats/bytes.h"

#include <string.h>

/* A batch ends at a block's worth of bytes or at this many pieces, so that neither a huge file nor
 * a million tiny ones cost much memory or many hand-overs between threads. */
enum { BATCH_PIECES = 64 };

/* One block of an entry's file, or the whole of a cooked entry. An empty file is one piece. */
typedef struct piece {
    size_t entry;
    uint64_t offset;
} piece;

typedef struct batch {
    piece first;
    size_t count;
} batch;

typedef struct piece_result {
    size_t block_count;
    uint32_t type; /* text or binary; set for the first piece of an entry */
    unsigned char info[KEA_INFO_SIZE];
} piece_result;

typedef struct batch_result {
    piece_result pieces[BATCH_PIECES];
    KP_ARRAY(kp_block) blocks;
    kp_buffer stored;
    kp_diag diag;
} batch_result;

typedef struct worker_scratch {
    kp_encoder encoder;
    kp_build_scratch build;
    kp_built plain;
} worker_scratch;

typedef struct packing {
    const kp_encoding *job;
    KP_ARRAY(batch) batches;
    batch_result *results;
    worker_scratch *workers;
    kp_payload_builder builder; /* these three are of the entry being handed over */
    kp_prepared made;
    kp_buffer tail;
    kp_diag *diag;
} packing;

static const kp_asset *asset_of(const packing *run, piece at)
{
    return &run->job->catalog->assets.items[run->job->entries.items[at.entry]->asset];
}

static bool is_cooked(const packing *run, piece at)
{
    return kp_is_cooked_type(run->job->entries.items[at.entry]->type);
}

/* For a cooked entry, a guess. */
static size_t piece_size(const packing *run, piece at)
{
    uint64_t rest = asset_of(run, at)->stamp.size - at.offset;
    const kp_piece *cut = asset_of(run, at)->piece;
    if (cut)
        rest = (uint64_t)cut->frame.full_width * cut->frame.full_height * 4;
    return rest < KP_BLOCK_SIZE ? (size_t)rest : KP_BLOCK_SIZE;
}

static piece next_piece(const packing *run, piece at)
{
    if (!is_cooked(run, at) && asset_of(run, at)->stamp.size - at.offset > KP_BLOCK_SIZE)
        return (piece){at.entry, at.offset + KP_BLOCK_SIZE};
    return (piece){at.entry + 1, 0};
}

static void plan_batches(packing *run)
{
    for (piece at = {0}; at.entry < run->job->entries.count;) {
        batch next = {.first = at};
        size_t bytes = 0;
        while (at.entry < run->job->entries.count && next.count < BATCH_PIECES &&
               bytes < KP_BLOCK_SIZE) {
            bytes += piece_size(run, at);
            next.count++;
            at = next_piece(run, at);
        }
        KP_PUSH(&run->batches, next);
    }
}

/* The stamp is tested after every piece, so all of them come from one version of the file. */
static bool read_piece(const kp_asset *asset, uint64_t offset, void *bytes, size_t size,
                       kp_diag *diag)
{
    kp_input input;
    if (!kp_input_open(&input, asset->path, diag))
        return false;
    bool ok = kp_input_read_at(&input, offset, bytes, size, diag) &&
              kp_input_unchanged(&input, asset->stamp, diag);
    kp_input_close(&input);
    return ok;
}

static bool load_piece(const packing *run, piece at, worker_scratch *scratch, kp_diag *diag)
{
    if (is_cooked(run, at))
        return kp_build_asset(&scratch->build, run->job->catalog,
                              run->job->entries.items[at.entry]->asset, &scratch->plain, diag);
    size_t size = piece_size(run, at);
    kp_truncate(&scratch->plain.bytes, 0);
    return read_piece(asset_of(run, at), at.offset, kp_extend(&scratch->plain.bytes, size), size,
                      diag);
}

static bool encode_blocks(kp_encoder *encoder, const kp_buffer *plain, batch_result *result)
{
    for (size_t at = 0; at < plain->size; at += KP_BLOCK_SIZE) {
        size_t size = plain->size - at < KP_BLOCK_SIZE ? plain->size - at : KP_BLOCK_SIZE;
        kp_block block;
        if (!kp_encode_block(encoder, plain->data + at, size, &result->stored, &block))
            return false;
        KP_PUSH(&result->blocks, block);
    }
    return true;
}

static void encode_batch(void *context, size_t item, size_t slot, unsigned worker)
{
    const packing *run = context;
    batch_result *result = &run->results[slot];
    worker_scratch *scratch = &run->workers[worker];
    const kp_buffer *plain = &scratch->plain.bytes;
    kp_truncate(&result->stored, 0);
    result->blocks.count = 0;
    piece at = run->batches.items[item].first;
    for (size_t i = 0; i < run->batches.items[item].count; i++, at = next_piece(run, at)) {
        size_t first_block = result->blocks.count;
        if (!load_piece(run, at, scratch, &result->diag))
            return;
        if (!encode_blocks(&scratch->encoder, plain, result)) {
            kp_fail(&result->diag, KP_IN(asset_of(run, at)->path),
                    "cannot compress: out of memory");
            return;
        }
        result->pieces[i].block_count = result->blocks.count - first_block;
        if (at.offset == 0)
            result->pieces[i].type =
                kp_looks_like_text(plain->data, plain->size) ? KEA_TYPE_TEXT : KEA_TYPE_BINARY;
        memcpy(result->pieces[i].info, scratch->plain.info, KEA_INFO_SIZE);
    }
}

static bool end_payload(packing *run, size_t entry, const piece_result *last)
{
    const kp_encoding *job = run->job;
    kp_truncate(&run->tail, 0);
    run->made.payload = kp_finish_payload(&run->builder, &run->tail);
    uint64_t size = run->made.payload.stored + run->tail.size;
    run->made.room = kea_align(size, KEA_PAYLOAD_ALIGNMENT);
    kp_append_zeros(&run->tail, (size_t)(run->made.room - size));
    memcpy(run->made.info, last->info, KEA_INFO_SIZE);
    return job->take_bytes(job->context, run->tail.data, run->tail.size, run->diag) &&
           job->take_payload(job->context, job->entries.items[entry], &run->made, run->diag);
}

static bool hand_over_batch(void *context, size_t item, size_t slot)
{
    packing *run = context;
    const kp_encoding *job = run->job;
    batch_result *result = &run->results[slot];
    if (result->diag.errors) {
        kp_diag_merge(run->diag, &result->diag);
        return false;
    }
    const char *stored = kp_buffer_text(&result->stored);
    const kp_block *block = result->blocks.items;
    piece at = run->batches.items[item].first;
    for (size_t i = 0; i < run->batches.items[item].count; i++) {
        const piece_result *done = &result->pieces[i];
        if (at.offset == 0)
            run->made.type = done->type;
        for (size_t left = done->block_count; left > 0; left--, stored += block++->stored) {
            kp_add_block(&run->builder, block);
            if (!job->take_bytes(job->context, stored, block->stored, run->diag))
                return false;
        }
        at = next_piece(run, at);
        if (at.offset == 0 && !end_payload(run, at.entry - 1, done))
            return false;
    }
    kp_report_progress(job->options->progress, "packing", at.entry, job->entries.count);
    return true;
}

bool kp_encode_sources(const kp_encoding *job, kp_diag *diag)
{
    unsigned jobs = job->jobs;
    size_t slots = kp_pipeline_slots(jobs);
    packing run = {.job = job,
                   .results = kp_alloc(slots, sizeof *run.results),
                   .workers = kp_alloc(jobs, sizeof *run.workers),
                   .diag = diag};
    for (unsigned i = 0; i < jobs; i++)
        run.workers[i].encoder.compression = job->options->compression;
    plan_batches(&run);
    bool ok = kp_run_pipeline(&(kp_pipeline){.count = run.batches.count,
                                             .jobs = jobs,
                                             .context = &run,
                                             .produce = encode_batch,
                                             .consume = hand_over_batch});
    kp_payload_builder_free(&run.builder);
    kp_buffer_free(&run.tail);
    for (size_t i = 0; i < slots; i++) {
        kp_buffer_free(&run.results[i].stored);
        free(run.results[i].blocks.items);
        kp_diag_free(&run.results[i].diag);
    }
    for (unsigned i = 0; i < jobs; i++) {
        kp_encoder_free(&run.workers[i].encoder);
        kp_buffer_free(&run.workers[i].plain.bytes);
        kp_free_build_scratch(&run.workers[i].build);
    }
    free(run.results);
    free(run.workers);
    free(run.batches.items);
    return ok;
}
