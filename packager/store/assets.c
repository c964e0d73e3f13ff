#include "packager/store/assets.h"

#include "base/text.h"
#include "packager/catalog/build_input.h"
#include "packager/catalog/select.h"
#include "packager/scan/built.h"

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
    for (size_t i = 0; ok && i < picked->count; i++) {
        uint32_t now =
            kp_find_asset(&edit->after, edit->before.assets.items[picked->items[i]].name);
        ok = now == KP_NONE || try_cooking(&edit->after, now, &scratch, diag);
    }
    kp_free_build_scratch(&scratch);
    return ok;
}

bool kp_amend_assets(kp_edit *edit, const kp_strings *typed, kp_fields *set, const kp_fields *unset,
                     kp_diag *diag)
{
    kp_indices picked = {0};
    bool ok = kp_settle_fields(set, KP_NOWHERE, diag) && kp_pick_assets(edit, typed, &picked, diag);
    for (size_t i = 0; ok && i < picked.count; i++) {
        const char *name = edit->before.assets.items[picked.items[i]].name;
        kp_fields *fields = &kp_ensure_record(&edit->store.assets, kp_asset_record(name))->fields;
        KP_EACH (field, unset)
            kp_drop_fields(fields, *field);
        KP_EACH (field, set)
            drop_replaced_fields(fields, field);
        KP_EACH (field, set)
            KP_PUSH(fields, *field);
        ok = kp_settle_fields(fields, KP_NOWHERE, diag);
    }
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
    const kp_glob *glob = kp_compile_glob(&edit->arena, name, KP_NOWHERE, diag);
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
