#include "packager/scan/scan.h"

#include "packager/catalog/select.h"
#include "packager/scan/built.h"
#include "packager/scan/cached.h"
#include "packager/scan/ends.h"
#include "packager/scan/lines.h"

typedef KP_ARRAY(size_t) scanner_list;

static bool run_scanners(kp_inquiry *q, const void *context, kp_diag *diag)
{
    const scanner_list *scanners = context;
    kp_references *out = &q->scan->references;
    kp_script_files files;
    kp_script_input input;
    if (!kp_read_scanned(q, &files, &input, diag))
        return false;
    KP_EACH (scanner, scanners) {
        size_t first = out->count;
        kp_script_outcome outcome = KP_SCRIPT_KEEPS_STATE;
        while (outcome == KP_SCRIPT_KEEPS_STATE)
            outcome = kp_run_scanner(q->project, kp_serial_runner(q->project), *scanner, &input,
                                     &q->scan->arena, out, diag);
        if (outcome != KP_SCRIPT_DONE)
            return false;
        if (out->count > first)
            kp_fill_in_lines(&q->bytes, out->items + first, out->count - first);
    }
    return true;
}

static bool scan_ends(const kp_inquiry *q, bool *is_stock, kp_diag *diag)
{
    kp_ledger *ledger = q->scan->ledger;
    if (!kp_claim_if_unknown(ledger, q->index, diag))
        return false;
    kp_facts *facts = ledger ? kp_facts_of(ledger, q->index) : &(kp_facts){0};
    *is_stock = facts->suggests_stock;
    if (facts->has_ends && !facts->has_own_footer)
        return true;
    if (!kp_scan_ends(q->project, &q->catalog->assets.items[q->index], q->scan, is_stock, diag))
        return false;
    kp_learn_ends(facts, q->scan->has_own_footer, *is_stock);
    return true;
}

static bool scan_file(kp_inquiry *q, kp_diag *diag)
{
    const kp_asset *asset = &q->catalog->assets.items[q->index];
    bool is_stock;
    if (!scan_ends(q, &is_stock, diag))
        return false;
    if (q->scan->has_own_footer)
        return true;
    scanner_list scanners = {0};
    kp_scan_job job = {.run = run_scanners, .context = &scanners};
    if (is_stock && asset->is_scanned && !kp_is_cooked_type(asset->type))
        KP_PUSH(&scanners, KP_STOCK_SCANNERS);
    for (size_t i = 0; i < q->project->scanners.count; i++) {
        if (!kp_picked_by(q->catalog, &q->project->scanners.items[i].selection, q->index, diag))
            continue;
        KP_PUSH(&scanners, i);
        q->runs_scripts = true;
    }
    if (!scanners.count)
        return true;
    job.settings = q->project->lua_digest;
    kp_digest_add(&job.settings, scanners.items, scanners.count * sizeof *scanners.items);
    bool ok = kp_scan_or_recall(q, &job, diag);
    free(scanners.items);
    return ok;
}

bool kp_scan_asset(kp_project *project, const kp_catalog *catalog, uint32_t index, kp_scan *scan,
                   kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[index];
    kp_arena_free(&scan->arena);
    scan->references.count = scan->opened.count = scan->found.count = 0;
    scan->has_own_footer = false;
    KP_EACH (rule, &asset->rules)
        KP_EACH (reference, &project->rules.items[*rule].references)
            KP_PUSH(&scan->references, *reference);

    kp_inquiry inquiry = {project, catalog, index, scan};
    bool ok = kp_scan_cooked(&inquiry, diag) && (asset->piece || scan_file(&inquiry, diag));
    kp_free_inquiry(&inquiry);
    return ok;
}

void kp_free_scan(kp_scan *scan)
{
    free(scan->references.items);
    free(scan->opened.items);
    free(scan->found.items);
    kp_arena_free(&scan->arena);
    *scan = (kp_scan){0};
}
