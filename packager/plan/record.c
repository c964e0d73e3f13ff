/* One fact a line; a text comes last on its line, with `%` and line breaks as %XX:
 *
 *     keapack record 1
 *     pack 91840 4160 build/demo/lantern.kea
 *     var REGION=eu
 *     project 3f09...
 *     assets 9c41...
 *     weights 07d2...
 *     exe 17240 1766633000123456789 build/demo/lantern
 *     id 1 5c0ffee15bad1dea 0
 */
#include "packager/plan/record.h"

#include "base/output.h"
#include "base/text.h"
#include "packager/plan/sources.h"

#include <inttypes.h>

static void stamp_files(kp_record *record, const kp_strings *paths, bool are_executables)
{
    KP_EACH (path, paths) {
        kp_recorded_file file = {.path = *path, .is_executable = are_executables};
        if (kp_look(*path, &file.stamp) == KP_FILE)
            KP_PUSH(&record->link, file);
    }
}

kp_record kp_begin_record(const kp_link *link, const kp_strings *vars)
{
    kp_record record = {.vars = *vars};
    stamp_files(&record, &link->executables, true);
    stamp_files(&record, &link->maps, false);
    return record;
}

void kp_record_bases(kp_record *record, const kp_strings *bases)
{
    stamp_files(record, bases, false);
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
    kp_digest digest = {0};
    bool *used = kp_alloc(plan->catalog->assets.count, sizeof *used);
    kp_mark_used_sources(plan, used);
    KP_EACH (asset, &plan->catalog->assets) {
        if (!used[asset - plan->catalog->assets.items])
            continue;
        uint64_t facts[] = {asset->guid, asset->stamp.size, (uint64_t)asset->stamp.modified};
        kp_digest_add(&digest, facts, sizeof facts);
    }
    free(used);
    return digest.low;
}

static void append_text(kp_buffer *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '%' || *text == '\n' || *text == '\r')
            kp_append_format(out, "%%%02x", (unsigned)*text);
        else
            kp_append_char(out, *text);
    }
    kp_append_char(out, '\n');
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
        kp_append_format(&text, "pack %" PRIu64 " %" PRIu64 " ", file->size, file->index_size);
        append_text(&text, file->path);
    }
    KP_EACH (var, &record->vars) {
        kp_append_string(&text, "var ");
        append_text(&text, *var);
    }
    kp_append_format(&text,
                     "project %016" PRIx64 "\nassets %016" PRIx64 "\nweights %016" PRIx64 "\n",
                     plan->project->digest.low, kp_hash_shipped(plan), weights);
    KP_EACH (file, &record->link) {
        kp_append_format(&text, "%s %" PRIu64 " %" PRId64 " ",
                         file->is_executable ? "exe" : "input", file->stamp.size,
                         file->stamp.modified);
        append_text(&text, file->path);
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
