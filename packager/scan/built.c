#include "packager/scan/built.h"

#include "packager/catalog/maps.h"

static void add_need(kp_references *out, const char *name, kp_place place, kp_arena *arena)
{
    name = kp_arena_string(arena, name);
    kp_strings names = {kp_arena_copy(arena, &name, 1, sizeof name), 1};
    KP_PUSH(out, (kp_reference){.kind = KP_NEEDS, .names = names, .place = place});
}

static bool scan_map(kp_catalog *catalog, uint32_t index, kp_arena *arena, kp_references *out,
                     kp_diag *diag)
{
    kp_world world = {0};
    bool ok = kp_build_map(catalog, index, false, &world, NULL, diag) &&
              kp_check_map_cuts(catalog, &world, diag);
    const char *given = NULL, *kept = NULL;
    for (size_t i = 0; ok && i < world.needs.count; i++) {
        const kp_world_need *need = &world.needs.items[i];
        if (need->place.file != given)
            kept = kp_arena_string(&catalog->arena, given = need->place.file);
        add_need(out, need->name, KP_AT(kept, need->place.line), arena);
    }
    kp_free_world(&world);
    return ok;
}

static bool scan_sound(const kp_catalog *catalog, const kp_asset *sound, kp_arena *arena,
                       kp_references *out, kp_diag *diag)
{
    const kp_recipe *recipe = sound->recipe;
    if (!recipe || !recipe->next)
        return true;
    add_need(out, recipe->next, recipe->place, arena);
    uint32_t next = kp_find_asset(catalog, kp_next_sound(recipe, arena));
    if (next == KP_NONE || catalog->assets.items[next].type == KEA_TYPE_SOUND)
        return true;
    kp_fail(diag, recipe->place, "'%s' goes on to '%s', which is no sound", sound->name,
            recipe->next);
    return kp_cure(diag, "import it with type = \"sound\"");
}

bool kp_scan_cooked(kp_catalog *catalog, uint32_t index, kp_arena *arena, kp_references *out,
                    kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[index];
    if (asset->type == KEA_TYPE_SSWM)
        return scan_map(catalog, index, arena, out, diag);
    if (asset->type == KEA_TYPE_SOUND)
        return scan_sound(catalog, asset, arena, out, diag);
    if (kp_is_sheet_type(asset->type)) {
        const kp_cut *cut = kp_cut_of(catalog, asset);
        KP_EACH (piece, &cut->pieces)
            add_need(out, kp_asset_by_guid(catalog, *piece)->name, cut->place, arena);
    }
    return true;
}
