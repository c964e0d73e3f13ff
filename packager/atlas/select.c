/* Which atlas takes an image: the last one to select it. */
#include "packager/catalog/select.h"
#include "packager/atlas/images.h"

/* The last selector to match the asset, or the sheet that it is cut from, decides. */
static const kp_selector *picked_by(const kp_catalog *catalog, const kp_atlas *atlas,
                                    uint32_t asset, kp_diag *diag)
{
    const kp_piece *piece = catalog->assets.items[asset].piece;
    kp_shortlist list = kp_shortlist_asset(catalog, atlas->from.index, atlas->from.count, asset);
    const kp_selector *last = NULL;
    for (size_t i = list.count; !last && i-- > 0;) {
        const kp_selector *selector = &atlas->from.items[kp_shortlisted(&list, i)];
        kp_selector plain = *selector;
        plain.takes_back = false;
        kp_selection alone = {&plain, 1};
        if (kp_picked_by(catalog, &alone, asset, diag) ||
            (piece && kp_picked_by(catalog, &alone, piece->sheet, diag)))
            last = selector;
    }
    kp_free_shortlist(&list);
    return last && !last->takes_back ? last : NULL;
}

uint32_t kp_atlas_of(const kp_plan *plan, uint32_t asset, kp_diag *diag)
{
    const kp_project *project = plan->project;
    kp_shortlist list =
        kp_shortlist_asset(plan->catalog, project->atlas_index, project->atlases.count, asset);
    uint32_t last = KP_NONE;
    for (size_t i = list.count; last == KP_NONE && i-- > 0;)
        if (picked_by(plan->catalog, &project->atlases.items[kp_shortlisted(&list, i)], asset,
                      diag))
            last = (uint32_t)kp_shortlisted(&list, i);
    kp_free_shortlist(&list);
    return last;
}

static void warn_of_file(const kp_atlas *atlas, const kp_selector *selector, const char *name,
                         kp_diag *diag)
{
    kp_warn(diag, selector->place,
            "atlas '%s' selects '%s', which ships as a file and not as pixels", atlas->name, name);
    kp_cure(diag, "import such files with type = \"bitmap\", or take them back with '!'");
}

bool kp_select_images(kp_atlas_images *images, const kp_plan *plan, kp_diag *diag)
{
    const kp_catalog *catalog = plan->catalog;
    size_t errors = diag->errors, count = plan->project->atlases.count;
    bool *has_warned = kp_alloc(count, sizeof *has_warned);
    for (uint32_t index = 0; count && index < catalog->assets.count; index++) {
        const kp_asset *asset = &catalog->assets.items[index];
        uint32_t number = kp_ships(plan, index) ? kp_atlas_of(plan, index, diag) : KP_NONE;
        if (number == KP_NONE)
            continue;
        const kp_atlas *atlas = &plan->project->atlases.items[number];
        if (kp_type_of(asset->type)->is_image) {
            KP_PUSH(images, (kp_atlas_image){index, atlas});
        } else if (asset->cook) {
            kp_fail(diag, picked_by(catalog, atlas, index, diag)->place,
                    "atlas '%s' selects '%s', which has a `cook` and is no bitmap", atlas->name,
                    asset->name);
            kp_cure(diag, "give the atlas that `cook`, or take the asset back with '!'");
        } else if (!kp_is_cooked_type(asset->type) && kp_has_image_extension(asset->name) &&
                   !has_warned[number]) {
            warn_of_file(atlas, picked_by(catalog, atlas, index, diag), asset->name, diag);
            has_warned[number] = true;
        }
    }
    free(has_warned);
    return diag->errors == errors;
}
