#include "packager/audit/outputs.h"

#include "packager/plan/replay.h"
#include "packager/read/reader.h"
#include "packager/scan/resolve.h"

typedef struct search {
    const kp_catalog *catalog;
    const bool *is_sought;
    kp_indices found;
    kp_arena arena;
} search;

static bool is_named_by_rule(search *s, uint32_t owner, uint32_t asset)
{
    KP_EACH (rule, &s->catalog->assets.items[owner].rules)
        KP_EACH (reference, &s->catalog->project->rules.items[*rule].references)
            if (reference->names.count &&
                kp_resolve(s->catalog, owner, reference, &s->arena).asset == asset)
                return true;
    return false;
}

static void look_through(search *s, uint32_t owner, const kp_guids *guids)
{
    KP_EACH (guid, guids) {
        uint32_t asset = kp_table_get(&s->catalog->asset_by_guid, *guid);
        if (asset == KP_NONE)
            continue;
        const kp_piece *piece = s->catalog->assets.items[asset].piece;
        uint32_t file = piece ? piece->sheet : asset;
        if (s->is_sought[file] && file != owner && !is_named_by_rule(s, owner, asset))
            KP_PUSH(&s->found, owner);
    }
}

static void search_pack(search *s, const char *path)
{
    kp_diag ignored = {0};
    kp_reader reader;
    kp_asset_lists lists = {0};
    bool ok = kp_reader_open_with_parts(&reader, path, &ignored);
    for (uint32_t owner = 0; ok && owner < s->catalog->assets.count; owner++) {
        const kp_asset *asset = &s->catalog->assets.items[owner];
        kea_asset packed;
        if (!asset->cook || kea_find_guid(reader.pack, asset->guid, &packed) != KEA_OK ||
            !kp_read_lists(&reader, &packed, &lists, &ignored))
            continue;
        look_through(s, owner, &lists.needs);
        look_through(s, owner, &lists.weak);
    }
    kp_asset_lists_free(&lists);
    kp_reader_close(&reader);
    kp_diag_free(&ignored);
}

kp_indices kp_find_outputs_naming(const kp_catalog *catalog, const bool *is_sought)
{
    search s = {catalog, is_sought};
    KP_EACH (sku, &catalog->project->skus) {
        const char *path =
            catalog->project->cookers.count ? kp_last_pack_of(catalog, sku, &s.arena) : NULL;
        if (path)
            search_pack(&s, path);
    }
    KP_SORT_UNIQUE(&s.found, kp_compare_indices);
    kp_arena_free(&s.arena);
    return s.found;
}
