#include "packager/ship/contents.h"

#include "kea.h"
#include "packager/project/stamp.h"

/* As the first asset that ships spells each, so that one left out cannot sway the pack. */
static kp_pack_tag *spell_tags(const kp_plan *plan, kp_arena *arena)
{
    const kp_catalog *catalog = plan->catalog;
    kp_pack_tag *tags =
        kp_arena_alloc(arena, catalog->tags.count + catalog->sets.count, sizeof *tags);
    const char **keys = kp_arena_alloc(arena, catalog->keys.count, sizeof(const char *));
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++) {
        KP_EACH (tag, &catalog->assets.items[asset].tags) {
            if (tags[*tag].key || !kp_ships(plan, asset))
                continue;
            kp_tag_spelling spelling = kp_spelling_of(catalog, asset, *tag);
            const char **key = &keys[catalog->tags.items[*tag].key];
            *key = *key ? *key : spelling.key;
            tags[*tag] = (kp_pack_tag){*key, spelling.value};
        }
    }
    return tags;
}

/* Every set is kept, live or not, since the code that asks for it may be that of a base or a patch.
 * The room for their tags follows the catalog's. */
static void add_sets(kp_pack_contents *contents, const kp_catalog *catalog, kp_arena *arena)
{
    if (!catalog->sets.count)
        return;
    kp_indices *tags = kp_alloc(catalog->assets.count, sizeof *tags);
    KP_EACH (set, &catalog->sets) {
        KP_EACH (asset, &set->assets)
            KP_PUSH(&tags[*asset], (uint32_t)contents->tags.count);
        contents->tags.items[contents->tags.count++] = (kp_pack_tag){KEA_SET_KEY, set->value};
    }
    KP_EACH (entry, &contents->entries) {
        kp_indices all = tags[entry->asset];
        if (!all.count)
            continue;
        tags[entry->asset] = (kp_indices){0};
        KP_EACH (tag, &entry->tags)
            KP_PUSH(&all, *tag);
        KP_SETTLE(arena, &all);
        entry->tags = (kp_few_indices){all.items, (uint32_t)all.count};
    }
    for (size_t i = 0; i < catalog->assets.count; i++)
        free(tags[i].items);
    free(tags);
}

static kp_pack_entry entry_of(const kp_plan *plan, uint32_t index)
{
    const kp_asset *asset = &plan->catalog->assets.items[index];
    return (kp_pack_entry){
        .name = kp_shipped_name(asset),
        .output = kp_cooked_of(plan, index) ? kp_shipped_source(plan, index) : NULL,
        .guid = asset->guid,
        .type = asset->cook && !asset->type ? KEA_TYPE_BINARY : asset->type,
        .asset = index,
        .tags = asset->tags,
        .footer = plan->footers[index],
    };
}

static kp_pack_contents start_contents(const kp_plan *plan, size_t count, kp_arena *arena)
{
    return (kp_pack_contents){.entries.items = kp_arena_alloc(arena, count, sizeof(kp_pack_entry)),
                              .names = plan->sku->names,
                              .kesa_version = plan->project->kesa_version,
                              .ket_version = plan->project->ket_version,
                              .stamp = kp_pack_stamp(plan->project, plan->sku)};
}

kp_guids kp_plan_holes(const kp_plan *plan, const kp_pack_contents *contents, kp_arena *arena)
{
    kp_guids holes = {0};
    KP_EACH (gap, &plan->gaps)
        if (gap->name)
            KP_PUSH(&holes, gap->guid);
    KP_EACH (entry, &contents->entries) {
        kp_guids needs = kp_footer_needs(entry->footer);
        KP_EACH (guid, &needs)
            if (kp_table_get(&plan->base_only, *guid) == KP_IN_BASE_PART)
                KP_PUSH(&holes, *guid);
    }
    KP_SORT_UNIQUE(&holes, kp_compare_guids);
    KP_SETTLE(arena, &holes);
    return holes;
}

kp_pack_contents kp_plan_contents(const kp_plan *plan, kp_arena *arena)
{
    const kp_catalog *catalog = plan->catalog;
    kp_pack_contents contents = start_contents(plan, plan->graph.reached.count, arena);
    for (uint32_t i = 0; i < catalog->assets.count; i++)
        if (kp_ships(plan, i))
            contents.entries.items[contents.entries.count++] = entry_of(plan, i);
    contents.tags.items = spell_tags(plan, arena);
    contents.tags.count = catalog->tags.count;
    add_sets(&contents, catalog, arena);
    contents.holes = kp_plan_holes(plan, &contents, arena);
    return contents;
}

/* Appends the asset's tags and sets to those of the contents. */
static void add_own_tags(kp_pack_contents *contents, const kp_catalog *catalog, uint32_t asset,
                         const kp_pack_tag *spelt)
{
    KP_EACH (tag, &catalog->assets.items[asset].tags) {
        kp_tag_spelling own = kp_spelling_of(catalog, asset, *tag);
        KP_PUSH(&contents->tags, spelt[*tag].key ? spelt[*tag] : (kp_pack_tag){own.key, own.value});
    }
    KP_EACH (set, &catalog->sets)
        if (set->assets.count &&
            bsearch(&asset, set->assets.items, set->assets.count, sizeof asset, kp_compare_indices))
            KP_PUSH(&contents->tags, (kp_pack_tag){KEA_SET_KEY, set->value});
}

kp_pack_contents kp_contents_of_some(const kp_plan *plan, const kp_indices *assets,
                                     const kp_pack_tag *spelt, kp_arena *arena)
{
    kp_pack_contents contents = start_contents(plan, assets->count, arena);
    KP_EACH (asset, assets) {
        kp_pack_entry entry = entry_of(plan, *asset);
        size_t first = contents.tags.count;
        add_own_tags(&contents, plan->catalog, *asset, spelt);
        entry.tags = (kp_few_indices){0};
        for (size_t tag = first; tag < contents.tags.count; tag++)
            kp_arena_push(arena, &entry.tags, (uint32_t)tag);
        contents.entries.items[contents.entries.count++] = entry;
    }
    KP_SETTLE(arena, &contents.tags);
    return contents;
}
