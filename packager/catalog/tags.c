/* The catalog's tags: each distinct key and pair once, whatever its letter case. */
#include "base/text.h"
#include "kea.h"
#include "packager/catalog/finder.h"
#include "packager/catalog/origins.h"
#include "packager/catalog/stages.h"

uint32_t kp_find_key(const kp_catalog *catalog, const char *key)
{
    uint32_t index = kp_table_get(&catalog->key_by_guid, kea_key_guid(key));
    bool found = index != KP_NONE && kp_equal_folded(catalog->keys.items[index].name, key);
    return found ? index : KP_NONE;
}

uint32_t kp_find_tag(const kp_catalog *catalog, const char *key, const char *value)
{
    uint32_t index = kp_table_get(&catalog->tag_by_guid, kea_pair_guid(key, value));
    if (index == KP_NONE)
        return KP_NONE;
    const kp_tag *tag = &catalog->tags.items[index];
    bool found = kp_equal_folded(catalog->keys.items[tag->key].name, key) &&
                 kp_equal_folded(tag->value, value);
    return found ? index : KP_NONE;
}

/* These two give KP_NONE when a different text already has the GUID. */
static uint32_t add_key(kp_catalog *catalog, const char *key)
{
    uint64_t guid = kea_key_guid(key);
    uint32_t next = (uint32_t)catalog->keys.count;
    if (kp_table_add(&catalog->key_by_guid, guid, next) == next)
        KP_PUSH(&catalog->keys, (kp_tag_key){guid, kp_arena_string(&catalog->arena, key)});
    return kp_find_key(catalog, key);
}

static uint32_t add_tag(kp_catalog *catalog, uint32_t key, const char *value)
{
    const char *name = catalog->keys.items[key].name;
    uint64_t guid = kea_pair_guid(name, value);
    uint32_t next = (uint32_t)catalog->tags.count;
    if (kp_table_add(&catalog->tag_by_guid, guid, next) == next)
        KP_PUSH(&catalog->tags, (kp_tag){guid, key, kp_arena_string(&catalog->arena, value)});
    return kp_find_tag(catalog, name, value);
}

static uint64_t use_of(const kp_catalog *catalog, uint32_t asset, uint32_t tag)
{
    uint64_t guids[] = {kp_first_guid(&catalog->assets.items[asset]),
                        catalog->tags.items[tag].guid};
    return kp_hash(guids, sizeof guids);
}

kp_tag_spelling kp_spelling_of(const kp_catalog *catalog, uint32_t asset, uint32_t tag)
{
    uint32_t own = kp_table_get(&catalog->spelling_by_use, use_of(catalog, asset, tag));
    if (own != KP_NONE)
        return catalog->spellings.items[own];
    const kp_tag *first = &catalog->tags.items[tag];
    return (kp_tag_spelling){catalog->keys.items[first->key].name, first->value};
}

static void note_spelling(kp_catalog *catalog, uint32_t asset, uint32_t tag, kp_tag_spelling given)
{
    kp_tag_spelling known = kp_spelling_of(catalog, asset, tag);
    if (kp_equal(known.key, given.key) && kp_equal(known.value, given.value))
        return;
    uint32_t next = (uint32_t)catalog->spellings.count;
    uint32_t own = kp_table_add(&catalog->spelling_by_use, use_of(catalog, asset, tag), next);
    if (own == next)
        KP_PUSH(&catalog->spellings, (kp_tag_spelling){0});
    catalog->spellings.items[own] = (kp_tag_spelling){
        kp_arena_string(&catalog->arena, given.key), kp_arena_string(&catalog->arena, given.value)};
}

static void drop_key(const kp_catalog *catalog, kp_few_indices *tags, uint32_t key)
{
    uint32_t kept = 0;
    KP_EACH (tag, tags)
        if (catalog->tags.items[*tag].key != key)
            tags->items[kept++] = *tag;
    tags->count = kept;
}

static bool fail_clash(const kp_tag_values *entry, const char *text, kp_diag *diag)
{
    kp_fail(diag, entry->place, "'%s' has the same GUID as a different tag", text);
    return kp_cure(diag, "spell it another way");
}

bool kp_declare_tags(kp_catalog *catalog, const kp_project *project, kp_diag *diag)
{
    catalog->declared = &project->declared_tags;
    for (uint32_t i = 0; i < catalog->declared->count; i++) {
        const kp_tag_values *entry = &catalog->declared->items[i];
        uint32_t key = add_key(catalog, entry->key);
        if (key == KP_NONE)
            return fail_clash(entry, entry->key, diag);
        kp_table_add(&catalog->declared_keys, catalog->keys.items[key].guid, i);
        KP_EACH (value, &entry->values) {
            uint32_t tag = add_tag(catalog, key, *value);
            if (tag == KP_NONE)
                return fail_clash(entry, *value, diag);
            if (kp_table_get(&catalog->declared_pairs, catalog->tags.items[tag].guid) == KP_NONE)
                KP_PUSH(&catalog->keys.items[key].tags, tag);
            kp_table_add(&catalog->declared_pairs, catalog->tags.items[tag].guid, i);
        }
    }
    return true;
}

static bool check_declared(const kp_catalog *catalog, uint32_t asset, const kp_tag *tag,
                           kp_place place, kp_diag *diag)
{
    uint32_t number = kp_table_get(&catalog->declared_keys, catalog->keys.items[tag->key].guid);
    if (number == KP_NONE || kp_table_get(&catalog->declared_pairs, tag->guid) != KP_NONE)
        return true;
    const kp_tag_values *declared = &catalog->declared->items[number];
    kp_fail(diag, place, "'%s' is given %s = \"%s\", which %s does not list",
            catalog->assets.items[asset].name, declared->key, tag->value, declared->place.file);
    kp_spelling near = {.word = tag->value};
    KP_EACH (value, &declared->values)
        kp_consider(&near, *value);
    if (near.best)
        return kp_cure(diag, "did you mean '%s'?", near.best);
    return kp_cure(diag, "correct it, or declare it with 'keapack tag add'");
}

void kp_inherit_tags(kp_catalog *catalog, uint32_t piece, uint32_t sheet)
{
    KP_EACH (tag, &catalog->assets.items[sheet].tags) {
        kp_arena_push(&catalog->arena, &catalog->assets.items[piece].tags, *tag);
        note_spelling(catalog, piece, *tag, kp_spelling_of(catalog, sheet, *tag));
    }
}

bool kp_set_tags(kp_catalog *catalog, uint32_t asset, const kp_tag_list *tags, kp_diag *diag)
{
    kp_few_indices *held = &catalog->assets.items[asset].tags;
    KP_EACH (entry, tags) {
        uint32_t key = add_key(catalog, entry->key);
        if (key == KP_NONE)
            return fail_clash(entry, entry->key, diag);
        drop_key(catalog, held, key);
        kp_note_origin(catalog, asset, catalog->keys.items[key].guid, entry->place);
        KP_EACH (value, &entry->values) {
            uint32_t tag = add_tag(catalog, key, *value);
            if (tag == KP_NONE)
                return fail_clash(entry, *value, diag);
            if (!check_declared(catalog, asset, &catalog->tags.items[tag], entry->place, diag))
                return false;
            kp_arena_push(&catalog->arena, held, tag);
            kp_note_holder(catalog, tag, asset);
            note_spelling(catalog, asset, tag, (kp_tag_spelling){entry->key, *value});
        }
    }
    return true;
}

void kp_index_tags(kp_catalog *catalog)
{
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++) {
        kp_few_indices *held = &catalog->assets.items[asset].tags;
        held->count = (uint32_t)kp_sort_unique(held->items, held->count, sizeof *held->items,
                                               kp_compare_indices);
        KP_EACH (index, held) {
            kp_tag *tag = &catalog->tags.items[*index];
            if (!tag->assets.count && kp_table_get(&catalog->declared_pairs, tag->guid) == KP_NONE)
                KP_PUSH(&catalog->keys.items[tag->key].tags, *index);
            KP_PUSH(&tag->assets, asset);
        }
    }
    catalog->tags_are_indexed = true;
}
