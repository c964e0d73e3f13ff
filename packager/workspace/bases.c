#include "packager/workspace/bases.h"

#include "base/text.h"
#include "packager/plan/replay.h"
#include "packager/ship/outputs.h"

typedef struct visit {
    const kp_sku *sku;
    size_t followed; /* of its bases */
} visit;

static bool check_files(const kp_sku *sku, const kp_packing *packing, kp_diag *diag)
{
    const char *name = sku->name;
    kea_pack_kind kind;
    KP_EACH (file, &packing->files) {
        if (packing->is_over_budget)
            kp_fail(diag, KP_IN(file->path), "the last pack of SKU '%s' failed", name);
        else if (file->state != KP_PACK_PRESENT)
            kp_fail(diag, KP_IN(file->path), "this pack of SKU '%s' is gone or has changed", name);
        else if (!sku->base.count && kp_peek_kind(file->path, &kind) &&
                 (kind == KEA_PACK_PATCH || kind == KEA_PACK_ADDON))
            kp_fail(diag, KP_IN(file->path), "SKU '%s' was last packed with --base", name);
        else
            continue;
        return kp_advise_packing(name, diag);
    }
    return true;
}

static const char *pack_of(kp_workspace *workspace, const kp_sku *sku, kp_arena *arena,
                           kp_diag *diag)
{
    kp_replayer replayer = kp_workspace_replayer(workspace);
    kp_replay replay;
    bool ok =
        kp_replay_sku(&replay, &replayer, sku, diag) && check_files(sku, &replay.packing, diag);
    const char *path = ok ? kp_arena_string(arena, replay.packing.files.items->path) : NULL;
    kp_free_replay(&replay);
    return path;
}

static bool add_path(kp_strings *paths, const char *path)
{
    if (path && !kp_strings_have(paths, path))
        KP_PUSH(paths, path);
    return path != NULL;
}

static bool check_exists(const kp_base *base, kp_diag *diag)
{
    if (kp_look(base->path, NULL) != KP_ABSENT)
        return true;
    kp_fail(diag, base->place, "the base '%s' does not exist", base->path);
    return kp_cure(diag, "give its path from the project's folder");
}

bool kp_find_bases(kp_workspace *workspace, const kp_sku *sku, kp_arena *arena, kp_strings *paths,
                   kp_diag *diag)
{
    *paths = (kp_strings){0};
    KP_ARRAY(visit) trail = {0};
    kp_strings met = {0};
    bool ok = true;
    KP_PUSH(&trail, (visit){sku});
    while (ok && trail.count) {
        visit *top = &trail.items[trail.count - 1];
        if (top->followed == top->sku->base.count) {
            trail.count--;
            ok = top->sku == sku || add_path(paths, pack_of(workspace, top->sku, arena, diag));
            if (!ok)
                kp_detail(diag, "it is a base of SKU '%s'", sku->name);
            continue;
        }
        const kp_base *base = &top->sku->base.items[top->followed++];
        if (base->path) {
            ok = check_exists(base, diag) && add_path(paths, base->path);
        } else if (!kp_strings_have(&met, base->sku)) {
            KP_PUSH(&met, base->sku);
            KP_PUSH(&trail, (visit){kp_find_sku(workspace->project, base->sku, diag)});
        }
    }
    free(trail.items);
    free(met.items);
    KP_SETTLE(arena, paths);
    return ok;
}
