#include "packager/plan/bars.h"

#include "packager/catalog/select.h"

static void mark(kp_plan *plan, const kp_selection *selection, kp_bar bar, kp_diag *diag)
{
    kp_indices picked = {0};
    kp_select(plan->catalog, selection, &picked, diag);
    KP_EACH (asset, &picked)
        plan->bars[*asset] = (uint8_t)bar;
    free(picked.items);
}

/* The entry of `only` that the asset fails, or NULL. */
static const kp_tag_values *failed_entry(const kp_plan *plan, uint32_t asset)
{
    KP_EACH (entry, &plan->sku->only)
        if (kp_has_key(plan->catalog, asset, entry->key) &&
            !kp_has_value(plan->catalog, asset, entry))
            return entry;
    return NULL;
}

void kp_mark_bars(kp_plan *plan, kp_diag *diag)
{
    plan->bars = kp_alloc(plan->catalog->assets.count, 1);
    /* Weakest first, so that the stronger overwrite it. */
    mark(plan, &plan->sku->omit, KP_BY_OMIT, diag);
    for (uint32_t asset = 0; asset < plan->catalog->assets.count; asset++)
        if (failed_entry(plan, asset))
            plan->bars[asset] = KP_BY_ONLY;
    mark(plan, &plan->sku->exclude, KP_BY_EXCLUDE, diag);
    for (uint32_t asset = 0; asset < plan->catalog->assets.count; asset++) {
        const kp_piece *piece = plan->catalog->assets.items[asset].piece;
        if (piece && plan->bars[piece->sheet] > plan->bars[asset])
            plan->bars[asset] = plan->bars[piece->sheet];
    }
}

static const char *describe_only(kp_plan *plan, const kp_tag_values *entry)
{
    kp_buffer values = {0};
    KP_EACH (value, &entry->values)
        kp_append_format(&values, "%s\"%s\"", values.size ? ", " : "", *value);
    const char *text =
        kp_arena_format(&plan->arena, "only %s = { %s } (%s:%u)", entry->key,
                        kp_buffer_text(&values), entry->place.file, entry->place.line);
    kp_buffer_free(&values);
    return text;
}

const char *kp_describe_bar(kp_plan *plan, uint32_t asset, kp_diag *diag)
{
    const kp_piece *piece = plan->catalog->assets.items[asset].piece;
    if (piece && plan->bars[piece->sheet] == plan->bars[asset])
        asset = piece->sheet;
    if (plan->bars[asset] == KP_BY_ONLY)
        return describe_only(plan, failed_entry(plan, asset));
    bool omitted = plan->bars[asset] == KP_BY_OMIT;
    const kp_selector *selector =
        kp_picked_by(plan->catalog, omitted ? &plan->sku->omit : &plan->sku->exclude, asset, diag);
    return kp_arena_format(&plan->arena, "%s '%s' (%s:%u)", omitted ? "omit" : "exclude",
                           selector->text, selector->place.file, selector->place.line);
}
