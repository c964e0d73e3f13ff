#include "packager/ship/ship.h"

#include "packager/plan/contents.h"
#include "packager/ship/budget.h"

static void weigh(kp_plan *plan, const kp_pack_contents *contents)
{
    free(plan->weights);
    plan->weights = kp_alloc(plan->catalog->assets.count, sizeof *plan->weights);
    KP_EACH (entry, &contents->entries) {
        kp_prepared prepared = kp_prepared_of(plan->ledger->cache, entry);
        plan->weights[entry->asset] = (kp_weight){prepared.payload.size, prepared.room,
                                                  prepared.payload.digest.low, prepared.type};
    }
}

static bool draft_files(kp_shipment *shipment, const kp_pack_contents *contents, kp_diag *diag)
{
    kp_plan *plan = shipment->plan;
    kp_free_pack_files(&shipment->files);
    weigh(plan, contents);
    KP_PUSH(&shipment->files, (kp_pack_file){.path = shipment->path});
    if (!kp_draft_pack(&shipment->files.items[0].draft, contents, plan->ledger->cache, diag))
        return false;
    plan->files.count = 0;
    KP_EACH (file, &shipment->files)
        KP_PUSH(&plan->files,
                (kp_packed_file){file->path, file->draft.size, file->draft.data_offset});
    return true;
}

bool kp_ship(kp_shipment *shipment, kp_diag *diag)
{
    kp_plan *plan = shipment->plan;
    kp_pack_contents contents = kp_plan_contents(plan);
    kp_pack_options options = {plan->sku->compression, shipment->jobs, plan->progress};
    size_t errors = diag->errors;
    /* Each try finds all the damage that one file suffers from, or meets another run's pruning. */
    for (size_t tries = 0; tries <= shipment->files.count + 2; tries++) {
        if (kp_prepare_payloads(&contents, &options, plan->ledger, diag) &&
            draft_files(shipment, &contents, diag) && kp_check_budgets(plan, diag) &&
            kp_write_packs(&shipment->files, plan->ledger, diag))
            return true;
        if (diag->errors > errors)
            return false;
    }
    kp_fail(diag, KP_NOWHERE, "the cache keeps losing what was just put in it");
    return kp_cure(diag, "check its disk, or name another folder in " KP_CACHE_VARIABLE);
}
