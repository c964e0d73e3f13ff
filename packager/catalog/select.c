#include "packager/catalog/select.h"

#include "base/path.h"
#include "base/text.h"
#include "kea.h"
#include "packager/catalog/finder.h"

bool kp_has_key(const kp_catalog *catalog, uint32_t asset, const char *key)
{
    KP_EACH (tag, &catalog->assets.items[asset].tags)
        if (kp_equal_folded(catalog->keys.items[catalog->tags.items[*tag].key].name, key))
            return true;
    return false;
}

bool kp_has_value(const kp_catalog *catalog, uint32_t asset, const kp_tag_values *wanted)
{
    KP_EACH (index, &catalog->assets.items[asset].tags) {
        const kp_tag *tag = &catalog->tags.items[*index];
        if (!kp_equal_folded(catalog->keys.items[tag->key].name, wanted->key))
            continue;
        KP_EACH (value, &wanted->values)
            if (kp_equal_folded(tag->value, *value))
                return true;
    }
    return false;
}

bool kp_can_name_pieces(const kp_selector *selector)
{
    return selector->glob && strchr(selector->text, '#');
}

bool kp_rule_names_pieces(const kp_rule *rule)
{
    KP_EACH (selector, &rule->selection)
        if (kp_can_name_pieces(selector))
            return true;
    return false;
}

static bool matches(const kp_catalog *catalog, const kp_selector *selector, uint32_t asset,
                    kp_diag *diag)
{
    const kp_asset *named = &catalog->assets.items[asset];
    if (selector->glob)
        return (!named->piece || kp_can_name_pieces(selector)) &&
               (kp_glob_matches(selector->glob, named->name, NULL) ||
                (named->new_name && kp_glob_matches(selector->glob, named->new_name, NULL)));
    KP_EACH (wanted, &selector->tags)
        if (!kp_has_value(catalog, asset, wanted))
            return false;
    if (kp_is_plain_type(selector->type))
        return kp_detect_type(catalog, asset, diag) == selector->type;
    return !selector->type || catalog->assets.items[asset].type == selector->type;
}

static void shortlist_more(kp_shortlist *list, const kp_catalog *catalog, const kp_asset *asset)
{
    if (asset->new_name)
        kp_shortlist_name(list, asset->new_name);
    KP_EACH (tag, &asset->tags)
        kp_shortlist_tag(list, catalog->tags.items[*tag].guid);
}

kp_shortlist kp_shortlist_asset(const kp_catalog *catalog, const kp_selector_index *index,
                                size_t total, uint32_t asset)
{
    const kp_asset *named = &catalog->assets.items[asset];
    kp_shortlist list = kp_shortlist_for(index, total, named->name);
    if (!index)
        return list;
    shortlist_more(&list, catalog, named);
    if (named->piece) {
        kp_shortlist_name(&list, catalog->assets.items[named->piece->sheet].name);
        shortlist_more(&list, catalog, &catalog->assets.items[named->piece->sheet]);
    }
    return list;
}

const kp_selector *kp_picked_by(const kp_catalog *catalog, const kp_selection *selection,
                                uint32_t asset, kp_diag *diag)
{
    kp_shortlist list = kp_shortlist_asset(catalog, selection->index, selection->count, asset);
    const kp_selector *last = NULL;
    for (size_t i = list.count; !last && i-- > 0;) {
        size_t number = kp_shortlisted(&list, i);
        if (number < selection->count && matches(catalog, &selection->items[number], asset, diag))
            last = &selection->items[number];
    }
    kp_free_shortlist(&list);
    return last && !last->takes_back ? last : NULL;
}

bool kp_picks_file(const kp_catalog *catalog, const kp_selection *selection, uint32_t asset,
                   const char *name, kp_diag *diag)
{
    kp_shortlist list = kp_shortlist_asset(catalog, selection->index, selection->count, asset);
    kp_shortlist_name(&list, name);
    const kp_selector *last = NULL;
    for (size_t i = list.count; !last && i-- > 0;) {
        const kp_selector *selector = &selection->items[kp_shortlisted(&list, i)];
        if (selector->glob ? kp_glob_matches(selector->glob, name, NULL)
                           : matches(catalog, selector, asset, diag))
            last = selector;
    }
    kp_free_shortlist(&list);
    return last && !last->takes_back;
}

/* The first asset whose name's start compares to `prefix` as `least` or more. */
static uint32_t bisect(const kp_catalog *catalog, const char *prefix, int least)
{
    size_t low = 0, high = catalog->assets.count, length = strlen(prefix);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (kp_compare_folded(catalog->assets.items[middle].name, prefix, length) < least)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

void kp_prefix_range(const kp_catalog *catalog, const char *prefix, uint32_t *first, uint32_t *end)
{
    *first = bisect(catalog, prefix, 0);
    *end = bisect(catalog, prefix, 1);
}

/* Assets are in the order of their first names, which a new name shares up to its extension. */
static void find_range(const kp_catalog *catalog, const kp_glob *glob, uint32_t *first,
                       uint32_t *end)
{
    const char *prefix = glob ? glob->prefix : "";
    if (!catalog->has_renames) {
        kp_prefix_range(catalog, prefix, first, end);
        if (glob && glob->is_literal && *first < *end)
            *end = *first + 1;
        return;
    }
    kp_arena scratch = {0};
    size_t stem = (size_t)(kp_path_extension(prefix) - prefix);
    kp_prefix_range(catalog, kp_arena_slice(&scratch, prefix, stem), first, end);
    kp_arena_free(&scratch);
}

/* Looks only where a match can be, so that many narrow selectors stay cheap. */
static void add_matches(const kp_catalog *catalog, const kp_selector *selector, kp_indices *found,
                        size_t most, kp_diag *diag)
{
    uint32_t first, end;
    kp_indices candidates = {0};
    find_range(catalog, selector->glob, &first, &end);
    bool is_listed = kp_find_candidates(catalog, selector, end - first, &candidates);
    size_t count = is_listed ? candidates.count : end - first, misses = 0;
    for (uint32_t i = 0; i < count && found->count < most; i++) {
        uint32_t asset = is_listed ? candidates.items[i] : first + i;
        if (matches(catalog, selector, asset, diag))
            KP_PUSH(found, asset);
        else
            misses++;
    }
    kp_note_misses(catalog, misses);
    free(candidates.items);
}

bool kp_matches_any(const kp_catalog *catalog, const kp_selector *selector, kp_diag *diag)
{
    kp_indices found = {0};
    add_matches(catalog, selector, &found, 1, diag);
    free(found.items);
    return found.count > 0;
}

void kp_select(const kp_catalog *catalog, const kp_selection *selection, kp_indices *assets,
               kp_diag *diag)
{
    bool any_taken_back = false;
    assets->count = 0;
    KP_EACH (selector, selection) {
        any_taken_back |= selector->takes_back;
        if (!selector->takes_back)
            add_matches(catalog, selector, assets, SIZE_MAX, diag);
    }
    if (selection->count != 1 || !selection->items[0].glob)
        KP_SORT_UNIQUE(assets, kp_compare_indices);
    if (!any_taken_back)
        return;
    size_t kept = 0;
    KP_EACH (asset, assets)
        if (kp_picked_by(catalog, selection, *asset, diag))
            assets->items[kept++] = *asset;
    assets->count = kept;
}
