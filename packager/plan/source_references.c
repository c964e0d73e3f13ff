#include "packager/plan/source_references.h"

#include "packager/scan/candidates.h"
#include "packager/scan/resolve.h"

static uint32_t meet(kp_source_references *found, uint32_t asset)
{
    const kp_piece *piece = found->resolver->catalog->assets.items[asset].piece;
    uint32_t file = piece ? piece->sheet : asset, next = (uint32_t)found->files.count;
    if (kp_table_add(&found->number_by_asset, file, next) == next)
        KP_PUSH(&found->files, file);
    return asset;
}

static void take_reference(kp_source_references *found, uint32_t from,
                           const kp_reference *reference, kp_named_by_source *named, kp_diag *diag)
{
    const kp_catalog *catalog = found->resolver->catalog;
    kp_target target = kp_resolve_reference(found->resolver, from, reference, &found->arena, diag);
    kp_place place = kp_place_of(catalog, from, reference);
    if (target.asset != KP_NONE)
        KP_PUSH(&named->files, (kp_named_file){meet(found, target.asset), place});
    KP_EACH (member, &target.members)
        KP_PUSH(&named->files, (kp_named_file){meet(found, *member), place});
    bool is_strong = reference->kind == KP_NEEDS;
    /* A base pack may hold it, but a cooker needs the file. */
    if (target.status == KP_TARGET_MISSING ||
        (is_strong && target.asset == KP_NONE && !target.waived_as))
        KP_PUSH(&named->missing, (kp_gap){.written = kp_arena_string(&found->arena, target.written),
                                          .name = target.name,
                                          .guid = target.guid,
                                          .place = place});
    if (target.wrong_case) {
        kp_warn(diag, place, "'%s' differs in letter case from the file '%s'", target.written,
                catalog->assets.items[target.asset].name);
        kp_cure(diag, "spell them alike, or the cooker may not find the file");
    }
}

static bool scan_one(kp_source_references *found, uint32_t asset, kp_diag *diag)
{
    const kp_catalog *catalog = found->resolver->catalog;
    kp_scan *scan = found->scan;
    bool ok = kp_scan_asset(catalog, asset, scan, diag);
    kp_choose_candidates(catalog, found->resolver->bars, asset, scan);
    kp_named_by_source named = {.has_own_footer = scan->has_own_footer};
    for (size_t i = 0; !named.has_own_footer && i < scan->references.count; i++)
        take_reference(found, asset, &scan->references.items[i], &named, diag);
    KP_EACH (opened, &scan->opened)
        KP_PUSH(&named.files,
                (kp_named_file){meet(found, *opened), KP_IN(catalog->assets.items[asset].path)});
    KP_EACH (candidate, &scan->candidates)
        KP_PUSH(&named.watched, *candidate);
    KP_EACH (watched, &scan->watched)
        KP_PUSH(&named.watched, *watched);
    KP_SETTLE(&found->arena, &named.watched);
    KP_EACH (probed, &scan->found)
        KP_PUSH(&found->probed, *probed);
    KP_SETTLE(&found->arena, &named.files);
    KP_SETTLE(&found->arena, &named.missing);
    KP_PUSH(&found->named, named);
    return ok;
}

bool kp_scan_sources(kp_source_references *found, const kp_indices *assets, kp_diag *diag)
{
    KP_EACH (asset, assets)
        meet(found, *asset);
    bool ok = true;
    found->scan->takes_sources = true;
    for (size_t next = 0; ok && next < found->files.count;) {
        size_t end = found->files.count;
        ok = kp_scan_ahead(found->resolver->catalog, found->files.items + next, end - next,
                           found->scan, diag);
        for (; ok && next < end; next++)
            ok = scan_one(found, found->files.items[next], diag);
    }
    found->scan->takes_sources = false;
    return ok;
}

const kp_named_by_source *kp_named_by(const kp_source_references *found, uint32_t asset)
{
    return &found->named.items[kp_table_get(&found->number_by_asset, asset)];
}

void kp_free_source_references(kp_source_references *found)
{
    free(found->files.items);
    free(found->probed.items);
    free(found->named.items);
    kp_table_free(&found->number_by_asset);
    kp_arena_free(&found->arena);
}
