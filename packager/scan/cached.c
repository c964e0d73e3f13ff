#include "packager/scan/cached.h"

#include "packager/formats/bytes.h"
#include "packager/scan/notes.h"

/* A note is the size of the log, the log, and the references. */
enum { NOTE_LOG = 4, LARGEST_NOTE = 1 << 30 };

/* Of a note which says that the project's scripts carry something from one file to the next. */
static kp_digest stateful_key(const kp_ledger *ledger, const kp_project *project)
{
    kp_digest key = ledger->tool;
    KP_DIGEST_VALUE(&key, project->lua_digest);
    return key;
}

static bool is_stateful(const kp_ledger *ledger, const kp_project *project)
{
    return kp_cache_find(ledger->cache, stateful_key(ledger, project)) != KP_NONE;
}

bool kp_end_scans(kp_project *project, kp_scan *scan, kp_diag *diag)
{
    kp_ledger *ledger = scan->ledger;
    if (!ledger || !ledger->may_add || is_stateful(ledger, project) ||
        !kp_scripts_keep_state(project))
        return true;
    ledger->must_start_over = scan->recalled_scripts;
    return kp_claim_cache(ledger, diag) &&
           kp_cache_add(ledger->cache, &(kp_cache_entry){stateful_key(ledger, project)}, 1, diag);
}

bool kp_claim_if_unknown(kp_ledger *ledger, uint32_t asset, kp_diag *diag)
{
    if (!ledger || !ledger->may_add || kp_facts_of(ledger, asset)->is_recalled)
        return true;
    ledger->is_shut_out = !kp_claim_cache(ledger, diag);
    return !ledger->is_shut_out;
}

static bool recall(kp_inquiry *inquiry, kp_digest key, const char **changed)
{
    kp_scan *scan = inquiry->scan;
    uint32_t item = kp_cache_find(scan->ledger->cache, key);
    if (item == KP_NONE)
        return false;
    kp_cached cached = kp_cache_at(scan->ledger->cache, item);
    const char *log = (const char *)cached.note + NOTE_LOG;
    size_t log_size = kea_load32(cached.note);
    *changed = kp_ask_again(inquiry, log, log_size);
    if (!*changed)
        kp_read_references(log + log_size, cached.note_size - NOTE_LOG - log_size, &scan->arena,
                           &scan->references);
    return !*changed;
}

static bool keep(const kp_inquiry *inquiry, kp_digest key, size_t first, kp_diag *diag)
{
    const kp_references *references = &inquiry->scan->references;
    kp_buffer note = {0};
    kp_append32(&note, inquiry->log.size);
    kp_append(&note, kp_buffer_text(&inquiry->log), inquiry->log.size);
    if (references->count > first)
        kp_write_references(&note, references->items + first, references->count - first);
    kp_cache_entry entry = {key, note.data, note.size};
    bool ok =
        note.size > LARGEST_NOTE || kp_cache_add(inquiry->scan->ledger->cache, &entry, 1, diag);
    kp_buffer_free(&note);
    return ok;
}

/* A scan that had something to say is not kept, so that it says it every time. */
static bool run_and_keep(kp_inquiry *inquiry, const kp_scan_job *job, const kp_digest *key,
                         const char *reason, kp_diag *diag)
{
    kp_scan *scan = inquiry->scan;
    size_t first = scan->references.count, messages = diag->messages.count;
    if (!job->run(inquiry, job->context, diag))
        return false;
    if (!scan->ledger->may_add)
        return true;
    bool is_silent = diag->messages.count == messages;
    kp_note_work(scan->ledger, inquiry->index, KP_SCANNING, job->settings, 0,
                 is_silent ? reason : "its scan gives a warning");
    return !key || !is_silent || keep(inquiry, *key, first, diag);
}

bool kp_scan_or_recall(kp_inquiry *inquiry, const kp_scan_job *job, kp_diag *diag)
{
    kp_scan *scan = inquiry->scan;
    kp_ledger *ledger = scan->ledger;
    kp_truncate(&inquiry->log, 0);
    if (!ledger)
        return job->run(inquiry, job->context, diag);
    kp_digest fields[3] = {ledger->tool, job->settings};
    if (!kp_claim_if_unknown(ledger, inquiry->index, diag) ||
        !kp_digest_scanned(inquiry, &fields[2], diag))
        return false;
    kp_digest key = kp_digest_of(fields, sizeof fields);
    const char *changed = NULL;
    /* The second look is for what another process added while this one waited for its turn. */
    for (int look = 0; look < 2; look++) {
        if (inquiry->runs_scripts && is_stateful(ledger, inquiry->project))
            return run_and_keep(inquiry, job, NULL,
                                "the project's functions keep state from file to file", diag);
        if (recall(inquiry, key, &changed)) {
            scan->recalled_scripts = scan->recalled_scripts || inquiry->runs_scripts;
            return true;
        }
        if (ledger->may_add && !kp_claim_cache(ledger, diag))
            return false;
    }
    if (changed)
        changed = kp_arena_format(&scan->arena, "it depends on %s, which has changed", changed);
    return run_and_keep(inquiry, job, &key, changed, diag);
}
