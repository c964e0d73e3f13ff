/* For each three bytes, it lists the assets whose names hold them. A glob's matches are on the
 * lists of all its plain text. */
#include "packager/catalog/finder.h"

enum {
    PASSES_BEFORE_INDEXING = 16,
    BUCKET_BITS = 15,
    BUCKETS = 1 << BUCKET_BITS,
    /* Trying a glob on one name takes about as long as reading this many bytes of a list. */
    BYTES_A_TRY = 32
};

/* Ascending assets, each as its step from the last, in 7 bits a byte. */
typedef struct name_list {
    size_t start, size;
    uint32_t end; /* the last asset + 1 */
} name_list;

typedef struct kp_finder {
    size_t misses;
    name_list *lists;
    unsigned char *bytes;
    bool has_holders;
    KP_ARRAY(kp_indices) holders; /* by tag: all that ever had it, until the catalog has its own */
} kp_finder;

static uint32_t bucket_of(uint32_t window)
{
    return (window & 0xffffff) * 0x9e3779b1U >> (32 - BUCKET_BITS);
}

/* Without `bytes`, this only measures the lists. */
static void add_name(kp_finder *finder, const char *name, uint32_t asset)
{
    uint32_t window = KP_NAME_START << 8 | kp_fold_name_byte(*name);
    while (*name++) {
        window = window << 8 | kp_fold_name_byte(*name);
        name_list *list = &finder->lists[bucket_of(window)];
        for (uint32_t step = asset + 1 - list->end; step; step >>= 7, list->size++)
            if (finder->bytes)
                finder->bytes[list->start + list->size] = (step & 0x7f) | (step > 0x7f ? 0x80 : 0);
        list->end = asset + 1;
    }
}

static void add_names(kp_finder *finder, const kp_catalog *catalog)
{
    for (uint32_t i = 0; i < catalog->assets.count; i++) {
        const kp_asset *asset = &catalog->assets.items[i];
        add_name(finder, asset->name, i);
        if (kp_shipped_name(asset) != asset->name)
            add_name(finder, kp_shipped_name(asset), i);
    }
}

static void index_names(kp_finder *finder, const kp_catalog *catalog)
{
    finder->lists = kp_alloc(BUCKETS, sizeof *finder->lists);
    add_names(finder, catalog);
    size_t total = 0;
    for (size_t i = 0; i < BUCKETS; i++) {
        size_t size = finder->lists[i].size;
        finder->lists[i] = (name_list){total};
        total += size;
    }
    finder->bytes = kp_alloc(total, 1);
    add_names(finder, catalog);
}

/* Makes `assets` the list, or else drops those that are not on it. */
static void read_list(const kp_finder *finder, const name_list *list, bool is_first,
                      kp_indices *assets)
{
    size_t next = 0, kept = 0;
    uint32_t end = 0, shift = 0;
    for (size_t i = 0; i < list->size; i++) {
        unsigned char byte = finder->bytes[list->start + i];
        end += (uint32_t)(byte & 0x7f) << shift;
        shift = byte & 0x80 ? shift + 7 : 0;
        if (shift)
            continue;
        if (is_first)
            KP_PUSH(assets, end - 1);
        for (; next < assets->count && assets->items[next] < end; next++)
            if (assets->items[next] == end - 1)
                assets->items[kept++] = end - 1;
    }
    assets->count = kept;
}

static int shortest_first(const void *left, const void *right)
{
    const name_list *a = left, *b = right;
    return a->size != b->size ? KP_ORDER(a->size, b->size) : KP_ORDER(a->start, b->start);
}

static bool find_by_name(const kp_finder *finder, const kp_glob *glob, size_t others,
                         kp_indices *assets)
{
    KP_ARRAY(name_list) lists = {0};
    kp_buffer text = {0};
    for (size_t part = 0; kp_glob_part(glob, part, &text); part++) {
        uint32_t window = 0;
        for (size_t i = 0; i < text.size; i++) {
            window = window << 8 | (unsigned char)text.data[i];
            if (i >= 2)
                KP_PUSH(&lists, finder->lists[bucket_of(window)]);
        }
    }
    KP_SORT_UNIQUE(&lists, shortest_first);
    bool is_found = lists.items && lists.items[0].size / BYTES_A_TRY < others;
    for (size_t i = 0; is_found && i < lists.count; i++)
        if (i == 0 || lists.items[i].size / BYTES_A_TRY < assets->count)
            read_list(finder, &lists.items[i], i == 0, assets);
    kp_buffer_free(&text);
    free(lists.items);
    return is_found && assets->count < others;
}

void kp_note_holder(const kp_catalog *catalog, uint32_t tag, uint32_t asset)
{
    kp_finder *finder = catalog->finder;
    if (!finder || !finder->has_holders)
        return;
    while (finder->holders.count <= tag)
        KP_PUSH(&finder->holders, (kp_indices){0});
    KP_PUSH(&finder->holders.items[tag], asset);
}

static void index_holders(const kp_catalog *catalog)
{
    catalog->finder->has_holders = true;
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++)
        KP_EACH (tag, &catalog->assets.items[asset].tags)
            kp_note_holder(catalog, *tag, asset);
}

static kp_indices holders_of(const kp_catalog *catalog, const char *key, const char *value)
{
    uint32_t tag = kp_find_tag(catalog, key, value);
    if (tag != KP_NONE && catalog->tags_are_indexed)
        return catalog->tags.items[tag].assets;
    return tag != KP_NONE && tag < catalog->finder->holders.count
               ? catalog->finder->holders.items[tag]
               : (kp_indices){0};
}

static size_t count_holders(const kp_catalog *catalog, const kp_tag_values *wanted)
{
    size_t count = 0;
    KP_EACH (value, &wanted->values)
        count += holders_of(catalog, wanted->key, *value).count;
    return count;
}

static void find_by_tags(const kp_catalog *catalog, const kp_tag_list *tags, kp_indices *assets)
{
    const kp_tag_values *rarest = tags->items;
    KP_EACH (wanted, tags)
        if (count_holders(catalog, wanted) < count_holders(catalog, rarest))
            rarest = wanted;
    KP_EACH (value, &rarest->values) {
        kp_indices holders = holders_of(catalog, rarest->key, *value);
        KP_EACH (asset, &holders)
            KP_PUSH(assets, *asset);
    }
}

bool kp_find_candidates(const kp_catalog *catalog, const kp_selector *selector, size_t others,
                        kp_indices *assets)
{
    kp_finder *finder = catalog->finder;
    bool is_due = finder && finder->misses / PASSES_BEFORE_INDEXING > catalog->assets.count;
    assets->count = 0;
    if (selector->glob) {
        if (!is_due || others <= 1)
            return false;
        if (!finder->lists)
            index_names(finder, catalog);
        return find_by_name(finder, selector->glob, others, assets);
    }
    if (!selector->tags.items || !selector->tags.count || !(is_due || catalog->tags_are_indexed))
        return false;
    if (!catalog->tags_are_indexed && !finder->has_holders)
        index_holders(catalog);
    find_by_tags(catalog, &selector->tags, assets);
    return true;
}

void kp_note_misses(const kp_catalog *catalog, size_t count)
{
    if (catalog->finder)
        catalog->finder->misses += count;
}

void kp_reset_finder(kp_catalog *catalog)
{
    if (!catalog->finder)
        catalog->finder = kp_arena_alloc(&catalog->arena, 1, sizeof *catalog->finder);
    kp_finder *finder = catalog->finder;
    KP_EACH (holders, &finder->holders)
        free(holders->items);
    free(finder->holders.items);
    free(finder->lists);
    free(finder->bytes);
    *finder = (kp_finder){0};
}
