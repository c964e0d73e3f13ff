#include "packager/atlas/cook.h"

#include "packager/formats/bytes.h"
#include "packager/kea/content_digest.h"

/* The side of a block in most compressed formats. */
enum { BLOCK_SIDE = 4 };

typedef struct png_file {
    kp_product product; /* first, so that it leads back here */
    kp_source source;
    const kp_source *pixels;
    kp_page *page;
    kp_runner *runner;
    kp_digest tools;
    kp_result_id id;
} png_file;

static bool choose_cookers(kp_page *page, const kp_plan *plan, kp_arena *arena, kp_diag *diag)
{
    const kp_atlas *atlas = page->atlas;
    page->cookers.items = kp_arena_alloc(arena, atlas->cook.count, sizeof(const kp_cooker *));
    KP_EACH (step, &atlas->cook) {
        const kp_cooker *cooker;
        if (!kp_choose_cooker(plan->project, plan->sku, step->name, &cooker)) {
            kp_fail(diag, step->place, "SKU '%s' has no cooker for '%s', which atlas '%s' needs",
                    plan->sku->name, step->name, atlas->name);
            return kp_cure(diag, "give the SKU `cookers = { %s = ... }`", step->name);
        }
        if (cooker && cooker->reads.count) {
            kp_fail(diag, step->place, "the cooker '%s' has `reads`, but a page has no ingredients",
                    cooker->name);
            return kp_cure(diag, "list the files that it needs in `tools`");
        }
        if (cooker)
            page->cookers.items[page->cookers.count++] = cooker;
    }
    return true;
}

static uint32_t in_whole_blocks(uint32_t side, uint32_t most)
{
    side = (uint32_t)kea_align(side, BLOCK_SIDE);
    return side < most ? side : most;
}

bool kp_choose_page_cookers(kp_pages *pages, const kp_plan *plan, kp_arena *arena, kp_diag *diag)
{
    KP_EACH (page, pages) {
        if (!choose_cookers(page, plan, arena, diag))
            return false;
        if (page->cookers.count) {
            page->width = in_whole_blocks(page->width, page->atlas->size);
            page->height = in_whole_blocks(page->height, page->atlas->size);
        }
    }
    return true;
}

static bool make_png(const png_file *file, kp_buffer *out, kp_diag *diag)
{
    const kp_page *page = file->page;
    kp_buffer pixels = {0};
    bool ok =
        kp_read_source(file->pixels, &pixels, diag) &&
        (kp_append_png(out, &(kp_image){page->width, page->height, (unsigned char *)pixels.data},
                       true) ||
         kp_fail(diag, page->atlas->place, "cannot make a PNG of '%s': out of memory", page->name));
    kp_buffer_free(&pixels);
    return ok;
}

static bool read_png(const kp_product *product, kp_buffer *out, kp_diag *diag)
{
    const png_file *file = (const png_file *)product;
    return kp_read_result_blob(file->runner, file->id, out) || make_png(file, out, diag);
}

static bool describe(void *files, size_t number, kp_action *action)
{
    const png_file *file = (const png_file *)files + number;
    *action =
        (kp_action){file->pixels, file->page->name, file->tools, .cost = file->pixels->stamp.size};
    return true;
}

static kp_outcome run(kp_call *call, kp_diag *diag)
{
    size_t start = call->blob.size;
    if (!make_png((const png_file *)call->context + call->number, &call->blob, diag))
        return KP_FAILED;
    kp_store_digest(kp_append_zeros(&call->note, sizeof(kp_digest)),
                    kp_digest_content(call->blob.data + start, call->blob.size - start));
    return KP_SUCCEEDED;
}

static bool make_files(png_file *files, size_t count, kp_diag *diag)
{
    kp_batch batch = {
        "page as PNG",  KP_UNLISTED,      "drawing pages",      .stops_at_failure = true,
        .count = count, .context = files, .describe = describe, .run = run};
    kp_results results;
    bool ok = kp_run_actions(files->runner, &batch, &results, diag);
    for (size_t i = 0; ok && i < count; i++) {
        kp_result result = kp_result_of(&results, i);
        ok = kp_report_result(&result, diag);
        if (!ok)
            break;
        png_file *file = &files[i];
        file->id = kp_identify_result(file->runner, &batch, &results, i);
        file->product = (kp_product){kp_load_digest(result.note), read_png};
        file->source = *file->pixels;
        file->source.stamp = (kp_stamp){result.blob_size};
        file->source.product = &file->product;
    }
    kp_free_results(&results);
    return ok;
}

static bool cook_files(png_file *files, size_t count, const kp_plan *plan, kp_arena *arena,
                       kp_diag *diag)
{
    kp_cook_job *jobs = kp_arena_alloc(arena, count, sizeof *jobs);
    for (size_t i = 0; i < count; i++)
        jobs[i] = (kp_cook_job){&files[i].source, files[i].page->cookers};
    bool ok = kp_cook_all(plan->toolbox, jobs, count, arena, diag);
    for (size_t i = 0; i < count; i++) {
        files[i].page->source = jobs[i].output;
        ok = ok && jobs[i].output;
        kp_diag_merge(diag, &jobs[i].failure);
        kp_diag_free(&jobs[i].failure);
    }
    return ok;
}

bool kp_cook_pages(kp_pages *pages, const kp_plan *plan, kp_arena *arena, kp_diag *diag)
{
    png_file *files = kp_arena_alloc(arena, pages->count, sizeof *files);
    kp_digest tools = kp_tools_digest(kp_type_of(KEA_TYPE_BITMAP)->libraries);
    size_t count = 0;
    KP_EACH (page, pages)
        if (page->cookers.count)
            files[count++] = (png_file){.pixels = page->source, page, plan->catalog->runner, tools};
    return !count ||
           (make_files(files, count, diag) && cook_files(files, count, plan, arena, diag));
}
