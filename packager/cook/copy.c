#include "packager/cook/copy.h"

#include "base/output.h"
#include "base/path.h"
#include "base/programs.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/tree.h"
#include "packager/action/receipt.h"

#include <inttypes.h>

enum { MOST_HOLDERS = 256, BLOCK_SIZE = 1 << 20 };

/* A copy's folder is named by its cooker and then its digest. */
typedef struct shelf {
    const kp_project *project;
    const kp_cooker *cooker;
    const char *top, *leaf;
    kp_strings outdated;
    kp_arena *arena;
} shelf;

const char *kp_name_in_copy(const kp_project *project, const char *word, const char *path,
                            kp_arena *arena)
{
    const char *relative = kp_path_from_system(arena, word);
    if (kp_is_absolute(relative))
        relative = kp_path_below(kp_absolute_path(arena, project->location.root), path);
    else if (kp_look(path, NULL) == KP_FILE) /* Windows may have added an extension. */
        relative = kp_path_join(arena, kp_path_folder(arena, relative), kp_path_leaf(path));
    if (!relative)
        return NULL;
    char *name = kp_arena_format(arena, KP_COPY_ROOT "/%s", relative);
    return kp_path_tidy(name) && !kp_path_below("..", name) ? name : NULL;
}

static const char *prefix_of(const kp_cooker *cooker, kp_arena *arena)
{
    return kp_arena_format(arena, "%08" PRIx32 "-",
                           (uint32_t)kp_hash(cooker->name, strlen(cooker->name)));
}

/* Each holder of a copy locks one byte from here on. */
static uint64_t first_byte(const char *leaf)
{
    return (uint64_t)(uint32_t)kp_hash(leaf, strlen(leaf)) * MOST_HOLDERS;
}

static bool is_held(const kp_lock *lock, const char *leaf)
{
    kp_diag ignored = {0};
    bool is_free = true;
    for (uint64_t i = 0, first = first_byte(leaf); is_free && i < MOST_HOLDERS; i++) {
        is_free = kp_try_lock_byte(lock, first + i, &is_free, &ignored) && is_free;
        if (is_free)
            kp_unlock_byte(lock, first + i);
    }
    kp_diag_free(&ignored);
    return !is_free;
}

static bool note_if_outdated(void *context, const kp_tree_entry *entry)
{
    shelf *s = context;
    bool is_in_date = kp_equal(entry->leaf, s->leaf);
    KP_EACH (cooker, &s->project->cookers) {
        const char *prefix = prefix_of(cooker, s->arena);
        if (cooker != s->cooker && strncmp(entry->leaf, prefix, strlen(prefix)) == 0)
            is_in_date = true;
    }
    if (!is_in_date)
        KP_PUSH(&s->outdated, kp_arena_string(s->arena, entry->leaf));
    return false;
}

/* What cannot be removed only takes room. */
static void clear_outdated(shelf *s, const kp_lock *lock)
{
    kp_diag ignored = {0};
    kp_walk_tree(s->top, note_if_outdated, s, &ignored);
    KP_EACH (leaf, &s->outdated)
        if (!is_held(lock, *leaf))
            kp_remove_tree(kp_path_join(s->arena, s->top, *leaf), &ignored);
    free(s->outdated.items);
    kp_diag_free(&ignored);
}

static bool hold(kp_tool_copy *copy, shelf *s, kp_diag *diag)
{
    if (!kp_open_lock_file(&copy->lock, kp_path_join(s->arena, s->top, ".holders"), diag))
        return false;
    copy->folder = kp_path_join(s->arena, s->top, s->leaf);
    clear_outdated(s, &copy->lock);
    bool is_mine = false;
    for (uint64_t i = 0; !is_mine && i < MOST_HOLDERS; i++)
        if (!kp_try_lock_byte(&copy->lock, first_byte(s->leaf) + i, &is_mine, diag))
            return false;
    return is_mine || kp_fail(diag, KP_IN(copy->folder), "too many processes use this at once");
}

static bool copy_file(const kp_own_file *file, const char *path, kp_arena *arena, kp_diag *diag)
{
    kp_input input;
    kp_output output;
    if (!kp_make_folders(kp_path_folder(arena, path), diag) || !kp_remove_tree(path, diag) ||
        !kp_input_open(&input, file->path, diag))
        return false;
    bool ok = kp_output_create(&output, path, diag);
    if (ok) {
        char *block = kp_alloc(BLOCK_SIZE, 1);
        size_t size = BLOCK_SIZE;
        for (uint64_t at = 0; ok && size == BLOCK_SIZE; at += size)
            ok = kp_input_read(&input, block, BLOCK_SIZE, &size, diag) &&
                 kp_output_write_at(&output, at, block, size, diag);
        kp_output_close(&output);
        kp_fix_file_time(path);
        free(block);
    }
    kp_input_close(&input);
    return ok && (!file->is_executable || kp_make_executable(path, diag));
}

static bool is_sound(const kp_own_file *file, const char *path, kp_runner *runner, kp_arena *arena)
{
    kp_diag ignored = {0};
    kp_digest content;
    bool ok = kp_look(path, NULL) == KP_FILE && kp_content_at(runner, path, &content, &ignored) &&
              kp_same_digest(content, file->content) &&
              (!file->is_executable || kp_find_program(arena, path));
    kp_diag_free(&ignored);
    return ok;
}

/* Every file is checked, since a run may have been killed here, or a tool may have spoilt it. */
static bool fill(kp_tool_copy *copy, kp_runner *runner, kp_arena *arena, kp_diag *diag)
{
    KP_EACH (file, &copy->files) {
        const char *path = kp_path_join(arena, copy->folder, file->name);
        KP_PUSH(&copy->paths, path);
        if (!is_sound(file, path, runner, arena) && !copy_file(file, path, arena, diag))
            return false;
    }
    copy->stamps = (kp_digest){0};
    kp_seal_files(&copy->stamps, &copy->paths);
    for (size_t i = 0; i < copy->files.count; i++) {
        const kp_own_file *file = &copy->files.items[i];
        if (!is_sound(file, copy->paths.items[i], runner, arena)) {
            kp_fail(diag, KP_IN(file->path), "its copy in %s differs, or cannot be run",
                    copy->folder);
            return kp_cure(diag, "run keapack again, with a build folder where programs may run");
        }
    }
    return true;
}

bool kp_hold_copy(kp_tool_copy *copy, const kp_project *project, const kp_cooker *cooker,
                  kp_runner *runner, kp_arena *arena, kp_diag *diag)
{
    if (copy->folder || !copy->files.count)
        return true;
    KP_EACH (file, &copy->files) {
        if (!kp_content_at(runner, file->path, &file->content, diag))
            return false;
        kp_digest_add_string(&copy->digest, file->name);
        KP_DIGEST_VALUE(&copy->digest, file->is_executable);
        KP_DIGEST_VALUE(&copy->digest, file->content);
    }
    shelf s = {
        project, cooker,
        kp_absolute_path(arena, kp_path_join(arena, project->location.state, ".cooking/tools")),
        kp_arena_format(arena, "%s%016" PRIx64, prefix_of(cooker, arena), copy->digest.low),
        .arena = arena};
    kp_lock turn;
    if (!kp_make_folders(s.top, diag) ||
        !kp_take_lock(&turn, kp_path_join(arena, s.top, ".lock"), NULL, diag))
        return false;
    bool ok = hold(copy, &s, diag) && fill(copy, runner, arena, diag);
    kp_release_lock(&turn);
    return ok;
}

bool kp_is_copy_unchanged(const kp_tool_copy *copy)
{
    kp_digest now = {0};
    kp_seal_files(&now, &copy->paths);
    return kp_same_digest(now, copy->stamps);
}

void kp_free_copy(kp_tool_copy *copy)
{
    if (copy->folder)
        kp_release_lock(&copy->lock);
    free(copy->files.items);
    free(copy->paths.items);
    *copy = (kp_tool_copy){0};
}
