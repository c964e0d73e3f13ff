#include "packager/plan/ingredients.h"

#include "packager/catalog/build_input.h"
#include "packager/catalog/imports.h"
#include "packager/plan/steps.h"

static void refuse(kp_barred_check *c, uint32_t barred, const char *route, kp_place place)
{
    if (barred == KP_NONE || kp_table_get(&c->reported, barred) != KP_NONE)
        return;
    kp_table_add(&c->reported, barred, 0);
    kp_add_gap_if_barred(
        c->plan, (kp_gap){.asset = barred, .from = c->asset, .place = place, .route = route});
}

/* Every file that an asset is built from goes through here. */
static void check_source(kp_barred_check *c, uint32_t source, const char *route, kp_place place)
{
    refuse(c, kp_is_forbidden(c->plan, source) ? source : kp_find_linked_file(c->overlaps, source),
           route, place);
}

void kp_check_ingredient(kp_barred_check *check, uint32_t ingredient, kp_place place)
{
    check_source(check, ingredient, "is cooked from", place);
}

/* A map holds none of its images' pixels. It refers to their pieces, which are judged apart. */
static void check_import(kp_barred_check *c, const kp_import *import)
{
    const kp_catalog *catalog = c->plan->catalog;
    kp_table images = {0};
    KP_EACH (cut, &import->cuts)
        kp_table_add(&images, kea_name_guid(cut->image), 0);
    KP_EACH (source, &import->sources)
        if (kp_table_get(&images, kea_name_guid(source->name)) == KP_NONE)
            check_source(c, kp_find_asset(catalog, source->name), "is built from",
                         kp_place_by_path(catalog, source->place));
    kp_table_free(&images);
}

/* An atlas gives its frames their names, shapes and timing. */
static void check_atlas(kp_barred_check *c, const kp_asset *asset)
{
    const kp_catalog *catalog = c->plan->catalog;
    const kp_cut *cut = asset->piece                    ? &catalog->cuts.items[asset->piece->cut]
                        : kp_is_sheet_type(asset->type) ? kp_cut_of(catalog, asset)
                                                        : NULL;
    if (cut && cut->source && !cut->is_from_map)
        check_source(c, kp_table_get(&catalog->asset_by_guid, cut->source), "is cut by",
                     cut->place);
}

void kp_check_ingredients(kp_plan *plan, kp_overlaps *overlaps, uint32_t index,
                          const kp_indices *opened, size_t first_gap)
{
    if (!plan->sku->exclude.count && !plan->sku->only.count)
        return;
    const kp_asset *asset = &plan->catalog->assets.items[index];
    kp_barred_check c = {plan, overlaps, index};
    for (size_t i = first_gap; i < plan->gaps.count; i++)
        kp_table_add(&c.reported, plan->gaps.items[i].asset, 0);
    check_source(&c, index, "is linked to", KP_IN(asset->path));
    refuse(&c, kp_find_covered_piece(overlaps, index), "holds pixels of", KP_IN(asset->path));
    check_atlas(&c, asset);
    if (kp_type_of(asset->type)->import)
        check_import(&c, &kp_import_of(plan->catalog, index)->import);
    KP_EACH (source, opened)
        check_source(&c, *source, "takes references from", KP_IN(asset->path));
    kp_table_free(&c.reported);
}
