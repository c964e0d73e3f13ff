#include "packager/workspace/programs.h"

#include "base/path.h"
#include "base/text.h"

/* The extension may be left out, so that one name serves every system. */
static bool is_called(const char *path, const char *name)
{
    static const char *const extensions[] = {
        "", ".exe", ".dll", ".so", ".dylib", ".bundle", ".elf", ".wasm", ".x86_64", ".x86", ".bin"};
    const char *leaf = kp_path_leaf(path);
    size_t length = strlen(name);
    if (strlen(leaf) < length || kp_compare_folded(leaf, name, length) != 0)
        return false;
    for (size_t i = 0; i < KP_COUNT(extensions); i++)
        if (kp_equal_folded(leaf + length, extensions[i]))
            return true;
    return kp_starts_with(leaf + length, ".so.");
}

static bool is_given(const kp_link *link, const char *name)
{
    bool by_map = link->trust_map && link->executables.count == 0, found = false;
    const kp_strings *paths = by_map ? &link->maps : &link->executables;
    kp_arena arena = {0};
    KP_EACH (path, paths) {
        size_t length = strlen(*path) - (by_map ? strlen(kp_path_extension(*path)) : 0);
        found = found || is_called(kp_arena_slice(&arena, *path, length), name);
    }
    kp_arena_free(&arena);
    return found;
}

bool kp_check_programs(const kp_sku *sku, const kp_link *link, kp_diag *diag)
{
    bool ok = true;
    KP_EACH (name, &sku->programs) {
        if (is_given(link, *name))
            continue;
        kp_fail(diag, sku->place, "SKU '%s' has the program '%s', which was not given", sku->name,
                *name);
        ok = kp_cure(diag, "give it to `keapack pack` with --exe, or take it out of `programs`");
    }
    return ok;
}
