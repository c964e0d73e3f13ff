#include "packager/explain/references.h"

#include "packager/ids/identify.h"
#include "packager/plan/bars.h"
#include "packager/plan/cooking.h"
#include "packager/plan/follow.h"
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

static void add(kp_reference_list *list, kp_listed_reference listed, kp_guesser *guesser)
{
    if (listed.target.status == KP_TARGET_MISSING)
        listed.absence = kp_explain_absence(list->resolver.project, guesser, listed.target.written,
                                            listed.target.name, &list->plan.arena);
    KP_PUSH(&list->references, listed);
}

static void add_ingredient(kp_reference_list *list, kp_place place, kp_target target,
                           kp_guesser *guesser)
{
    add(list, (kp_listed_reference){KP_NEEDS, place, target, .is_ingredient = true}, guesser);
}

/* Each file is listed once, where it is first named. */
static void list_named_ingredients(kp_reference_list *list, uint32_t asset, kp_guesser *guesser)
{
    const kp_asset *assets = list->resolver.catalog->assets.items;
    kp_table seen = {0};
    kp_table_add(&seen, asset, 0);
    KP_EACH (named, &list->sources.named) {
        KP_EACH (file, &named->files) {
            uint32_t next = (uint32_t)seen.count;
            if (kp_table_add(&seen, file->asset, next) == next)
                add_ingredient(
                    list, file->place,
                    (kp_target){KP_TARGET_FOUND, assets[file->asset].name, .asset = file->asset},
                    guesser);
        }
        KP_EACH (gap, &named->missing)
            add_ingredient(
                list, gap->place,
                (kp_target){KP_TARGET_MISSING, gap->written, .asset = KP_NONE, .name = gap->name},
                guesser);
    }
    kp_table_free(&seen);
}

/* A step that only a SKU can fill in counts as a cooker that reads nothing more. */
static bool list_ingredients(kp_reference_list *list, uint32_t asset, kp_guesser *guesser,
                             kp_diag *diag)
{
    const kp_plan *plan = &list->plan;
    KP_EACH (step, plan->catalog->assets.items[asset].cook) {
        const kp_cooker *cooker;
        list->lacks_output |= !kp_choose_cooker(plan->project, plan->sku, step->name, &cooker) ||
                              (cooker && !cooker->same_references);
        if (!cooker || !cooker->reads.count)
            continue;
        kp_reference reads = {.kind = KP_NEEDS_ALL, .selection = cooker->reads};
        add_ingredient(
            list, cooker->place,
            kp_resolve_reference(&list->resolver, asset, &reads, &list->plan.arena, diag), guesser);
    }
    if (!list->lacks_output)
        return true;
    list->sources = (kp_source_references){&list->resolver, &list->scan};
    if (!kp_scan_sources(&list->sources, &(kp_indices){&asset, 1}, diag))
        return false;
    list->lacks_output = !kp_named_by(&list->sources, asset)->has_own_footer;
    if (list->lacks_output)
        list_named_ingredients(list, asset, guesser);
    return true;
}

static bool cook(kp_reference_list *list, uint32_t asset, kp_diag *diag)
{
    kp_plan *plan = &list->plan;
    plan->traces = kp_alloc(plan->catalog->assets.count, 1);
    kp_diag said = {0}; /* its warnings have been given, in listing the ingredients */
    kp_follower *follower = kp_begin_following(plan, &said);
    kp_cook_ahead_of(follower, &(kp_indices){&asset, 1});
    bool ok = kp_end_following(follower);
    if (said.errors)
        kp_diag_copy(diag, &said);
    kp_diag_free(&said);
    KP_EACH (failure, &plan->failures)
        kp_diag_copy(diag, &failure->messages);
    KP_EACH (gap, &plan->gaps)
        ok = kp_fail(diag, gap->place, "SKU '%s' cannot cook '%s', since its ingredient '%s' is %s",
                     plan->sku->name, plan->catalog->assets.items[asset].name, gap->written,
                     gap->kind == KP_GAP_BARRED ? "barred" : "missing");
    list->lacks_output = false;
    return ok;
}

static const kp_source *file_of(const void *context, uint32_t asset)
{
    const kp_reference_list *list = context;
    kp_scan walked = kp_scan_as_walked(&list->plan);
    return list->lacks_output ? NULL : walked.file_of(walked.context, asset);
}

static bool scan_asset(kp_reference_list *list, uint32_t asset, kp_guesser *guesser, kp_diag *diag)
{
    const kp_plan *plan = &list->plan;
    if (plan->catalog->assets.items[asset].cook && !list_ingredients(list, asset, guesser, diag))
        return false;
    if (plan->sku && kp_awaits_cooking(plan, asset) && !cook(list, asset, diag))
        return false;
    return kp_scan_asset(plan->catalog, asset, &list->scan, diag);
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
        add(list, listed, guesser);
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
    size_t ingredients = list->references.count - list->scan.references.count;
    for (size_t i = 0; base_only.count && i < list->scan.references.count; i++) {
        kp_listed_reference *listed = &list->references.items[ingredients + i];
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

bool kp_list_references(kp_reference_list *list, const kp_catalog *catalog, const kp_sku *sku,
                        kp_toolbox *toolbox, const char *path, kp_diag *diag)
{
    uint8_t *bars = sku ? kp_find_bars(catalog, sku, diag) : NULL;
    *list = (kp_reference_list){
        .scan = {.file_of = file_of, .context = list},
        .resolver = {catalog->project, catalog, bars},
        .plan = {catalog->project, catalog, sku, .toolbox = toolbox, .bars = bars}};
    kp_guesser guesser = {.catalog = catalog};
    uint32_t asset = kp_asset_at(catalog, path);
    if (asset == KP_NONE)
        asset = kp_asset_named(catalog, path);
    bool ok = asset == KP_NONE ? scan_other_file(list, path, &guesser, diag)
                               : scan_asset(list, asset, &guesser, diag);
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
    kp_free_source_references(&list->sources);
    kp_free_plan(&list->plan);
}
