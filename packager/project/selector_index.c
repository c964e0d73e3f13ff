/* A glob is filed under up to 8 bytes that all its matches hold: those that the fewest other globs
 * share. A name then looks up each of its own stretches. A selector by tags is filed likewise,
 * under the values of one key. */
#include "packager/project/selector_index.h"

#include "base/table.h"
#include "kea.h"

enum { FEWEST_INDEXED = 16, LONGEST_KEY = 8, ALWAYS = 0 };

typedef struct filing {
    uint64_t key;
    uint32_t number, next; /* `next` counts from 1, as `first` does */
} filing;

struct kp_selector_index {
    KP_ARRAY(filing) filings;
    uint32_t *first;
    size_t buckets;   /* a power of 2 */
    unsigned lengths; /* a bit for each length of key that a glob has */
};

typedef struct indexer {
    kp_selector_index *index;
    kp_table sharers; /* how many selectors could be filed under each key */
    bool is_counting;
} indexer;

static uint64_t last_bytes(uint64_t window, unsigned length)
{
    return length == LONGEST_KEY ? window : window & ((UINT64_C(1) << 8 * length) - 1);
}

static uint32_t count_sharers(indexer *x, uint64_t key)
{
    uint32_t count = kp_table_add(&x->sharers, key, 0);
    if (x->is_counting)
        kp_table_set(&x->sharers, key, count + 1);
    return count;
}

static void file_under(indexer *x, uint64_t key, uint32_t number)
{
    if (!x->is_counting)
        KP_PUSH(&x->index->filings, (filing){key, number});
}

static void file_glob(indexer *x, const kp_glob *glob, uint32_t number)
{
    uint64_t best = ALWAYS;
    uint32_t fewest = KP_NONE;
    unsigned best_length = 0;
    kp_buffer text = {0};
    for (size_t part = 0; kp_glob_part(glob, part, &text); part++) {
        unsigned length = text.size < LONGEST_KEY ? (unsigned)text.size : LONGEST_KEY;
        uint64_t window = 0;
        for (size_t i = 0; i < text.size; i++) {
            window = window << 8 | (unsigned char)text.data[i];
            uint32_t sharers = i + 1 < length ? KP_NONE : count_sharers(x, window);
            if (sharers < fewest ||
                (sharers == fewest && i + 1 >= length && length > best_length)) {
                best = window;
                fewest = sharers;
                best_length = length;
            }
        }
    }
    kp_buffer_free(&text);
    x->index->lengths |= x->is_counting ? 0 : 1U << best_length;
    file_under(x, best, number);
}

static void file_by_tags(indexer *x, const kp_selector *selector, uint32_t number)
{
    const kp_tag_values *best = NULL;
    uint64_t fewest = UINT64_MAX;
    KP_EACH (entry, &selector->tags) {
        uint64_t sharers = 0;
        KP_EACH (value, &entry->values)
            sharers += count_sharers(x, kea_pair_guid(entry->key, *value));
        best = sharers < fewest ? entry : best;
        fewest = sharers < fewest ? sharers : fewest;
    }
    if (!best) {
        file_under(x, ALWAYS, number);
        return;
    }
    KP_EACH (value, &best->values)
        file_under(x, kea_pair_guid(best->key, *value), number);
}

static size_t bucket_of(const kp_selector_index *index, uint64_t key)
{
    return (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32 ^ key >> 40) & (index->buckets - 1);
}

static void link_filings(kp_selector_index *index, kp_arena *arena)
{
    KP_SETTLE(arena, &index->filings);
    for (index->buckets = 1; index->buckets < 8 * index->filings.count;)
        index->buckets *= 2;
    index->first = kp_arena_alloc(arena, index->buckets, sizeof *index->first);
    for (uint32_t i = 0; i < index->filings.count; i++) {
        uint32_t *first = &index->first[bucket_of(index, index->filings.items[i].key)];
        index->filings.items[i].next = *first;
        *first = i + 1;
    }
}

static const kp_selection *selection_at(const kp_selection *first, size_t number, size_t stride)
{
    return (const void *)((const char *)first + number * stride);
}

/* A `stride` of 0 numbers the selectors. */
static const kp_selector_index *build(const kp_selection *first, size_t count, size_t stride,
                                      kp_arena *arena)
{
    indexer x = {kp_arena_alloc(arena, 1, sizeof *x.index)};
    for (int pass = 0; pass < 2; pass++) {
        x.is_counting = pass == 0;
        for (size_t i = 0; i < count; i++) {
            const kp_selection *selection = selection_at(first, i, stride);
            for (size_t k = 0; k < selection->count; k++) {
                const kp_selector *selector = &selection->items[k];
                if (selector->glob)
                    file_glob(&x, selector->glob, (uint32_t)(stride ? i : k));
                else
                    file_by_tags(&x, selector, (uint32_t)(stride ? i : k));
            }
        }
    }
    kp_table_free(&x.sharers);
    link_filings(x.index, arena);
    return x.index;
}

const kp_selector_index *kp_index_selection(const kp_selection *selection, kp_arena *arena)
{
    return selection->count < FEWEST_INDEXED ? NULL : build(selection, 1, 0, arena);
}

const kp_selector_index *kp_index_selections(const kp_selection *first, size_t count, size_t stride,
                                             kp_arena *arena)
{
    return count < FEWEST_INDEXED ? NULL : build(first, count, stride, arena);
}

static void add_filed(kp_shortlist *list, uint64_t key)
{
    const kp_selector_index *index = list->index;
    for (uint32_t at = index->first[bucket_of(index, key)]; at;) {
        const filing *filed = &index->filings.items[at - 1];
        if (filed->key == key)
            KP_PUSH(&list->numbers, filed->number);
        at = filed->next;
    }
}

static void put_in_order(kp_shortlist *list)
{
    KP_SORT_UNIQUE(&list->numbers, kp_compare_indices);
    list->count = list->numbers.count;
}

void kp_shortlist_name(kp_shortlist *list, const char *name)
{
    if (!list->index)
        return;
    uint64_t window = KP_NAME_START;
    for (size_t i = 0;; i++) {
        /* The first byte of a key is never 0, so keys of two lengths are never equal. */
        for (unsigned length = 1; length <= LONGEST_KEY && length <= i + 1; length++)
            if (list->index->lengths & 1U << length)
                add_filed(list, last_bytes(window, length));
        if (i && !name[i - 1])
            break;
        window = window << 8 | kp_fold_name_byte(name[i]);
    }
    put_in_order(list);
}

void kp_shortlist_tag(kp_shortlist *list, uint64_t guid)
{
    if (!list->index)
        return;
    add_filed(list, guid);
    if (list->numbers.count > list->count)
        put_in_order(list);
}

kp_shortlist kp_shortlist_for(const kp_selector_index *index, size_t total, const char *name)
{
    kp_shortlist list = {index, total};
    if (index) {
        add_filed(&list, ALWAYS);
        kp_shortlist_name(&list, name);
    }
    return list;
}
