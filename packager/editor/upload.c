#include "packager/editor/upload.h"

#include "base/loopback.h"
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/editor/edits.h"
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"
#include "packager/sources/entries.h"
#include "packager/store/values.h"

/* In the asset folder, since that is on the same disk, and outlasts the state folder. */
#define ASIDE_FOLDER ".undone"

typedef struct kp_upload {
    const char *name, *path, *hidden_path, *aside_path;
    kp_output output;
    bool is_open;
    uint64_t size;
} kp_upload;

/* The one with the longest `at`. In a tie, the one that has the name's folder already. */
static const kp_asset_folder *folder_for(const kp_project *project, const char *name,
                                         kp_arena *arena)
{
    const kp_asset_folder *best = NULL;
    size_t best_rank = 0;
    KP_EACH (folder, &project->folders) {
        if (!kp_starts_with(name, folder->at))
            continue;
        const char *path = kp_path_join(arena, folder->dir, name + strlen(folder->at));
        size_t rank =
            1 + 2 * strlen(folder->at) + (kp_look(kp_path_folder(arena, path), NULL) == KP_FOLDER);
        best = rank > best_rank ? folder : best;
        best_rank = rank > best_rank ? rank : best_rank;
    }
    return best;
}

static bool lies_in(const char *path, const char *place, kp_arena *arena)
{
    return place && kp_path_below(kp_absolute_path(arena, place), kp_absolute_path(arena, path));
}

/* Where the assets lie in the project's own folder, some names are keapack's. */
static bool is_reserved(const kp_workspace *workspace, const kp_asset_folder *folder,
                        const char *path, kp_arena *arena)
{
    const kp_project *project = workspace->loaded;
    const char *root = project->location.root;
    const char *const places[] = {project->location.state, workspace->options.running.cache,
                                  kp_path_join(arena, root, KP_BUILD_FOLDER),
                                  kp_path_join(arena, root, KP_KESA_FILE),
                                  kp_path_join(arena, root, KP_KET_FILE)};
    bool is_found = false;
    for (size_t i = 0; i < KP_COUNT(places); i++)
        is_found |= lies_in(path, places[i], arena) && !lies_in(folder->dir, places[i], arena);
    KP_EACH (file, &project->lua_sought)
        is_found |= lies_in(path, *file, arena);
    return is_found;
}

static bool check_free(kp_exchange *x)
{
    const kp_upload *upload = x->upload;
    if (kp_find_asset(x->editor->view.catalog, upload->name) == KP_NONE &&
        kp_look(upload->path, NULL) == KP_ABSENT)
        return true;
    kp_fail(&x->diag, KP_NOWHERE, "there is an asset '%s' already", upload->name);
    return kp_cure(&x->diag, "choose another name or folder");
}

static bool refuse_name(kp_exchange *x, const char *name)
{
    kp_refuse(x, KP_HTTP_BAD_REQUEST, "as '%s' the file would be no asset", name);
    return kp_cure(&x->diag, "choose a name in an asset folder that is neither hidden nor ignored");
}

bool kp_begin_upload(kp_exchange *x)
{
    const kp_workspace *workspace = &x->editor->view.workspace;
    kp_arena *arena = &x->arena;
    const char *typed = kp_required_text(x, "name");
    if (!typed)
        return false;
    if (!workspace->loaded)
        return kp_fail(&x->diag, KP_IN(KP_PROJECT_FILE), "mend its errors first");
    const char *name = kp_clean_name(typed, arena);
    const kp_asset_folder *folder = name ? folder_for(workspace->loaded, name, arena) : NULL;
    const char *path = folder ? kp_path_join(arena, folder->dir, name + strlen(folder->at)) : NULL;
    if (!path || name[0] == '.' || strstr(name, "/.") ||
        kp_is_passed_over(workspace->loaded, name) || is_reserved(workspace, folder, path, arena))
        return refuse_name(x, typed);
    kp_secret unique;
    if (!kp_make_secret(&unique, &x->diag))
        return false;
    kp_upload *upload = x->upload = kp_arena_alloc(arena, 1, sizeof *upload);
    *upload = (kp_upload){name, kp_arena_string(arena, path),
                          kp_arena_format(arena, "%s/.upload-%s", folder->dir, unique.text),
                          kp_arena_format(arena, "%s/" ASIDE_FOLDER "/%.8s-%.200s", folder->dir,
                                          unique.text, kp_path_leaf(name))};
    upload->is_open =
        check_free(x) && kp_output_open(&upload->output, upload->hidden_path, &x->diag);
    upload->output.durable = true;
    return upload->is_open;
}

bool kp_continue_upload(kp_exchange *x, const char *bytes, size_t size)
{
    x->upload->size += size;
    return kp_output_write_at(&x->upload->output, x->upload->size - size, bytes, size, &x->diag);
}

void kp_end_upload(kp_exchange *x)
{
    if (!x->upload)
        return;
    if (x->upload->is_open)
        kp_output_abandon(&x->upload->output);
    kp_remove_file(x->upload->hidden_path, &x->diag);
    x->upload = NULL;
}

static void remember(kp_exchange *x)
{
    kp_history *history = &x->editor->history;
    const char *group = kp_optional_text(x, "group");
    kp_history_step *step = kp_next_step(history, KP_BEFORE);
    if (step && group && kp_equal_or_null(step->group, group) && !kp_next_step(history, KP_AFTER)) {
        step->label = kp_arena_format(&step->arena, "Add %zu files", step->files.count + 1);
    } else {
        step = kp_add_step(history, kp_arena_format(&x->arena, "Add %s", x->upload->name));
        step->group = group ? kp_arena_string(&step->arena, group) : NULL;
        step->versions[KP_BEFORE] = step->versions[KP_AFTER] =
            kp_store_version(&x->editor->view.workspace.store);
    }
    kp_file_change file = {{x->upload->aside_path, x->upload->path}, .is_new = true};
    kp_look(x->upload->path, &file.stamp);
    kp_note_file(step, file);
}

bool kp_answer_upload(kp_exchange *x)
{
    kp_upload *upload = x->upload;
    upload->is_open = false;
    if (!kp_output_commit(&upload->output, &x->diag) || !check_free(x) ||
        !kp_move_file(upload->hidden_path, upload->path, &x->diag))
        return false;
    remember(x);
    x->json = json_pack("{so si si}", "name", kp_json_text(upload->name), "removed", 0, "added", 0);
    kp_answer_change(x, true);
    return true;
}
