/* Best match against brute force, and listing by type. */
#include "tests/runtime/ledger.h"
#include "tests/support/test_pack.h"

#include <stdio.h>

enum { PAIRS = 40, MOST_ASSETS = 200 };

typedef struct deck {
    test_pack made;
    size_t count;
    uint64_t pairs_of[MOST_ASSETS]; /* a bit for each pair, by the asset's name, a number */
} deck;

typedef struct pair_text {
    char key[16], value[16];
} pair_text;

static pair_text spell(unsigned pair)
{
    pair_text text;
    snprintf(text.key, sizeof text.key, "k%u", pair % 7);
    snprintf(text.value, sizeof text.value, "v%u", pair / 7);
    return text;
}

/* Pairs range from universal to rare, so that their lists differ in length. */
static void deal(deck *cards, uint64_t *seed)
{
    for (size_t i = 0; i < cards->count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%zu", i);
        kp_pack_entry *entry = test_pack_add_text(&cards->made, name, "");
        entry->type = next_random(seed) % 3 ? KEA_TYPE_TEXT : KEA_TYPE_BINARY;
        for (unsigned pair = 0; pair < PAIRS; pair++) {
            if (next_random(seed) % (1 + pair * pair / 24) != 0)
                continue;
            pair_text text = spell(pair);
            test_pack_tag(&cards->made, entry, text.key, text.value);
            cards->pairs_of[i] |= UINT64_C(1) << pair;
        }
    }
    test_pack_write(&cards->made, KP_ZLIB, true);
}

static size_t brute_force(const deck *cards, const kea_pack *pack, uint64_t wanted, uint32_t type,
                          uint64_t *guids)
{
    size_t found = 0;
    int best = 1;
    kea_asset asset;
    for (size_t i = 0; kea_asset_at(pack, i, &asset) == KEA_OK; i++) {
        int score = __builtin_popcountll(cards->pairs_of[strtoul(asset.name, NULL, 10)] & wanted);
        if (score < best || (type && asset.type != type))
            continue;
        found = score > best ? 0 : found;
        best = score;
        guids[found++] = asset.guid;
    }
    return found;
}

/* Returns the number of winners. */
static size_t try_query(const deck *cards, const kea_pack *pack, ledger *book, uint64_t *seed)
{
    static const uint32_t types[] = {0, 0, KEA_TYPE_TEXT, KEA_TYPE_BINARY, 0, KEA_TYPE_SOUND};
    kea_tags tags = {.type = types[next_random(seed) % KP_COUNT(types)]};
    uint64_t wanted = 0, expected[MOST_ASSETS];
    for (size_t left = next_random(seed) % (next_random(seed) % 4 ? 5 : 33); left > 0; left--) {
        unsigned pair = (unsigned)(next_random(seed) % (PAIRS + 4));
        pair_text text = spell(pair);
        assert_int_equal(kea_tags_add_weak(&tags, text.key, text.value), KEA_OK);
        wanted |= UINT64_C(1) << pair;
    }
    size_t count = brute_force(cards, pack, wanted, tags.type, expected);
    size_t capacities[] = {0, 1, count / 2, count, count + 3};
    for (size_t i = 0; i < KP_COUNT(capacities); i++) {
        size_t capacity = capacities[i], winners = 99, given = count < capacity ? count : capacity;
        kea_asset *out = capacity ? calloc(capacity, sizeof *out) : NULL;
        book->hits = book->misses = book->allocations = 0;
        assert_int_equal(kea_best_match(pack, &tags, out, capacity, &winners), KEA_OK);
        assert_int_equal(winners, count);
        for (size_t at = 0; out && at < given; at++)
            assert_int_equal(out[at].guid, expected[at]);
        assert_int_equal(book->allocations, 0);
        assert_int_equal(book->hits, given);
        assert_int_equal(book->misses, count == 0);
        free(out);
    }
    return count;
}

static void best_match_equals_brute_force(void **unused)
{
    static const size_t sizes[] = {0, 1, 2, 7, 33, MOST_ASSETS};
    size_t outcomes[3] = {0};
    uint64_t seed = 4;
    for (size_t i = 0; i < KP_COUNT(sizes); i++) {
        deck cards = {.count = sizes[i]};
        ledger book = {0};
        kea_options options = ledger_options(&book);
        deal(&cards, &seed);
        kea_pack *pack = test_pack_open(&cards.made, (test_source)(i % SOURCE_COUNT), &options);
        for (int query = 0; query < 1000; query++) {
            size_t winners = try_query(&cards, pack, &book, &seed);
            outcomes[winners < 2 ? winners : 2]++;
        }
        kea_close(pack);
        test_pack_free(&cards.made);
    }
    for (size_t i = 0; i < KP_COUNT(outcomes); i++)
        assert_true(outcomes[i] > 500);
}

static void repeats_count_once_and_overflow_is_an_error(void **unused)
{
    test_pack made = {0};
    test_pack_tag(&made, test_pack_add_text(&made, "a", ""), "k0", "v0");
    test_pack_write(&made, KP_ZLIB, true);
    kea_pack *pack = test_pack_open(&made, FROM_MEMORY, NULL);
    kea_tags tags = {0};
    size_t winners;
    for (unsigned pair = 0; pair < KEA_MOST_TAGS; pair++) {
        pair_text text = spell(pair);
        assert_int_equal(kea_tags_add_weak(&tags, text.key, text.value), KEA_OK);
        assert_int_equal(kea_tags_add_weak(&tags, "K0", "V0"), KEA_OK);
    }
    assert_int_equal(kea_best_match(pack, &tags, NULL, 0, &winners), KEA_OK);
    assert_int_equal(winners, 1);
    assert_int_equal(kea_tags_add_weak(&tags, "one", "more"), KEA_TOO_MANY_TAGS);
    assert_int_equal(kea_tags_add_weak(&tags, "k0", "v0"), KEA_TOO_MANY_TAGS);
    assert_int_equal(kea_best_match(pack, &tags, NULL, 0, &winners), KEA_TOO_MANY_TAGS);
    assert_int_equal(winners, 0);
    kea_close(pack);
    test_pack_free(&made);
}

static void a_type_lists_its_assets_in_guid_order(void **unused)
{
    deck cards = {.count = 30};
    uint64_t seed = 5, expected[MOST_ASSETS];
    ledger book = {0};
    kea_options options = ledger_options(&book);
    deal(&cards, &seed);
    kea_pack *pack = test_pack_open(&cards.made, FROM_IO, &options);
    for (uint32_t type = 1; type < 12; type++) {
        const uint64_t record[4] = {0, type};
        const AssetTypeID *id = (const void *)record;
        kea_asset out[30];
        size_t count, total = brute_force(&cards, pack, 1, type, expected); /* all have pair 0 */
        assert_int_equal(total > 0, type == KEA_TYPE_TEXT || type == KEA_TYPE_BINARY);
        book.hits = book.allocations = 0;
        assert_int_equal(kea_assets_of_type(pack, id, NULL, 0, &count), KEA_OK);
        assert_int_equal(count, total);
        assert_int_equal(kea_assets_of_type(pack, id, out, KP_COUNT(out), &count), KEA_OK);
        for (size_t i = 0; i < total; i++)
            assert_int_equal(out[i].guid, expected[i]);
        assert_int_equal(book.hits, total);
        assert_int_equal(book.allocations, 0);
        assert_int_equal(book.last.kind, KEA_LOOKUP_TYPE);
        assert_int_equal(book.last.guid, total ? expected[total - 1] : 0);
    }
    kea_close(pack);
    test_pack_free(&cards.made);
}

RUN_TESTS(TEST(best_match_equals_brute_force), TEST(repeats_count_once_and_overflow_is_an_error),
          TEST(a_type_lists_its_assets_in_guid_order))
