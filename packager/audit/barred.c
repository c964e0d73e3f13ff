#include "packager/audit/barred.h"

#include "base/text.h"
#include "packager/plan/bars.h"
#include "packager/plan/ingredients.h"

enum { MOST_SHOWN = 20 };

/* An asset that the project no longer has can still be judged by its name. NULL if it is not
 * picked, or if that turns on a tag or a type. */
static const kp_selector *picking_glob(const kp_selection *selection, const char *name)
{
    for (size_t i = selection->count; name && i-- > 0;) {
        const kp_selector *selector = &selection->items[i];
        if (selector->glob && !kp_glob_matches(selector->glob, name, NULL))
            continue;
        if (selector->takes_back)
            return NULL;
        if (selector->glob && !selector->tags.count && !selector->type)
            return selector;
    }
    return NULL;
}

static const char *describe_gone(const kp_sku *sku, const char *name, kp_arena *arena)
{
    const kp_selector *excluding = picking_glob(&sku->exclude, name);
    const kp_selector *selector = excluding ? excluding : picking_glob(&sku->omit, name);
    return selector ? kp_arena_format(arena, "%s '%s' (%s:%u)", excluding ? "exclude" : "omit",
                                      selector->text, selector->place.file, selector->place.line)
                    : NULL;
}

static void warn_of_unknown(const kp_sku *sku, const char *path, size_t count, kp_diag *diag)
{
    if (!count || !(sku->exclude.count || sku->omit.count || sku->only.count))
        return;
    kp_warn(diag, KP_IN(path),
            "the pack holds %zu asset%s that the project does not have, which SKU '%s' may bar",
            count, kp_plural(count), sku->name);
    kp_cure(diag, "verify it in the version of the project that it was packed from");
}

/* The gap for the barred content inside an asset that is not barred itself, or NULL. */
static const kp_gap *find_barred_content(kp_plan *plan, kp_overlaps *overlaps, uint32_t asset)
{
    plan->gaps.count = 0;
    kp_check_ingredients(plan, overlaps, asset, &(kp_indices){0}, 0);
    return plan->gaps.count ? plan->gaps.items : NULL;
}

static void detail_bar(const kp_plan *plan, uint32_t asset, const kp_gap *content, kp_arena *arena,
                       kp_diag *diag)
{
    const char *name = plan->catalog->assets.items[asset].name;
    const char *rule = kp_describe_bar(plan, content ? content->asset : asset, arena, diag);
    if (content)
        kp_detail(diag, "'%s' %s '%s': %s", name, content->route, content->name, rule);
    else
        kp_detail(diag, "'%s': %s", name, rule);
}

static void list_pages(const kp_reader *reader, kp_table *pages)
{
    kea_asset image;
    kea_atlas_info place;
    for (size_t i = 0; kea_asset_at(reader->pack, i, &image) == KEA_OK; i++)
        if (kea_get_atlas_info(reader->pack, &image, &place) == KEA_OK)
            kp_table_add(pages, place.page, 0);
}

/* `plan` has only its bars. A page of an atlas is judged by its images. */
static void check_assets(kp_plan *plan, const kp_reader *file, kp_table *pages, kp_diag *diag)
{
    kp_arena arena = {0};
    kp_overlaps overlaps = {.plan = plan};
    size_t barred = 0, unknown = 0;
    kea_asset held;
    list_pages(file, pages);
    for (size_t i = 0; kea_asset_at(file->pack, i, &held) == KEA_OK; i++) {
        if (kp_table_get(pages, held.guid) != KP_NONE)
            continue;
        uint32_t asset = kp_table_get(&plan->catalog->asset_by_guid, held.guid);
        const char *rule = asset == KP_NONE ? describe_gone(plan->sku, held.name, &arena) : NULL;
        unknown += asset == KP_NONE && !rule;
        bool is_allowed = asset != KP_NONE && plan->bars[asset] == KP_UNBARRED;
        const kp_gap *content = is_allowed ? find_barred_content(plan, &overlaps, asset) : NULL;
        if ((asset == KP_NONE ? !rule : is_allowed && !content) || ++barred > MOST_SHOWN)
            continue;
        if (barred == 1) {
            kp_fail(diag, KP_IN(file->path), "the pack holds assets that SKU '%s' bars",
                    plan->sku->name);
            kp_cure(diag, "it is another SKU's pack, or older than the rule; pack this SKU again");
        }
        if (rule)
            kp_detail(diag, "'%s': %s", held.name, rule);
        else
            detail_bar(plan, asset, content, &arena, diag);
    }
    if (barred > MOST_SHOWN)
        kp_detail(diag, "and %zu more", barred - MOST_SHOWN);
    warn_of_unknown(plan->sku, file->path, unknown, diag);
    kp_free_overlaps(&overlaps);
    kp_arena_free(&arena);
}

/* Each file is opened again, to be seen without the others. */
static void check_files(kp_plan *plan, const kp_reader *reader, kp_diag *diag)
{
    kp_table pages = {0};
    list_pages(reader, &pages);
    KP_EACH (input, &reader->inputs) {
        kp_reader file;
        if (kp_reader_open_file(&file, (*input)->path, diag))
            check_assets(plan, &file, &pages, diag);
        kp_reader_close(&file);
    }
    kp_table_free(&pages);
}

static void check_part(kp_plan *plan, const char *owner, const kp_pack_part *part, kp_diag *diag)
{
    kp_arena arena = {0};
    kp_reader reader = {0};
    const char *path = kp_member_path(&arena, owner, part->name);
    bool is_absent = kp_look(path, NULL) == KP_ABSENT;
    bool opened = !is_absent && kp_reader_open(&reader, path, diag);
    if (opened && kp_is_mounted(&reader, part->fingerprint)) {
        check_files(plan, &reader, diag);
    } else if (opened || is_absent) {
        kp_fail(diag, KP_IN(path), "this part of %s is %s, so it cannot be checked for SKU '%s'",
                owner, is_absent ? "missing" : "from another build", plan->sku->name);
        kp_cure(diag, "put the part beside its main file, or give it after that");
    }
    kp_reader_close(&reader);
    kp_arena_free(&arena);
}

bool kp_check_unbarred(kp_reader *stack, const kp_catalog *catalog, const kp_sku *sku,
                       kp_diag *diag)
{
    size_t errors = diag->errors;
    kp_plan plan = {.project = catalog->project,
                    .catalog = catalog,
                    .sku = sku,
                    .bars = kp_find_bars(catalog, sku, diag)};
    check_files(&plan, stack, diag);
    for (size_t file = 0; file < stack->inputs.count; file++) {
        kp_stacking stacking = kp_stacking_of(stack, file);
        KP_EACH (part, &stacking.parts)
            if (!kp_is_mounted(stack, part->fingerprint))
                check_part(&plan, stack->inputs.items[file]->path, part, diag);
    }
    free(plan.gaps.items);
    free(plan.bars);
    return diag->errors == errors;
}
