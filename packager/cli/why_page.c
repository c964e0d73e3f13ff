/* `why` for a page of an atlas, which is in the pack but not in the catalog. */
#include "base/text.h"
#include "packager/audit/steps.h"
#include "packager/cli/console.h"
#include "packager/cli/why_output.h"

enum { MOST_LISTED = 10, GUID_DIGITS = 16 };

static const kp_packed_page *find_page(const kp_packing *packing, const char *typed)
{
    char *end;
    uint64_t number = strtoull(typed, &end, 16);
    uint64_t guid = !*end && end - typed == GUID_DIGITS ? number : kea_name_guid(typed);
    KP_EACH (page, &packing->pages)
        if (kea_name_guid(page->name) == guid)
            return page;
    return NULL;
}

static uint64_t share_of(const void *packing, uint32_t asset)
{
    return ((const kp_packing *)packing)->sizes[asset].stored;
}

static void print_json(const kp_plan *plan, const kp_packed_page *page, const kp_indices *images)
{
    json_t *names = json_array();
    KP_EACH (asset, images)
        json_array_append_new(names, kp_json_text(plan->catalog->assets.items[*asset].name));
    kp_print_json(json_pack("{so so so sb sI so}", "sku", kp_json_text(plan->sku->name), "name",
                            kp_json_text(page->name), "guid",
                            kp_json_guid(kea_name_guid(page->name)), "ships", true, "stored",
                            (json_int_t)page->stored, "images", names));
}

static void print_text(const kp_replay *replay, const kp_packed_page *page,
                       const kp_indices *images)
{
    kp_print_line("%s is an atlas page of %u x %u, and takes %s. It ships for %zu image%s:",
                  page->name, page->width, page->height, kp_format_size(page->stored).text,
                  images->count, kp_plural(images->count));
    kp_columns columns = {"lrl"};
    for (size_t i = 0; i < images->count && i < MOST_LISTED; i++) {
        kp_add_cell(&columns, "%s", "");
        kp_add_cell(&columns, "%s",
                    kp_format_size(share_of(&replay->packing, images->items[i])).text);
        kp_add_cell(&columns, "%s", replay->plan.catalog->assets.items[images->items[i]].name);
    }
    kp_print_columns(&columns);
    if (images->count > MOST_LISTED)
        kp_print_line("  and %zu more; --json lists them all", images->count - MOST_LISTED);
}

bool kp_print_why_page(const kp_replay *replay, const char *typed, bool as_json)
{
    const kp_packed_page *page = find_page(&replay->packing, typed);
    if (!page)
        return false;
    kp_indices images = {0};
    KP_EACH (asset, &replay->plan.graph.reached)
        if (kp_page_of(&replay->packing, *asset) == page)
            KP_PUSH(&images, *asset);
    kp_sort_by_size(&images, share_of, &replay->packing);
    if (as_json)
        print_json(&replay->plan, page, &images);
    else
        print_text(replay, page, &images);
    free(images.items);
    return true;
}
