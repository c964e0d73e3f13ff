#include "packager/scan/survey.h"

#include "base/threads.h"
#include "packager/scan/cached.h"
#include "packager/scan/ends.h"

enum { BATCH_FILES = 64 };

typedef struct survey {
    const kp_project *project;
    kp_ledger *ledger;
    kp_indices unknown;
} survey;

/* Each asset's facts are touched by one thread only. */
static void survey_batch(void *context, size_t batch, size_t slot, unsigned worker)
{
    (void)slot, (void)worker;
    const survey *s = context;
    for (size_t i = batch * BATCH_FILES; i < s->unknown.count && i / BATCH_FILES == batch; i++) {
        uint32_t asset = s->unknown.items[i];
        kp_scan scan = {0};
        kp_diag unheard = {0};
        bool is_stock;
        if (kp_scan_ends(s->project, &s->ledger->catalog->assets.items[asset], &scan, &is_stock,
                         &unheard))
            kp_learn_ends(&s->ledger->facts[asset], scan.has_own_footer, is_stock);
        kp_diag_free(&unheard);
        kp_free_scan(&scan);
    }
}

static bool go_on(void *context, size_t batch, size_t slot)
{
    (void)context, (void)batch, (void)slot;
    return true;
}

void kp_survey_ends(const kp_project *project, kp_ledger *ledger, const uint32_t *assets,
                    size_t count)
{
    survey s = {project, ledger};
    kp_diag unheard = {0};
    for (size_t i = 0; i < count && !unheard.errors; i++)
        if (!ledger->catalog->assets.items[assets[i]].piece &&
            kp_claim_if_unknown(ledger, assets[i], &unheard) &&
            !kp_facts_of(ledger, assets[i])->has_ends)
            KP_PUSH(&s.unknown, assets[i]);
    KP_SORT(&s.unknown, kp_compare_indices);
    kp_run_pipeline(&(kp_pipeline){(s.unknown.count + BATCH_FILES - 1) / BATCH_FILES, ledger->jobs,
                                   &s, survey_batch, go_on});
    free(s.unknown.items);
    kp_diag_free(&unheard);
}
