#include "packager/store/store.h"

#include "base/path.h"
#include "base/text.h"

static bool read_file(kp_records *records, const char *root, kp_diag *diag)
{
    records->path = kp_path_join(&records->arena, root, records->name);
    return kp_read_records(records, diag);
}

bool kp_read_store(const char *root, kp_store *store, kp_diag *diag)
{
    *store = (kp_store){{.name = KP_KESA_FILE}, {.name = KP_KET_FILE, .holds_tags = true}};
    bool ok = read_file(&store->assets, root, diag);
    return read_file(&store->tags, root, diag) && ok;
}

void kp_free_store(kp_store *store)
{
    kp_free_records(&store->assets);
    kp_free_records(&store->tags);
}

static void add_rules(const kp_records *assets, kp_project *project)
{
    kp_rule *rules =
        kp_arena_alloc(&project->arena, project->rules.count + assets->all.count, sizeof *rules);
    size_t count = 0;
    KP_EACH (rule, &project->rules)
        rules[count++] = *rule;
    kp_stored *sorted = kp_sorted_records(assets);
    for (const kp_stored *record = sorted; record < sorted + assets->all.count; record++)
        if (!record->is_gone)
            rules[count++] = kp_rule_of(record->name, &record->fields,
                                        KP_AT(assets->name, record->line), &project->arena);
    free(sorted);
    project->rules.items = rules;
    project->rules.count = count;
}

static void add_declared_tags(const kp_records *tags, kp_project *project)
{
    kp_tag_list keys = {0};
    kp_stored *sorted = kp_sorted_records(tags);
    for (const kp_stored *record = sorted; record < sorted + tags->all.count; record++) {
        if (record->is_gone)
            continue;
        if (!keys.count || !kp_equal_folded(keys.items[keys.count - 1].key, record->name))
            KP_PUSH(&keys, (kp_tag_values){record->name, .place = KP_AT(tags->name, record->line)});
        if (record->kind == KP_TAG_RECORD)
            KP_PUSH(&keys.items[keys.count - 1].values, record->value);
    }
    free(sorted);
    KP_EACH (key, &keys)
        KP_SETTLE(&project->arena, &key->values);
    KP_SETTLE(&project->arena, &keys);
    project->declared_tags = keys;
}

kp_project *kp_project_with_records(const kp_project *loaded, const kp_store *store)
{
    kp_project *project = kp_alloc(1, sizeof *project);
    *project = *loaded;
    project->arena = (kp_arena){0};
    add_rules(&store->assets, project);
    add_declared_tags(&store->tags, project);
    project->kesa_version = kp_records_version(&store->assets);
    project->ket_version = kp_records_version(&store->tags);
    uint64_t versions[] = {project->kesa_version, project->ket_version};
    if (versions[0] || versions[1])
        kp_digest_add(&project->digest, versions, sizeof versions);
    return project;
}

void kp_free_project_with_records(kp_project *project)
{
    if (project)
        kp_arena_free(&project->arena);
    free(project);
}
