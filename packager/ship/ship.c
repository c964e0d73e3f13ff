#include "packager/ship/ship.h"

#include "base/output.h"
#include "packager/plan/contents.h"
#include "packager/ship/budget.h"
#include "packager/ship/outputs.h"
#include "packager/ship/parts.h"
#include "packager/ship/patch.h"

#include <inttypes.h>

typedef struct base_stack {
    kp_reader reader;
    kp_inventory inventory;
} base_stack;

/* Until a file takes an asset, it counts as one that a base has. */
static void take_stock(kp_shipment *shipment, const kp_pack_contents *contents)
{
    kp_inventory *inventory = &shipment->inventory;
    kp_plan *plan = shipment->plan;
    size_t count = plan->catalog->assets.count;
    inventory->contents = *contents;
    if (shipment->bases.count || plan->sku->split.size || plan->sku->split.parts.count)
        inventory->stock = kp_arena_alloc(&inventory->arena, count, sizeof *inventory->stock);
    free(plan->weights);
    plan->weights = kp_alloc(count, sizeof *plan->weights);
    KP_EACH (entry, &contents->entries) {
        kp_prepared prepared = kp_prepared_of(plan->ledger->cache, entry);
        if (inventory->stock)
            inventory->stock[entry->asset] = (kp_stock){prepared, .has_name = contents->names};
        plan->weights[entry->asset] =
            (kp_weight){prepared.payload.size, prepared.room, prepared.payload.digest.low,
                        prepared.type, KP_NONE};
    }
}

static const char *path_of(kp_shipment *shipment, const kp_laid_file *file)
{
    kp_arena *arena = &shipment->plan->arena;
    uint32_t volume = file->contents.stacking.volume_number;
    const char *path =
        file->part ? kp_member_path(arena, shipment->path, file->part) : shipment->path;
    return volume ? kp_member_path(arena, path, kp_arena_format(arena, "%" PRIu32, volume)) : path;
}

/* From the last to the first, since a file lists the fingerprints of later ones. */
static bool draft_files(kp_shipment *shipment, kp_diag *diag)
{
    kp_plan *plan = shipment->plan;
    KP_EACH (laid, &shipment->layout)
        KP_PUSH(&shipment->files, (kp_pack_file){.path = path_of(shipment, laid)});
    for (size_t i = shipment->files.count; i-- > 0;) {
        const kp_laid_file *laid = &shipment->layout.items[i];
        kp_draft *draft = &shipment->files.items[i].draft;
        if (!kp_draft_pack(draft, &laid->contents, kp_cached_payloads(plan->ledger->cache), diag))
            return false;
        if (laid->listed_at)
            *laid->listed_at = kp_draft_fingerprint(draft);
        KP_EACH (entry, &laid->contents.entries)
            plan->weights[entry->asset].file = (uint32_t)i;
    }
    plan->files.count = 0;
    KP_EACH (file, &shipment->files)
        KP_PUSH(&plan->files,
                (kp_packed_file){file->path, file->draft.size, file->draft.data_offset});
    return true;
}

static bool arrange(kp_shipment *shipment, const kp_pack_contents *contents, const base_stack *base,
                    kp_diag *diag)
{
    const kp_sku *sku = shipment->plan->sku;
    kp_inventory *inventory = &shipment->inventory;
    kp_free_shipment(shipment);
    kp_return_free_memory();
    take_stock(shipment, contents);
    if (!kp_assign_parts(inventory, shipment->plan, diag))
        return false;
    if (shipment->bases.count)
        kp_narrow_to_patch(inventory, &base->inventory, &base->reader,
                           sku->patch ? KEA_PACK_PATCH : KEA_PACK_ADDON);
    return kp_lay_out(&shipment->layout, inventory, sku->split.size, sku->split.place, diag) &&
           draft_files(shipment, diag) &&
           kp_check_outputs(&shipment->files, &shipment->bases, diag);
}

/* Two runs must not each replace some files of a split pack. An output that is never committed
 * serves as their lock; if it cannot be opened, the real ones will say why. */
static bool replace_files(kp_shipment *shipment, kp_diag *diag)
{
    kp_plan *plan = shipment->plan;
    kp_output turn = {.descriptor = -1};
    kp_diag ignored = {0};
    if (plan->sku->split.size || plan->sku->split.parts.count)
        kp_output_open(&turn, kp_arena_format(&plan->arena, "%s.turn", shipment->path), &ignored);
    bool ok = kp_write_packs(&shipment->files, plan->ledger, diag) &&
              kp_remove_old_members(&shipment->files, diag);
    kp_output_abandon(&turn);
    kp_diag_free(&ignored);
    return ok;
}

static bool write_files(kp_shipment *shipment, const base_stack *base, kp_diag *diag)
{
    kp_plan *plan = shipment->plan;
    kp_pack_contents contents = kp_plan_contents(plan);
    kp_pack_options options = {plan->sku->compression, plan->progress};
    size_t errors = diag->errors;
    /* Each try finds all the damage that one file suffers from, or meets another run's pruning. */
    for (size_t tries = 0; tries <= shipment->files.count + 2; tries++) {
        if (kp_prepare_payloads(&contents, &options, plan->ledger, diag) &&
            arrange(shipment, &contents, base, diag) && kp_check_budgets(plan, diag) &&
            replace_files(shipment, diag))
            return true;
        if (diag->errors > errors)
            return false;
    }
    kp_fail(diag, KP_NOWHERE, "the cache keeps losing what was just put in it");
    return kp_cure(diag, "check its disk, or name another folder in " KP_CACHE_VARIABLE);
}

void kp_review_shipment(const kp_shipment *shipment, kp_diag *diag)
{
    kea_pack_kind kind;
    if (!shipment->bases.count || !kp_peek_kind(shipment->path, &kind) || kind != KEA_PACK_WHOLE ||
        kp_is_one_of_files(shipment->path, &shipment->bases))
        return;
    kp_warn(diag, KP_IN(shipment->path), "%s takes the place of this whole pack",
            shipment->plan->sku->patch ? "a patch" : "an add-on");
    kp_cure(diag, "where that is meant, remove the pack first");
}

bool kp_ship(kp_shipment *shipment, kp_diag *diag)
{
    base_stack base = {0};
    bool ok = !shipment->bases.count ||
              (kp_reader_open_stack(&base.reader, &shipment->bases, true, diag) &&
               kp_take_inventory(&base.inventory, &base.reader, diag));
    ok = ok && write_files(shipment, &base, diag);
    KP_EACH (file, &shipment->files)
        kp_index_free(&file->draft.index);
    kp_free_inventory(&base.inventory);
    kp_reader_close(&base.reader);
    return ok;
}

void kp_free_shipment(kp_shipment *shipment)
{
    kp_free_pack_files(&shipment->files);
    free(shipment->layout.items);
    shipment->layout = (kp_layout){0};
    kp_free_inventory(&shipment->inventory);
}
