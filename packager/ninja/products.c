/* A program can carry no mark, so each SKU's folder has a list of what was linked there. */
#include "packager/ninja/products.h"

#include "base/files.h"
#include "base/output.h"
#include "base/own_file.h"
#include "base/path.h"
#include "base/text.h"

#define SECOND_NINJA_FILE "keapack.ninja"
#define CLAIMS_FILE ".linked" /* each name stands between line breaks */

const char *kp_ninja_file(kp_arena *arena, const char *state)
{
    const char *path = kp_path_join(arena, state, KP_NINJA_FILE);
    return kp_may_replace(path, KP_NINJA_MARK) ? path
                                               : kp_path_join(arena, state, SECOND_NINJA_FILE);
}

bool kp_remove_old_ninja_file(kp_arena *arena, const char *state, kp_diag *diag)
{
    const char *path = kp_path_join(arena, state, SECOND_NINJA_FILE);
    return kp_look(path, NULL) != KP_FILE || kp_equal(path, kp_ninja_file(arena, state)) ||
           !kp_may_replace(path, KP_NINJA_MARK) || kp_remove_file(path, diag);
}

/* "" if it cannot be read. */
static const char *text_of(kp_arena *arena, const char *folder, const char *name)
{
    kp_buffer file = {0};
    kp_diag ignored = {0};
    kp_read_file(kp_path_join(arena, folder, name), NULL, &file, &ignored);
    const char *text = kp_arena_string(arena, kp_buffer_text(&file));
    kp_diag_free(&ignored);
    kp_buffer_free(&file);
    return text;
}

/* Release 1.0.0 kept no list, but Ninja's log of that time names what it linked. */
static bool is_in_old_log(kp_arena *arena, const kp_sku_plan *plan, const char *path)
{
    return strstr(text_of(arena, plan->state, ".ninja_log"),
                  kp_arena_format(arena, "\t%s\t", path)) &&
           strstr(text_of(arena, plan->state, ".ninja_log"), "/" KP_IDS_FOLDER "/assets.h\t") &&
           kp_look(kp_path_join(arena, kp_path_folder(arena, path), CLAIMS_FILE), NULL) != KP_FILE;
}

static bool is_ours(kp_arena *arena, const kp_sku_plan *plan, const char *path)
{
    return strstr(text_of(arena, kp_path_folder(arena, path), CLAIMS_FILE),
                  kp_arena_format(arena, "\n%s\n", kp_path_leaf(path))) ||
           is_in_old_log(arena, plan, path);
}

bool kp_check_products(kp_arena *arena, const kp_sku_plan *plan, kp_diag *diag)
{
    const char *folder = kp_path_folder(arena, plan->stem);
    if (kp_look(folder, NULL) == KP_FILE) {
        kp_fail(diag, KP_IN(folder), "this file stands where SKU '%s' needs its folder",
                plan->sku->name);
        return kp_cure(diag, KP_OTHER_STATE_CURE);
    }
    /* CMake would link over our program, and we could not tell that it had. */
    const char *target =
        kp_arena_format(arena, "%s/CMakeFiles/%s.dir", folder, kp_path_leaf(plan->stem));
    if (plan->executable && kp_look(target, NULL) == KP_FOLDER) {
        kp_fail(diag, KP_IN(plan->stem), "CMake builds a target of this name here too");
        return kp_cure(diag, "give keapack another folder with -B");
    }
    KP_EACH (path, &plan->products)
        if (kp_look(*path, NULL) != KP_ABSENT && !is_ours(arena, plan, *path))
            return kp_refuse_to_replace(diag, *path, KP_OTHER_STATE_CURE);
    return true;
}

/* Writes the list anew: its names whose files still exist, and `more`. */
static bool update_claims(kp_arena *arena, const char *folder, const kp_strings *more,
                          kp_diag *diag)
{
    kp_buffer list = {0};
    const char *old = text_of(arena, folder, CLAIMS_FILE);
    for (size_t length; *(old += strspn(old, "\n")); old += length) {
        length = strcspn(old, "\n");
        const char *name = kp_arena_slice(arena, old, length);
        if (kp_look(kp_path_join(arena, folder, name), NULL) == KP_FILE)
            kp_append_format(&list, "\n%s", name);
    }
    KP_EACH (path, more)
        kp_append_format(&list, "\n%s", kp_path_leaf(*path));
    kp_append_char(&list, '\n');
    bool ok = kp_write_file(kp_path_join(arena, folder, CLAIMS_FILE), list.data, list.size, diag);
    kp_buffer_free(&list);
    return ok;
}

bool kp_claim_products(const kp_strings *files, kp_diag *diag)
{
    kp_arena arena = {0};
    bool ok = update_claims(&arena, kp_path_folder(&arena, files->items[0]), files, diag);
    kp_arena_free(&arena);
    return ok;
}

bool kp_remove_old_products(kp_arena *arena, const kp_sku_plan *plan, kp_diag *diag)
{
    static const char *const suffixes[] = {"", ".exe", ".wasm", ".js", ".map", ".debug"};
    kp_strings kept = {0};
    bool ok = true, has_removed = false;
    for (size_t i = 0; ok && i < KP_COUNT(suffixes); i++) {
        const char *path = kp_arena_format(arena, "%s%s", plan->stem, suffixes[i]);
        if (kp_look(path, NULL) != KP_FILE || !is_ours(arena, plan, path))
            continue;
        if (kp_strings_have(&plan->products, path)) {
            KP_PUSH(&kept, path);
        } else {
            ok = kp_remove_file(path, diag);
            has_removed = true;
        }
    }
    KP_SETTLE(arena, &kept);
    return ok &&
           (!has_removed || update_claims(arena, kp_path_folder(arena, plan->stem), &kept, diag));
}
