#include "packager/catalog/select.h"

#include "base/path.h"
#include "base/text.h"
#include "kea.h"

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

const kp_selector *kp_picked_by(const kp_catalog *catalog, const kp_selection *selection,
                                uint32_t asset, kp_diag *diag)
{
    for (size_t i = selection->count; i-- > 0;)
        if (matches(catalog, &selection->items[i], asset, diag))
            return selection->items[i].takes_back ? NULL : &selection->items[i];
    return NULL;
}

bool kp_picks_file(const kp_catalog *catalog, const kp_selection *selection, uint32_t asset,
                   const char *name, kp_diag *diag)
{
    for (size_t i = selection->count; i-- > 0;) {
        const kp_selector *selector = &selection->items[i];
        if (selector->glob ? kp_glob_matches(selector->glob, name, NULL)
                           : matches(catalog, selector, asset, diag))
            return !selector->takes_back;
    }
    return false;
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

static size_t count_holders(const kp_catalog *catalog, const kp_tag_values *wanted)
{
    size_t count = 0;
    KP_EACH (value, &wanted->values) {
        uint32_t tag = kp_find_tag(catalog, wanted->key, *value);
        count += tag == KP_NONE ? 0 : catalog->tags.items[tag].assets.count;
    }
    return count;
}

static void add_tag_matches(const kp_catalog *catalog, const kp_selector *selector,
                            kp_indices *found, size_t most, kp_diag *diag)
{
    const kp_tag_values *rarest = selector->tags.items;
    KP_EACH (wanted, &selector->tags)
        if (count_holders(catalog, wanted) < count_holders(catalog, rarest))
            rarest = wanted;
    KP_EACH (value, &rarest->values) {
        uint32_t tag = kp_find_tag(catalog, rarest->key, *value);
        if (tag == KP_NONE)
            continue;
        KP_EACH (asset, &catalog->tags.items[tag].assets)
            if (found->count < most && matches(catalog, selector, *asset, diag))
                KP_PUSH(found, *asset);
    }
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
    if (selector->tags.items && catalog->tags_are_indexed) {
        add_tag_matches(catalog, selector, found, most, diag);
        return;
    }
    uint32_t asset, end;
    find_range(catalog, selector->glob, &asset, &end);
    for (; asset < end && found->count < most; asset++)
        if (matches(catalog, selector, asset, diag))
            KP_PUSH(found, asset);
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
