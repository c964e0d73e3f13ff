#include "packager/catalog/origins.h"

static uint64_t use_of(const kp_catalog *catalog, uint32_t asset, uint64_t given)
{
    uint64_t parts[] = {kp_first_guid(&catalog->assets.items[asset]), given};
    return kp_hash(parts, sizeof parts);
}

void kp_note_origin(kp_catalog *catalog, uint32_t asset, uint64_t given, kp_place place)
{
    if (!kp_options_of(catalog->runner)->notes_origins)
        return;
    size_t count = catalog->origins.count;
    const kp_place *last = count ? &catalog->origins.items[count - 1] : NULL;
    if (!last || last->file != place.file || last->line != place.line)
        KP_PUSH(&catalog->origins, place);
    kp_table_set(&catalog->origin_by_use, use_of(catalog, asset, given),
                 (uint32_t)catalog->origins.count - 1);
}

void kp_note_origin_of_options(kp_catalog *catalog, uint32_t asset, const kp_rule *rule)
{
    unsigned given = rule->recipe.given | (rule->type ? KP_GIVES_TYPE : 0) |
                     (rule->ids ? KP_GIVES_IDS : 0) | (rule->scan ? KP_GIVES_SCAN : 0);
    for (; given; given &= given - 1)
        kp_note_origin(catalog, asset, given & -given, rule->place);
}

const kp_place *kp_origin_of(const kp_catalog *catalog, uint32_t asset, uint64_t given)
{
    const kp_piece *piece = catalog->assets.items[asset].piece;
    uint32_t origin = kp_table_get(&catalog->origin_by_use, use_of(catalog, asset, given));
    if (origin == KP_NONE && piece)
        origin = kp_table_get(&catalog->origin_by_use, use_of(catalog, piece->sheet, given));
    return origin == KP_NONE ? NULL : &catalog->origins.items[origin];
}
