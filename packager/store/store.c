#include "packager/store/store.h"

#include "base/text.h"

bool kp_read_store(kp_store *store, kp_diag *diag)
{
    *store = (kp_store){{.path = KP_KESA_FILE}, {.path = KP_KET_FILE, .holds_tags = true}};
    bool ok = kp_read_records(&store->assets, diag);
    return kp_read_records(&store->tags, diag) && ok;
}

void kp_free_store(kp_store *store)
{
    kp_free_records(&store->assets);
    kp_free_records(&store->tags);
}

static void apply_assets(const kp_records *assets, kp_project *project)
{
    kp_rule *rules =
        kp_arena_alloc(&project->arena, project->rules.count + assets->all.count, sizeof *rules);
    size_t count = 0;
    KP_EACH (rule, &project->rules)
        if (!rule->stored)
            rules[count++] = *rule;
    kp_stored *sorted = kp_sorted_records(assets);
    for (const kp_stored *record = sorted; record < sorted + assets->all.count; record++)
        if (!record->is_gone)
            rules[count++] = kp_rule_of(record->name, &record->fields,
                                        KP_AT(assets->path, record->line), &project->arena);
    free(sorted);
    project->rules.items = rules;
    project->rules.count = count;
}

static void apply_tags(const kp_records *tags, kp_project *project)
{
    kp_tag_list keys = {0};
    kp_stored *sorted = kp_sorted_records(tags);
    for (const kp_stored *record = sorted; record < sorted + tags->all.count; record++) {
        if (record->is_gone)
            continue;
        if (!keys.count || !kp_equal_folded(keys.items[keys.count - 1].key, record->name))
            KP_PUSH(&keys, (kp_tag_values){record->name, .place = KP_AT(tags->path, record->line)});
        if (record->kind == KP_TAG_RECORD)
            KP_PUSH(&keys.items[keys.count - 1].values, record->value);
    }
    free(sorted);
    KP_EACH (key, &keys)
        KP_SETTLE(&project->arena, &key->values);
    KP_SETTLE(&project->arena, &keys);
    project->declared_tags = keys;
}

void kp_apply_store(const kp_store *store, kp_project *project)
{
    apply_assets(&store->assets, project);
    apply_tags(&store->tags, project);
    project->kesa_version = kp_records_version(&store->assets);
    project->ket_version = kp_records_version(&store->tags);
    uint64_t versions[] = {project->kesa_version, project->ket_version};
    if (versions[0] || versions[1])
        kp_digest_add(&project->digest, versions, sizeof versions);
}
