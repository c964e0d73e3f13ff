/* reading WORK PACK [PEER]: prints the median seconds of one operation, by libkea and by its peer.
 * The two must come to the same answers. */
#include "bench/common.h"
#include "kea_private.h"

#include <physfs.h>
#include <string.h>

enum { ROUNDS = 15, LOOKUPS = 200000, QUERIES = 50, OPENINGS = 500, LARGEST = 32 << 20 };

static const char *pack_path, *peer_path;
static size_t rounds = ROUNDS;
static kea_pack *pack;
static kea_asset *assets; /* all of the pack's, shuffled */
static size_t asset_count;
static uint64_t guids[LOOKUPS];
static kea_tags queries[QUERIES];
static _Alignas(uint32_t) char bytes[LARGEST];

static uint64_t open_often(const char *path)
{
    for (int i = 0; i < OPENINGS; i++) {
        kea_pack *opened;
        REQUIRE(kea_open(path, NULL, &opened) == KEA_OK);
        kea_close(opened);
    }
    return 0;
}

static uint64_t open_pack(void)
{
    return open_often(pack_path);
}

static uint64_t open_peer(void)
{
    return open_often(peer_path);
}

static uint64_t find_guids(void)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < LOOKUPS; i++) {
        kea_asset asset;
        REQUIRE(kea_find_guid(pack, guids[i], &asset) == KEA_OK);
        sum += asset.size;
    }
    return sum;
}

static int compare_guid(const void *guid, const void *record)
{
    uint64_t a = *(const uint64_t *)guid, b = kea_load64(record);
    return (a > b) - (a < b);
}

static uint64_t bsearch_guids(void)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < LOOKUPS; i++) {
        const unsigned char *record = bsearch(&guids[i], pack->sections[KEA_ASSETS].items,
                                              asset_count, KEA_ASSET_SIZE, compare_guid);
        REQUIRE(record);
        sum += kea_load64(record + KEA_ASSET_LENGTH);
    }
    return sum;
}

static uint64_t match_tags(void)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < QUERIES; i++) {
        kea_asset first;
        size_t winners;
        REQUIRE(kea_best_match(pack, &queries[i], &first, 1, &winners) == KEA_OK);
        sum += winners + first.index;
    }
    return sum;
}

static int compare_indices(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static size_t collect_range(uint64_t pair, uint32_t *out)
{
    size_t capacity = pack->sections[KEA_PAIRS].count, at = kea_pair_home(pair, capacity);
    while (kea_load64(kea_item(pack, KEA_PAIRS, at)) != pair)
        at = (at + 1) % capacity;
    const unsigned char *range = kea_item(pack, KEA_PAIRS, at) + KEA_PAIR_RANGE;
    size_t count = kea_load32(range + KEA_RANGE_COUNT);
    memcpy(out, kea_item(pack, KEA_INDICES, kea_load32(range)), count * sizeof *out);
    return count;
}

static uint64_t sort_ranges(void)
{
    uint64_t sum = 0;
    uint32_t *all = (uint32_t *)(void *)bytes;
    for (size_t i = 0; i < QUERIES; i++) {
        size_t count = 0, best = 0, winners = 0, first = 0;
        for (size_t pair = 0; pair < queries[i].count; pair++)
            count += collect_range(queries[i].pairs[pair], all + count);
        qsort(all, count, sizeof *all, compare_indices);
        for (size_t at = 0, run = 0; at < count; at++) {
            run = at && all[at] == all[at - 1] ? run + 1 : 1;
            if (run > best) {
                best = run;
                winners = 0;
                first = all[at];
            }
            winners += run == best;
        }
        sum += winners + first;
    }
    return sum;
}

static uint64_t read_pack(void)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < asset_count; i++) {
        kea_asset asset;
        REQUIRE(kea_find_name(pack, assets[i].name, &asset) == KEA_OK);
        REQUIRE(asset.size < LARGEST);
        REQUIRE(kea_read(pack, &asset, 0, bytes, (size_t)asset.size) == KEA_OK);
        sum += asset.size ? asset.size + (uint64_t)bytes[asset.size / 2] : 0;
    }
    return sum;
}

static uint64_t read_zip(void)
{
    uint64_t sum = 0;
    REQUIRE(PHYSFS_isInit() || (PHYSFS_init(NULL) && PHYSFS_mount(peer_path, NULL, 0)));
    for (size_t i = 0; i < asset_count; i++) {
        PHYSFS_File *file = PHYSFS_openRead(assets[i].name);
        REQUIRE(file);
        PHYSFS_sint64 size = PHYSFS_fileLength(file);
        REQUIRE(PHYSFS_readBytes(file, bytes, (PHYSFS_uint64)size) == size && PHYSFS_close(file));
        sum += size ? (uint64_t)size + (uint64_t)bytes[size / 2] : 0;
    }
    return sum;
}

/* The peer's path is the file of the pack's first asset. */
static uint64_t stream_bytes(void)
{
    uint64_t sum = 0;
    kea_asset asset;
    kea_stream *stream;
    unsigned char byte;
    size_t done;
    REQUIRE(kea_asset_at(pack, 0, &asset) == KEA_OK);
    REQUIRE(kea_stream_open(pack, &asset, &stream) == KEA_OK);
    while (kea_stream_read(stream, &byte, 1, &done) == KEA_OK && done)
        sum += byte;
    kea_stream_close(stream);
    return sum;
}

static uint64_t fgetc_bytes(void)
{
    uint64_t sum = 0;
    FILE *file = fopen(peer_path, "rb");
    REQUIRE(file);
    for (int byte; (byte = fgetc(file)) != EOF;)
        sum += (uint64_t)byte;
    fclose(file);
    return sum;
}

static void shuffle_assets(void)
{
    uint64_t seed = 1;
    asset_count = kea_asset_count(pack);
    assets = calloc(asset_count, sizeof *assets);
    REQUIRE(assets);
    for (size_t i = 0; i < asset_count; i++) {
        size_t other = next_random(&seed) % (i + 1);
        assets[i] = assets[other];
        REQUIRE(kea_asset_at(pack, i, &assets[other]) == KEA_OK);
    }
}

static void choose_queries(void)
{
    for (size_t i = 0; i < LOOKUPS; i++)
        guids[i] = assets[i % asset_count].guid;
    for (size_t i = 0; i < QUERIES; i++) {
        kea_tag tags[3];
        size_t count;
        REQUIRE(kea_asset_tags(pack, &assets[i], tags, 3, &count) == KEA_OK && count <= 3);
        for (size_t tag = 0; tag < count; tag++)
            kea_tags_add_weak(&queries[i], tags[tag].key, tags[tag].value);
    }
}

/* Of the processor, so that other programs on the machine do not count. */
static double seconds_used(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static int race(uint64_t (*ours)(void), uint64_t (*peer)(void), size_t operations)
{
    double times[2][ROUNDS];
    for (size_t round = 0; round < rounds; round++) {
        double start = seconds_used();
        uint64_t answer = ours();
        double middle = seconds_used();
        REQUIRE(peer() == answer);
        times[0][round] = middle - start;
        times[1][round] = seconds_used() - middle;
    }
    for (size_t side = 0; side < 2; side++)
        printf("%g ", median(times[side], rounds) / (double)operations);
    return 0;
}

int main(int count, char **arguments)
{
    REQUIRE(count >= 3);
    pack_path = arguments[2];
    peer_path = arguments[3];
    REQUIRE(kea_open(pack_path, NULL, &pack) == KEA_OK);
    if (strcmp(arguments[1], "stream") == 0)
        return race(stream_bytes, fgetc_bytes, 1);
    shuffle_assets();
    if (strcmp(arguments[1], "load") == 0) {
        rounds = 5;
        return race(read_pack, read_zip, 1);
    }
    choose_queries();
    if (strcmp(arguments[1], "open") == 0)
        return race(open_pack, open_peer, OPENINGS);
    if (strcmp(arguments[1], "guid") == 0)
        return race(find_guids, bsearch_guids, LOOKUPS);
    if (strcmp(arguments[1], "match") == 0)
        return race(match_tags, sort_ranges, QUERIES);
    return race(read_pack, read_zip, asset_count);
}
