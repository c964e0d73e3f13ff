/* The action that finds an image's size, its visible part and a digest of that part's pixels. */
#include "packager/atlas/images.h"
#include "packager/catalog/build_input.h"
#include "packager/formats/bytes.h"
#include "packager/kea/content_digest.h"
#include "packager/types/pixels.h"

#include <inttypes.h>

enum {
    NOTE_LEFT = 0,
    NOTE_TOP = 4,
    NOTE_WIDTH = 8,
    NOTE_HEIGHT = 12,
    NOTE_PIXELS = 16,
    NOTE_INFO = 32,
    NOTE_SIZE = NOTE_INFO + KEA_INFO_SIZE
};

typedef struct scratch {
    kp_build_scratch build;
    kp_built built;
} scratch;

typedef struct measuring {
    const kp_atlas_images *images;
    const kp_plan *plan;
    kp_digest tools;
    scratch *scratch; /* by worker */
} measuring;

static bool describe(void *context, size_t number, kp_action *action)
{
    const measuring *m = context;
    const kp_atlas_image *image = &m->images->items[number];
    const kp_asset *asset = &m->plan->catalog->assets.items[image->asset];
    const kp_source *source = kp_shipped_source(m->plan, image->asset);
    const kp_frame *frame = asset->piece ? &asset->piece->frame : NULL;
    *action =
        (kp_action){source,
                    asset->name,
                    m->tools,
                    kp_asset_settings(m->plan->catalog, image->asset),
                    .cost = frame ? (uint64_t)frame->full_width * frame->full_height * KP_PIXEL_SIZE
                                  : source->stamp.size,
                    .is_unlisted = source->product != NULL,
                    .reason = KP_NEW_OPTIONS};
    KP_DIGEST_VALUE(&action->settings, image->atlas->trim);
    if (source->product)
        kp_digest_add_string(&action->settings, source->name);
    return true;
}

/* An image with nothing visible keeps its first pixel, so that it still has a place. */
static kp_frame visible_part(const kp_image *image)
{
    uint32_t left = image->width, right = 0, top = image->height, bottom = 0;
    const unsigned char *alpha = image->pixels + KP_PIXEL_SIZE - 1;
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++, alpha += KP_PIXEL_SIZE) {
            if (!*alpha)
                continue;
            left = x < left ? x : left;
            right = x < right ? right : x + 1;
            top = y < top ? y : top;
            bottom = y + 1;
        }
    }
    return right ? (kp_frame){left, top, right - left, bottom - top} : (kp_frame){0, 0, 1, 1};
}

/* Moves the part's rows together, to the start of the image. */
static kp_digest digest_part(const kp_image *image, const kp_frame *part)
{
    size_t row = (size_t)part->width * KP_PIXEL_SIZE;
    for (size_t y = 0; y < part->height; y++)
        memmove(image->pixels + y * row,
                image->pixels + ((part->y + y) * image->width + part->x) * KP_PIXEL_SIZE, row);
    return kp_digest_content(image->pixels, row * part->height);
}

static kp_outcome run(kp_call *call, kp_diag *diag)
{
    const measuring *m = call->context;
    const kp_atlas_image *wanted = &m->images->items[call->number];
    scratch *own = &m->scratch[call->worker];
    if (!kp_build_from(call->action->source, &own->build, m->plan->catalog, wanted->asset,
                       &own->built, diag))
        return KP_FAILED;
    kp_image image = kp_built_image(&own->built);
    kp_frame part =
        wanted->atlas->trim ? visible_part(&image) : (kp_frame){0, 0, image.width, image.height};
    unsigned char *note = kp_append_zeros(&call->note, NOTE_SIZE);
    kp_store32(note + NOTE_LEFT, part.x);
    kp_store32(note + NOTE_TOP, part.y);
    kp_store32(note + NOTE_WIDTH, part.width);
    kp_store32(note + NOTE_HEIGHT, part.height);
    kp_store_digest(note + NOTE_PIXELS, digest_part(&image, &part));
    memcpy(note + NOTE_INFO, own->built.info, KEA_INFO_SIZE);
    return KP_SUCCEEDED;
}

static bool take_results(kp_atlas_images *images, const kp_results *results, kp_diag *diag)
{
    KP_EACH (image, images) {
        kp_result result = kp_result_of(results, (size_t)(image - images->items));
        if (!kp_report_result(&result, diag))
            return false;
        image->left = kea_load32(result.note + NOTE_LEFT);
        image->top = kea_load32(result.note + NOTE_TOP);
        image->width = kea_load32(result.note + NOTE_WIDTH);
        image->height = kea_load32(result.note + NOTE_HEIGHT);
        image->pixels = kp_load_digest(result.note + NOTE_PIXELS);
        memcpy(image->info, result.note + NOTE_INFO, KEA_INFO_SIZE);
    }
    return true;
}

static const char *name_of(const kp_plan *plan, const kp_atlas_image *image)
{
    return plan->catalog->assets.items[image->asset].name;
}

static bool check_sizes(const kp_atlas_images *images, const kp_plan *plan, const kp_atlas *atlas,
                        kp_diag *diag)
{
    enum { MOST_LISTED = 10 };
    uint32_t room = atlas->size - 2 * atlas->extrude;
    size_t count = 0;
    KP_EACH (image, images) {
        if (image->atlas != atlas || (image->width <= room && image->height <= room))
            continue;
        if (!count++) {
            kp_fail(diag, atlas->place,
                    "a page of atlas '%s' has room for an image of at most %" PRIu32 " x %" PRIu32,
                    atlas->name, room, room);
            kp_cure(diag, "raise `size`, or take the larger images back with '!' in `from`");
        }
        if (count <= MOST_LISTED)
            kp_detail(diag, "'%s' is %" PRIu32 " x %" PRIu32, name_of(plan, image), image->width,
                      image->height);
    }
    if (count > MOST_LISTED)
        kp_detail(diag, "and %zu more", count - MOST_LISTED);
    return !count;
}

/* A page is drawn with one kind of blending. */
static bool check_alpha(const kp_atlas_images *images, const kp_plan *plan, const kp_atlas *atlas,
                        kp_diag *diag)
{
    const kp_atlas_image *first[2] = {0};
    KP_EACH (image, images)
        if (image->atlas == atlas && !first[kp_is_premultiplied(image)])
            first[kp_is_premultiplied(image)] = image;
    if (!first[false] || !first[true])
        return true;
    kp_fail(diag, atlas->place, "in atlas '%s', '%s' is premultiplied and '%s' is not", atlas->name,
            name_of(plan, first[true]), name_of(plan, first[false]));
    return kp_cure(diag, "give them the same `premultiply`, or an atlas each");
}

bool kp_measure_images(kp_atlas_images *images, const kp_plan *plan, kp_diag *diag)
{
    if (!images->count)
        return true;
    kp_runner *runner = plan->catalog->runner;
    unsigned jobs = kp_options_of(runner)->jobs;
    measuring m = {images, plan, kp_tools_digest(kp_type_of(KEA_TYPE_BITMAP)->libraries),
                   kp_alloc(jobs, sizeof *m.scratch)};
    kp_batch batch = {
        "atlas image",          KP_COOKING,    "measuring",          .stops_at_failure = true,
        .count = images->count, .context = &m, .describe = describe, .run = run};
    kp_results results;
    bool ok =
        kp_run_actions(runner, &batch, &results, diag) && take_results(images, &results, diag);
    kp_free_results(&results);
    for (unsigned i = 0; i < jobs; i++) {
        kp_free_build_scratch(&m.scratch[i].build);
        kp_buffer_free(&m.scratch[i].built.bytes);
    }
    free(m.scratch);
    KP_EACH (atlas, &plan->project->atlases)
        ok = ok && check_sizes(images, plan, atlas, diag) && check_alpha(images, plan, atlas, diag);
    return ok;
}
