/* One fact a line; a text comes last on its line, with `%` and line breaks as %XX. A path is the
 * two texts of a kp_record_path with a `|` between them, so that is escaped too:
 *
 *     keapack record 3
 *     pack 91840 4160 8be1... |demo/lantern.kea
 *     var REGION=eu
 *     project 3f09...
 *     assets 9c41...
 *     weights 07d2...
 *     input 0 51d7... out/lantern|
 *     id 1 5c0ffee15bad1dea 0
 */
#include "packager/plan/record.h"

#include "base/output.h"
#include "base/text.h"
#include "packager/action/content.h"
#include "packager/action/receipt.h"
#include "packager/plan/record_path.h"
#include "packager/plan/sources.h"
#include "runtime/kea_format.h"

#include <inttypes.h>

/* A pack's header has its fingerprint, and the checksum of its index. */
static bool digest_header(const char *path, kp_digest *digest, kp_diag *diag)
{
    unsigned char header[KEA_HEADER_SIZE];
    kp_input input;
    if (kp_look(path, NULL) != KP_FILE || !kp_input_open(&input, path, diag))
        return false;
    bool ok = kp_input_read_at(&input, 0, header, sizeof header, diag);
    if (ok)
        *digest = kp_digest_of(header, sizeof header);
    kp_input_close(&input);
    return ok;
}

uint64_t kp_hash_input(kp_runner *runner, const char *path, kp_input_role role)
{
    kp_digest digest = {0};
    kp_diag ignored = {0};
    bool ok = role == KP_AS_BASE || role == KP_AS_SUPPORTED
                  ? digest_header(path, &digest, &ignored)
                  : kp_content_at(runner, path, &digest, &ignored);
    kp_diag_free(&ignored);
    return ok ? digest.low | 1 : 0;
}

static void add_inputs(kp_record *record, kp_runner *runner, const kp_strings *paths,
                       kp_input_role role)
{
    KP_EACH (path, paths)
        if (kp_look(*path, NULL) == KP_FILE)
            KP_PUSH(&record->link,
                    (kp_recorded_file){*path, role, kp_hash_input(runner, *path, role)});
}

kp_record kp_begin_record(kp_runner *runner, const kp_link *link, const kp_strings *vars)
{
    kp_record record = {.vars = *vars};
    add_inputs(&record, runner, &link->executables, KP_AS_EXECUTABLE);
    add_inputs(&record, runner, &link->maps, KP_AS_MAP);
    return record;
}

void kp_record_packs(kp_record *record, const kp_strings *bases, const kp_sku *sku)
{
    add_inputs(record, NULL, bases, KP_AS_BASE);
    KP_EACH (addon, &sku->supports)
        add_inputs(record, NULL, &(kp_strings){&addon->path, 1}, KP_AS_SUPPORTED);
}

void kp_free_record(kp_record *record)
{
    free(record->link.items);
    free(record->live.items);
    free(record->packs.items);
    kp_arena_free(&record->arena);
}

uint64_t kp_hash_shipped(const kp_plan *plan)
{
    const kp_catalog *catalog = plan->catalog;
    bool *used = kp_alloc(catalog->assets.count, sizeof *used);
    kp_mark_used_sources(plan, used);
    kp_indices handles = {0};
    for (uint32_t i = 0; i < catalog->assets.count; i++)
        if (used[i] && !catalog->assets.items[i].piece)
            KP_PUSH(&handles, catalog->assets.items[i].source->handle);
    kp_digest digest = kp_digest_contents(catalog->runner, &handles);
    KP_EACH (asset, &plan->graph.reached)
        if (catalog->assets.items[*asset].piece)
            kp_digest_include(&digest, (kp_digest){catalog->assets.items[*asset].guid});
    KP_EACH (cooked, &plan->graph.reached) {
        const kp_cooked *result = kp_cooked_of(plan, *cooked);
        if (result && result->output)
            kp_digest_include(&digest, result->output->product->content);
    }
    free(handles.items);
    free(used);
    return digest.low;
}

static void append_text(kp_buffer *out, const char *text, char end)
{
    for (; *text; text++) {
        if (*text == '%' || *text == '|' || *text == '\n' || *text == '\r')
            kp_append_format(out, "%%%02x", (unsigned)*text);
        else
            kp_append_char(out, *text);
    }
    kp_append_char(out, end);
}

static void append_path(kp_buffer *out, const kp_plan *plan, const char *path)
{
    kp_arena arena = {0};
    kp_record_path recorded = kp_make_record_path(&arena, plan->project->location, path);
    append_text(out, recorded.direct, '|');
    append_text(out, recorded.from_state, '\n');
    kp_arena_free(&arena);
}

bool kp_write_record(const kp_record *record, const kp_plan *plan, const kp_packing *packing,
                     kp_diag *diag)
{
    uint64_t weights = 0;
    bool has_failed = kp_is_broken(plan);
    if (!has_failed && !kp_write_sizes(packing, plan, &weights, diag))
        return false;
    kp_buffer text = {0}, path = {0};
    kp_append_string(&text, KP_RECORD_HEADING);
    kp_append_string(&text, has_failed ? "failed\n" : "");
    kp_append_string(&text, packing->is_over_budget ? "over-budget\n" : "");
    KP_EACH (file, &packing->files) {
        kp_append_format(&text, "pack %" PRIu64 " %" PRIu64 " %016" PRIx64 " ", file->size,
                         file->index_size,
                         packing->is_over_budget ? 0 : kp_hash_input(NULL, file->path, KP_AS_BASE));
        append_path(&text, plan, file->path);
    }
    KP_EACH (var, &record->vars) {
        kp_append_string(&text, "var ");
        append_text(&text, *var, '\n');
    }
    kp_append_format(&text,
                     "project %016" PRIx64 "\nassets %016" PRIx64 "\nweights %016" PRIx64 "\n",
                     plan->project->digest.low, kp_hash_shipped(plan), weights);
    KP_EACH (file, &record->link) {
        kp_append_format(&text, "input %d %016" PRIx64 " ", (int)file->role, file->content);
        append_path(&text, plan, file->path);
    }
    KP_EACH (live, &plan->live)
        kp_append_format(&text, "id %d %016" PRIx64 " %" PRIu32 "\n", (int)live->id.kind,
                         live->id.guid, live->module);
    kp_append_format(&path, KP_RECORD_PATH, plan->project->location.state, plan->sku->name);
    bool ok = kp_write_file(path.data, text.data, text.size, diag);
    kp_buffer_free(&text);
    kp_buffer_free(&path);
    return ok;
}
