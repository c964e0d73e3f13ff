/* Reading, in each codec and from each kind of source. */
#include "packager/pack/payload.h"
#include "tests/support/test_pack.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The second block does not shrink, so one asset holds both kinds of block. */
enum { BLOCK = KP_BLOCK_SIZE, SIZE = 2 * BLOCK + 1000 };

static const unsigned char *write_sample(test_pack *made, kp_compression compression)
{
    const unsigned char *sample = test_pack_sample(made, SIZE, BLOCK);
    test_pack_add(made, "big", sample, SIZE);
    test_pack_add_text(made, "empty", "");
    test_pack_add(made, "one block", sample, BLOCK);
    test_pack_add_text(made, "twin 1", "same");
    test_pack_add_text(made, "twin 2", "same");
    test_pack_write(made, compression, true);
    return sample;
}

static bool reads_as(const kea_pack *pack, const char *name, const unsigned char *sample,
                     size_t offset, size_t length)
{
    kea_asset asset;
    unsigned char *bytes = malloc(length);
    bool same = bytes && kea_find_name(pack, name, &asset) == KEA_OK &&
                kea_read(pack, &asset, offset, bytes, length) == KEA_OK &&
                memcmp(bytes, sample + offset, length) == 0;
    free(bytes);
    return same;
}

static void ranges_between_block_edges_match_the_source(void **unused)
{
    const size_t edges[] = {0, 1, BLOCK - 1, BLOCK, BLOCK + 1, SIZE - 1000, SIZE - 1, SIZE};
    const size_t count = sizeof edges / sizeof *edges;
    for (kp_compression codec = KP_ZLIB; codec <= KP_UNCOMPRESSED; codec++) {
        test_pack made = {0};
        const unsigned char *sample = write_sample(&made, codec);
        for (test_source source = FROM_FILE; source < SOURCE_COUNT; source++) {
            kea_pack *pack = test_pack_open(&made, source, NULL);
            assert_int_equal(must_find(pack, "big").stored_size < SIZE, codec != KP_UNCOMPRESSED);
            for (size_t i = 0; i < count; i++)
                for (size_t j = i + 1; j < count; j++)
                    assert_true(reads_as(pack, "big", sample, edges[i], edges[j] - edges[i]));
            assert_true(reads_as(pack, "one block", sample, 0, BLOCK));
            assert_asset_text(pack, "empty", "");
            assert_asset_text(pack, "twin 1", "same");
            assert_asset_text(pack, "twin 2", "same");
            kea_close(pack);
        }
        test_pack_free(&made);
    }
}

/* A row's end is also the next block's start. */
static void no_flipped_bit_of_a_table_of_blocks_passes(void **unused)
{
    enum { TABLE_SIZE = 3 * KEA_BLOCK_ROW_SIZE };
    test_pack made = {0};
    const unsigned char *source = write_sample(&made, KP_UNCOMPRESSED);
    unsigned char *table = made.bytes + kea_load64(made.bytes + KEA_HEADER_DATA) + SIZE;
    kea_pack *pack = test_pack_open(&made, FROM_MEMORY, NULL);
    kea_asset asset = must_find(pack, "big");
    for (size_t bit = 0; bit < TABLE_SIZE * 8; bit++) {
        table[bit / 8] ^= (unsigned char)(1 << bit % 8);
        size_t row = bit / 8 / KEA_BLOCK_ROW_SIZE;
        bool in_end = bit / 8 % KEA_BLOCK_ROW_SIZE < KEA_BLOCK_CHECK;
        for (size_t block = 0; block < 3; block++) {
            unsigned char bytes[16];
            bool harmed = block == row || (in_end && block == row + 1);
            assert_int_equal(kea_read(pack, &asset, block * BLOCK, bytes, sizeof bytes),
                             harmed ? KEA_DAMAGED : KEA_OK);
            if (!harmed)
                assert_memory_equal(bytes, source + block * BLOCK, sizeof bytes);
        }
        table[bit / 8] ^= (unsigned char)(1 << bit % 8);
    }
    kea_close(pack);
    test_pack_free(&made);
}

static void a_range_past_the_end_is_refused(void **unused)
{
    test_pack made = {0};
    char bytes[8];
    test_pack_add_text(&made, "a", "four");
    test_pack_write(&made, KP_ZLIB, true);
    kea_pack *pack = test_pack_open(&made, FROM_MEMORY, NULL);
    kea_asset asset = must_find(pack, "a");
    asset.size = 100; /* the pack's own record decides */
    assert_int_equal(kea_read(pack, &asset, 4, NULL, 0), KEA_OK);
    assert_int_equal(kea_read(pack, &asset, 5, bytes, 0), KEA_BAD_ARGUMENT);
    assert_int_equal(kea_read(pack, &asset, 0, bytes, 5), KEA_BAD_ARGUMENT);
    assert_int_equal(kea_read(pack, &asset, UINT64_MAX, bytes, 2), KEA_BAD_ARGUMENT);
    assert_int_equal(kea_read(pack, &asset, 2, bytes, SIZE_MAX), KEA_BAD_ARGUMENT);
    assert_int_equal(kea_read(pack, &asset, 0, NULL, 1), KEA_BAD_ARGUMENT);
    assert_int_equal(kea_read(pack, &(kea_asset){0}, 0, bytes, 1), KEA_BAD_ARGUMENT);
    kea_close(pack);
    test_pack_free(&made);
}

typedef struct worker {
    pthread_t thread;
    const kea_pack *pack;
    const unsigned char *sample;
    uint64_t seed;
    size_t wrong;
} worker;

static void *read_at_random(void *context)
{
    worker *self = context;
    for (int i = 0; i < 20; i++) {
        size_t offset = next_random(&self->seed) % SIZE;
        size_t length = 1 + next_random(&self->seed) % (SIZE - offset);
        self->wrong += !reads_as(self->pack, "big", self->sample, offset, length);
    }
    return NULL;
}

static void threads_share_a_pack(void **unused)
{
    for (kp_compression codec = KP_ZLIB; codec <= KP_ZSTD; codec++) {
        test_pack made = {0};
        const unsigned char *sample = write_sample(&made, codec);
        for (test_source source = FROM_FILE; source < SOURCE_COUNT; source++) {
            kea_pack *pack = test_pack_open(&made, source, NULL);
            worker workers[4];
            size_t wrong = 0;
            for (size_t i = 0; i < 4; i++) {
                workers[i] = (worker){.pack = pack, .sample = sample, .seed = i};
                assert_false(pthread_create(&workers[i].thread, NULL, read_at_random, &workers[i]));
            }
            for (size_t i = 0; i < 4; i++) {
                pthread_join(workers[i].thread, NULL);
                wrong += workers[i].wrong;
            }
            assert_int_equal(wrong, 0);
            kea_close(pack);
        }
        test_pack_free(&made);
    }
}

typedef struct heap {
    size_t calls, failing_call, live;
} heap;

static void *heap_allocate(void *context, size_t size)
{
    heap *self = context;
    if (++self->calls == self->failing_call)
        return NULL;
    self->live++;
    return malloc(size);
}

static void heap_release(void *context, void *memory)
{
    assert_non_null(memory);
    ((heap *)context)->live--;
    free(memory);
}

static kea_status open_and_read(test_pack *made, test_source source, heap *memory)
{
    kea_options options = {sizeof options, memory, heap_allocate, heap_release};
    kea_pack *pack;
    char bytes[10];
    kea_status status = test_pack_try_open(made, source, &options, &pack);
    if (status != KEA_OK)
        return status;
    heap opened = *memory;
    kea_asset asset = must_find(pack, "big");
    assert_int_equal(memory->calls, opened.calls);
    status = kea_read(pack, &asset, BLOCK - 5, bytes, sizeof bytes);
    bool keeps_decoder = kea_load32(made->bytes + KEA_HEADER_FEATURES) & KEA_FEATURE_ZSTD;
    assert_in_range(memory->live, opened.live, opened.live + keeps_decoder);
    kea_close(pack);
    return status;
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void **unused)
{
    for (kp_compression codec = KP_ZLIB; codec <= KP_UNCOMPRESSED; codec++) {
        test_pack made = {0};
        write_sample(&made, codec);
        for (test_source source = FROM_FILE; source < SOURCE_COUNT; source++) {
            heap ample = {0};
            assert_int_equal(open_and_read(&made, source, &ample), KEA_OK);
            assert_true(ample.calls > 0 && ample.live == 0);
            for (size_t call = 1; call <= ample.calls; call++) {
                heap tight = {.failing_call = call};
                assert_int_equal(open_and_read(&made, source, &tight), KEA_OUT_OF_MEMORY);
                assert_int_equal(tight.live, 0);
            }
        }
        test_pack_free(&made);
    }
}

RUN_TESTS(TEST(ranges_between_block_edges_match_the_source), TEST(a_range_past_the_end_is_refused),
          TEST(no_flipped_bit_of_a_table_of_blocks_passes), TEST(threads_share_a_pack),
          TEST(each_failed_allocation_is_reported_and_leaks_nothing))
