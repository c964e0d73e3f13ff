/* The file is a line with a hash of the rest, then JSON. */
#include "packager/workspace/memo.h"

#include "base/output.h"
#include "base/text.h"
#include "packager/action/receipt.h"
#include "packager/ship/order.h"
#include "packager/workspace/plans.h"

#include <inttypes.h>
#include <string.h>

enum { SEAL_SIZE = 17 };

static void add_path(kp_digest *digest, const char *path)
{
    kp_digest_add(digest, path ? path : "", path ? strlen(path) + 1 : 0);
}

void kp_begin_memo(kp_memo *memo, kp_workspace *workspace, const kp_pack_request *request,
                   const kp_diag *diag)
{
    *memo = (kp_memo){.first_message = diag->messages.count};
    const kp_project *project = workspace->project;
    const kp_sku *sku = kp_find_sku(project, request->sku, NULL);
    kp_digest parts[5] = {
        kp_all_tools_digest(), project->digest, {request->is_strict, workspace->options.is_quiet}};
    if (request->bases.count || workspace->options.cooks_twice ||
        !kp_seal_tools(&workspace->toolbox, sku, &parts[0]) || !kp_seal_order(sku, &parts[1]) ||
        !kp_digest_sources(&workspace->sources, &parts[3]) ||
        !kp_seal_link(&request->link, &parts[4]))
        return;
    memo->key = kp_digest_of(parts, sizeof parts);
    add_path(&memo->key, kp_real_path(&memo->arena, "."));
    add_path(&memo->key, project->location.state);
    add_path(&memo->key, request->sku);
    add_path(&memo->key, request->path);
    add_path(&memo->key, request->depfile);
    /* A team's cache that is new to this checkout must be offered its results. */
    const kp_remote_settings *remote = workspace->options.running.remote;
    add_path(&memo->key, remote && !remote->is_read_only ? remote->address : NULL);
    memo->path =
        kp_arena_format(&memo->arena, "%s/%s/keapack.memo", project->location.state, request->sku);
}

void kp_free_memo(kp_memo *memo)
{
    kp_arena_free(&memo->arena);
}

/* Covers the text, the key and the outputs as they are now. Empty if one of those is missing. */
static void append_seal(kp_buffer *out, const kp_memo *memo, const char *text,
                        const kp_strings *outputs)
{
    kp_digest seal = memo->key;
    kp_digest_add_string(&seal, text);
    if (kp_seal_files(&seal, outputs))
        kp_append_format(out, "%016" PRIx64 "\n", seal.low);
}

/* NULL if one is not UTF-8. */
static json_t *strings_as_json(const kp_strings *strings)
{
    json_t *list = json_array();
    KP_EACH (text, strings) {
        if (json_array_append_new(list, json_string(*text)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *warnings_as_json(const kp_diag *diag, size_t first)
{
    json_t *list = json_array();
    for (size_t i = first; i < diag->messages.count; i++) {
        const kp_message *said = &diag->messages.items[i];
        json_t *warning = json_pack("[s? I s o s?]", said->place.file, (json_int_t)said->place.line,
                                    said->cause, strings_as_json(&said->details), said->cure);
        if (json_array_append_new(list, warning) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

/* Another run may have replaced them already. */
static bool are_untouched(const kp_pack_files *packs)
{
    KP_EACH (pack, packs) {
        kp_stamp now;
        if (kp_look(pack->path, &now) != KP_FILE || !kp_same_stamp(now, pack->stamp))
            return false;
    }
    return true;
}

void kp_keep_memo(const kp_memo *memo, json_t *result, const kp_pack_files *packs,
                  const kp_strings *others, const kp_diag *diag)
{
    kp_strings outputs = {0};
    KP_EACH (pack, packs)
        KP_PUSH(&outputs, pack->path);
    KP_EACH (path, others)
        KP_PUSH(&outputs, *path);
    json_t *all = json_pack("[O o o]", result, strings_as_json(&outputs),
                            warnings_as_json(diag, memo->first_message));
    char *text = all && memo->path ? json_dumps(all, JSON_COMPACT) : NULL;
    kp_buffer file = {0};
    kp_diag ignored = {0};
    if (text)
        append_seal(&file, memo, text, &outputs);
    if (text && file.size && are_untouched(packs)) {
        kp_append_string(&file, text);
        kp_write_file(memo->path, file.data, file.size, &ignored);
    }
    kp_diag_free(&ignored);
    kp_buffer_free(&file);
    free(text);
    free(outputs.items);
    json_decref(all);
}

static const char *text_at(const json_t *list, size_t index)
{
    return json_string_value(json_array_get(list, index));
}

static bool is_sealed(const kp_memo *memo, const char *file, const json_t *paths)
{
    kp_strings outputs = {0};
    kp_buffer seal = {0};
    for (size_t i = 0; text_at(paths, i); i++)
        KP_PUSH(&outputs, text_at(paths, i));
    append_seal(&seal, memo, file + SEAL_SIZE, &outputs);
    bool same = seal.size && memcmp(seal.data, file, SEAL_SIZE) == 0;
    kp_buffer_free(&seal);
    free(outputs.items);
    return same;
}

static void repeat_warnings(const json_t *warnings, kp_diag *diag)
{
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const json_t *warning = json_array_get(warnings, i), *details = json_array_get(warning, 3);
        kp_warn(diag, KP_AT(text_at(warning, 0), json_integer_value(json_array_get(warning, 1))),
                "%s", text_at(warning, 2));
        for (size_t j = 0; text_at(details, j); j++)
            kp_detail(diag, "%s", text_at(details, j));
        if (text_at(warning, 4))
            kp_set_cure(diag, "%s", text_at(warning, 4));
    }
}

json_t *kp_recall_memo(const kp_memo *memo, kp_diag *diag)
{
    kp_buffer file = {0};
    kp_diag ignored = {0};
    json_t *all = NULL, *result = NULL;
    if (memo->path && kp_read_file(memo->path, NULL, &file, &ignored) && file.size > SEAL_SIZE)
        all = json_loads(file.data + SEAL_SIZE, 0, NULL);
    if (all && is_sealed(memo, file.data, json_array_get(all, 1))) {
        result = json_incref(json_array_get(all, 0));
        repeat_warnings(json_array_get(all, 2), diag);
    }
    json_decref(all);
    kp_diag_free(&ignored);
    kp_buffer_free(&file);
    return result;
}
