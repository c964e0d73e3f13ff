#include "packager/plan/packing.h"

#include "base/output.h"
#include "packager/plan/record_path.h"

#include <string.h>

enum { PAGE_ROW_SIZE = sizeof(kp_packed_page) - offsetof(kp_packed_page, width) };

void kp_free_packing(kp_packing *packing)
{
    free(packing->sizes);
    free(packing->files.items);
    free(packing->pages.items);
    kp_arena_free(&packing->arena);
    *packing = (kp_packing){0};
}

bool kp_write_sizes(const kp_packing *packing, const kp_plan *plan, uint64_t *hash, kp_diag *diag)
{
    kp_buffer rows = {0}, path = {0};
    for (uint32_t i = 0; i < plan->catalog->assets.count; i++)
        if (kp_ships(plan, i))
            kp_append(&rows, &packing->sizes[i], sizeof *packing->sizes);
    KP_EACH (page, &packing->pages) {
        kp_append(&rows, (const char *)(page + 1) - PAGE_ROW_SIZE, PAGE_ROW_SIZE);
        kp_append(&rows, page->name, strlen(page->name) + 1);
    }
    *hash = kp_hash(kp_buffer_text(&rows), rows.size);
    kp_append_format(&path, KP_WEIGHTS_PATH, plan->project->location.state, plan->sku->name);
    bool ok = kp_write_file(path.data, rows.data, rows.size, diag);
    kp_buffer_free(&rows);
    kp_buffer_free(&path);
    return ok;
}

static void read_pages(kp_packing *packing, const kp_buffer *rows, size_t at)
{
    while (at + PAGE_ROW_SIZE < rows->size) {
        kp_packed_page page = {kp_arena_string(&packing->arena, rows->data + at + PAGE_ROW_SIZE)};
        memcpy((char *)(&page + 1) - PAGE_ROW_SIZE, rows->data + at, PAGE_ROW_SIZE);
        KP_PUSH(&packing->pages, page);
        at += PAGE_ROW_SIZE + strlen(page.name) + 1;
    }
}

bool kp_read_sizes(kp_packing *packing, const kp_plan *plan, uint64_t hash)
{
    kp_buffer rows = {0};
    kp_diag ignored = {0};
    const char *sku = plan->sku->name;
    const char *state = kp_state_of_last_pack(&packing->arena, plan->project->location, sku);
    const char *path = kp_arena_format(&packing->arena, KP_WEIGHTS_PATH, state, sku);
    size_t size = plan->graph.reached.count * sizeof *packing->sizes;
    bool ok = kp_read_file(path, NULL, &rows, &ignored) && rows.size >= size &&
              kp_hash(kp_buffer_text(&rows), rows.size) == hash;
    packing->sizes = kp_alloc(plan->catalog->assets.count, sizeof *packing->sizes);
    for (size_t i = 0, row = 0; ok && i < plan->catalog->assets.count; i++)
        if (kp_ships(plan, (uint32_t)i))
            memcpy(&packing->sizes[i], rows.data + row++ * sizeof *packing->sizes,
                   sizeof *packing->sizes);
    if (ok)
        read_pages(packing, &rows, size);
    kp_buffer_free(&rows);
    kp_diag_free(&ignored);
    return ok;
}
