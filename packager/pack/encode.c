#include "packager/pack/encode.h"

#include "base/encoding.h"
#include "base/threads.h"
#include "packager/action/facts.h"
#include "packager/catalog/build_input.h"
#include "packager/formats/bytes.h"
#include "packager/kea/content_digest.h"

enum {
    NOTE_SIZE = 0,
    NOTE_STORED = 8,
    NOTE_DIGEST = 16,
    NOTE_CODEC = 32,
    NOTE_TYPE = 33,
    NOTE_INFO = 34, /* only for built types */
    NOTE_END = NOTE_INFO + KEA_INFO_SIZE
};

kp_prepared kp_prepared_in(const kp_cache *cache, uint32_t item)
{
    kp_result result = kp_result_in(cache, item);
    const unsigned char *note = result.note;
    kp_prepared prepared = {{kea_load64(note + NOTE_SIZE), kea_load64(note + NOTE_STORED),
                             kp_load_digest(note + NOTE_DIGEST), note[NOTE_CODEC]},
                            result.blob_size,
                            note[NOTE_TYPE]};
    if (result.note_size == NOTE_END)
        memcpy(prepared.info, note + NOTE_INFO, KEA_INFO_SIZE);
    return prepared;
}

/* Ends the blob with the table of blocks and the padding, and writes the note. */
static void finish(kp_call *call, kp_payload_builder *builder, kp_digest digest, bool is_text)
{
    size_t start = call->blob.size;
    kp_payload payload = kp_finish_payload(builder, digest, &call->blob);
    uint64_t size = payload.stored + (call->blob.size - start);
    kp_append_zeros(&call->blob, (size_t)(kea_align(size, KEA_PAYLOAD_ALIGNMENT) - size));
    unsigned char *note = kp_append_zeros(&call->note, NOTE_INFO);
    kp_store64(note + NOTE_SIZE, payload.size);
    kp_store64(note + NOTE_STORED, payload.stored);
    kp_store_digest(note + NOTE_DIGEST, payload.digest);
    note[NOTE_CODEC] = payload.codec;
    note[NOTE_TYPE] = is_text ? KEA_TYPE_TEXT : KEA_TYPE_BINARY;
}

static bool encode_block(kp_encoder *encoder, const kp_source *source, const char *bytes,
                         size_t size, kp_buffer *out, kp_block *block, kp_diag *diag)
{
    return kp_encode_block(encoder, bytes, size, out, block) ||
           kp_fail(diag, KP_IN(source->path), "cannot compress: out of memory");
}

static bool encode_whole(kp_call *call, const kp_buffer *plain, kp_digest digest,
                         kp_encoding_scratch *scratch, kp_diag *diag)
{
    bool ok = true;
    for (size_t at = 0; ok && at < plain->size; at += KP_BLOCK_SIZE) {
        kp_block block;
        ok = encode_block(&scratch->encoder, call->action->source, plain->data + at,
                          kp_block_size_at(at, plain->size), &call->blob, &block, diag);
        if (ok)
            kp_add_block(&scratch->builder, &block);
    }
    finish(call, &scratch->builder, digest, kp_looks_like_text(kp_buffer_text(plain), plain->size));
    return ok;
}

typedef struct encoded_block {
    kp_block block;
    kp_digest digest;
    bool is_text;
    kp_buffer stored;
    kp_diag diag;
} encoded_block;

/* A large file goes through the threads a block at a time. */
typedef struct streaming {
    kp_call *call;
    kp_encoding_scratch *scratch;
    encoded_block *slots;
    kp_buffer digests;
    bool is_text;
    kp_diag *diag;
} streaming;

/* The stamp is tested after every block, so all of them come from one version of the file. */
static void read_and_encode(void *context, size_t item, size_t slot, unsigned worker)
{
    const streaming *s = context;
    const kp_source *source = s->call->action->source;
    encoded_block *out = &s->slots[slot];
    kp_buffer *plain = &s->scratch[worker].built.bytes;
    uint64_t offset = (uint64_t)item * KP_BLOCK_SIZE;
    size_t size = kp_block_size_at(offset, source->stamp.size);
    kp_truncate(plain, 0);
    kp_truncate(&out->stored, 0);
    if (kp_read_source_at(source, offset, kp_extend(plain, size), size, &out->diag) &&
        encode_block(&s->scratch[worker].encoder, source, plain->data, size, &out->stored,
                     &out->block, &out->diag)) {
        out->digest = kp_digest_of(plain->data, size);
        out->is_text = item == 0 && kp_looks_like_text(plain->data, size);
    }
}

static bool take_block(void *context, size_t item, size_t slot)
{
    streaming *s = context;
    encoded_block *done = &s->slots[slot];
    if (done->diag.errors) {
        kp_diag_merge(s->diag, &done->diag);
        return false;
    }
    s->is_text = item == 0 ? done->is_text : s->is_text;
    kp_add_block(&s->scratch->builder, &done->block);
    kp_append_block_digest(&s->digests, done->digest);
    return kp_check_not_cancelled(kp_options_of(s->call->runner)->progress, s->diag) &&
           kp_stream_blob(s->call, done->stored.data, done->stored.size, s->diag);
}

static bool encode_stream(kp_call *call, kp_encoding_scratch *scratch, kp_diag *diag)
{
    const kp_source *source = call->action->source;
    unsigned jobs = kp_options_of(call->runner)->jobs;
    size_t slots = kp_pipeline_slots(jobs);
    size_t blocks = (size_t)((source->stamp.size + KP_BLOCK_SIZE - 1) / KP_BLOCK_SIZE);
    streaming s = {call, scratch, kp_alloc(slots, sizeof *s.slots), .diag = diag};
    bool ok = kp_run_pipeline(&(kp_pipeline){blocks, jobs, &s, read_and_encode, take_block});
    kp_digest digest = kp_content_digest(&s.digests);
    finish(call, &scratch->builder, digest, s.is_text);
    if (ok)
        kp_learn_content(call->runner, source, digest);
    kp_buffer_free(&s.digests);
    for (size_t i = 0; i < slots; i++) {
        kp_buffer_free(&s.slots[i].stored);
        kp_diag_free(&s.slots[i].diag);
    }
    free(s.slots);
    return ok;
}

/* Reading a file has given its digest. That of a page stands for its recipe, not its pixels. */
static kp_digest digest_source(const kp_call *call, const kp_buffer *bytes)
{
    const kp_source *source = call->action->source;
    kp_digest digest;
    kp_diag ignored = {0};
    if (source->product || !kp_content_of(call->runner, source, &digest, &ignored))
        digest = kp_digest_content(kp_buffer_text(bytes), bytes->size);
    kp_diag_free(&ignored);
    return digest;
}

bool kp_encode_asset(kp_call *call, const kp_catalog *catalog, uint32_t asset,
                     kp_encoding_scratch *scratch, kp_diag *diag)
{
    if (call->action->streams)
        return encode_stream(call, scratch, diag);
    kp_encoding_scratch *own = &scratch[call->worker];
    if (asset >= catalog->assets.count || !kp_is_cooked_type(catalog->assets.items[asset].type)) {
        const kp_buffer *bytes = kp_source_bytes(call, diag);
        return bytes && encode_whole(call, bytes, digest_source(call, bytes), own, diag);
    }
    const kp_buffer *built = &own->built.bytes;
    if (!kp_build_from(call->action->source, &own->build, catalog, asset, &own->built, diag) ||
        !encode_whole(call, built, kp_digest_content(kp_buffer_text(built), built->size), own,
                      diag))
        return false;
    kp_append(&call->note, own->built.info, KEA_INFO_SIZE);
    return true;
}

void kp_free_encoding_scratch(kp_encoding_scratch *scratch)
{
    kp_encoder_free(&scratch->encoder);
    kp_payload_builder_free(&scratch->builder);
    kp_free_build_scratch(&scratch->build);
    kp_buffer_free(&scratch->built.bytes);
}
