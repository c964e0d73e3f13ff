#include "packager/ship/ship.h"

#include "base/output.h"
#include "packager/read/needs.h"
#include "packager/ship/budget.h"
#include "packager/ship/contents.h"
#include "packager/ship/order.h"
#include "packager/ship/outputs.h"
#include "packager/ship/pages.h"
#include "packager/ship/parts.h"
#include "packager/ship/patch.h"

#include <inttypes.h>

typedef struct base_stack {
    kp_reader reader;
    kp_inventory inventory;
} base_stack;

/* Until a file takes an asset, it counts as one that a base has. */
static void take_stock(kp_shipment *shipment, const kp_ship_request *request,
                       const kp_pack_contents *contents)
{
    kp_inventory *inventory = &shipment->inventory;
    const kp_plan *plan = request->plan;
    kp_packing *packing = &shipment->packing;
    size_t count = plan->catalog->assets.count;
    inventory->contents = *contents;
    if (request->bases.count || plan->sku->split.size || plan->sku->split.parts.count ||
        shipment->images.count)
        inventory->stock = kp_arena_alloc(&inventory->arena, count, sizeof *inventory->stock);
    packing->sizes = kp_alloc(count, sizeof *packing->sizes);
    KP_EACH (entry, &contents->entries) {
        kp_prepared prepared = kp_prepared_of(kp_cache_of(request->plan->catalog->runner), entry);
        if (inventory->stock)
            inventory->stock[entry->asset] = (kp_stock){prepared, .has_name = contents->names};
        packing->sizes[entry->asset] =
            (kp_asset_size){prepared.payload.size, prepared.room, prepared.payload.digest.low,
                            (uint8_t)prepared.type, .file = KP_NONE};
    }
}

static const char *path_of(const kp_laid_file *file, const char *main_path, kp_arena *arena)
{
    uint32_t volume = file->contents.stacking.volume_number;
    const char *path = file->part ? kp_member_path(arena, main_path, file->part) : main_path;
    return volume ? kp_member_path(arena, path, kp_arena_format(arena, "%" PRIu32, volume)) : path;
}

/* From the last to the first, since a file lists the fingerprints of later ones. */
static bool draft_files(kp_shipment *shipment, const kp_ship_request *request, kp_diag *diag)
{
    kp_packing *packing = &shipment->packing;
    kp_payload_source payloads =
        shipment->inventory.stock ? kp_inventory_payloads(&shipment->inventory)
                                  : kp_cached_payloads(kp_cache_of(request->plan->catalog->runner));
    KP_EACH (laid, &shipment->layout)
        KP_PUSH(&shipment->files,
                (kp_pack_file){.path = path_of(laid, request->path, &shipment->packing.arena),
                               .level = request->plan->sku->level});
    for (size_t i = shipment->files.count; i-- > 0;) {
        const kp_laid_file *laid = &shipment->layout.items[i];
        kp_draft *draft = &shipment->files.items[i].draft;
        if (!kp_draft_pack(draft, &laid->contents, payloads, diag))
            return false;
        if (laid->listed_at)
            *laid->listed_at = kp_draft_fingerprint(draft);
        KP_EACH (entry, &laid->contents.entries)
            packing->sizes[entry->asset].file = (uint32_t)i;
    }
    kp_follow_pages(packing, &shipment->images, request->plan);
    KP_EACH (file, &shipment->files)
        KP_PUSH(&packing->files,
                (kp_packed_file){file->path, file->draft.size, file->draft.data_offset});
    return true;
}

static void forget_files(kp_shipment *shipment)
{
    kp_free_packing(&shipment->packing);
    kp_free_pack_files(&shipment->files);
    free(shipment->layout.items);
    shipment->layout = (kp_layout){0};
    kp_free_inventory(&shipment->inventory);
}

static bool arrange(kp_shipment *shipment, const kp_ship_request *request,
                    const kp_pack_contents *contents, const base_stack *base, kp_diag *diag)
{
    const kp_sku *sku = request->plan->sku;
    kp_inventory *inventory = &shipment->inventory;
    forget_files(shipment);
    kp_return_free_memory();
    take_stock(shipment, request, contents);
    if (!kp_assign_parts(inventory, request->plan, diag) ||
        !kp_add_pages(inventory, request->plan->catalog->assets.count, &shipment->packing,
                      &shipment->images, request->plan,
                      request->bases.count && !sku->patch ? &base->inventory : NULL, diag))
        return false;
    if (shipment->is_trial && (request->bases.count || sku->split.size || sku->split.parts.count))
        return true;
    const uint32_t *ranks = request->order ? kp_rank_assets(inventory, request->order) : NULL;
    if (request->bases.count)
        kp_narrow_to_patch(inventory, &base->inventory, &base->reader,
                           sku->patch ? KEA_PACK_PATCH : KEA_PACK_ADDON);
    if (request->bases.count && !sku->patch)
        kp_list_taken_roots(inventory, request->plan);
    if (!kp_lay_out(&shipment->layout, inventory, sku->split.size, sku->split.place, diag))
        return false;
    if (ranks)
        kp_sort_by_rank(&shipment->layout, ranks, &inventory->arena);
    return draft_files(shipment, request, diag) &&
           kp_check_outputs(&shipment->files, &request->bases, diag);
}

static bool fits_budgets(kp_shipment *shipment, const kp_plan *plan, kp_diag *diag)
{
    size_t errors = diag->errors;
    shipment->packing.is_over_budget = kp_exceeds_budgets(plan, &shipment->packing, diag);
    return diag->errors == errors;
}

/* Two runs must not each replace some files of a split pack. An output that is never committed
 * serves as their lock; if it cannot be opened, the real ones will say why. */
static bool replace_files(kp_shipment *shipment, const kp_ship_request *request, kp_diag *diag)
{
    const kp_plan *plan = request->plan;
    kp_output lock = {.descriptor = -1};
    kp_diag ignored = {0};
    if (plan->sku->split.size || plan->sku->split.parts.count)
        kp_output_open(&lock, kp_arena_format(&shipment->arena, "%s.turn", request->path),
                       &ignored);
    bool ok = kp_write_packs(&shipment->files, plan->catalog->runner, diag) &&
              kp_remove_old_members(&shipment->files, diag);
    kp_output_abandon(&lock);
    kp_diag_free(&ignored);
    return ok;
}

static bool write_files(kp_shipment *shipment, const kp_ship_request *request,
                        const base_stack *base, kp_diag *diag)
{
    const kp_plan *plan = request->plan;
    kp_pack_contents contents = kp_plan_contents(plan, &shipment->arena);
    size_t errors = diag->errors;
    if (!kp_select_images(&shipment->images, plan, diag) ||
        !kp_measure_images(&shipment->images, plan, diag))
        return false;
    kp_mark_atlas_images(&contents, &shipment->images);
    /* Each try finds all the damage that one file suffers from, or meets another run's pruning. */
    for (size_t tries = 0; tries <= shipment->files.count + 2; tries++) {
        if (kp_prepare_payloads(&contents, plan->catalog, plan->sku->compression, plan->sku->level,
                                diag) &&
            arrange(shipment, request, &contents, base, diag) &&
            (shipment->is_trial ||
             (fits_budgets(shipment, plan, diag) && replace_files(shipment, request, diag))))
            return true;
        if (diag->errors > errors)
            return false;
    }
    kp_fail(diag, KP_NOWHERE, "the cache keeps losing what was just put in it");
    return kp_cure(diag, "check its disk, or name another folder in " KP_CACHE_VARIABLE);
}

void kp_warn_of_replacing(const kp_ship_request *request, kp_diag *diag)
{
    kea_pack_kind kind;
    if (!request->bases.count || !kp_peek_kind(request->path, &kind) || kind != KEA_PACK_WHOLE ||
        kp_is_one_of_files(request->path, &request->bases))
        return;
    kp_warn(diag, KP_IN(request->path), "%s takes the place of this whole pack",
            request->plan->sku->patch ? "a patch" : "an add-on");
    kp_cure(diag, "where that is meant, remove the pack first");
}

static bool ship(kp_shipment *shipment, const kp_ship_request *request, kp_diag *diag)
{
    base_stack base = {0};
    bool ok =
        !request->bases.count || (kp_reader_open_stack(&base.reader, &request->bases, true, diag) &&
                                  kp_check_stack(&base.reader, diag) &&
                                  kp_take_inventory(&base.inventory, &base.reader, diag));
    ok = ok && write_files(shipment, request, &base, diag);
    KP_EACH (file, &shipment->files)
        kp_index_free(&file->draft.index);
    kp_free_inventory(&base.inventory);
    kp_reader_close(&base.reader);
    return ok;
}

bool kp_ship(kp_shipment *shipment, const kp_ship_request *request, kp_diag *diag)
{
    *shipment = (kp_shipment){0};
    return ship(shipment, request, diag);
}

bool kp_try_shipping(kp_shipment *shipment, const kp_ship_request *request, kp_diag *diag)
{
    *shipment = (kp_shipment){.is_trial = true};
    return ship(shipment, request, diag);
}

void kp_free_shipment(kp_shipment *shipment)
{
    forget_files(shipment);
    free(shipment->images.items);
    kp_arena_free(&shipment->arena);
}
