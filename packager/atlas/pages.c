#include "packager/atlas/pages.h"

#include "packager/atlas/cook.h"
#include "packager/atlas/draw.h"
#include "packager/pack/prepare.h"
#include "packager/types/pixels.h"

typedef struct page_source {
    kp_product product; /* first, so that it leads back here */
    kp_source source;
    const kp_page *page;
    const kp_plan *plan;
} page_source;

kp_digest kp_digest_page(const kp_page *page)
{
    uint32_t shape[] = {page->width, page->height, page->atlas->extrude};
    kp_digest digest = kp_digest_of(shape, sizeof shape);
    for (size_t i = 0; i < page->images.count; i++) {
        const kp_atlas_image *image = page->images.items[i];
        uint64_t place[] = {image->x, image->y, image->width, image->pixels.low,
                            image->pixels.high};
        KP_DIGEST_VALUE(&digest, place);
    }
    return digest;
}

static bool read_pixels(const kp_product *product, kp_buffer *out, kp_diag *diag)
{
    const page_source *made = (const page_source *)product;
    return kp_draw_page(made->page, made->plan, out, diag);
}

/* It has the name that a cooker is to see. */
static const kp_source *source_of(const kp_page *page, const kp_plan *plan, kp_arena *arena)
{
    page_source *made = kp_arena_alloc(arena, 1, sizeof *made);
    *made = (page_source){{kp_digest_page(page), read_pixels},
                          *plan->catalog->assets.items[page->images.items[0]->asset].source,
                          page,
                          plan};
    made->source.name = made->source.path = kp_arena_format(arena, "%s.png", page->name);
    made->source.stamp = (kp_stamp){(uint64_t)page->width * page->height * KP_PIXEL_SIZE};
    made->source.product = &made->product;
    return &made->source;
}

static bool compress_pages(kp_pages *pages, const kp_plan *plan, kp_arena *arena, kp_diag *diag)
{
    kp_pack_entry *entries = kp_arena_alloc(arena, pages->count, sizeof *entries);
    KP_EACH (page, pages)
        entries[page - pages->items] =
            (kp_pack_entry){page->name, kea_name_guid(plan->sku->name), .type = kp_page_type(page),
                            .asset = KP_NONE, .output = page->source};
    bool ok = kp_prepare_payloads(&(kp_pack_contents){{entries, pages->count}}, plan->catalog,
                                  plan->sku->compression, plan->sku->level, diag);
    KP_EACH (page, pages)
        page->payload = entries[page - pages->items].payload;
    return ok;
}

bool kp_prepare_pages(kp_pages *pages, const kp_plan *plan, kp_arena *arena, kp_diag *diag)
{
    if (!kp_choose_page_cookers(pages, plan, arena, diag))
        return false;
    KP_EACH (page, pages)
        page->source = source_of(page, plan, arena);
    return kp_cook_pages(pages, plan, arena, diag) && compress_pages(pages, plan, arena, diag);
}
