#include "packager/store/tags.h"

#include "base/text.h"

static bool is_meant(kp_field tag, const char *key, const char *value)
{
    return kp_equal_folded(tag.key, key) && (!tag.value || kp_equal_folded(tag.value, value));
}

static bool has_tag(const kp_catalog *catalog, uint32_t asset, kp_field tag)
{
    KP_EACH (index, &catalog->assets.items[asset].tags) {
        kp_tag_spelling held = kp_spelling_of(catalog, asset, *index);
        if (is_meant(tag, held.key, held.value))
            return true;
    }
    return false;
}

static uint32_t first_holder(const kp_catalog *catalog, kp_field tag)
{
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++)
        if (has_tag(catalog, asset, tag))
            return asset;
    return KP_NONE;
}

static bool check_known(const kp_edit *edit, kp_field tag, kp_diag *diag)
{
    kp_fields known = {0};
    KP_EACH (record, &edit->store.tags.all)
        KP_PUSH(&known, (kp_field){KP_FIELD_TAG, record->name, record->value});
    KP_EACH (record, &edit->store.assets.all)
        KP_EACH (field, &record->fields)
            if (field->kind == KP_FIELD_TAG)
                KP_PUSH(&known, *field);
    KP_EACH (held, &edit->before.tags)
        KP_PUSH(&known,
                (kp_field){KP_FIELD_TAG, edit->before.keys.items[held->key].name, held->value});
    bool found = false, has_key = false;
    KP_EACH (field, &known) {
        found |= is_meant(tag, field->key, field->value);
        has_key |= kp_equal_folded(tag.key, field->key);
    }
    kp_spelling near = {.word = has_key ? tag.value : tag.key};
    KP_EACH (field, &known)
        if (!found && (!has_key || kp_equal_folded(tag.key, field->key)))
            kp_consider(&near, has_key ? field->value : field->key);
    free(known.items);
    if (found)
        return true;
    if (has_key)
        kp_fail(diag, KP_NOWHERE, "the key '%s' has no value '%s'", tag.key, tag.value);
    else
        kp_fail(diag, KP_NOWHERE, "there is no tag key '%s'", tag.key);
    if (near.best)
        return kp_cure(diag, "did you mean '%s'?", near.best);
    return kp_cure(diag, "'keapack tag' lists the keys and their values");
}

bool kp_declare_values(kp_edit *edit, const kp_fields *tags, kp_diag *diag)
{
    kp_records *records = &edit->store.tags;
    KP_EACH (tag, tags) {
        uint32_t key = kp_find_key(&edit->before, tag->key);
        if (tag->value)
            kp_ensure_record(records, kp_tag_record(tag->key, tag->value));
        else if (key != KP_NONE)
            KP_EACH (used, &edit->before.keys.items[key].tags)
                kp_ensure_record(records,
                                 kp_tag_record(tag->key, edit->before.tags.items[*used].value));
        kp_ensure_record(records, kp_tag_record(tag->key, NULL));
    }
    return kp_check_edit(edit, diag);
}

/* Half a renaming would part assets that the game finds together. */
static bool check_gone(const kp_edit *edit, kp_field tag, kp_diag *diag)
{
    uint32_t holder = first_holder(&edit->after, tag);
    if (holder == KP_NONE)
        return true;
    kp_fail(diag, KP_IN(KP_PROJECT_FILE), "a rule gives '%s' the tag %s%s%s",
            edit->after.assets.items[holder].name, tag.key, tag.value ? "=" : "",
            tag.value ? tag.value : "");
    return kp_cure(diag, "change that `import` too; the commands never edit Lua");
}

bool kp_rename_tag(kp_edit *edit, kp_field from, kp_field to, kp_diag *diag)
{
    if (!check_known(edit, from, diag))
        return false;
    kp_records *tags = &edit->store.tags;
    for (size_t i = 0, count = tags->all.count; i < count; i++) {
        const kp_stored *record = &tags->all.items[i];
        if (!record->is_gone && is_meant(from, record->name, record->value))
            kp_rename_record(tags, i, to.key, to.value ? to.value : record->value);
    }
    KP_EACH (record, &edit->store.assets.all) {
        KP_EACH (field, &record->fields)
            if (field->kind == KP_FIELD_TAG && is_meant(from, field->key, field->value))
                *field = (kp_field){KP_FIELD_TAG, to.key, to.value ? to.value : field->value};
        if (!kp_settle_fields(&record->fields, KP_NOWHERE, diag))
            return false;
    }
    return kp_check_edit(edit, diag) &&
           (is_meant(from, to.key, to.value) || check_gone(edit, from, diag));
}

bool kp_remove_tags(kp_edit *edit, const kp_fields *tags, kp_diag *diag)
{
    kp_records *declared = &edit->store.tags;
    KP_EACH (tag, tags)
        if (!check_known(edit, *tag, diag))
            return false;
    KP_EACH (tag, tags) {
        bool was_declared = false;
        KP_EACH (record, &declared->all)
            if (!record->is_gone && is_meant(*tag, record->name, record->value))
                was_declared = record->is_gone = true;
        /* A key outlives its last value. */
        if (was_declared && tag->value)
            kp_ensure_record(declared, kp_tag_record(tag->key, NULL));
        KP_EACH (record, &edit->store.assets.all)
            kp_drop_fields(&record->fields, *tag);
    }
    if (!kp_check_edit(edit, diag))
        return false;
    KP_EACH (tag, tags)
        if (tag->value && !check_gone(edit, *tag, diag))
            return false;
    return true;
}

/* Has the record list the asset's other values for the key, or say that there are none. */
static bool override_rules(kp_edit *edit, const char *name, kp_field tag, kp_diag *diag)
{
    uint32_t asset = kp_find_asset(&edit->after, name);
    if (asset == KP_NONE || !has_tag(&edit->after, asset, tag))
        return true;
    kp_fields *fields = &kp_ensure_record(&edit->store.assets, kp_asset_record(name))->fields;
    size_t before = fields->count;
    KP_EACH (index, &edit->before.assets.items[kp_find_asset(&edit->before, name)].tags) {
        kp_tag_spelling held =
            kp_spelling_of(&edit->before, kp_find_asset(&edit->before, name), *index);
        if (kp_equal_folded(held.key, tag.key) && !is_meant(tag, held.key, held.value))
            KP_PUSH(fields, (kp_field){KP_FIELD_TAG, held.key, held.value});
    }
    if (fields->count == before)
        KP_PUSH(fields, (kp_field){KP_FIELD_TAG, tag.key, ""});
    return kp_settle_fields(fields, KP_NOWHERE, diag);
}

bool kp_unset_tag(kp_edit *edit, kp_field tag, const kp_strings *typed, kp_diag *diag)
{
    kp_indices picked = {0};
    bool ok = check_known(edit, tag, diag) && kp_pick_assets(edit, typed, &picked, diag);
    for (size_t i = 0; ok && i < picked.count; i++) {
        const char *name = edit->before.assets.items[picked.items[i]].name;
        kp_stored *record = kp_find_record(&edit->store.assets, kp_asset_record(name));
        if (record)
            kp_drop_fields(&record->fields, tag);
    }
    kp_diag later = {0}; /* the final check reports these */
    if (ok && kp_try_edit(edit, &later))
        KP_EACH (asset, &picked)
            ok = ok && override_rules(edit, edit->before.assets.items[*asset].name, tag, diag);
    kp_diag_free(&later);
    free(picked.items);
    return ok && kp_check_edit(edit, diag);
}
