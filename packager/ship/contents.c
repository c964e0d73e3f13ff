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
        entry->tags = all;
    }
    for (size_t i = 0; i < catalog->assets.count; i++)
        free(tags[i].items);
    free(tags);
}

kp_pack_contents kp_plan_contents(const kp_plan *plan, kp_arena *arena)
{
    const kp_catalog *catalog = plan->catalog;
    kp_pack_contents contents = {.names = plan->sku->names,
                                 .kesa_version = plan->project->kesa_version,
                                 .ket_version = plan->project->ket_version,
                                 .stamp = kp_pack_stamp(plan->project, plan->sku)};
    contents.entries.items =
        kp_arena_alloc(arena, plan->graph.reached.count, sizeof(kp_pack_entry));
    for (uint32_t i = 0; i < catalog->assets.count; i++) {
        const kp_asset *asset = &catalog->assets.items[i];
        if (kp_ships(plan, i))
            contents.entries.items[contents.entries.count++] = (kp_pack_entry){
                .name = kp_shipped_name(asset),
                .output = kp_cooked_of(plan, i) ? kp_shipped_source(plan, i) : NULL,
                .guid = asset->guid,
                .type = asset->cook && !asset->type ? KEA_TYPE_BINARY : asset->type,
                .asset = i,
                .tags = asset->tags,
                .footer = plan->footers[i],
            };
    }
    contents.tags.items = spell_tags(plan, arena);
    contents.tags.count = catalog->tags.count;
    add_sets(&contents, catalog, arena);
    KP_EACH (gap, &plan->gaps)
        if (gap->name)
            KP_PUSH(&contents.holes, gap->guid);
    KP_EACH (entry, &contents.entries) {
        kp_guids needs = kp_footer_needs(entry->footer);
        KP_EACH (guid, &needs)
            if (kp_table_get(&plan->base_only, *guid) == KP_IN_BASE_PART)
                KP_PUSH(&contents.holes, *guid);
    }
    KP_SORT_UNIQUE(&contents.holes, kp_compare_guids);
    KP_SETTLE(arena, &contents.holes);
    return contents;
}
