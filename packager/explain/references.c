#include "packager/explain/references.h"

#include "packager/ids/identify.h"
#include "packager/scan/ends.h"
#include "packager/scan/resolve.h"

/* For a path that names no asset. */
static bool scan_other_file(kp_reference_list *list, const char *path, kp_guesser *guesser,
                            kp_diag *diag)
{
    kp_source file = {.name = path, .path = path};
    if (kp_look(path, &file.stamp) != KP_FILE) {
        kp_fail(diag, KP_NOWHERE, "there is no asset or file '%s'", path);
        const char *similar = kp_similar_name(guesser, path);
        return similar && kp_cure(diag, "did you mean '%s'?", similar);
    }
    bool is_stock;
    if (!kp_scan_ends(list->resolver.project, &file, &list->scan, &is_stock, diag))
        return false;
    if (list->scan.has_own_footer)
        return true;
    kp_fail(diag, KP_IN(path), "this file is no asset, and has no footer of its own");
    return kp_cure(diag, "put it in an asset folder, where `ignore` does not match it");
}

static void resolve_all(kp_reference_list *list, uint32_t asset, const char *path,
                        kp_guesser *guesser, kp_diag *diag)
{
    kp_resolver *resolver = &list->resolver;
    kp_arena *arena = &list->scan.arena;
    KP_EACH (reference, &list->scan.references) {
        kp_listed_reference listed = {
            reference->kind,
            asset == KP_NONE ? KP_IN(path) : kp_place_of(resolver->catalog, asset, reference),
            kp_resolve_reference(resolver, asset, reference, arena, diag)};
        if (listed.target.status == KP_TARGET_MISSING)
            listed.absence = kp_explain_absence(resolver->project, guesser, listed.target.written,
                                                listed.target.name, arena);
        KP_PUSH(&list->references, listed);
    }
}

bool kp_list_references(kp_reference_list *list, kp_project *project, const kp_catalog *catalog,
                        const char *path, kp_diag *diag)
{
    *list = (kp_reference_list){.resolver = {project, catalog}};
    kp_guesser guesser = {.catalog = catalog};
    uint32_t asset = kp_asset_at(catalog, path);
    if (asset == KP_NONE)
        asset = kp_asset_named(catalog, path);
    bool ok = asset == KP_NONE ? scan_other_file(list, path, &guesser, diag)
                               : kp_scan_asset(catalog, asset, &list->scan, diag);
    if (ok)
        resolve_all(list, asset, path, &guesser, diag);
    kp_free_guesser(&guesser);
    return ok;
}

void kp_free_reference_list(kp_reference_list *list)
{
    free(list->references.items);
    kp_free_scan(&list->scan);
    kp_free_resolver(&list->resolver);
}
