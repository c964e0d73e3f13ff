#include "mapparse/scan.h"

#include "base/search.h"
#include "mapparse/formats.h"

#include <string.h>

enum { BLOCK = 256 * 1024, WORD = 8 };

int kp_compare_ids(const void *a, const void *b)
{
    const kp_id *left = a, *right = b;
    return left->kind != right->kind ? KP_ORDER(left->kind, right->kind)
                                     : KP_ORDER(left->guid, right->guid);
}

bool kp_ids_have(const kp_ids *ids, kp_id id)
{
    return ids->count > 0 && bsearch(&id, ids->items, ids->count, sizeof id, kp_compare_ids);
}

bool kp_decode_record(const unsigned char *bytes, kp_id *id)
{
    struct {
        uint64_t magic, guid, kind, check;
    } record;
    _Static_assert(sizeof record == KP_RECORD_SIZE, "a record is four words");
    memcpy(&record, bytes, sizeof record);
    if (record.magic != KP_RECORD_MAGIC) {
        record.magic = __builtin_bswap64(record.magic);
        record.guid = __builtin_bswap64(record.guid);
        record.kind = __builtin_bswap64(record.kind);
        record.check = __builtin_bswap64(record.check);
    }
    *id = (kp_id){.guid = record.guid, .kind = (kp_id_kind)record.kind};
    return record.magic == KP_RECORD_MAGIC &&
           record.check == kp_record_check(record.guid, record.kind);
}

static void add_stamp(const unsigned char *record, kp_ids *ids)
{
    uint64_t words[2];
    memcpy(words, record + KP_RECORD_SIZE, sizeof words);
    bool is_swapped = words[0] == __builtin_bswap64(KP_STAMP_MAGIC);
    kp_id stamp = {is_swapped ? __builtin_bswap64(words[1]) : words[1], KP_ID_CANARY};
    if ((is_swapped || words[0] == KP_STAMP_MAGIC) && kp_is_stamp(stamp))
        KP_PUSH(ids, stamp);
}

static void scan_block(const unsigned char *block, size_t size, uint64_t magic, kp_ids *ids)
{
    const unsigned char *end = block + size;
    for (const unsigned char *at = block;
         (at = kp_find_bytes(at, (size_t)(end - at), &magic, WORD)); at++) {
        kp_id id;
        if (end - at < KP_RECORD_SIZE || !kp_decode_record(at, &id))
            continue;
        KP_PUSH(ids, id);
        if (end - at >= KP_STAMPED_RECORD_SIZE)
            add_stamp(at, ids);
    }
}

static bool all_kinds_known(const kp_ids *ids, const char *path, kp_diag *diag)
{
    KP_EACH (id, ids) {
        if (id->kind < KP_ID_STRONG || id->kind > KP_ID_SET) {
            kp_fail(diag, KP_IN(path), "this holds a kind of ID that this keapack does not know");
            return kp_cure(diag, "use the version of keapack that generated its IDs");
        }
    }
    return true;
}

static void scan_bytes(const void *bytes, size_t size, kp_ids *ids)
{
    scan_block(bytes, size, KP_RECORD_MAGIC, ids);
    scan_block(bytes, size, __builtin_bswap64(KP_RECORD_MAGIC), ids);
}

static bool scan_extent(const kp_input *input, kp_extent extent, kp_ids *ids, kp_diag *diag)
{
    /* Blocks overlap, so that every record lies whole in one. */
    const size_t capacity = BLOCK + KP_STAMPED_RECORD_SIZE - 1;
    unsigned char *block = kp_alloc(capacity, 1);
    bool ok = true;
    for (uint64_t done = 0; ok && done < extent.size; done += BLOCK) {
        size_t size = extent.size - done < capacity ? (size_t)(extent.size - done) : capacity;
        ok = kp_input_read_at(input, extent.offset + done, block, size, diag);
        if (ok)
            scan_bytes(block, size, ids);
    }
    free(block);
    return ok;
}

bool kp_scan_slice(const kp_executable *executable, const kp_slice *slice, kp_ids *ids,
                   kp_diag *diag)
{
    const kp_input *input = &executable->input;
    if (executable->is_debug_only)
        return kp_refuse_unlinked(executable, KP_DEBUG_FILE, diag);
    if (executable->format == KP_FORMAT_WASM)
        scan_bytes(kp_buffer_text(&executable->memory), executable->memory.size, ids);
    else if (!scan_extent(input, slice->bytes, ids, diag))
        return false;
    KP_SORT_UNIQUE(ids, kp_compare_ids);
    return kp_input_unchanged(input, input->stamp, diag) && all_kinds_known(ids, input->path, diag);
}

bool kp_scan_executable(const kp_executable *executable, kp_ids *ids, kp_diag *diag)
{
    KP_EACH (slice, &executable->slices)
        if (!kp_scan_slice(executable, slice, ids, diag))
            return false;
    return true;
}

bool kp_scan_records(const char *path, kp_ids *ids, kp_diag *diag)
{
    kp_executable executable;
    if (!kp_executable_open(&executable, path, diag))
        return false;
    bool ok = kp_scan_executable(&executable, ids, diag);
    kp_executable_close(&executable);
    return ok;
}
