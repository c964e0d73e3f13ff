#include "packager/pack/data.h"

#include "packager/formats/bytes.h"

enum { FLUSH_SIZE = 1 << 20 };

static bool flush(kp_data_area *area, kp_diag *diag)
{
    bool ok = kp_output_write_at(area->output, area->start + area->flushed, area->pending.data,
                                 area->pending.size, diag);
    area->flushed += area->pending.size;
    kp_truncate(&area->pending, 0);
    return ok;
}

bool kp_place_block(kp_data_area *area, const kp_block *block, const void *stored, kp_diag *diag)
{
    if (area->pending.size >= FLUSH_SIZE && !flush(area, diag))
        return false;
    kp_append(&area->pending, stored, block->stored);
    kp_add_block(&area->builder, block);
    return true;
}

/* The first placement with the same contents, which is `placed` itself if they are new. */
static kp_placement first_with_contents(kp_data_area *area, kp_placement placed)
{
    for (uint64_t key = placed.payload.digest.low;; key++) {
        uint32_t index = kp_table_add(&area->by_digest, key, (uint32_t)area->distinct.count);
        if (index == area->distinct.count)
            KP_PUSH(&area->distinct, placed);
        const kp_payload *held = &area->distinct.items[index].payload;
        if (held->size == placed.payload.size &&
            kp_same_digest(held->digest, placed.payload.digest))
            return area->distinct.items[index];
    }
}

/* A payload is known for a repeat only at its end, when some of it may be in the file already.
 * Later ones overwrite that, and kp_finish_data cuts off the rest. */
static void take_back(kp_data_area *area)
{
    if (area->flushed > area->size)
        area->flushed = area->size;
    kp_truncate(&area->pending, (size_t)(area->size - area->flushed));
}

kp_placement kp_end_payload(kp_data_area *area, uint32_t type)
{
    kp_placement placed = {.payload = kp_finish_payload(&area->builder, &area->pending)};
    if (placed.payload.size > 0) {
        placed.offset = area->size;
        placed = first_with_contents(area, placed);
    }
    if (placed.offset == area->size) {
        uint64_t end = area->flushed + area->pending.size;
        area->size = kea_align(end, KEA_PAYLOAD_ALIGNMENT);
        kp_append_zeros(&area->pending, (size_t)(area->size - end));
    } else {
        take_back(area);
    }
    placed.type = type;
    return placed;
}

bool kp_finish_data(kp_data_area *area, kp_diag *diag)
{
    return flush(area, diag) && kp_output_truncate(area->output, area->start + area->size, diag);
}

void kp_data_area_free(kp_data_area *area)
{
    kp_buffer_free(&area->pending);
    kp_payload_builder_free(&area->builder);
    free(area->distinct.items);
    kp_table_free(&area->by_digest);
}
