#include "packager/store/edit.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/catalog/similar.h"
#include "packager/store/values.h"

#define LOCK_FILE ".store.lock"
#define GIT_ATTRIBUTES ".gitattributes"

static kp_digest digest_of(const kp_records *records)
{
    kp_buffer text = {0};
    kp_append_records(&text, records);
    kp_digest digest = kp_digest_of(kp_buffer_text(&text), text.size);
    kp_buffer_free(&text);
    return digest;
}

static void add_lines(kp_pool *lines, const kp_records *records)
{
    kp_buffer line = {0};
    kp_stored *sorted = kp_sorted_records(records);
    for (const kp_stored *record = sorted; record < sorted + records->all.count; record++) {
        if (record->is_gone)
            continue;
        kp_truncate(&line, 0);
        kp_append_record(&line, record);
        kp_pool_add(lines, line.data, line.size);
    }
    free(sorted);
    kp_buffer_free(&line);
}

static bool make_catalog(const kp_edit *edit, kp_catalog *catalog, const kp_project *project,
                         kp_diag *diag)
{
    return edit->runner ? kp_build_catalog(catalog, project, edit->runner, diag)
                        : kp_open_catalog(catalog, project, diag);
}

/* `known` may be NULL. */
static bool read_project(kp_edit *edit, const kp_catalog *known, kp_diag *diag)
{
    const kp_project *loaded = edit->loaded;
    if (!kp_read_store(loaded->location.root, &edit->store, diag))
        return false;
    add_lines(&edit->old_lines, &edit->store.assets);
    add_lines(&edit->old_lines, &edit->store.tags);
    edit->old_assets = digest_of(&edit->store.assets);
    edit->old_tags = digest_of(&edit->store.tags);
    kp_project *project = edit->project_before = kp_project_with_records(loaded, &edit->store);
    edit->runner = known ? known->runner : NULL;
    edit->borrows_before = known && kp_same_digest(known->project->digest, project->digest);
    if (edit->borrows_before) {
        edit->before = *known;
        return true;
    }
    /* A selector that matches nothing yet is often mended by tagging a piece, so keep those. */
    if (make_catalog(edit, &edit->before, project, &edit->old_errors) ||
        edit->before.tags_are_indexed)
        return true;
    kp_free_catalog(&edit->before);
    return kp_open_file_catalog(&edit->before, project, diag);
}

static bool take_turn(kp_edit *edit, void (*before_waiting)(void), kp_diag *diag)
{
    const char *state = edit->loaded->location.state;
    return kp_make_folders(state, diag) &&
           kp_take_lock(&edit->lock, kp_path_join(&edit->arena, state, LOCK_FILE), before_waiting,
                        diag);
}

bool kp_begin_edit(kp_edit *edit, const kp_project *loaded, void (*before_waiting)(void),
                   kp_diag *diag)
{
    *edit = (kp_edit){.loaded = loaded, .lock.descriptor = -1};
    return take_turn(edit, before_waiting, diag) && read_project(edit, NULL, diag);
}

bool kp_begin_dry_run(kp_edit *edit, const kp_project *loaded, kp_diag *diag)
{
    return kp_begin_edit_of(edit, loaded, NULL, true, diag);
}

bool kp_begin_edit_of(kp_edit *edit, const kp_project *loaded, const kp_catalog *known,
                      bool is_dry_run, kp_diag *diag)
{
    *edit = (kp_edit){.loaded = loaded, .lock.descriptor = -1, .is_dry_run = is_dry_run};
    return (is_dry_run || take_turn(edit, NULL, diag)) && read_project(edit, known, diag);
}

void kp_end_edit(kp_edit *edit)
{
    if (edit->lock.descriptor >= 0)
        kp_release_lock(&edit->lock);
    if (!edit->borrows_before)
        kp_free_catalog(&edit->before);
    kp_free_catalog(&edit->after);
    kp_free_project_with_records(edit->project_before);
    kp_free_project_with_records(edit->project_after);
    kp_free_store(&edit->store);
    kp_diag_free(&edit->old_errors);
    kp_pool_free(&edit->old_lines);
    free(edit->removed.items);
    free(edit->added.items);
    kp_arena_free(&edit->arena);
}

bool kp_try_edit(kp_edit *edit, kp_diag *diag)
{
    kp_free_catalog(&edit->after);
    kp_free_project_with_records(edit->project_after);
    edit->project_after = kp_project_with_records(edit->loaded, &edit->store);
    edit->after_is_valid = make_catalog(edit, &edit->after, edit->project_after, diag);
    return edit->after_is_valid;
}

static bool has_only_older_errors(const kp_diag *now, const kp_diag *before)
{
    kp_pool causes = {0};
    KP_EACH (message, &before->messages)
        kp_pool_add(&causes, message->cause, strlen(message->cause));
    bool known = true;
    KP_EACH (message, &now->messages)
        if (message->is_error)
            known &= kp_pool_find(&causes, message->cause, strlen(message->cause)) != KP_NONE;
    kp_pool_free(&causes);
    return known;
}

bool kp_check_edit(kp_edit *edit, kp_diag *diag)
{
    kp_diag found = {0};
    bool ok = kp_try_edit(edit, &found);
    if (!ok && found.errors < edit->old_errors.errors &&
        has_only_older_errors(&found, &edit->old_errors)) {
        KP_EACH (message, &found.messages)
            message->is_error = false;
        found.warnings += found.errors;
        found.errors = 0;
        ok = true;
    }
    kp_diag_merge(diag, &found);
    kp_diag_free(&found);
    return ok;
}

/* Writes the new file beside the old one, or beside what that links to. */
static bool prepare(kp_edit *edit, const char *path, const kp_buffer *text, kp_output *output,
                    kp_diag *diag)
{
    const char *real = kp_real_path(&edit->arena, path);
    if (!kp_output_open(output, real ? real : path, diag))
        return false;
    output->durable = true;
    if (kp_output_write_at(output, 0, text->data, text->size, diag))
        return true;
    kp_output_abandon(output);
    return false;
}

/* Git's usual merge takes records that two branches add at the same place for a conflict. */
static bool ask_for_union_merges(kp_edit *edit, kp_diag *diag)
{
    kp_buffer text = {0};
    const char *path = kp_path_join(&edit->arena, edit->loaded->location.root, GIT_ATTRIBUTES);
    bool ok = kp_look(path, NULL) == KP_ABSENT || kp_read_file(path, NULL, &text, diag);
    size_t size = text.size;
    const char *const files[] = {KP_KESA_FILE, KP_KET_FILE};
    for (size_t i = 0; ok && i < KP_COUNT(files); i++) {
        if (strstr(kp_buffer_text(&text), kp_path_extension(files[i])))
            continue;
        if (text.size && text.data[text.size - 1] != '\n')
            kp_append_char(&text, '\n');
        kp_append_format(&text, "/%s merge=union\n", files[i]);
    }
    kp_output output;
    if (ok && text.size > size)
        ok = prepare(edit, path, &text, &output, diag) && kp_output_commit(&output, diag);
    kp_buffer_free(&text);
    return ok;
}

static bool prepare_records(kp_edit *edit, const kp_records *records, kp_output *output,
                            kp_diag *diag)
{
    kp_stamp stamp = {0};
    bool is_new = kp_look(records->path, &stamp) == KP_ABSENT;
    if (!kp_same_stamp(stamp, records->stamp)) {
        kp_fail(diag, KP_IN(records->name), "another program changed the file meanwhile");
        return kp_cure(diag, "run the command again");
    }
    kp_buffer text = {0};
    kp_append_records(&text, records);
    bool ok = (!is_new || ask_for_union_merges(edit, diag)) &&
              prepare(edit, records->path, &text, output, diag);
    kp_buffer_free(&text);
    return ok;
}

static void list_absent(const kp_pool *lines, const kp_pool *from, kp_strings *out, kp_arena *arena)
{
    KP_EACH (line, &lines->strings)
        if (kp_pool_find(from, *line, strlen(*line)) == KP_NONE)
            KP_PUSH(out, kp_arena_string(arena, *line));
}

bool kp_write_edit(kp_edit *edit, kp_diag *diag)
{
    /* Assets first: an edit that is killed between the two is finished by running it again. */
    const kp_records *files[] = {&edit->store.assets, &edit->store.tags};
    const kp_digest old[] = {edit->old_assets, edit->old_tags};
    kp_output outputs[KP_COUNT(old)];
    size_t ready = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < KP_COUNT(old); i++) {
        if (edit->is_dry_run || kp_same_digest(old[i], digest_of(files[i])))
            continue;
        ok = prepare_records(edit, files[i], &outputs[ready], diag);
        ready += ok;
    }
    for (size_t i = 0; !ok && i < ready; i++)
        kp_output_abandon(&outputs[i]);
    ok = ok && kp_output_commit_all(outputs, ready, diag);
    edit->is_written = ready && outputs[0].changed;

    kp_pool lines = {0};
    for (size_t i = 0; i < KP_COUNT(old); i++)
        add_lines(&lines, files[i]);
    list_absent(&edit->old_lines, &lines, &edit->removed, &edit->arena);
    list_absent(&lines, &edit->old_lines, &edit->added, &edit->arena);
    kp_pool_free(&lines);
    return ok;
}

/* What follows `dir` in `path`, from its slash on. Windows lets the two spell that folder with
 * other letter case, and one may be absolute. NULL if the path lies elsewhere. */
static const char *part_after(kp_arena *arena, const char *dir, const char *path)
{
    size_t length = strlen(dir);
    if (kp_starts_with(path, dir) && (!path[length] || path[length] == '/'))
        return path + length;
    const char *wanted = length ? kp_real_path(arena, dir) : NULL;
    for (const char *rest = path; wanted && *rest && (rest = strchr(rest + 1, '/'));) {
        const char *start = kp_arena_slice(arena, path, (size_t)(rest - path));
        const char *real = kp_is_link(start) ? NULL : kp_real_path(arena, start);
        if (real && kp_equal(real, wanted))
            return rest;
    }
    return NULL;
}

const char *kp_name_typed(kp_edit *edit, const char *typed, kp_diag *diag)
{
    const char *name = kp_clean_name(typed, &edit->arena);
    if (name && (kp_find_asset(&edit->before, name) != KP_NONE ||
                 kp_find_record(&edit->store.assets, kp_asset_record(name))))
        return name;
    const char *root = edit->loaded->location.root;
    char *path =
        kp_arena_string(&edit->arena, kp_path_join(&edit->arena, root,
                                                   name && !kp_is_absolute(typed) ? name : typed));
    kp_tidy_file_path(path);
    KP_EACH (folder, &edit->loaded->folders) {
        char *dir = kp_arena_string(&edit->arena, folder->dir);
        kp_tidy_file_path(dir);
        const char *rest = part_after(&edit->arena, dir, path);
        if (!rest)
            continue;
        const char *joined = kp_arena_format(&edit->arena, "%s%s", folder->at, rest);
        const char *inside = kp_clean_name(joined, &edit->arena);
        if (inside)
            return inside;
    }
    if (!name) {
        kp_fail(diag, KP_NOWHERE, "'%s' cannot be an asset's name", typed);
        kp_cure(diag, "give a path inside the asset folder");
    }
    return name;
}

bool kp_refuse_unknown_asset(const kp_edit *edit, const char *name, kp_diag *diag)
{
    kp_guesser guesser = {.catalog = &edit->before};
    const char *near = kp_similar_name(&guesser, name);
    kp_free_guesser(&guesser);
    kp_fail(diag, KP_NOWHERE, "no asset matches '%s'", name);
    if (near)
        return kp_cure(diag, "did you mean '%s'?", near);
    return kp_cure(diag, "'keapack find' lists the assets; a folder's files are 'FOLDER/**'");
}

const kp_glob *kp_compile_typed(kp_edit *edit, const char *pattern, kp_diag *diag)
{
    /* As a capture, "#{5}" would take every piece. */
    const char *piece = strstr(pattern, "#{");
    int digits = piece ? (int)strspn(piece + 2, "0123456789") : 0;
    if (!digits || piece[2 + digits] != '}')
        return kp_compile_glob(&edit->arena, pattern, KP_NOWHERE, diag);
    kp_fail(diag, KP_NOWHERE, "the glob '%s' has one number in braces, which is no range", pattern);
    kp_cure(diag, "for that piece alone, write #%.*s", digits, piece + 2);
    return NULL;
}

bool kp_pick_typed(kp_edit *edit, const char *typed, kp_indices *picked, const kp_glob **glob,
                   kp_diag *diag)
{
    *glob = NULL;
    const char *name = kp_name_typed(edit, typed, diag);
    if (!name)
        return false;
    uint32_t exact = kp_find_asset(&edit->before, name);
    if (exact != KP_NONE) {
        KP_PUSH(picked, exact);
        return true;
    }
    *glob = kp_compile_typed(edit, name, diag);
    kp_selector selector = {.text = name, .glob = *glob};
    if (!selector.glob)
        return false;
    kp_indices found = {0};
    kp_select(&edit->before, &(kp_selection){&selector, 1}, &found, diag);
    KP_EACH (asset, &found)
        KP_PUSH(picked, *asset);
    free(found.items);
    return found.count || kp_refuse_unknown_asset(edit, name, diag);
}

bool kp_pick_assets(kp_edit *edit, const kp_strings *typed, kp_indices *picked, kp_diag *diag)
{
    const kp_glob *glob;
    KP_EACH (word, typed)
        if (!kp_pick_typed(edit, *word, picked, &glob, diag))
            return false;
    KP_SORT_UNIQUE(picked, kp_compare_indices);
    return true;
}
