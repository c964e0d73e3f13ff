/* Trimming and equal images make sizes depend on pixels, and yet an edit must not move images all
 * over the atlas. So the images are first dealt into bins of a page each, by their untrimmed sizes
 * alone. Then each page takes what is left of 1, 2, 4 or more neighbouring bins. An edit can only
 * rearrange that run of bins, halve it, or join it to the next. */
#include "packager/atlas/layout.h"

#include "base/text.h"
#include "packager/atlas/rectangles.h"

/* The images of one atlas in one part. */
typedef struct group {
    kp_image_list images;
    const kp_atlas *atlas;
    kp_rectangles bins;  /* by image: the room that it has in its bin */
    uint32_t *originals; /* by image: the first with the same pixels */
    kp_indices *members; /* by bin: the images that are their own originals */
    uint32_t bin_count;
} group;

static kp_rectangle with_border(const kp_atlas *atlas, uint32_t width, uint32_t height)
{
    width += 2 * atlas->extrude;
    height += 2 * atlas->extrude;
    return (kp_rectangle){width < atlas->size ? width : atlas->size,
                          height < atlas->size ? height : atlas->size};
}

static uint32_t find_original(const group *g, kp_table *by_pixels, uint32_t number)
{
    const kp_atlas_image *image = g->images.items[number];
    for (uint64_t key = image->pixels.low + image->width;; key++) {
        uint32_t first = kp_table_add(by_pixels, key, number);
        const kp_atlas_image *other = g->images.items[first];
        if (kp_same_digest(other->pixels, image->pixels) && other->width == image->width)
            return first;
    }
}

static void deal_into_bins(group *g)
{
    KP_EACH (image, &g->images)
        KP_PUSH(&g->bins, with_border(g->atlas, kea_load32((*image)->info + KEA_INFO_WIDTH),
                                      kea_load32((*image)->info + KEA_INFO_HEIGHT)));
    g->bin_count = kp_fill_pages(&g->bins, g->atlas->size);
    g->members = kp_alloc(g->bin_count, sizeof *g->members);
    g->originals = kp_alloc(g->images.count, sizeof *g->originals);
    kp_table by_pixels = {0};
    for (uint32_t i = 0; i < g->images.count; i++) {
        g->originals[i] = find_original(g, &by_pixels, i);
        if (g->originals[i] == i)
            KP_PUSH(&g->members[g->bins.items[i].page], i);
    }
    kp_table_free(&by_pixels);
}

/* Each starts where it lies in its bin. */
static kp_rectangles rectangles_of(const group *g, const kp_indices *members)
{
    kp_rectangles rectangles = {0};
    KP_EACH (number, members) {
        const kp_atlas_image *image = g->images.items[*number];
        kp_rectangle size = with_border(g->atlas, image->width, image->height);
        KP_PUSH(&rectangles, (kp_rectangle){size.width, size.height, g->bins.items[*number].x,
                                            g->bins.items[*number].y});
    }
    return rectangles;
}

static void add_page(kp_pages *pages, const group *g, uint32_t bin, const kp_indices *members,
                     const kp_rectangles *places, kp_arena *arena)
{
    kp_rectangle bounds = kp_bounds_of(places);
    kp_page page = {g->atlas, g->images.items[0]->part, bin, bounds.width, bounds.height};
    for (size_t i = 0; i < members->count && i < places->count; i++) {
        kp_atlas_image *image = g->images.items[members->items[i]];
        image->page = (uint32_t)pages->count;
        image->x = places->items[i].x + g->atlas->extrude;
        image->y = places->items[i].y + g->atlas->extrude;
        KP_PUSH(&page.images, image);
    }
    KP_SETTLE(arena, &page.images);
    KP_PUSH(pages, page);
}

/* Makes one page of `count` bins, if they fit. One bin always does, as it was dealt. */
static bool join_bins(kp_pages *pages, const group *g, uint32_t first, uint32_t count,
                      kp_arena *arena)
{
    kp_indices members = {0};
    for (uint32_t bin = first; bin < first + count && bin < g->bin_count; bin++)
        KP_EACH (number, &g->members[bin])
            KP_PUSH(&members, *number);
    KP_SORT(&members, kp_compare_indices);
    kp_rectangles dealt = rectangles_of(g, &members), fitted = rectangles_of(g, &members);
    bool fits = kp_fit_page(&fitted, g->atlas->size);
    bool stays = count == 1 &&
                 (!fits || kp_area_of(kp_bounds_of(&dealt)) < kp_area_of(kp_bounds_of(&fitted)));
    if (members.count && (fits || stays))
        add_page(pages, g, first, &members, stays ? &dealt : &fitted, arena);
    free(members.items);
    free(dealt.items);
    free(fitted.items);
    return fits || stays;
}

static void lay_out_group(kp_pages *pages, kp_image_list images, kp_arena *arena)
{
    group g = {images, images.items[0]->atlas};
    deal_into_bins(&g);
    for (uint32_t bin = 0, count; bin < g.bin_count; bin += count) {
        /* A run starts at a multiple of its length. */
        for (count = 1; bin % (2 * count) == 0 && bin + count < g.bin_count;)
            count *= 2;
        while (!join_bins(pages, &g, bin, count, arena))
            count /= 2;
    }
    for (size_t i = 0; i < images.count; i++) {
        const kp_atlas_image *original = images.items[g.originals[i]];
        images.items[i]->page = original->page;
        images.items[i]->x = original->x;
        images.items[i]->y = original->y;
    }
    for (uint32_t bin = 0; bin < g.bin_count; bin++)
        free(g.members[bin].items);
    free(g.members);
    free(g.originals);
    free(g.bins.items);
}

static int compare_groups(const kp_atlas_image *a, const kp_atlas_image *b)
{
    if (a->atlas != b->atlas)
        return KP_ORDER(a->atlas, b->atlas);
    return strcmp(a->part ? a->part : "", b->part ? b->part : "");
}

static int compare_images(const void *left, const void *right)
{
    const kp_atlas_image *const *a = left, *const *b = right;
    int order = compare_groups(*a, *b);
    return order ? order : KP_ORDER((*a)->asset, (*b)->asset);
}

void kp_lay_out_pages(kp_pages *pages, kp_atlas_images *images, kp_arena *arena)
{
    kp_image_list all = {0};
    KP_EACH (image, images)
        if (!image->is_in_base)
            KP_PUSH(&all, image);
    KP_SORT(&all, compare_images);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && !compare_groups(all.items[first], all.items[end]))
            end++;
        lay_out_group(pages, (kp_image_list){all.items + first, end - first}, arena);
    }
    free(all.items);
}
