#include "packager/store/pixels.h"

#include "packager/catalog/readings.h"
#include "packager/store/values.h"

static kp_image size_of_frame(const kp_asset *piece)
{
    return (kp_image){.width = piece->piece->frame.full_width,
                      .height = piece->piece->frame.full_height};
}

/* A sheet passes its alignment on to its pieces. */
static bool measure_pieces(const kp_catalog *catalog, const kp_asset *sheet, const kp_cut *cut,
                           kp_image *size, kp_diag *diag)
{
    KP_EACH (guid, &cut->pieces) {
        kp_image own = size_of_frame(kp_asset_by_guid(catalog, *guid));
        if (guid != cut->pieces.items && (own.width != size->width || own.height != size->height)) {
            kp_fail(diag, KP_NOWHERE, "the pieces of '%s' differ in size", sheet->name);
            return kp_cure(diag, "give the point in pixels to each, as '%s#**'", sheet->name);
        }
        *size = own;
    }
    return true;
}

static bool measure(const kp_catalog *catalog, const char *name, kp_image *size, kp_diag *diag)
{
    uint32_t index = kp_find_asset(catalog, name);
    const kp_asset *asset = index == KP_NONE ? NULL : &catalog->assets.items[index];
    const kp_cut *cut = asset && asset->type != KEA_TYPE_BITMAP ? kp_cut_of(catalog, asset) : NULL;
    bool ok = true;
    if (cut)
        ok = measure_pieces(catalog, asset, cut, size, diag);
    else if (asset && asset->piece)
        *size = size_of_frame(asset);
    else if (asset && !asset->cook)
        ok = kp_measure_source(asset->source, size, diag);
    if (!ok || (size->width && size->height))
        return ok;
    kp_fail(diag, KP_NOWHERE, "the size of '%s' in pixels is not known", name);
    return kp_cure(diag, "give `align` as fractions of the size, such as 0.5,1");
}

static bool align_asset(kp_edit *edit, const char *name, const char *point, kp_diag *diag)
{
    kp_image size = {0};
    if (!measure(&edit->after, name, &size, diag))
        return false;
    const char *fractions = kp_pixels_as_fractions(point, size.width, size.height, &edit->arena);
    if (!fractions) {
        kp_fail(diag, KP_NOWHERE, "%s is too far from '%s', which is %u x %u", point, name,
                size.width, size.height);
        return kp_cure(diag, "stay within 1000 times its size");
    }
    KP_EACH (field, &kp_find_record(&edit->store.assets, kp_asset_record(name))->fields)
        if (field->kind == KP_FIELD_ALIGN)
            field->value = fractions;
    return true;
}

bool kp_align_by_pixels(kp_edit *edit, const kp_indices *picked, const char *point, kp_diag *diag)
{
    /* The same edit may be what cuts the sheet. The final check repeats any warning. */
    kp_diag found = {0};
    bool ok = kp_try_edit(edit, &found);
    if (!ok)
        kp_diag_merge(diag, &found);
    kp_diag_free(&found);
    KP_EACH (asset, picked)
        ok = ok && align_asset(edit, edit->before.assets.items[*asset].name, point, diag);
    return ok;
}
