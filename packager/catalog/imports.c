#include "packager/catalog/imports.h"

#include "base/text.h"
#include "packager/action/facts.h"
#include "packager/catalog/stages.h"

enum { EXISTS, CONTENTS };

typedef struct importing {
    kp_catalog *catalog;
    const kp_indices *numbers; /* into catalog->imports */
    kp_digest *tools;          /* by type */
    kp_import_memo *memo;
} importing;

/* What one import asks about. */
typedef struct import_call {
    const kp_catalog *catalog;
    kp_call *call;
    kp_pool *sought, *used;
} import_call;

static const kp_source *find_file(const kp_catalog *catalog, const char *name)
{
    uint32_t index = kp_find_asset(catalog, name);
    const kp_asset *asset = index == KP_NONE ? NULL : &catalog->assets.items[index];
    return asset && !asset->piece ? asset->source : NULL;
}

static const char *path_of(const void *context, const char *name)
{
    const import_call *c = context;
    const kp_source *source = find_file(c->catalog, name);
    kp_pool_add(c->sought, name, strlen(name));
    return source ? source->path : NULL;
}

static bool read_file(const void *context, const char *name, kp_buffer *out, kp_diag *diag)
{
    const import_call *c = context;
    const kp_source *source = find_file(c->catalog, name);
    if (source != c->call->action->source)
        return kp_read_and_learn(c->catalog->runner, source, out, diag);
    const kp_buffer *bytes = kp_source_bytes(c->call, diag);
    if (bytes)
        kp_append(out, kp_buffer_text(bytes), bytes->size);
    return bytes != NULL;
}

static void note_use(const void *context, const char *name)
{
    kp_pool_add(((const import_call *)context)->used, name, strlen(name));
}

static kp_digest answer(void *context, size_t number, kp_question question)
{
    (void)number;
    const kp_catalog *catalog = ((const importing *)context)->catalog;
    const kp_source *source = find_file(catalog, question.about);
    kp_digest digest = {source != NULL};
    kp_diag ignored = {0};
    if (source && question.kind == CONTENTS &&
        !kp_content_of(catalog->runner, source, &digest, &ignored))
        digest = (kp_digest){0};
    kp_diag_free(&ignored);
    return digest;
}

static void note_answers(kp_call *call, uint8_t kind, kp_pool *names)
{
    KP_EACH (name, &names->strings) {
        kp_question question = {kind, *name, ""};
        kp_note_answer(call, question, answer(call->context, call->number, question));
    }
    kp_pool_free(names);
}

static const kp_imported *imported_of(const importing *run, size_t number)
{
    return &run->catalog->imports.items[run->numbers->items[number]];
}

static kp_outcome run_import(kp_call *call, kp_diag *diag)
{
    const importing *run = call->context;
    const kp_imported *imported = imported_of(run, call->number);
    const kp_asset *asset = kp_asset_by_guid(run->catalog, imported->guid);
    const kp_asset_type *type = kp_type_of(imported->type);
    kp_importer *importer = imported->is_collection ? type->import_collection : type->import;
    kp_pool sought = {0}, used = {0};
    kp_import_files files = {&(import_call){run->catalog, call, &sought, &used}, path_of, read_file,
                             note_use};
    kp_import import = {0};
    bool ok = importer(&files, run->memo, asset->name, &import, diag);
    note_answers(call, CONTENTS, &used);
    note_answers(call, EXISTS, &sought);
    kp_write_import(&call->note, &import);
    kp_append(&call->blob, kp_buffer_text(&import.bytes), import.bytes.size);
    kp_free_import(&import);
    return ok ? KP_SUCCEEDED : KP_FAILED;
}

static bool describe(void *context, size_t number, kp_action *action)
{
    const importing *run = context;
    const kp_imported *imported = imported_of(run, number);
    const kp_asset *asset = kp_asset_by_guid(run->catalog, imported->guid);
    *action = (kp_action){asset->source,
                          asset->name,
                          run->tools[imported->type],
                          {imported->type, imported->is_collection},
                          .slot = imported->is_collection,
                          .cost = asset->source->stamp.size,
                          .reason = KP_NEW_OPTIONS};
    kp_digest_add_string(&action->settings, asset->name);
    return true;
}

static uint64_t hash_cuts(const kp_import *import)
{
    kp_buffer bytes = {0};
    kp_write_import(&bytes, &(kp_import){import->cuts, import->has_all_cuts, import->collections});
    uint64_t hash = kp_hash(bytes.data, bytes.size);
    kp_buffer_free(&bytes);
    return hash;
}

void kp_free_imported(kp_imported *imported)
{
    kp_free_import(&imported->import);
    kp_diag_free(&imported->messages);
    *imported = (kp_imported){imported->guid, imported->type, imported->is_collection,
                              imported->has_sound_cuts};
}

static void keep(kp_catalog *catalog, kp_imported *imported, const kp_result *result)
{
    kp_free_imported(imported);
    imported->is_whole = kp_report_result(result, &imported->messages);
    if (result->note)
        kp_read_import(result->note, result->note_size, &imported->import);
    imported->cuts_hash = hash_cuts(&imported->import);
    kp_mark_as_read(catalog, kp_asset_by_guid(catalog, imported->guid)->source);
    KP_EACH (source, &imported->import.sources)
        kp_mark_as_read(catalog, find_file(catalog, source->name));
}

/* Sets `*has_new_cuts` if any differ from those that the catalog had. */
static bool import(kp_catalog *catalog, const kp_indices *numbers, bool *has_new_cuts,
                   kp_diag *diag)
{
    importing run = {catalog, numbers, kp_alloc(kp_type_limit(), sizeof *run.tools),
                     kp_new_import_memo()};
    for (uint32_t type = 0; type < kp_type_limit(); type++)
        if (kp_type_of(type)->import)
            run.tools[type] = kp_tools_digest(kp_type_of(type)->libraries);
    kp_batch batch = {
        "import",        KP_SCANNING,          "importing",       .count = numbers->count,
        .context = &run, .describe = describe, .run = run_import, .answer = answer};
    kp_results results;
    bool ok = kp_run_actions(catalog->runner, &batch, &results, diag);
    for (size_t i = 0; ok && i < numbers->count; i++) {
        kp_imported *imported = &catalog->imports.items[numbers->items[i]];
        uint64_t old_cuts = imported->cuts_hash;
        kp_result result = kp_result_of(&results, i);
        keep(catalog, imported, &result);
        imported->id = kp_identify_result(catalog->runner, &batch, &results, i);
        *has_new_cuts = *has_new_cuts || imported->cuts_hash != old_cuts;
    }
    kp_free_results(&results);
    kp_free_import_memo(run.memo);
    free(run.tools);
    return ok;
}

static uint64_t collection_key(const kp_catalog *catalog, const kp_import_need *collection)
{
    return kp_first_guid(&catalog->assets.items[kp_find_asset(catalog, collection->name)]);
}

/* Replaces `numbers`, which are all the imports so far, by those that it adds. */
static void add_collections(kp_catalog *catalog, kp_indices *numbers)
{
    size_t count = numbers->count;
    numbers->count = 0;
    for (size_t i = 0; i < count; i++) {
        kp_imported user = catalog->imports.items[i];
        KP_EACH (collection, &user.import.collections) {
            uint64_t guid = collection_key(catalog, collection);
            uint32_t next = (uint32_t)catalog->imports.count;
            if (kp_table_add(&catalog->collection_by_guid, guid, next) != next)
                continue;
            KP_PUSH(numbers, next);
            KP_PUSH(&catalog->imports, (kp_imported){guid, user.type, .is_collection = true});
        }
    }
}

bool kp_import_assets(kp_catalog *catalog, kp_diag *diag)
{
    kp_indices numbers = {0};
    KP_EACH (asset, &catalog->assets) {
        if (!kp_type_of(asset->type)->import)
            continue;
        KP_PUSH(&numbers, (uint32_t)catalog->imports.count);
        kp_table_add(&catalog->import_by_guid, asset->guid, (uint32_t)catalog->imports.count);
        KP_PUSH(&catalog->imports, (kp_imported){asset->guid, asset->type});
    }
    bool ok = !numbers.count || import(catalog, &numbers, &(bool){false}, diag);
    add_collections(catalog, &numbers);
    ok = ok && (!numbers.count || import(catalog, &numbers, &(bool){false}, diag));
    free(numbers.items);
    return ok;
}

bool kp_import_again(kp_catalog *catalog, const kp_indices *numbers)
{
    bool has_new_cuts = false;
    kp_diag ignored = {0};
    bool ok = !numbers->count || import(catalog, numbers, &has_new_cuts, &ignored);
    kp_diag_free(&ignored);
    return ok && !has_new_cuts;
}

const kp_imported *kp_import_of(const kp_catalog *catalog, uint32_t asset)
{
    uint32_t number = kp_table_get(&catalog->import_by_guid, catalog->assets.items[asset].guid);
    return number == KP_NONE ? NULL : &catalog->imports.items[number];
}

uint32_t kp_find_collection(const kp_catalog *catalog, const kp_import_need *collection)
{
    return kp_table_get(&catalog->collection_by_guid, collection_key(catalog, collection));
}
