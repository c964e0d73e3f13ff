#include "packager/scan/inquiry.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/kea/content_digest.h"
#include "packager/scan/resolve.h"

#include <inttypes.h>

/* In the log, each is followed by two strings and the digest of its answer. */
typedef enum question { FIND, OPEN, NEIGHBOURS, PATH, CONTENTS, CUT } question;

void kp_free_inquiry(kp_inquiry *inquiry)
{
    kp_buffer_free(&inquiry->log);
    kp_buffer_free(&inquiry->bytes);
    kp_buffer_free(&inquiry->other_bytes);
    free(inquiry->leaves.items);
}

static void log_answer(kp_inquiry *q, question kind, const char *about, const char *from,
                       kp_digest answer)
{
    if (!q->scan->ledger)
        return;
    kp_append_char(&q->log, (char)kind);
    kp_append(&q->log, about, strlen(about) + 1);
    kp_append(&q->log, from, strlen(from) + 1);
    kp_append(&q->log, &answer, sizeof answer);
}

static kp_digest digest_text(const char *text)
{
    return text ? kp_digest_of(text, strlen(text)) : (kp_digest){0};
}

static bool read_bytes(const kp_inquiry *q, uint32_t index, kp_buffer *bytes, kp_diag *diag)
{
    const kp_asset *asset = &q->catalog->assets.items[index];
    kp_ledger *ledger = q->scan->ledger;
    if (asset->stamp.size > KP_LARGEST_SCANNED_FILE) {
        kp_fail(diag, KP_IN(asset->path), "the file is past the limit of %s for scanning",
                kp_format_size(KP_LARGEST_SCANNED_FILE).text);
        return kp_cure(diag, "take it out of the scanners' selectors, import it with scan = false, "
                             "and give it `needs` instead");
    }
    if (!bytes->size && !kp_read_asset(q->catalog, index, bytes, diag))
        return false;
    if (ledger && !kp_facts_of(ledger, index)->has_content)
        kp_learn_content(ledger, index, kp_digest_content(bytes->data, bytes->size));
    return true;
}

static kp_script_input input_of(const kp_inquiry *q, uint32_t index, const kp_buffer *bytes)
{
    const kp_asset *asset = &q->catalog->assets.items[index];
    return (kp_script_input){asset->name, asset->path,  bytes->data,
                             bytes->size, asset->rules, asset->is_scanned};
}

/* Reads into `bytes` only if the ledger does not know the file. */
static bool digest_input(const kp_inquiry *q, uint32_t index, kp_buffer *bytes, kp_digest *digest,
                         kp_diag *diag)
{
    const kp_asset *asset = &q->catalog->assets.items[index];
    const kp_facts *facts = kp_facts_of(q->scan->ledger, index);
    if (!facts->has_content && !read_bytes(q, index, bytes, diag))
        return false;
    uint64_t fields[] = {facts->content.low, facts->content.high, asset->is_scanned,
                         kp_hash(asset->name, strlen(asset->name))};
    *digest = kp_digest_of(fields, sizeof fields);
    KP_EACH (rule, &asset->rules)
        if (q->project->rules.items[*rule].has_scan_options)
            KP_DIGEST_VALUE(digest, *rule);
    return true;
}

bool kp_digest_scanned(kp_inquiry *inquiry, kp_digest *digest, kp_diag *diag)
{
    return digest_input(inquiry, inquiry->index, &inquiry->bytes, digest, diag);
}

static const char *find_asset(void *context, const char *from, const char *written)
{
    kp_inquiry *q = context;
    kp_arena scratch = {0};
    kp_reference reference = {.names = {&written, 1}, .within = from};
    uint32_t asset = kp_resolve(q->catalog, q->index, &reference, &scratch).asset;
    kp_arena_free(&scratch);
    if (asset != KP_NONE)
        KP_PUSH(&q->scan->found, asset);
    const char *name = asset == KP_NONE ? NULL : q->catalog->assets.items[asset].name;
    log_answer(q, FIND, written, from, digest_text(name));
    return name;
}

static bool log_contents(kp_inquiry *q, question kind, const char *name, kp_diag *diag)
{
    uint32_t index = kp_find_asset(q->catalog, name);
    kp_digest digest = {0};
    q->other_bytes.size = 0;
    if (kind == OPEN && index != KP_NONE)
        KP_PUSH(&q->scan->opened, index);
    bool ok = index == KP_NONE || !q->scan->ledger ||
              digest_input(q, index, &q->other_bytes, &digest, diag);
    log_answer(q, kind, name, "", digest);
    return ok;
}

static bool open_asset(void *context, const char *name, kp_script_input *out, kp_diag *diag)
{
    kp_inquiry *q = context;
    uint32_t index = kp_find_asset(q->catalog, name);
    bool ok = log_contents(q, OPEN, name, diag) && read_bytes(q, index, &q->other_bytes, diag);
    *out = input_of(q, index, &q->other_bytes);
    return ok;
}

static kp_strings list_neighbours(void *context, const char *name)
{
    kp_inquiry *q = context;
    size_t length = (size_t)(kp_path_leaf(name) - name);
    uint32_t first, end;
    kp_digest digest = {0};
    kp_prefix_range(q->catalog, kp_arena_slice(&q->scan->arena, name, length), &first, &end);
    q->leaves.count = 0;
    for (uint32_t i = first; i < end; i++) {
        const kp_asset *asset = &q->catalog->assets.items[i];
        if (asset->piece || strchr(asset->name + length, '/'))
            continue;
        /* A stock scanner only picks references from them. The project's may do anything. */
        if (q->runs_scripts)
            KP_PUSH(&q->scan->found, i);
        KP_PUSH(&q->leaves, asset->name + length);
        kp_digest_include(&digest, digest_text(asset->name + length));
    }
    log_answer(q, NEIGHBOURS, name, "", digest);
    return q->leaves;
}

bool kp_read_scanned(kp_inquiry *inquiry, kp_script_files *files, kp_script_input *out,
                     kp_diag *diag)
{
    bool ok = read_bytes(inquiry, inquiry->index, &inquiry->bytes, diag);
    *files = (kp_script_files){inquiry, find_asset, open_asset, list_neighbours};
    *out = input_of(inquiry, inquiry->index, &inquiry->bytes);
    out->files = files;
    return ok;
}

void kp_ask_for_path(kp_inquiry *inquiry, const char *name)
{
    uint32_t index = kp_find_asset(inquiry->catalog, name);
    const kp_asset *asset = index == KP_NONE ? NULL : &inquiry->catalog->assets.items[index];
    log_answer(inquiry, PATH, name, "", digest_text(asset && !asset->piece ? asset->path : NULL));
}

bool kp_ask_for_contents(kp_inquiry *inquiry, const char *name, kp_diag *diag)
{
    return log_contents(inquiry, CONTENTS, name, diag);
}

void kp_ask_for_cut(kp_inquiry *inquiry, uint64_t guid)
{
    const kp_catalog *catalog = inquiry->catalog;
    uint32_t number = kp_table_get(&catalog->cut_by_guid, guid);
    kp_digest digest = {0};
    if (number != KP_NONE) {
        const kp_cut *cut = &catalog->cuts.items[number];
        uint32_t fields[] = {cut->color_key, cut->disputed.file != NULL, cut->pieces.count > 0};
        digest = kp_digest_of(fields, sizeof fields);
        KP_DIGEST_VALUE(&digest, cut->grid);
    }
    log_answer(inquiry, CUT, "one of its tilesets",
               kp_arena_format(&inquiry->scan->arena, "%" PRIx64, guid), digest);
}

static void ask(kp_inquiry *q, question kind, const char *about, const char *from)
{
    kp_diag ignored = {0};
    if (kind == FIND)
        find_asset(q, from, about);
    else if (kind == NEIGHBOURS)
        list_neighbours(q, about);
    else if (kind == PATH)
        kp_ask_for_path(q, about);
    else if (kind == CUT)
        kp_ask_for_cut(q, strtoull(from, NULL, 16));
    else
        log_contents(q, kind, about, &ignored);
    kp_diag_free(&ignored);
}

const char *kp_ask_again(kp_inquiry *inquiry, const char *log, size_t size)
{
    kp_scan before = *inquiry->scan;
    kp_truncate(&inquiry->log, 0);
    for (size_t at = 0; at < size; at = inquiry->log.size) {
        const char *about = log + at + 1;
        ask(inquiry, (question)log[at], about, about + strlen(about) + 1);
        if (memcmp(inquiry->log.data + at, log + at, inquiry->log.size - at) == 0)
            continue;
        kp_truncate(&inquiry->log, 0);
        inquiry->scan->opened.count = before.opened.count;
        inquiry->scan->found.count = before.found.count;
        return log[at] == NEIGHBOURS ? "the list of its neighbours" : about;
    }
    return NULL;
}
