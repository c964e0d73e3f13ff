/* A page is no asset of the catalog. In the stock and the sizes, the pages follow those. */
#include "packager/ship/pages.h"

#include "packager/atlas/pages.h"
#include "packager/diff/changes.h"
#include "packager/formats/bytes.h"
#include "packager/pack/prepare.h"
#include "packager/types/pixels.h"

#include <inttypes.h>

typedef struct paging {
    kp_inventory *inventory;
    kp_packing *packing;
    kp_atlas_images *images;
    const kp_plan *plan;
    const kp_inventory *base;
    kp_pages pages;
    uint32_t *entry_of; /* by image */
    size_t first_page;  /* the index in the stock and the sizes */
} paging;

void kp_mark_atlas_images(kp_pack_contents *contents, const kp_atlas_images *images)
{
    size_t next = 0;
    KP_EACH (entry, &contents->entries) {
        entry->is_in_atlas = next < images->count && images->items[next].asset == entry->asset;
        next += entry->is_in_atlas;
    }
}

static kp_pack_entry *entry_of(const paging *p, const kp_atlas_image *image)
{
    return &p->inventory->contents.entries.items[p->entry_of[image - p->images->items]];
}

/* The entries are copied, since the caller may try again with the old ones. */
static void take_images(paging *p)
{
    kp_inventory *inventory = p->inventory;
    kp_pack_contents *contents = &inventory->contents;
    contents->entries.items = kp_arena_copy(&inventory->arena, contents->entries.items,
                                            contents->entries.count, sizeof(kp_pack_entry));
    p->entry_of = kp_arena_alloc(&inventory->arena, p->images->count, sizeof *p->entry_of);
    for (uint32_t i = 0, next = 0; i < contents->entries.count; i++)
        if (contents->entries.items[i].is_in_atlas)
            p->entry_of[next++] = i;
    KP_EACH (image, p->images) {
        kp_stock *stock = &inventory->stock[entry_of(p, image)->asset];
        unsigned char *info = stock->prepared.info;
        stock->prepared.payload.digest = image->pixels;
        memcpy(info, image->info, KEA_INFO_SIZE);
        kp_store32(info + KEA_INFO_FLAGS, kea_load32(info + KEA_INFO_FLAGS) | KEA_INFO_IN_ATLAS);
        image->part = stock->part;
        image->is_in_base = false;
    }
}

/* `place` starts with the page, the position on it and its size. The rest is the image's own. */
static void give_place(const paging *p, const kp_atlas_image *image, const unsigned char *place)
{
    kp_pack_entry *entry = entry_of(p, image);
    unsigned char *own = p->inventory->stock[entry_of(p, image)->asset].prepared.place;
    memcpy(own, place, KEA_INFO_SIZE);
    kp_store16(own + KEA_PLACE_WIDTH, image->width);
    kp_store16(own + KEA_PLACE_HEIGHT, image->height);
    kp_store16(own + KEA_PLACE_LEFT, image->left);
    kp_store16(own + KEA_PLACE_TOP, image->top);

    kp_footer planned = p->plan->footers[image->asset];
    kp_guids needs = {0}, old_needs = kp_footer_needs(planned), weak = kp_footer_weak(planned);
    KP_EACH (guid, &old_needs)
        KP_PUSH(&needs, *guid);
    KP_PUSH(&needs, kea_load64(place + KEA_PLACE_PAGE));
    KP_SORT(&needs, kp_compare_guids);
    entry->footer = kp_copy_footer(&needs, &weak, &p->inventory->arena);
    free(needs.items);
}

/* An add-on leaves an image on its base's page only if it need not mention the image at all. A
 * place of its own on that page would go wrong once a patch rearranged the page. */
static void leave_in_base(const paging *p)
{
    kp_table by_guid = {0};
    KP_EACH (entry, &p->base->contents.entries)
        if (entry->is_in_atlas)
            kp_table_add(&by_guid, entry->guid, entry->asset);
    KP_EACH (image, p->images) {
        uint32_t old = kp_table_get(&by_guid, entry_of(p, image)->guid);
        if (old != KP_NONE)
            give_place(p, image, p->base->stock[old].prepared.place);
    }
    kp_changes changes = kp_find_changes(p->base, p->inventory);
    bool *has_changed = kp_alloc(p->first_page, sizeof *has_changed);
    KP_EACH (change, &changes)
        if (change->after)
            has_changed[change->after->asset] = true;
    KP_EACH (image, p->images)
        image->is_in_base = !has_changed[entry_of(p, image)->asset];
    free(has_changed);
    free(changes.items);
    kp_table_free(&by_guid);
}

/* An add-on's page must never replace another pack's, so it is named by what it holds. */
static bool name_page(const paging *p, kp_page *page, kp_diag *diag)
{
    kp_arena *arena = &p->packing->arena;
    kp_digest digest = p->base ? kp_digest_page(page) : (kp_digest){0};
    kp_digest_add_string(&digest, p->plan->sku->name);
    page->name = kp_arena_format(arena, "%s#%s%s%s", page->atlas->name,
                                 page->part ? page->part : "", page->part ? "." : "",
                                 p->base ? kp_arena_format(arena, "%016" PRIx64, digest.low)
                                         : kp_arena_format(arena, "%" PRIu32, page->number));
    if (kp_find_asset(p->plan->catalog, page->name) == KP_NONE)
        return true;
    kp_fail(diag, page->atlas->place, "'%s' is the name of an asset, and of a page of atlas '%s'",
            page->name, page->atlas->name);
    return kp_cure(diag, "rename one of them");
}

static void *extend(kp_arena *arena, const void *items, size_t count, size_t extra, size_t size)
{
    return memcpy(kp_arena_alloc(arena, count + extra, size), items, count * size);
}

static void add_entry(const paging *p, const kp_page *page, uint32_t index)
{
    kp_pack_contents *contents = &p->inventory->contents;
    kp_pack_entry *entry = &contents->entries.items[contents->entries.count++];
    *entry = (kp_pack_entry){page->name, kea_name_guid(page->name), kp_page_type(page), index,
                             page->payload};
    kp_prepared prepared = kp_prepared_of(kp_cache_of(p->plan->catalog->runner), entry);
    if (entry->type == KEA_TYPE_BITMAP) {
        kp_store32(prepared.info + KEA_INFO_FLAGS,
                   kp_is_premultiplied(page->images.items[0]) ? KEA_INFO_PREMULTIPLIED : 0);
        kp_store32(prepared.info + KEA_INFO_WIDTH, page->width);
        kp_store32(prepared.info + KEA_INFO_HEIGHT, page->height);
    }
    p->inventory->stock[index] = (kp_stock){prepared, page->part, contents->names};
    p->packing->sizes[index] = (kp_asset_size){.file = KP_NONE};
    KP_PUSH(&p->packing->pages,
            (kp_packed_page){page->name, page->width, page->height, prepared.room});
}

static void add_entries(const paging *p)
{
    kp_inventory *inventory = p->inventory;
    kp_pack_contents *contents = &inventory->contents;
    size_t count = p->pages.count, capacity = p->first_page;
    contents->entries.items = extend(&inventory->arena, contents->entries.items,
                                     contents->entries.count, count, sizeof(kp_pack_entry));
    inventory->stock =
        extend(&inventory->arena, inventory->stock, p->first_page, count, sizeof(kp_stock));
    p->packing->sizes =
        kp_grow(p->packing->sizes, &capacity, p->first_page + count, sizeof(kp_asset_size));
    for (size_t i = 0; i < count; i++)
        add_entry(p, &p->pages.items[i], (uint32_t)(p->first_page + i));
    KP_EACH (image, p->images) {
        if (image->is_in_base)
            continue;
        const kp_page *page = &p->pages.items[image->page];
        unsigned char place[KEA_INFO_SIZE] = {0};
        kp_store16(place + KEA_PLACE_PAGE_WIDTH, page->width);
        kp_store16(place + KEA_PLACE_PAGE_HEIGHT, page->height);
        kp_store64(place + KEA_PLACE_PAGE, kea_name_guid(page->name));
        kp_store16(place + KEA_PLACE_X, image->x);
        kp_store16(place + KEA_PLACE_Y, image->y);
        give_place(p, image, place);
    }
}

static uint64_t place_key(const kp_atlas_image *image)
{
    return (uint64_t)image->page << 32 | image->x << 16 | image->y;
}

/* Each place on a page gets a share by its area, and the shares add up to the page exactly. */
static void share_page(const paging *p, size_t number, kp_table *by_place)
{
    const kp_page *page = &p->pages.items[number];
    uint64_t bytes = p->packing->pages.items[number].stored, area = 0;
    for (size_t i = 0; i < page->images.count; i++)
        area += (uint64_t)page->images.items[i]->width * page->images.items[i]->height;
    for (size_t i = 0; i < page->images.count; i++) {
        const kp_atlas_image *image = page->images.items[i];
        uint64_t own = (uint64_t)image->width * image->height,
                 share = area ? bytes * own / area : 0;
        p->packing->sizes[entry_of(p, image)->asset].stored = share;
        kp_table_add(by_place, place_key(image), entry_of(p, image)->asset);
        bytes -= share;
        area -= own;
    }
}

static void weigh_images(const paging *p)
{
    kp_asset_size *sizes = p->packing->sizes;
    kp_table by_place = {0};
    for (size_t i = 0; i < p->pages.count; i++)
        share_page(p, i, &by_place);
    KP_EACH (image, p->images) {
        kp_asset_size *own = &sizes[entry_of(p, image)->asset];
        own->size = (uint64_t)image->width * image->height * KP_PIXEL_SIZE;
        own->content = image->pixels.low;
        if (image->is_in_base)
            continue;
        /* A file stores equal pages once, like any equal bytes. */
        uint64_t place[] = {
            p->inventory->stock[p->first_page + image->page].prepared.payload.digest.low, image->x,
            image->y};
        own->content = kp_hash(place, sizeof place);
        own->stored = sizes[kp_table_get(&by_place, place_key(image))].stored;
        own->page = (image->page + 1) & KP_MOST_PAGES;
    }
    kp_table_free(&by_place);
}

bool kp_add_pages(kp_inventory *inventory, size_t stock_count, kp_packing *packing,
                  kp_atlas_images *images, const kp_plan *plan, const kp_inventory *base,
                  kp_diag *diag)
{
    if (!images->count)
        return true;
    paging p = {inventory, packing, images, plan, base, .first_page = stock_count};
    take_images(&p);
    if (base)
        leave_in_base(&p);
    kp_lay_out_pages(&p.pages, images, &inventory->arena);
    bool ok = true;
    KP_EACH (page, &p.pages)
        ok = ok && name_page(&p, page, diag);
    ok = ok && kp_prepare_pages(&p.pages, plan, &inventory->arena, diag);
    if (ok) {
        add_entries(&p);
        weigh_images(&p);
    }
    free(p.pages.items);
    return ok;
}

void kp_follow_pages(kp_packing *packing, const kp_atlas_images *images, const kp_plan *plan)
{
    KP_EACH (image, images)
        if (!image->is_in_base)
            packing->sizes[image->asset].file =
                packing->sizes[plan->catalog->assets.count + image->page].file;
}
