#include "packager/editor/references.h"

#include "base/text.h"
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"

enum { SCANNED_AT_ONCE = 4096 };

void kp_free_reference_index(kp_reference_index *index)
{
    free(index->all.items);
    kp_free_resolver(&index->resolver);
    kp_pool_free(&index->texts);
    *index = (kp_reference_index){0};
}

static const char *keep(kp_reference_index *index, const char *text)
{
    if (!text)
        return NULL;
    uint32_t number = kp_pool_add(&index->texts, text, strlen(text));
    return index->texts.strings.items[number];
}

static void add_references(kp_reference_index *index, uint32_t asset, kp_scan *scan, kp_diag *diag)
{
    const kp_catalog *catalog = index->resolver.catalog;
    kp_scan_asset(catalog, asset, scan, diag);
    KP_EACH (reference, &scan->references) {
        if (reference->kind == KP_URL)
            continue;
        kp_target target =
            kp_resolve_reference(&index->resolver, asset, reference, &scan->arena, diag);
        kp_place place = kp_place_of(catalog, asset, reference);
        bool is_missing = target.asset == KP_NONE && !target.members.count;
        const char *name = target.name ? target.name : target.written;
        KP_PUSH(&index->all,
                (kp_indexed_reference){asset, target.asset, reference->kind == KP_WEAK,
                                       KP_AT(keep(index, place.file), place.line),
                                       is_missing ? keep(index, name) : NULL, target.members});
    }
}

/* A file that cannot be scanned refers to nothing here. A build says what is wrong with it. */
static void make_index(kp_reference_index *index, const kp_catalog *catalog)
{
    *index = (kp_reference_index){true, .resolver = {catalog->project, catalog}};
    kp_scan scan = {0};
    kp_indices batch = {0};
    for (uint32_t next = 0; next < catalog->assets.count;) {
        kp_diag ignored = {0};
        for (batch.count = 0; next < catalog->assets.count && batch.count < SCANNED_AT_ONCE; next++)
            KP_PUSH(&batch, next);
        if (kp_scan_ahead(catalog, batch.items, batch.count, &scan, &ignored))
            KP_EACH (asset, &batch)
                add_references(index, *asset, &scan, &ignored);
        kp_diag_free(&ignored);
    }
    free(batch.items);
    kp_free_scan(&scan);
}

/* A piece also needs what its sheet's record says, but that cannot be taken from the piece. */
static bool is_in_own_record(const kp_view *view, const kp_indexed_reference *reference)
{
    const char *name = view->catalog->assets.items[reference->from].name;
    const kp_stored *record = kp_find_record(&view->workspace.store.assets, kp_asset_record(name));
    bool has_field = false;
    for (size_t i = 0; record && i < record->fields.count; i++)
        has_field |=
            record->fields.items[i].kind == (reference->is_weak ? KP_FIELD_WEAK : KP_FIELD_NEEDS);
    return has_field && !reference->members.count && record->line == reference->place.line &&
           kp_equal_or_null(reference->place.file, KP_KESA_FILE);
}

static void add_item(json_t *list, const kp_view *view, const kp_indexed_reference *reference,
                     uint32_t other)
{
    const char *name =
        other == KP_NONE ? reference->missing : view->catalog->assets.items[other].name;
    json_t *item = json_pack("{so ss sb sb}", "name", kp_json_text(name), "kind",
                             reference->is_weak ? "weak" : "strong", "exists", other != KP_NONE,
                             "is_record", is_in_own_record(view, reference));
    kp_json_push(list, kp_json_with_place(item, reference->place));
}

static bool leads_to(const kp_indexed_reference *reference, uint32_t asset)
{
    const kp_indices *members = &reference->members;
    return reference->to == asset ||
           (members->count &&
            bsearch(&asset, members->items, members->count, sizeof asset, kp_compare_indices));
}

bool kp_answer_references(kp_exchange *x)
{
    kp_view *view = &x->editor->view;
    uint32_t asset = kp_required_asset(x, view->catalog);
    if (asset == KP_NONE)
        return false;
    if (!view->references.is_made)
        make_index(&view->references, view->catalog);
    json_t *needs = json_array(), *needed_by = json_array();
    KP_EACH (reference, &view->references.all) {
        if (leads_to(reference, asset))
            add_item(needed_by, view, reference, reference->from);
        if (reference->from != asset)
            continue;
        KP_EACH (member, &reference->members)
            add_item(needs, view, reference, *member);
        if (!reference->members.count)
            add_item(needs, view, reference, reference->to);
    }
    x->json = json_pack("{so so}", "needs", needs, "needed_by", needed_by);
    return true;
}
