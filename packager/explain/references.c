#include "packager/explain/references.h"

#include "packager/ids/identify.h"
#include "packager/plan/other_packs.h"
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

/* A base that cannot be read holds nothing here; `pack` says what is wrong with it. */
static kp_table read_base_files(const kp_catalog *catalog, const kp_sku *sku)
{
    kp_strings paths = {0};
    KP_EACH (base, &sku->base)
        if (base->path)
            KP_PUSH(&paths, base->path);
    kp_table base_only = {0};
    kp_diag ignored = {0};
    kp_find_base_assets(&base_only, catalog, sku, &paths, &ignored);
    kp_diag_free(&ignored);
    free(paths.items);
    return base_only;
}

/* The candidate, as it is written, that stands for `guid`. */
static const char *candidate_for(uint64_t guid, const kp_table *base_only, kp_reference_list *list,
                                 uint32_t asset, const kp_reference *reference)
{
    kp_reference one = *reference;
    one.names.count = 1;
    for (size_t i = 0; i < reference->names.count; i++, one.names.items++)
        if (kp_resolve_among(base_only, list->resolver.catalog, asset, &one, KP_NONE,
                             &list->scan.arena) == guid)
            return one.names.items[0];
    return NULL;
}

static void seek_in_base(kp_reference_list *list, uint32_t asset, const kp_sku *sku)
{
    const kp_catalog *catalog = list->resolver.catalog;
    kp_table base_only = read_base_files(catalog, sku);
    for (size_t i = 0; base_only.count && i < list->references.count; i++) {
        kp_listed_reference *listed = &list->references.items[i];
        const kp_reference *reference = &list->scan.references.items[i];
        if (listed->addon || (listed->kind != KP_NEEDS && listed->kind != KP_WEAK))
            continue;
        uint64_t guid = kp_resolve_among(&base_only, catalog, asset, reference,
                                         listed->target.asset, &list->scan.arena);
        if (!guid)
            continue;
        const char *written = candidate_for(guid, &base_only, list, asset, reference);
        listed->addon = sku->name;
        listed->in_base = written ? written : listed->target.written;
    }
    kp_table_free(&base_only);
}

/* What the project's own files give still counts if some SKU is no add-on. */
static void seek_in_bases(kp_reference_list *list, uint32_t asset)
{
    bool are_all_addons = true;
    KP_EACH (sku, &list->resolver.project->skus) {
        seek_in_base(list, asset, sku);
        are_all_addons = are_all_addons && !sku->patch;
    }
    KP_EACH (listed, &list->references) {
        if (!listed->addon || !are_all_addons)
            continue;
        listed->absence = (kp_absence){0};
        listed->target =
            (kp_target){.status = KP_TARGET_FOUND, .written = listed->in_base, .asset = KP_NONE};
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
    if (ok) {
        resolve_all(list, asset, path, &guesser, diag);
        seek_in_bases(list, asset);
    }
    kp_free_guesser(&guesser);
    return ok;
}

void kp_free_reference_list(kp_reference_list *list)
{
    free(list->references.items);
    kp_free_scan(&list->scan);
    kp_free_resolver(&list->resolver);
}
