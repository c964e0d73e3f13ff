#include "packager/read/verify.h"

#include "base/text.h"
#include "mapparse/live_ids.h"
#include "packager/read/atlas.h"
#include "packager/read/needs.h"
#include "packager/read/verify_stamps.h"
#include "runtime/kea_private.h"

#include <inttypes.h>

enum { MOST_SHOWN = 20 };

typedef struct coverage {
    const kp_reader *reader;
    const kp_verify_options *options;
    kp_guids holes;
    bool is_layered; /* it has a patch and an add-on */
} coverage;

static bool is_covered(const coverage *cover, uint64_t guid)
{
    kea_asset asset;
    return kea_find_guid(cover->reader->pack, guid, &asset) == KEA_OK ||
           bsearch(&guid, cover->holes.items, cover->holes.count, sizeof guid, kp_compare_guids);
}

/* A file may name an asset that the stack does not show, since a patch removes it. */
static bool append_packed_name(kp_buffer *out, const char *path, uint64_t guid)
{
    kp_reader file;
    kp_diag ignored = {0};
    const char *name =
        kp_reader_open_file(&file, path, &ignored) ? kp_label_of(&file, guid).name : NULL;
    if (name)
        kp_append_string(out, name);
    kp_reader_close(&file);
    kp_diag_free(&ignored);
    return name != NULL;
}

/* Empty if neither a given pack nor the caller knows it. Free it. */
static kp_buffer find_name(const coverage *cover, uint64_t guid)
{
    kp_buffer found = {0};
    const char *name = kp_label_of(cover->reader, guid).name;
    if (!name && cover->reader->inputs.count > 1)
        KP_EACH (input, &cover->reader->inputs)
            if (append_packed_name(&found, (*input)->path, guid))
                return found;
    if (!name && cover->options->name_of)
        name = cover->options->name_of(cover->options->context, guid);
    kp_append_string(&found, name ? name : "");
    return found;
}

/* `user` is NULL where code needs the asset. */
static void note_missing(const coverage *cover, const kea_asset *user, uint64_t guid, kp_diag *diag)
{
    kp_buffer line = {0}, name = find_name(cover, guid);
    if (user) {
        kp_buffer label = find_name(cover, user->guid);
        if (!label.size)
            kp_append_format(&label, "%016" PRIx64, user->guid);
        kp_append_format(&line, "'%s' needs ", label.data);
        kp_buffer_free(&label);
    }
    if (name.size)
        kp_append_format(&line, "'%s', ", name.data);
    kp_detail(diag, "%sGUID %016" PRIx64, kp_buffer_text(&line), guid);
    kp_buffer_free(&name);
    kp_buffer_free(&line);
}

static void note_rest(size_t missing, kp_diag *diag)
{
    if (missing > MOST_SHOWN)
        kp_detail(diag, "and %zu more", missing - MOST_SHOWN);
}

static bool check_closure(const coverage *cover, kp_diag *diag)
{
    const kp_reader *reader = cover->reader;
    kp_asset_lists lists = {0};
    kea_asset asset;
    size_t missing = 0;
    bool ok = true;
    for (size_t i = 0; ok && kea_asset_at(reader->pack, i, &asset) == KEA_OK; i++) {
        ok = kp_read_lists(reader, &asset, &lists, diag);
        KP_EACH (guid, &lists.needs) {
            if (!ok || is_covered(cover, *guid) || ++missing > MOST_SHOWN)
                continue;
            if (missing == 1) {
                kp_fail(diag, KP_IN(reader->path), "the pack lacks assets that others need");
                kp_cure(diag, cover->is_layered ? "build the add-on again, over the patch"
                                                : "build the pack again");
            }
            note_missing(cover, &asset, *guid, diag);
        }
    }
    note_rest(missing, diag);
    kp_asset_lists_free(&lists);
    return ok && missing == 0;
}

/* A set may be empty in a SKU, so a tag, a key or a type needs no asset in the pack. */
static bool check_ids(const coverage *cover, const char *executable, const kp_ids *ids,
                      kp_guids *strong, kp_guids *sets, kp_diag *diag)
{
    size_t live = 0, missing = 0;
    KP_EACH (id, ids) {
        live += id->kind != KP_ID_CANARY;
        if (id->kind == KP_ID_TAG || id->kind == KP_ID_KEY || id->kind == KP_ID_TYPE ||
            id->kind == KP_ID_SET)
            KP_PUSH(sets, id->guid);
        if (id->kind != KP_ID_STRONG)
            continue;
        KP_PUSH(strong, id->guid);
        if (is_covered(cover, id->guid) || ++missing > MOST_SHOWN)
            continue;
        if (missing == 1) {
            kp_fail(diag, KP_IN(cover->reader->path), "the pack lacks assets that %s uses",
                    executable);
            kp_cure(diag, "the two are from different builds or SKUs; pack again from this link");
        }
        note_missing(cover, NULL, id->guid, diag);
    }
    note_rest(missing, diag);
    if (live > 0)
        return missing == 0;
    kp_fail(diag, KP_IN(executable), "there is no asset ID in this file, so it proves nothing");
    return kp_cure(diag, "give --exe the executables and libraries that use IDs, uncompressed");
}

static bool check_executables(const coverage *cover, const kp_strings *executables,
                              kp_verify_result *result, kp_diag *diag)
{
    kp_guids strong = {0}, sets = {0};
    bool ok = true;
    KP_EACH (path, executables) {
        kp_ids ids = {0};
        ok = kp_scan_records(*path, &ids, diag) &&
             check_ids(cover, *path, &ids, &strong, &sets, diag) && ok;
        ok = kp_verify_stamps(cover->reader, *path, &ids, diag) && ok;
        free(ids.items);
    }
    result->live_ids = KP_SORT_UNIQUE(&strong, kp_compare_guids);
    result->live_sets = KP_SORT_UNIQUE(&sets, kp_compare_guids);
    free(sets.items);
    free(strong.items);
    return ok;
}

static bool has_kind(const kea_pack *file, kea_pack_kind kind)
{
    while (file && kea_kind(file) != kind)
        file = file->next;
    return file != NULL;
}

/* Each file of a stack is opened again, to be seen without the others. */
static bool check_files(const kp_reader *reader, const kp_verify_options *options,
                        bool *indices_are_sound, kp_diag *diag)
{
    bool ok = true;
    KP_EACH (input, &reader->inputs) {
        kp_reader alone = {0};
        const kp_reader *file = reader->inputs.count > 1 ? &alone : reader;
        bool sound = (file == reader || kp_reader_open_file(&alone, (*input)->path, diag)) &&
                     kp_verify_index(file, diag);
        ok = sound && kp_verify_data(file, options, diag) && ok;
        *indices_are_sound &= sound;
        kp_reader_close(&alone);
    }
    return ok;
}

bool kp_verify_pack(const kp_reader *reader, const kp_verify_options *options,
                    kp_verify_result *result, kp_diag *diag)
{
    *result = (kp_verify_result){0};
    bool is_whole = kea_kind(reader->pack) == KEA_PACK_WHOLE, indices_are_sound = true;
    if (!is_whole && options->executables.count > 0) {
        kp_fail(diag, KP_IN(reader->path), "an executable cannot be checked against this %s alone",
                kp_kind_name(kea_kind(reader->pack)));
        return kp_cure(diag, "give the packs that it stands on first, in order");
    }
    bool ok =
        check_files(reader, options, &indices_are_sound, diag) && kp_verify_atlases(reader, diag);
    if (!indices_are_sound || !is_whole)
        return ok;
    coverage cover = {.reader = reader,
                      .options = options,
                      .is_layered = has_kind(reader->pack, KEA_PACK_PATCH) &&
                                    has_kind(reader->pack, KEA_PACK_ADDON)};
    kea_holes(reader->pack, NULL, 0, &result->holes);
    cover.holes.items = kp_alloc(result->holes, sizeof *cover.holes.items);
    kea_holes(reader->pack, cover.holes.items, result->holes, &cover.holes.count);
    ok = check_closure(&cover, diag) && kp_check_stack(reader, diag) && ok;
    ok = check_executables(&cover, &options->executables, result, diag) && ok;
    free(cover.holes.items);
    return ok;
}
