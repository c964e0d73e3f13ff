/* Tries the cheapest way first: an update from the edits alone, then one from a whole survey, then
 * a new pack. Whatever must be refused is left to the last, so the messages are those of `pack`. */
#include "packager/live/publisher.h"

#include "base/lock.h"
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/explain/check.h"
#include "packager/live/log.h"
#include "packager/live/update.h"
#include "packager/project/stamp.h"
#include "packager/ship/order.h"
#include "packager/workspace/bases.h"

struct kp_publisher {
    kp_workspace *workspace;
    kp_pack_request request;
    bool has_published;

    const char *path; /* of the pack; NULL until it is locked */
    kp_lock lock;
    uint64_t lock_inode;
    kp_arena paths;

    bool takes_updates; /* the pack is one whole file, and the fields below are of it */
    unsigned char header[KEA_HEADER_SIZE];
    kp_compression compression;
    unsigned level;
    kp_digest order_seal;
    kp_update_log log;

    kp_ledger ledger;
    kp_baseline baseline;
};

kp_publisher *kp_open_publisher(kp_workspace *workspace, const kp_pack_request *request)
{
    kp_publisher *p = kp_alloc(1, sizeof *p);
    *p = (kp_publisher){workspace, *request};
    p->request.is_published = true;
    return p;
}

static bool has_lock(const kp_publisher *p)
{
    kp_stamp stamp;
    return p->path && kp_look(p->lock.path, &stamp) == KP_FILE && stamp.inode == p->lock_inode;
}

static void unlock(kp_publisher *p)
{
    kp_diag ignored = {0};
    if (has_lock(p))
        kp_remove_file(p->lock.path, &ignored);
    if (p->path)
        kp_release_lock(&p->lock);
    kp_diag_free(&ignored);
    kp_arena_free(&p->paths);
    p->path = NULL;
    p->takes_updates = false;
}

/* The lock only spares two publishers from undoing each other's work. Each checks that the files
 * are its own before it adds to them. */
static bool lock(kp_publisher *p, const char *path, kp_diag *diag)
{
    unlock(p);
    p->log.path = kp_arena_format(&p->paths, "%s" KEA_LOG_SUFFIX, path);
    if (!kp_make_folders(kp_path_folder(&p->paths, path), diag) ||
        !kp_open_lock_file(&p->lock, kp_arena_format(&p->paths, "%s" KP_PACK_LOCK_SUFFIX, path),
                           diag))
        return false;
    bool is_taken = false;
    if (kp_try_lock_byte(&p->lock, 0, &is_taken, diag) && !is_taken) {
        kp_fail(diag, KP_IN(path), "another keapack is already keeping this pack up to date");
        kp_cure(diag, "stop that one, or choose another output with -o");
    }
    kp_stamp stamp = {0};
    kp_look(p->lock.path, &stamp);
    p->lock_inode = stamp.inode;
    if (is_taken)
        p->path = kp_arena_string(&p->paths, path);
    else
        kp_release_lock(&p->lock);
    return is_taken;
}

/* The path follows the project's name, and its folder may have been cleaned away. */
static bool keep_locked(kp_publisher *p, const kp_sku *sku, kp_diag *diag)
{
    kp_arena arena = {0};
    const char *path = kp_pack_path(p->workspace->project, sku, &p->request, &arena);
    bool ok = (kp_equal_or_null(p->path, path) && has_lock(p)) || lock(p, path, diag);
    if (ok)
        kp_touch(p->lock.path);
    kp_arena_free(&arena);
    return ok;
}

static bool is_one_whole_file(const kp_publisher *p, const kp_sku *sku)
{
    return !p->request.bases.count && !sku->base.count && !sku->split.size &&
           !sku->split.parts.count;
}

static bool has_own_pack(const kp_publisher *p)
{
    unsigned char header[KEA_HEADER_SIZE];
    kp_diag ignored = {0};
    kp_input input;
    bool is_own = kp_input_open(&input, p->path, &ignored);
    if (is_own) {
        is_own = kp_input_read_at(&input, 0, header, sizeof header, &ignored) &&
                 memcmp(header, p->header, sizeof header) == 0;
        kp_input_close(&input);
    }
    kp_diag_free(&ignored);
    return is_own;
}

static bool can_update(const kp_publisher *p, const kp_sku *sku)
{
    bool has_names = kea_load32(p->header + KEA_HEADER_FLAGS) & KEA_FLAG_NAMES;
    kp_digest order_seal = {0};
    return p->takes_updates && kp_seal_order(sku, &order_seal) &&
           kp_same_digest(order_seal, p->order_seal) && is_one_whole_file(p, sku) &&
           sku->compression == p->compression && sku->level == p->level &&
           sku->names == has_names &&
           kp_pack_stamp(p->workspace->project, sku) == kea_load64(p->header + KEA_HEADER_STAMP) &&
           has_own_pack(p);
}

/* A game that has found no updates looks only at the pack, so that is touched when they appear. */
static bool write_update(kp_publisher *p, const kp_draft *draft, bool starts, kp_diag *diag)
{
    bool appears = starts && !kp_is_log_intact(&p->log);
    bool ok = kp_write_update(&p->log, draft, starts, p->workspace->runner, diag);
    if (ok && appears)
        kp_touch(p->path);
    return ok;
}

/* The game holds updates in memory, so past a point a new pack serves it better. */
static bool is_too_large(const kp_publisher *p, const kp_draft *draft, size_t count, bool starts)
{
    enum { SPARE_GUIDS = 1024, SPARE_BYTES = 32 << 20, MOST_BYTES = 256 << 20, SHARE = 4 };
    uint64_t limit = SPARE_BYTES + kea_load64(p->header + KEA_HEADER_FILE_SIZE) / SHARE;
    return draft->size > (limit < MOST_BYTES ? limit : MOST_BYTES) ||
           count + (starts ? 0 : p->ledger.updated.count) >
               SPARE_GUIDS + p->ledger.asset_count / SHARE;
}

/* NULL with no error if it takes more than this survey or an update can give. */
static json_t *publish_survey(kp_publisher *p, const kp_survey *survey, bool starts, kp_diag *diag)
{
    kp_draft draft = {0};
    size_t count = 0;
    bool ok = !survey->is_over_budget;
    if (ok && (kp_has_news(survey, &p->ledger) || !kp_is_log_intact(&p->log)))
        ok = kp_draft_update(&draft, &count, survey, &p->ledger, starts, diag) &&
             (survey->is_whole || (int64_t)draft.size <= p->baseline.spare_bytes) &&
             !is_too_large(p, &draft, count, starts) && write_update(p, &draft, starts, diag);
    uint64_t size = draft.size;
    kp_free_draft(&draft);
    if (!ok)
        return NULL;
    kp_advance_baseline(&p->baseline, survey, size);
    return kp_record_update(&p->ledger, survey, false, size ? KEA_FRAME_SIZE + size : 0);
}

static json_t *update_from(kp_publisher *p, const kp_plan *plan, bool is_whole, kp_diag *diag)
{
    bool starts = !kp_is_log_intact(&p->log) || kp_is_log_long(&p->log, p->ledger.updated.count);
    kp_survey survey = {0};
    bool ok = is_whole ? kp_survey_all(&survey, p->workspace, &(kp_ship_request){plan, p->path},
                                       &p->ledger, diag)
                       : kp_survey_edits(&survey, p->workspace, plan, &p->baseline, &p->ledger,
                                         starts, diag);
    json_t *result = ok ? publish_survey(p, &survey, starts, diag) : NULL;
    kp_free_survey(&survey);
    return result;
}

/* A plan that has only been updated since it was published has no gap and no tie. */
static json_t *update_checked(kp_publisher *p, const kp_plan *plan, kp_diag *diag)
{
    kp_diag said = {0}, gaps = {0};
    json_t *result = update_from(p, plan, false, &said);
    if (!result && !said.errors && kp_check_plan(plan, &gaps)) {
        kp_diag_free(&said);
        result = update_from(p, plan, true, &said);
    }
    kp_diag_merge(diag, &said);
    kp_diag_free(&said);
    kp_diag_free(&gaps);
    return result;
}

/* NULL with no message if it takes a new pack. */
static json_t *update(kp_publisher *p, kp_diag *diag)
{
    kp_diag said = {0};
    const kp_plan *plan = kp_workspace_plan(p->workspace, p->request.sku, &p->request.link, &said);
    bool is_clear = plan && plan->graph.reached.count && !diag->errors &&

                    !(p->request.is_strict && (diag->warnings || said.warnings));
    json_t *result = is_clear ? update_checked(p, plan, &said) : NULL;
    if (result || said.errors)
        kp_diag_merge(diag, &said);
    kp_diag_free(&said);
    return result;
}

/* Starts the updates of the pack that was just written, with one that is empty. */
static bool start_updates(kp_publisher *p, const kp_survey *survey, kp_diag *diag)
{
    if (!is_one_whole_file(p, survey->plan->sku))
        return kp_remove_file(p->log.path, diag);
    const kp_draft *pack = &survey->shipment.files.items->draft;
    memcpy(p->header, pack->header, sizeof p->header);
    p->compression = survey->plan->sku->compression;
    p->level = survey->plan->sku->level;
    p->log.base = kp_draft_fingerprint(pack);
    kp_draft draft;
    p->takes_updates = kp_draft_pack(&draft, &(kp_pack_contents){.stacking.kind = KEA_PACK_PATCH},
                                     survey->payloads, diag) &&
                       write_update(p, &draft, true, diag);
    kp_free_draft(&draft);
    return p->takes_updates;
}

static uint64_t bytes_written(const json_t *packed)
{
    const json_t *files = json_object_get(packed, "files");
    uint64_t bytes = 0;
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        if (json_is_true(json_object_get(file, "changed")))
            bytes += (uint64_t)json_integer_value(json_object_get(file, "bytes"));
    }
    return bytes;
}

static json_t *take_over_pack(kp_publisher *p, const kp_sku *sku, json_t *packed, kp_diag *diag)
{
    kp_survey survey = {0};
    kp_arena arena = {0};
    kp_ship_request request = {.path = p->path, .bases = p->request.bases};
    if (request.bases.count || kp_find_bases(p->workspace, sku, &arena, &request.bases, diag))
        request.plan =
            kp_workspace_plan_over(p->workspace, sku->name, &p->request.link, &request.bases, diag);
    json_t *result = NULL;
    if (request.plan && kp_survey_all(&survey, p->workspace, &request, &p->ledger, diag) &&
        start_updates(p, &survey, diag)) {
        kp_advance_baseline(&p->baseline, &survey, 0);
        if (p->has_published) {
            result = kp_record_update(&p->ledger, &survey, true, bytes_written(packed));
        } else {
            kp_record_versions(&p->ledger, &survey.versions, true);
            result = json_pack("{ss}", "event", "packed");
            json_object_update(result, packed);
        }
    }
    kp_free_survey(&survey);
    kp_arena_free(&arena);
    return result;
}

static json_t *pack(kp_publisher *p, const kp_sku *sku, kp_diag *diag)
{
    /* The seal is taken before the traces are read. If it fails, no later one may match it. */
    kp_digest order_seal = {0};
    if (!kp_seal_order(sku, &order_seal))
        kp_digest_add_string(&order_seal, "unsealed");
    json_t *packed = kp_pack_sku(p->workspace, &p->request, diag);
    if (!packed)
        return NULL;
    p->order_seal = order_seal;
    p->takes_updates = false;
    kp_diag repeated = {0}; /* its warnings are those that packing gave */
    json_t *result = take_over_pack(p, sku, packed, &repeated);
    if (!result)
        kp_diag_merge(diag, &repeated);
    kp_diag_free(&repeated);
    json_decref(packed);
    return result;
}

json_t *kp_publish(kp_publisher *publisher, kp_diag *diag)
{
    kp_workspace *workspace = publisher->workspace;
    const kp_sku *sku = kp_refresh(workspace, KP_STAGE_CATALOG, diag)
                            ? kp_find_sku(workspace->project, publisher->request.sku, diag)
                            : NULL;
    if (!sku || (sku->code && !kp_refresh(workspace, KP_STAGE_SYMBOLS, diag)) ||
        !keep_locked(publisher, sku, diag))
        return NULL;
    size_t errors = diag->errors;
    json_t *result = can_update(publisher, sku) ? update(publisher, diag) : NULL;
    if (!result && diag->errors == errors)
        result = pack(publisher, sku, diag);
    publisher->has_published |= result != NULL;
    return result;
}

void kp_close_publisher(kp_publisher *publisher)
{
    if (!publisher)
        return;
    unlock(publisher);
    kp_free_ledger(&publisher->ledger);
    kp_free_baseline(&publisher->baseline);
    free(publisher);
}
