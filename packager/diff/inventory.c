#include "packager/diff/inventory.h"

#include "base/table.h"
#include "packager/kea/content_digest.h"
#include "runtime/kea_private.h"

#include <inttypes.h>
#include <string.h>

static kp_stock stock_of(const kp_reader *reader, const kea_asset *asset)
{
    kp_packed packed = kp_packed_of(reader, asset);
    uint64_t table = kea_block_count(asset->size, KP_BLOCK_SIZE) * KEA_BLOCK_ROW_SIZE;
    kp_stock stock = {
        .prepared = {.payload = {asset->size, asset->stored_size, packed.digest},
                     .room = kea_align(asset->stored_size + table, KEA_PAYLOAD_ALIGNMENT),
                     .type = asset->type},
        .part = packed.part,
        .has_name = asset->name != NULL};
    memcpy(stock.prepared.info, packed.info, KEA_INFO_SIZE);
    memcpy(stock.prepared.place, packed.place, KEA_INFO_SIZE);
    return stock;
}

/* By spelling, since the files of a stack may differ in that. */
static kp_few_indices number_tags(kp_inventory *inventory, kp_table *numbers,
                                  const kp_asset_lists *lists)
{
    kp_pack_contents *contents = &inventory->contents;
    kp_few_indices tags = {kp_arena_alloc(&inventory->arena, lists->tags.count, sizeof(uint32_t))};
    KP_EACH (tag, &lists->tags) {
        kp_digest spelling = {0};
        kp_digest_add_string(&spelling, tag->key);
        kp_digest_add_string(&spelling, tag->value);
        uint32_t number = kp_table_add(numbers, spelling.low, (uint32_t)contents->tags.count);
        if (number == contents->tags.count)
            KP_PUSH(&contents->tags, (kp_pack_tag){tag->key, tag->value});
        tags.items[tags.count++] = number;
    }
    return tags;
}

bool kp_take_inventory(kp_inventory *inventory, const kp_reader *reader, kp_diag *diag)
{
    *inventory = (kp_inventory){.contents.names = reader->info.has_names};
    kp_arena *arena = &inventory->arena;
    kp_pack_contents *contents = &inventory->contents;
    kp_listing listing = {0};
    kp_asset_lists lists = {0};
    kp_table tag_numbers = {0};
    bool ok = kp_list_pack(reader, &listing, diag);
    inventory->stock = kp_arena_alloc(arena, listing.count, sizeof *inventory->stock);
    contents->entries.items = kp_arena_alloc(arena, listing.count, sizeof(kp_pack_entry));
    for (uint32_t i = 0; ok && i < listing.count; i++) {
        const kea_asset *asset = &listing.items[i];
        ok = kp_read_lists(reader, asset, &lists, diag);
        if (!ok)
            break;
        inventory->stock[i] = stock_of(reader, asset);
        contents->entries.items[contents->entries.count++] = (kp_pack_entry){
            .name = asset->name ? asset->name : kp_arena_format(arena, "%016" PRIx64, asset->guid),
            .guid = asset->guid,
            .type = asset->type,
            .asset = i,
            .is_in_atlas = kea_is_in_atlas(reader->pack, asset),
            .tags = number_tags(inventory, &tag_numbers, &lists),
            .footer = kp_copy_footer(&lists.needs, &lists.weak, arena),
        };
    }
    KP_SETTLE(arena, &contents->tags);
    kp_table_free(&tag_numbers);
    kp_asset_lists_free(&lists);
    free(listing.items);
    return ok;
}

void kp_free_inventory(kp_inventory *inventory)
{
    kp_arena_free(&inventory->arena);
}

static kp_prepared describe_payload(const void *inventory, const kp_pack_entry *entry)
{
    return kp_stock_of(inventory, entry)->prepared;
}

kp_payload_source kp_inventory_payloads(const kp_inventory *inventory)
{
    return (kp_payload_source){inventory, describe_payload};
}
