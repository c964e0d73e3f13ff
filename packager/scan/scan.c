#include "packager/scan/scan.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/scan/built.h"
#include "packager/scan/ends.h"
#include "packager/scan/lines.h"
#include "packager/scan/resolve.h"

/* The running of the scanners on one asset. */
typedef struct session {
    kp_project *project;
    kp_catalog *catalog;
    uint32_t index;
    kp_scan *scan;
    kp_buffer bytes, other_bytes;
    kp_strings leaves;
} session;

static bool read_input(const session *s, uint32_t index, kp_buffer *bytes, kp_script_input *out,
                       kp_diag *diag)
{
    const kp_asset *asset = &s->catalog->assets.items[index];
    if (asset->stamp.size > KP_LARGEST_SCANNED_FILE) {
        kp_fail(diag, KP_IN(asset->path), "the file is past the limit of %s for scanning",
                kp_format_size(KP_LARGEST_SCANNED_FILE).text);
        return kp_cure(diag, "take it out of the scanners' selectors, import it with scan = false, "
                             "and give it `needs` instead");
    }
    if (!bytes->size && !kp_read_asset(s->catalog, index, bytes, diag))
        return false;
    *out = (kp_script_input){asset->name, asset->path,  bytes->data,
                             bytes->size, asset->rules, asset->is_scanned};
    return true;
}

static const char *find_asset(void *context, const char *from, const char *written)
{
    session *s = context;
    kp_arena scratch = {0};
    kp_reference reference = {.names = {&written, 1}, .within = from};
    uint32_t asset = kp_resolve(s->catalog, s->index, &reference, &scratch).asset;
    kp_arena_free(&scratch);
    if (asset != KP_NONE)
        KP_PUSH(&s->scan->found, asset);
    s->scan->looked_around = true;
    return asset == KP_NONE ? NULL : s->catalog->assets.items[asset].name;
}

static bool open_asset(void *context, const char *name, kp_script_input *out, kp_diag *diag)
{
    session *s = context;
    uint32_t index = kp_find_asset(s->catalog, name);
    KP_PUSH(&s->scan->opened, index);
    s->other_bytes.size = 0;
    return read_input(s, index, &s->other_bytes, out, diag);
}

/* A stock scanner only picks its references from the neighbours. The project's may do anything. */
static bool has_own_scanner(const session *s)
{
    kp_diag unheard = {0};
    bool has = false;
    KP_EACH (scanner, &s->project->scanners)
        has = has || kp_picked_by(s->catalog, &scanner->selection, s->index, &unheard);
    kp_diag_free(&unheard);
    return has;
}

static kp_strings list_neighbours(void *context, const char *name)
{
    session *s = context;
    size_t length = (size_t)(kp_path_leaf(name) - name);
    uint32_t first, end;
    kp_prefix_range(s->catalog, kp_arena_slice(&s->scan->arena, name, length), &first, &end);
    s->leaves.count = 0;
    bool all_count = has_own_scanner(s);
    for (uint32_t i = first; i < end; i++) {
        const kp_asset *asset = &s->catalog->assets.items[i];
        if (asset->piece || strchr(asset->name + length, '/'))
            continue;
        if (all_count)
            KP_PUSH(&s->scan->found, i);
        KP_PUSH(&s->leaves, asset->name + length);
    }
    s->scan->looked_around = true;
    return s->leaves;
}

static bool run_scanner(session *s, size_t scanner, kp_diag *diag)
{
    kp_references *out = &s->scan->references;
    size_t first = out->count;
    kp_script_input input;
    if (!read_input(s, s->index, &s->bytes, &input, diag))
        return false;
    kp_script_files files = {s, find_asset, open_asset, list_neighbours};
    input.files = &files;
    if (!kp_run_scanner(s->project, scanner, &input, &s->scan->arena, out, diag))
        return false;
    if (out->count > first)
        kp_fill_in_lines(&s->bytes, out->items + first, out->count - first);
    return true;
}

static bool scan_file(session *s, kp_diag *diag)
{
    const kp_asset *asset = &s->catalog->assets.items[s->index];
    bool is_stock;
    if (!kp_scan_ends(s->project, asset, s->scan, &is_stock, diag))
        return false;
    if (s->scan->has_own_footer)
        return true;
    if (is_stock && asset->is_scanned && !kp_is_cooked_type(asset->type) &&
        !run_scanner(s, KP_STOCK_SCANNERS, diag))
        return false;
    for (size_t i = 0; i < s->project->scanners.count; i++)
        if (kp_picked_by(s->catalog, &s->project->scanners.items[i].selection, s->index, diag) &&
            !run_scanner(s, i, diag))
            return false;
    return true;
}

bool kp_scan_asset(kp_project *project, kp_catalog *catalog, uint32_t index, kp_scan *scan,
                   kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[index];
    kp_arena_free(&scan->arena);
    scan->references.count = scan->opened.count = scan->found.count = 0;
    scan->looked_around = scan->has_own_footer = false;
    KP_EACH (rule, &asset->rules)
        KP_EACH (reference, &project->rules.items[*rule].references)
            KP_PUSH(&scan->references, *reference);

    session s = {project, catalog, index, scan};
    bool ok = kp_scan_cooked(catalog, index, &scan->arena, &scan->references, diag) &&
              (asset->piece || scan_file(&s, diag));
    kp_buffer_free(&s.bytes);
    kp_buffer_free(&s.other_bytes);
    free(s.leaves.items);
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
