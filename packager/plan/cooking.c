#include "packager/plan/cooking.h"

#include "packager/catalog/select.h"
#include "packager/cook/cook.h"
#include "packager/plan/ingredients.h"
#include "packager/plan/source_references.h"
#include "packager/plan/steps.h"

typedef struct session {
    const kp_cooking *c;
    kp_plan *plan;
    kp_source_references sources;
    KP_ARRAY(kp_cook_job) jobs;
    kp_indices job_assets;
    kp_indices *reads; /* by cooker; a NULL `items` until it has been selected */
    kp_diag *diag;
} session;

/* `cookers` may be NULL. Sets `*unknown` to a step that stands for no cooker in this SKU. */
static size_t choose_cookers(const kp_plan *plan, uint32_t asset, kp_cookers *cookers,
                             const kp_cooker_name **unknown)
{
    const kp_cooker_names *steps = plan->catalog->assets.items[asset].cook;
    size_t count = 0;
    for (size_t i = 0; steps && i < steps->count; i++) {
        const kp_cooker *cooker;
        if (!kp_choose_cooker(plan->project, plan->sku, steps->items[i].name, &cooker))
            *unknown = &steps->items[i];
        else if (cooker && cookers)
            KP_PUSH(cookers, cooker);
        count += cooker != NULL;
    }
    return count;
}

bool kp_awaits_cooking(const kp_plan *plan, uint32_t asset)
{
    const kp_cooker_name *unknown = NULL;
    return plan->toolbox && plan->catalog->assets.items[asset].cook && !kp_cooked_of(plan, asset) &&
           (choose_cookers(plan, asset, NULL, &unknown) || unknown);
}

static kp_cookers cookers_of(kp_plan *plan, uint32_t asset)
{
    kp_cookers cookers = {0};
    const kp_cooker_name *unknown = NULL;
    choose_cookers(plan, asset, &cookers, &unknown);
    KP_SETTLE(&plan->arena, &cookers);
    if (!unknown)
        return cookers;
    kp_failure failure = {asset};
    kp_fail(&failure.messages, unknown->place, "SKU '%s' has no cooker for '%s', which '%s' needs",
            plan->sku->name, unknown->name, plan->catalog->assets.items[asset].name);
    kp_cure(&failure.messages, "give the SKU `cookers = { %s = ... }`", unknown->name);
    KP_PUSH(&plan->failures, failure);
    return (kp_cookers){0};
}

static bool keeps_references(const kp_cookers *cookers)
{
    KP_EACH (cooker, cookers)
        if (!(*cooker)->same_references)
            return false;
    return true;
}

static const kp_indices *reads_of(session *s, const kp_cooker *cooker)
{
    kp_indices *reads = &s->reads[cooker - s->plan->project->cookers.items];
    if (!reads->items) {
        KP_PUSH(reads, 0);
        kp_select(s->plan->catalog, &cooker->reads, reads, s->diag);
    }
    return reads;
}

typedef struct collection {
    uint32_t asset;
    kp_indices files;
    kp_table seen;
    kp_barred_check check;
} collection;

static void collect(session *s, collection *found, uint32_t ingredient, kp_place place)
{
    const kp_piece *piece = s->plan->catalog->assets.items[ingredient].piece;
    uint32_t file = piece ? piece->sheet : ingredient, next = (uint32_t)found->files.count;
    /* Whatever cuts the piece must stay, or its name would lead nowhere. */
    if (piece)
        KP_PUSH(&s->plan->probed, ingredient);
    if (kp_table_add(&found->seen, file, next) != next)
        return;
    KP_PUSH(&found->files, file);
    if (file == found->asset)
        return;
    kp_check_ingredient(&found->check, file, place);
    KP_PUSH(&s->plan->opened, (kp_opening){found->asset, file, .is_ingredient = true});
    s->plan->traces[found->asset] |= KP_LEFT_OPENING;
}

static void collect_named(session *s, collection *found)
{
    kp_indices watched = {0};
    for (size_t next = 0; next < found->files.count; next++) {
        const kp_named_by_source *named = kp_named_by(&s->sources, found->files.items[next]);
        KP_EACH (file, &named->files)
            collect(s, found, file->asset, file->place);
        KP_EACH (asset, &named->watched)
            KP_PUSH(&watched, *asset);
        KP_EACH (missing, &named->missing) {
            kp_gap gap = *missing;
            gap.from = found->asset;
            kp_add_missing_gap(s->plan, gap, false);
        }
    }
    KP_SORT_UNIQUE(&watched, kp_compare_indices);
    KP_EACH (asset, &watched) {
        KP_PUSH(&s->plan->opened, (kp_opening){found->asset, *asset});
        s->plan->traces[found->asset] |= KP_LEFT_OPENING;
    }
    free(watched.items);
}

static void collect_reads(session *s, collection *found, const kp_cooker *cooker)
{
    KP_EACH (asset, reads_of(s, cooker))
        collect(s, found, *asset, cooker->place);
    kp_add_dangling_ingredients(s->plan, &cooker->reads, found->asset, cooker->place);
}

static kp_cook_files list_files(kp_plan *plan, collection *found)
{
    KP_SORT(&found->files, kp_compare_indices);
    kp_cook_files files = {kp_arena_alloc(&plan->arena, found->files.count, sizeof *files.items)};
    KP_EACH (index, &found->files) {
        const kp_source *source = plan->catalog->assets.items[*index].source;
        if (*index != found->asset)
            files.items[files.count++] = (kp_cook_file){source->name, source};
    }
    return files;
}

static void add_job(session *s, uint32_t asset, kp_cookers cookers)
{
    kp_plan *plan = s->plan;
    size_t gaps = plan->gaps.count;
    kp_cooked *cooked = &plan->cooked.items[kp_table_get(&plan->cooked_by_asset, asset)];
    collection found = {asset, .check = {plan, s->c->overlaps, asset}};
    collect(s, &found, asset, KP_NOWHERE);
    cooked->has_same_references =
        keeps_references(&cookers) || kp_named_by(&s->sources, asset)->has_own_footer;
    if (!cooked->has_same_references)
        collect_named(s, &found);
    KP_EACH (cooker, &cookers)
        collect_reads(s, &found, *cooker);
    if (plan->gaps.count > gaps) {
        plan->traces[asset] |= KP_LEFT_GAP;
    } else {
        KP_PUSH(&s->job_assets, asset);
        KP_PUSH(&s->jobs, (kp_cook_job){plan->catalog->assets.items[asset].source, cookers,
                                        list_files(plan, &found)});
    }
    free(found.files.items);
    kp_table_free(&found.seen);
    kp_table_free(&found.check.reported);
}

static bool run_jobs(session *s)
{
    kp_plan *plan = s->plan;
    bool ok = kp_cook_all(plan->toolbox, s->jobs.items, s->jobs.count, &plan->arena, s->diag);
    for (size_t i = 0; i < s->jobs.count; i++) {
        kp_cook_job *job = &s->jobs.items[i];
        uint32_t asset = s->job_assets.items[i];
        plan->cooked.items[kp_table_get(&plan->cooked_by_asset, asset)].output = job->output;
        if (ok && !job->output)
            KP_PUSH(&plan->failures, (kp_failure){asset, job->failure});
        else
            kp_diag_free(&job->failure);
    }
    return ok;
}

bool kp_cook_assets(const kp_cooking *cooking, const kp_indices *assets, kp_diag *diag)
{
    kp_plan *plan = cooking->plan;
    session s = {cooking, plan, {cooking->resolver, cooking->scan}, .diag = diag};
    s.reads = kp_alloc(plan->project->cookers.count, sizeof *s.reads);
    kp_cookers *cookers = kp_alloc(assets->count, sizeof *cookers);
    kp_indices scanned = {0};
    for (size_t i = 0; i < assets->count; i++) {
        kp_table_set(&plan->cooked_by_asset, assets->items[i], (uint32_t)plan->cooked.count);
        KP_PUSH(&plan->cooked, (kp_cooked){0});
        cookers[i] = cookers_of(plan, assets->items[i]);
        if (!keeps_references(&cookers[i]))
            KP_PUSH(&scanned, assets->items[i]);
    }
    size_t errors = diag->errors;
    bool ok = kp_scan_sources(&s.sources, &scanned, diag);
    KP_EACH (probed, &s.sources.probed)
        KP_PUSH(&plan->probed, *probed);
    for (size_t i = 0; ok && i < assets->count; i++)
        if (cookers[i].count)
            add_job(&s, assets->items[i], cookers[i]);
    ok = ok && diag->errors == errors && run_jobs(&s);
    for (size_t i = 0; i < plan->project->cookers.count; i++)
        free(s.reads[i].items);
    free(s.reads);
    free(s.jobs.items);
    free(s.job_assets.items);
    free(scanned.items);
    free(cookers);
    kp_free_source_references(&s.sources);
    return ok;
}
