#include "packager/scan/ahead.h"

#include "base/threads.h"
#include "packager/action/facts.h"
#include "packager/action/scripts.h"
#include "packager/catalog/select.h"
#include "packager/scan/ends.h"
#include "packager/scan/lines.h"
#include "packager/scan/notes.h"
#include "packager/scan/questions.h"

enum { FILES_AT_A_TIME = 64 };

/* Lua takes longer over a byte than a compressor does, and has a cost for each call. */
enum { COST_OF_A_CALL = 4096, COST_OF_A_BYTE = 4 };

static bool look_at_ends(const kp_catalog *catalog, const kp_asset *asset, kp_diag *diag)
{
    kp_scan scan = {0};
    bool is_stock, ok = kp_scan_ends(catalog->project, asset->source, &scan, &is_stock, diag);
    if (ok)
        kp_add_marks(catalog->runner, asset->source,
                     KP_ENDS_SEEN | (scan.has_own_footer ? KP_HAS_FOOTER : 0u) |
                         (is_stock ? KP_SUGGESTS_STOCK : 0u));
    kp_free_scan(&scan);
    return ok;
}

typedef struct survey {
    const kp_catalog *catalog;
    kp_indices assets;
} survey;

/* A file that gives trouble is looked at again later, to keep its error. */
static bool survey_some(void *context, size_t item, unsigned worker)
{
    (void)worker;
    const survey *s = context;
    kp_diag ignored = {0};
    for (size_t i = item * FILES_AT_A_TIME; i < s->assets.count && i / FILES_AT_A_TIME == item; i++)
        look_at_ends(s->catalog, &s->catalog->assets.items[s->assets.items[i]], &ignored);
    kp_diag_free(&ignored);
    return !kp_is_cancelled(kp_options_of(s->catalog->runner)->progress);
}

static void survey_ends(const kp_catalog *catalog, const uint32_t *assets, size_t count)
{
    survey s = {catalog};
    for (size_t i = 0; i < count; i++) {
        const kp_asset *asset = &catalog->assets.items[assets[i]];
        if (!asset->piece && !(kp_marks_of(catalog->runner, asset->source) & KP_ENDS_SEEN))
            KP_PUSH(&s.assets, assets[i]);
    }
    KP_SORT(&s.assets, kp_compare_indices);
    kp_for_each((s.assets.count + FILES_AT_A_TIME - 1) / FILES_AT_A_TIME,
                kp_options_of(catalog->runner)->jobs, survey_some, &s);
    free(s.assets.items);
}

static bool choose_scanners(kp_scans_ahead *ahead, kp_scanned *entry, kp_diag *diag)
{
    const kp_catalog *catalog = ahead->catalog;
    const kp_asset *asset = &catalog->assets.items[entry->asset];
    unsigned marks = kp_marks_of(catalog->runner, asset->source);
    if (!(marks & KP_ENDS_SEEN)) {
        if (!look_at_ends(catalog, asset, diag))
            return false;
        marks = kp_marks_of(catalog->runner, asset->source);
    }
    entry->has_footer = marks & KP_HAS_FOOTER;
    if (entry->has_footer)
        return true;
    if (marks & KP_SUGGESTS_STOCK && asset->is_scanned && !kp_is_cooked_type(asset->type))
        KP_PUSH(&ahead->scanners, KP_STOCK_SCANNERS);
    for (size_t i = 0; i < catalog->project->scanners.count; i++) {
        if (kp_picked_by(catalog, &catalog->project->scanners.items[i].selection, entry->asset,
                         diag)) {
            KP_PUSH(&ahead->scanners, i);
            entry->has_own_scanner = true;
        }
    }
    entry->scanner_count = (uint32_t)ahead->scanners.count - entry->first_scanner;
    return !diag->errors && (!entry->scanner_count || kp_check_scanned_size(asset, diag));
}

static void add_entry(kp_scans_ahead *ahead, uint32_t asset)
{
    kp_scanned entry = {asset, (uint32_t)ahead->scanners.count};
    kp_diag trouble = {0};
    if (!ahead->catalog->assets.items[asset].piece && !choose_scanners(ahead, &entry, &trouble)) {
        entry = (kp_scanned){asset, .trouble = kp_alloc(1, sizeof trouble)};
        *entry.trouble = trouble;
    }
    KP_PUSH(&ahead->entries, entry);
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
    *action = (kp_action){asset->source,
                          asset->name,
                          s->tools,
                          kp_script_settings(ahead->catalog->project),
                          .cost = COST_OF_A_CALL + COST_OF_A_BYTE * asset->source->stamp.size,
                          .reason = "the project's Lua, a record or a -D variable has changed"};
    kp_digest_add(&action->settings, ahead->scanners.items + entry->first_scanner,
                  entry->scanner_count * sizeof *ahead->scanners.items);
    kp_digest_script_input(&action->settings, ahead->catalog, asset);
    return true;
}

static kp_outcome run_scanners(kp_call *call, kp_diag *diag)
{
    const kp_scans_ahead *ahead = ((const scanning *)call->context)->scan->ahead;
    const kp_scanned *entry = &ahead->entries.items[call->number];
    const kp_buffer *bytes = kp_source_bytes(call, diag);
    if (!bytes)
        return KP_FAILED;
    kp_asking asking = {ahead->catalog, entry->asset, call};
    kp_script_files files = kp_files_for(&asking);
    kp_script_input input = kp_script_input_of(&ahead->catalog->assets.items[entry->asset], bytes);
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
    kp_put_references(&call->note, &found);
    free(found.items);
    kp_arena_free(&arena);
    kp_free_asking(&asking);
    return outcome;
}

static kp_digest answer(void *context, size_t number, kp_question question)
{
    const kp_scans_ahead *ahead = ((const scanning *)context)->scan->ahead;
    return kp_answer_scanner(ahead->catalog, ahead->entries.items[number].asset, question);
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
    if (!scan->ahead)
        scan->tools = kp_script_tools();
    kp_free_scans_ahead(scan->ahead);
    kp_scans_ahead *ahead = scan->ahead = kp_alloc(1, sizeof *ahead);
    ahead->catalog = catalog;
    survey_ends(catalog, assets, count);
    bool ok = kp_check_not_cancelled(kp_options_of(catalog->runner)->progress, diag);
    for (size_t i = 0; ok && i < count; i++)
        add_entry(ahead, assets[i]);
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
