#include "packager/plan/bars.h"

#include "packager/catalog/animations.h"
#include "packager/catalog/select.h"

static void mark(uint8_t *bars, const kp_catalog *catalog, const kp_selection *selection,
                 kp_bar bar, kp_diag *diag)
{
    kp_indices picked = {0};
    kp_select(catalog, selection, &picked, diag);
    KP_EACH (asset, &picked)
        bars[*asset] = (uint8_t)bar;
    free(picked.items);
}

/* Bars the assets that have the key, but none of the values. */
static void mark_others(uint8_t *bars, const kp_catalog *catalog, const kp_tag_values *entry)
{
    uint32_t key = kp_find_key(catalog, entry->key);
    if (key == KP_NONE)
        return;
    bool *passes = kp_alloc(catalog->assets.count, sizeof *passes);
    KP_EACH (value, &entry->values) {
        uint32_t tag = kp_find_tag(catalog, entry->key, *value);
        if (tag != KP_NONE)
            KP_EACH (asset, &catalog->tags.items[tag].assets)
                passes[*asset] = true;
    }
    KP_EACH (tag, &catalog->keys.items[key].tags)
        KP_EACH (asset, &catalog->tags.items[*tag].assets)
            if (!passes[*asset])
                bars[*asset] = KP_BY_ONLY;
    free(passes);
}

/* The entry of `only` that the asset fails, or NULL. */
static const kp_tag_values *failed_entry(const kp_catalog *catalog, const kp_sku *sku,
                                         uint32_t asset)
{
    KP_EACH (entry, &sku->only)
        if (kp_has_key(catalog, asset, entry->key) && !kp_has_value(catalog, asset, entry))
            return entry;
    return NULL;
}

/* Its frames carry its name as a tag, so they cannot ship without leaking it. */
static void bar_frames(uint8_t *bars, const kp_catalog *catalog, uint32_t animation)
{
    KP_EACH (guid, &kp_cut_of(catalog, &catalog->assets.items[animation])->pieces) {
        uint32_t frame = kp_table_get(&catalog->asset_by_guid, *guid);
        if (bars[animation] > bars[frame])
            bars[frame] = bars[animation];
    }
}

uint8_t *kp_find_bars(const kp_catalog *catalog, const kp_sku *sku, kp_diag *diag)
{
    uint8_t *bars = kp_alloc(catalog->assets.count, 1);
    /* Weakest first, so that the stronger overwrite it. */
    mark(bars, catalog, &sku->omit, KP_BY_OMIT, diag);
    KP_EACH (entry, &sku->only)
        mark_others(bars, catalog, entry);
    mark(bars, catalog, &sku->exclude, KP_BY_EXCLUDE, diag);
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++) {
        const kp_piece *piece = catalog->assets.items[asset].piece;
        if (piece && bars[piece->sheet] > bars[asset])
            bars[asset] = bars[piece->sheet];
        if (bars[asset] && kp_is_animation(&catalog->assets.items[asset]))
            bar_frames(bars, catalog, asset);
    }
    return bars;
}

static const char *describe_only(kp_arena *arena, const kp_tag_values *entry)
{
    kp_buffer values = {0};
    KP_EACH (value, &entry->values)
        kp_append_format(&values, "%s\"%s\"", values.size ? ", " : "", *value);
    const char *text =
        kp_arena_format(arena, "only %s = { %s } (%s:%u)", entry->key, kp_buffer_text(&values),
                        entry->place.file, entry->place.line);
    kp_buffer_free(&values);
    return text;
}

/* The sheet or the animation that bars a piece, or else the asset itself. */
static uint32_t origin_of_bar(const kp_plan *plan, uint32_t asset, kp_arena *arena)
{
    const kp_asset *assets = plan->catalog->assets.items;
    if (!assets[asset].piece)
        return asset;
    uint32_t sheet = assets[asset].piece->sheet, other, end;
    if (plan->bars[sheet] == plan->bars[asset])
        return sheet;
    kp_prefix_range(plan->catalog,
                    kp_arena_format(arena, "%s#" KP_ANIMATION_FOLDER, assets[sheet].name), &other,
                    &end);
    for (; other < end; other++)
        if (plan->bars[other] == plan->bars[asset] && kp_is_animation(&assets[other]))
            KP_EACH (guid, &kp_cut_of(plan->catalog, &assets[other])->pieces)
                if (*guid == assets[asset].guid)
                    return other;
    return asset;
}

const char *kp_describe_bar(const kp_plan *plan, uint32_t asset, kp_arena *arena, kp_diag *diag)
{
    asset = origin_of_bar(plan, asset, arena);
    if (plan->bars[asset] == KP_BY_ONLY)
        return describe_only(arena, failed_entry(plan->catalog, plan->sku, asset));
    bool omitted = plan->bars[asset] == KP_BY_OMIT;
    const kp_selector *selector =
        kp_picked_by(plan->catalog, omitted ? &plan->sku->omit : &plan->sku->exclude, asset, diag);
    return kp_arena_format(arena, "%s '%s' (%s:%u)", omitted ? "omit" : "exclude", selector->text,
                           selector->place.file, selector->place.line);
}
