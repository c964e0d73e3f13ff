#include "packager/scan/ahead.h"

#include "packager/action/facts.h"
#include "packager/action/scripts.h"
#include "packager/catalog/select.h"
#include "packager/scan/lines.h"
#include "packager/scan/notes.h"
#include "packager/scan/questions.h"
#include "packager/scan/survey.h"

/* Lua takes longer over a byte than a compressor does, and has a cost for each call. */
enum { COST_OF_A_CALL = 4096, COST_OF_A_BYTE = 4 };

void kp_keep_trouble(kp_scanned *entry, kp_diag *trouble)
{
    if (!trouble->errors) {
        kp_diag_free(trouble);
        return;
    }
    entry->trouble = kp_alloc(1, sizeof *trouble);
    *entry->trouble = *trouble;
    entry->scanner_count = 0;
}

static void choose_scanners(const kp_scan *scan, kp_scanned *entry)
{
    kp_scans_ahead *ahead = scan->ahead;
    const kp_catalog *catalog = ahead->catalog;
    const kp_asset *asset = &catalog->assets.items[entry->asset];
    kp_diag trouble = {0};
    entry->first_scanner = (uint32_t)ahead->scanners.count;
    if (entry->marks & KP_SUGGESTS_STOCK && asset->is_scanned &&
        (scan->takes_sources || !kp_is_cooked_type(asset->type)))
        KP_PUSH(&ahead->scanners, KP_STOCK_SCANNERS);
    kp_shortlist list = kp_shortlist_asset(catalog, catalog->project->scanner_index,
                                           catalog->project->scanners.count, entry->asset);
    if (entry->file->product)
        kp_shortlist_name(&list, entry->file->name);
    for (size_t position = 0; position < list.count; position++) {
        size_t i = kp_shortlisted(&list, position);
        if (kp_picks_file(catalog, &catalog->project->scanners.items[i].selection, entry->asset,
                          entry->file->name, &trouble)) {
            KP_PUSH(&ahead->scanners, i);
            entry->has_own_scanner = true;
        }
    }
    kp_free_shortlist(&list);
    entry->scanner_count = (uint32_t)ahead->scanners.count - entry->first_scanner;
    if (entry->scanner_count)
        kp_check_scanned_size(entry->file, &trouble);
    kp_keep_trouble(entry, &trouble);
}

static const kp_source *file_to_scan(const kp_catalog *catalog, const kp_scan *scan, uint32_t index)
{
    const kp_asset *asset = &catalog->assets.items[index];
    if (asset->piece)
        return NULL;
    return asset->cook && scan->file_of && !scan->takes_sources
               ? scan->file_of(scan->context, index)
               : asset->source;
}

typedef struct scanning {
    const kp_scan *scan;
    bool in_order;
    kp_digest tools;
} scanning;

static bool runs_in_order(const kp_scan *scan, const kp_scanned *entry)
{
    return scan->keeps_state && entry->has_own_scanner;
}

static bool describe(void *context, size_t number, kp_action *action)
{
    const scanning *s = context;
    const kp_scans_ahead *ahead = s->scan->ahead;
    const kp_scanned *entry = &ahead->entries.items[number];
    if (!entry->scanner_count || runs_in_order(s->scan, entry) != s->in_order)
        return false;
    const kp_asset *asset = &ahead->catalog->assets.items[entry->asset];
    *action = (kp_action){entry->file,
                          entry->file->name,
                          s->tools,
                          kp_script_settings(ahead->catalog->project),
                          .cost = COST_OF_A_CALL + COST_OF_A_BYTE * entry->file->stamp.size,
                          .reason = "the project's Lua, a record or a -D variable has changed"};
    kp_digest_add(&action->settings, ahead->scanners.items + entry->first_scanner,
                  entry->scanner_count * sizeof *ahead->scanners.items);
    kp_digest_script_input(&action->settings, ahead->catalog, asset);
    if (entry->file->product)
        kp_digest_add_string(&action->settings, entry->file->name);
    return true;
}

static kp_outcome run_scanners(kp_call *call, kp_diag *diag)
{
    const kp_scans_ahead *ahead = ((const scanning *)call->context)->scan->ahead;
    const kp_scanned *entry = &ahead->entries.items[call->number];
    const kp_buffer *bytes = kp_source_bytes(call, diag);
    if (!bytes)
        return KP_FAILED;
    kp_asking asking = {ahead->catalog, entry->asset, call,
                        ((const scanning *)call->context)->scan->headers};
    kp_script_files files = kp_files_for(&asking);
    kp_script_input input = kp_script_input_of(&ahead->catalog->assets.items[entry->asset], bytes);
    input.name = entry->file->name;
    input.is_cooked = entry->file->product != NULL;
    input.files = &files;
    kp_arena arena = {0};
    kp_references found = {0};
    kp_outcome outcome = KP_SUCCEEDED;
    for (size_t i = 0; outcome == KP_SUCCEEDED && i < entry->scanner_count; i++) {
        size_t first = found.count, scanner = ahead->scanners.items[entry->first_scanner + i];
        outcome = kp_outcome_of(kp_run_scanner(ahead->catalog->project, kp_script_runner_of(call),
                                               scanner, &input, &arena, &found, diag));
        if (found.count > first)
            kp_fill_in_lines(bytes, found.items + first, found.count - first);
    }
    /* The lines of an output are not those of its source, which messages name. */
    KP_EACH (reference, &found)
        if (entry->file->product && !reference->within)
            reference->place.line = 0;
    kp_put_references(&call->note, &found);
    free(found.items);
    kp_arena_free(&arena);
    kp_free_asking(&asking);
    return outcome;
}

static kp_digest answer(void *context, size_t number, kp_question question)
{
    const kp_scan *scan = ((const scanning *)context)->scan;
    return kp_answer_scanner(scan->ahead->catalog, scan->headers,
                             scan->ahead->entries.items[number].asset, question);
}

static bool run_batch(kp_scan *scan, bool in_order, kp_diag *diag)
{
    kp_scans_ahead *ahead = scan->ahead;
    kp_results *results = in_order ? &ahead->ordered_results : &ahead->results;
    kp_batch batch = {"scan",
                      KP_SCANNING,
                      "scanning",
                      .in_order = in_order ? KP_KEEPS_STATE : NULL,
                      .count = ahead->entries.count,
                      .context = &(scanning){scan, in_order, scan->tools},
                      .describe = describe,
                      .run = run_scanners,
                      .answer = answer};
    kp_free_results(results);
    return kp_run_actions(ahead->catalog->runner, &batch, results, diag);
}

/* No call before these has changed anything, so starting here gives what one interpreter would. */
static bool begin_keeping_state(kp_scan *scan, kp_diag *diag)
{
    scan->keeps_state = true;
    return kp_restore_script_state(scan->ahead->catalog, diag);
}

static bool run_batches(kp_scan *scan, kp_diag *diag)
{
    if (!scan->keeps_state && scan->ahead->catalog->ordered_tags.count &&
        !begin_keeping_state(scan, diag))
        return false;
    if (!run_batch(scan, false, diag))
        return false;
    if (scan->ahead->results.needs_order &&
        !(begin_keeping_state(scan, diag) && run_batch(scan, false, diag)))
        return false;
    return !scan->keeps_state || run_batch(scan, true, diag);
}

bool kp_scan_ahead(const kp_catalog *catalog, const uint32_t *assets, size_t count, kp_scan *scan,
                   kp_diag *diag)
{
    if (!scan->ahead) {
        scan->tools = kp_script_tools();
        scan->headers = kp_new_headers(catalog);
    }
    kp_free_scans_ahead(scan->ahead);
    kp_scans_ahead *ahead = scan->ahead = kp_alloc(1, sizeof *ahead);
    ahead->catalog = catalog;
    for (size_t i = 0; i < count; i++)
        KP_PUSH(&ahead->entries,
                (kp_scanned){assets[i], .file = file_to_scan(catalog, scan, assets[i])});
    bool ok = kp_survey_ends(ahead, diag);
    KP_EACH (entry, &ahead->entries)
        if (ok && entry->file && !entry->trouble && !(entry->marks & KP_HAS_FOOTER))
            choose_scanners(scan, entry);
    ok = ok && (!ahead->scanners.count || run_batches(scan, diag));
    ahead->taken = ok ? 0 : ahead->entries.count;
    return ok;
}

kp_result kp_scanners_result(const kp_scan *scan, size_t entry)
{
    const kp_scans_ahead *ahead = scan->ahead;
    bool in_order = runs_in_order(scan, &ahead->entries.items[entry]);
    return kp_result_of(in_order ? &ahead->ordered_results : &ahead->results, entry);
}

void kp_free_scans_ahead(kp_scans_ahead *ahead)
{
    if (!ahead)
        return;
    KP_EACH (entry, &ahead->entries) {
        if (entry->trouble)
            kp_diag_free(entry->trouble);
        free(entry->trouble);
    }
    free(ahead->entries.items);
    free(ahead->scanners.items);
    kp_free_results(&ahead->results);
    kp_free_results(&ahead->ordered_results);
    free(ahead);
}
