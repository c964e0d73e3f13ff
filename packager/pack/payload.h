/* An asset's bytes as a pack stores them: its blocks, then a table of them. Nothing in a payload
 * depends on where it lies or on where its bytes came from. */
#pragma once

#include "packager/kea/content_digest.h"
#include "packager/kea/payload.h"
#include "packager/project/project.h"

/* One thread's compressor. Set `compression` and `level`, and zero the rest. */
typedef struct kp_encoder {
    kp_compression compression;
    unsigned level; /* 0 for the codec's default */
    struct libdeflate_compressor *zlib, *quick_zlib;
    struct ZSTD_CCtx_s *zstd;
} kp_encoder;

typedef struct kp_block {
    uint32_t size, stored;
    uint32_t check; /* of the stored bytes */
    uint8_t codec;  /* a KEA_CODEC_ */
} kp_block;

/* Appends the stored form of 1 to KP_BLOCK_SIZE bytes. Fails only for want of memory. */
bool kp_encode_block(kp_encoder *encoder, const void *bytes, size_t size, kp_buffer *out,
                     kp_block *block);
void kp_encoder_free(kp_encoder *encoder);

/* Gathers one payload's blocks, in order. A zeroed builder is ready. */
typedef struct kp_payload_builder {
    kp_payload payload;
    kp_buffer table;
} kp_payload_builder;

void kp_add_block(kp_payload_builder *builder, const kp_block *block);

/* Appends the table, and leaves the builder ready for the next payload. `digest` is that of the
 * plain bytes. */
kp_payload kp_finish_payload(kp_payload_builder *builder, kp_digest digest, kp_buffer *out);
void kp_payload_builder_free(kp_payload_builder *builder);
