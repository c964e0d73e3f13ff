#include "packager/workspace/result.h"

#include "packager/formats/json.h"
#include "packager/plan/sources.h"

static json_t *holes_as_json(const kp_plan *plan)
{
    json_t *holes = json_array();
    KP_EACH (gap, &plan->gaps) {
        const char *from =
            gap->from == KP_NONE ? NULL : plan->catalog->assets.items[gap->from].name;
        const char *root = gap->root.live ? "code" : gap->root.supported ? "supports" : "keep";
        json_array_append_new(
            holes, json_pack("{so so ss so so}", "name",
                             kp_json_text(gap->name ? gap->name : gap->written), "written",
                             kp_json_text(gap->written), "reason",
                             gap->kind == KP_GAP_OMITTED ? "omit" : "allow_missing", "from",
                             kp_json_text(from), "root", kp_json_text(from ? NULL : root)));
    }
    return holes;
}

static json_t *files_as_json(const kp_shipment *shipment)
{
    json_t *files = json_array();
    for (size_t i = 0; i < shipment->files.count; i++) {
        const kp_pack_file *file = &shipment->files.items[i];
        const kp_laid_file *laid = &shipment->layout.items[i];
        json_array_append_new(files,
                              json_pack("{so so sI sI sb}", "path", kp_json_text(file->path),
                                        "part", kp_json_text(laid->part), "assets",
                                        (json_int_t)laid->contents.entries.count, "bytes",
                                        (json_int_t)file->draft.size, "changed", file->changed));
    }
    return files;
}

static json_t *pages_as_json(const kp_packing *packing)
{
    json_t *pages = json_array();
    KP_EACH (page, &packing->pages)
        json_array_append_new(pages,
                              json_pack("{so si si sI}", "name", kp_json_text(page->name), "width",
                                        (int)page->width, "height", (int)page->height, "stored",
                                        (json_int_t)page->stored));
    return pages;
}

static bool still_ships(const kp_plan *plan, const kp_packing *packing, uint64_t guid)
{
    uint32_t asset = kp_table_get(&plan->catalog->asset_by_guid, guid);
    if (asset != KP_NONE)
        return kp_ships(plan, asset);
    KP_EACH (page, &packing->pages)
        if (kea_name_guid(page->name) == guid)
            return true;
    return false;
}

static json_t *stacking_as_json(const kp_ship_request *request, const kp_shipment *shipment)
{
    static const char *const kinds[] = {
        [KEA_PACK_WHOLE] = "whole", [KEA_PACK_ADDON] = "add-on", [KEA_PACK_PATCH] = "patch"};
    const kp_pack_contents *contents = &shipment->inventory.contents;
    const kp_plan *plan = request->plan;
    json_t *bases = json_array();
    KP_EACH (path, &request->bases)
        json_array_append_new(bases, kp_json_text(*path));
    json_int_t removed = 0;
    KP_EACH (guid, &contents->stacking.removed)
        removed += !still_ships(plan, &shipment->packing, *guid);
    return json_pack("{ss so sI sI}", "kind", kinds[contents->stacking.kind], "bases", bases,
                     "written_assets", (json_int_t)contents->entries.count, "removed_assets",
                     removed);
}

json_t *kp_pack_result(const kp_ship_request *request, const kp_shipment *shipment)
{
    const kp_plan *plan = request->plan;
    kp_plan_totals totals = kp_total_plan(plan);
    totals.assets += shipment->packing.pages.count;
    uint64_t size = 0;
    bool changed = false;
    KP_EACH (file, &shipment->files) {
        size += file->draft.size;
        changed |= file->changed;
    }
    json_t *result = json_pack(
        "{so so sb sI sI sI sI sI so so}", "sku", kp_json_text(plan->sku->name), "path",
        kp_json_text(request->path), "changed", changed, "assets", (json_int_t)totals.assets,
        "source_bytes", (json_int_t)totals.bytes, "pack_bytes", (json_int_t)size, "left_out_assets",
        (json_int_t)totals.left_out_assets, "left_out_bytes", (json_int_t)totals.left_out_bytes,
        "holes", holes_as_json(plan), "files", files_as_json(shipment));
    json_object_set_new(result, "pages", pages_as_json(&shipment->packing));
    json_object_update_new(result, stacking_as_json(request, shipment));
    return result;
}

json_t *kp_repeated_pack_result(const json_t *result)
{
    json_t *copy = json_deep_copy(result), *files = json_object_get(copy, "files");
    json_object_set_new(copy, "changed", json_false());
    for (size_t i = 0; i < json_array_size(files); i++)
        json_object_set_new(json_array_get(files, i), "changed", json_false());
    return copy;
}
