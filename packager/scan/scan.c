#include "packager/scan/scan.h"

#include "packager/action/facts.h"
#include "packager/scan/ahead.h"
#include "packager/scan/built.h"
#include "packager/scan/ends.h"
#include "packager/scan/notes.h"
#include "packager/scan/questions.h"

static bool is_next(const kp_scans_ahead *ahead, uint32_t index)
{
    return ahead && ahead->taken < ahead->entries.count &&
           ahead->entries.items[ahead->taken].asset == index;
}

static bool take_file_references(const kp_catalog *catalog, size_t number, kp_scan *scan,
                                 kp_diag *diag)
{
    const kp_scanned *entry = &scan->ahead->entries.items[number];
    if (entry->trouble) {
        kp_diag_copy(diag, entry->trouble);
        return false;
    }
    if (entry->marks & KP_HAS_FOOTER)
        return kp_scan_ends(catalog->project, entry->file, scan, &(bool){false}, diag);
    if (!entry->scanner_count)
        return true;
    kp_result result = kp_scanners_result(scan, number);
    kp_get_references(&result, &scan->arena, &scan->references);
    kp_list_asked(catalog, result, entry->has_own_scanner, scan);
    return kp_report_result(&result, diag);
}

bool kp_scan_asset(const kp_catalog *catalog, uint32_t index, kp_scan *scan, kp_diag *diag)
{
    kp_arena_free(&scan->arena);
    scan->references.count = scan->opened.count = scan->found.count = 0;
    scan->candidates.count = scan->watched.count = 0;
    scan->has_own_footer = false;
    if (!is_next(scan->ahead, index) && !kp_scan_ahead(catalog, &index, 1, scan, diag))
        return false;
    size_t entry = scan->ahead->taken++;
    if (scan->takes_sources)
        return take_file_references(catalog, entry, scan, diag);
    KP_EACH (rule, &catalog->assets.items[index].rules)
        KP_EACH (reference, &catalog->project->rules.items[*rule].references)
            KP_PUSH(&scan->references, *reference);
    return kp_scan_cooked(catalog, index, scan, diag) &&
           take_file_references(catalog, entry, scan, diag);
}

void kp_free_scan(kp_scan *scan)
{
    free(scan->references.items);
    free(scan->opened.items);
    free(scan->found.items);
    free(scan->candidates.items);
    free(scan->watched.items);
    kp_free_headers(scan->headers);
    kp_arena_free(&scan->arena);
    kp_free_scans_ahead(scan->ahead);
    *scan = (kp_scan){0};
}
