#include "packager/store/assets.h"

#include "base/text.h"
#include "packager/catalog/build_input.h"
#include "packager/catalog/select.h"
#include "packager/scan/built.h"
#include "packager/store/captures.h"
#include "packager/store/pixels.h"

static void drop_replaced_fields(kp_fields *fields, const kp_field *field)
{
    if (field->kind <= KP_FIELD_TAG)
        kp_drop_fields(fields, (kp_field){field->kind, field->key, NULL});
    if (field->kind == KP_FIELD_CUT)
        kp_drop_fields(fields, (kp_field){KP_FIELD_FRAMES, "", NULL});
    if (field->kind == KP_FIELD_FRAMES)
        kp_drop_fields(fields, (kp_field){KP_FIELD_CUT, "", NULL});
    if (field->kind == KP_FIELD_NEXT)
        kp_drop_fields(fields, (kp_field){KP_FIELD_LOOP, "", NULL});
    if (field->kind == KP_FIELD_LOOP && kp_equal(field->value, "true"))
        kp_drop_fields(fields, (kp_field){KP_FIELD_NEXT, "", NULL});
}

static bool check_targets(const kp_edit *edit, const kp_fields *set, kp_diag *diag)
{
    KP_EACH (field, set)
        if ((field->kind == KP_FIELD_NEEDS || field->kind == KP_FIELD_NEXT) &&
            kp_find_asset(&edit->after, field->value) == KP_NONE &&
            !kp_globs_select(&edit->loaded->allow_missing, field->value))
            return kp_refuse_unknown_asset(edit, field->value, diag);
    return true;
}

static bool affects_cooking(const kp_fields *fields)
{
    KP_EACH (field, fields)
        if (field->kind < KP_FIELD_IDS)
            return true;
    return false;
}

static bool try_cooking(kp_catalog *catalog, uint32_t index, kp_build_scratch *scratch,
                        kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[index];
    /* Where there is a cooker, the type is that of its output. */
    if (!kp_is_cooked_type(asset->type) || asset->cook)
        return true;
    /* A sheet's image is decoded only for its pieces. */
    const kp_cut *cut = kp_is_sheet_type(asset->type) ? kp_cut_of(catalog, asset) : NULL;
    if (cut && cut->pieces.count)
        index = kp_table_get(&catalog->asset_by_guid, cut->pieces.items[0]);
    kp_built cooked = {0};
    bool ok = kp_try_scanning_cooked(catalog, index, diag) &&
              kp_build_asset(scratch, catalog, index, &cooked, diag);
    kp_buffer_free(&cooked.bytes);
    return ok;
}

/* Cooks each source, so that a file of the wrong kind fails this edit and not a later build. */
static bool check_sources(kp_edit *edit, const kp_indices *picked, kp_diag *diag)
{
    kp_build_scratch scratch = {0};
    bool ok = true;
    KP_EACH (asset, picked) {
        uint32_t now = kp_find_asset(&edit->after, edit->before.assets.items[*asset].name);
        ok = ok && (now == KP_NONE || try_cooking(&edit->after, now, &scratch, diag));
    }
    kp_free_build_scratch(&scratch);
    return ok;
}

/* An asset to amend, and the glob that picked it, if one did. */
typedef struct pick {
    uint32_t asset;
    const kp_glob *glob;
} pick;
typedef KP_ARRAY(pick) picks;

static bool pick_all(kp_edit *edit, const kp_strings *typed, picks *all, kp_indices *picked,
                     kp_diag *diag)
{
    KP_EACH (word, typed) {
        const kp_glob *glob;
        if (!kp_pick_typed(edit, *word, picked, &glob, diag))
            return false;
        while (all->count < picked->count) {
            uint32_t asset = picked->items[all->count];
            KP_PUSH(all, (pick){asset, glob});
        }
    }
    KP_SORT_UNIQUE(picked, kp_compare_indices);
    return true;
}

/* Braces in a value are plain text if no glob has a capture. */
static bool check_captures(const kp_edit *edit, const picks *all, const kp_field *tag,
                           kp_diag *diag)
{
    const pick *without = NULL;
    bool has_glob = false, has_captures = false;
    KP_EACH (each, all) {
        has_glob |= each->glob != NULL;
        if (each->glob && each->glob->capture_count)
            has_captures = true;
        else
            without = each;
    }
    if (!has_glob || !without)
        return true;
    kp_add_message(diag, has_captures, KP_NOWHERE, "nothing is captured from '%s' for %s=%s%s",
                   edit->before.assets.items[without->asset].name, tag->key, tag->value,
                   has_captures ? "" : ", so the braces stay");
    kp_set_cure(diag, "name the assets by a glob with that capture, such as 'cards/{side}_*.png'");
    return !has_captures;
}

static bool amend(kp_edit *edit, pick picked, const kp_fields *set, const kp_fields *unset,
                  kp_diag *diag)
{
    const kp_asset *asset = &edit->before.assets.items[picked.asset];
    kp_fields *fields =
        &kp_ensure_record(&edit->store.assets, kp_asset_record(asset->name))->fields;
    KP_EACH (field, unset)
        kp_drop_fields(fields, *field);
    KP_EACH (field, set)
        drop_replaced_fields(fields, field);
    KP_EACH (field, set) {
        kp_field given = *field;
        if (kp_is_in_pixels(field))
            given.value = "0,0"; /* until the asset's size is known */
        if (field->kind == KP_FIELD_TAG && picked.glob)
            given.value = kp_fill_captures(field->value, picked.glob,
                                           kp_matched_name(picked.glob, asset), &edit->arena, diag);
        if (!given.value)
            return false;
        KP_PUSH(fields, given);
    }
    return kp_settle_fields(fields, KP_NOWHERE, diag);
}

bool kp_amend_assets(kp_edit *edit, const kp_strings *typed, kp_fields *set, const kp_fields *unset,
                     kp_diag *diag)
{
    picks all = {0};
    kp_indices picked = {0};
    bool ok = kp_settle_fields(set, KP_NOWHERE, diag) && pick_all(edit, typed, &all, &picked, diag);
    KP_EACH (field, set)
        if (field->kind == KP_FIELD_TAG && kp_find_capture(field->value))
            ok = ok && check_captures(edit, &all, field, diag);
    KP_EACH (each, &all)
        ok = ok && amend(edit, *each, set, unset, diag);
    free(all.items);
    KP_EACH (field, set)
        if (kp_is_in_pixels(field))
            ok = ok && kp_align_by_pixels(edit, &picked, field->value, diag);
    ok = ok && kp_check_edit(edit, diag) && check_targets(edit, set, diag);
    if (ok && edit->after_is_valid && (affects_cooking(set) || affects_cooking(unset)))
        ok = check_sources(edit, &picked, diag);
    free(picked.items);
    return ok;
}

static bool find_records(kp_edit *edit, const char *typed, kp_indices *found, kp_diag *diag)
{
    const kp_records *records = &edit->store.assets;
    const char *name = kp_name_typed(edit, typed, diag);
    if (!name)
        return false;
    const kp_stored *exact = kp_find_record(records, kp_asset_record(name));
    uint32_t asset = kp_find_asset(&edit->before, name);
    if (!exact && asset != KP_NONE)
        exact = kp_find_record(records, kp_asset_record(edit->before.assets.items[asset].name));
    if (exact) {
        KP_PUSH(found, (uint32_t)(exact - records->all.items));
        return true;
    }
    const kp_glob *glob = kp_compile_typed(edit, name, diag);
    if (!glob)
        return false;
    size_t before = found->count;
    for (uint32_t i = 0; i < records->all.count; i++)
        if (kp_glob_matches(glob, records->all.items[i].name, NULL))
            KP_PUSH(found, i);
    if (found->count > before)
        return true;
    kp_spelling near = {.word = name};
    KP_EACH (record, &records->all)
        kp_consider(&near, record->name);
    kp_fail(diag, KP_IN(records->name), "no record matches '%s'", name);
    return near.best && kp_cure(diag, "did you mean '%s'?", near.best);
}

bool kp_forget_assets(kp_edit *edit, const kp_strings *typed, kp_diag *diag)
{
    kp_indices found = {0};
    bool ok = true;
    KP_EACH (word, typed)
        ok = ok && find_records(edit, *word, &found, diag);
    KP_EACH (index, &found)
        edit->store.assets.all.items[*index].is_gone = true;
    free(found.items);
    return ok && kp_check_edit(edit, diag);
}
