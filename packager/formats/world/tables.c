/* The tables of an sswm as they grow, and the list of what it needs. */
#include "packager/formats/bytes.h"
#include "packager/formats/world/builder.h"

void kp_world_spend(kp_world_builder *b, const kp_element *at, size_t bytes)
{
    b->bytes += bytes;
    if (b->bytes > KP_LARGEST_WORLD)
        kp_world_fail(b, at, "divide the map", "the map grows past the limit of %s",
                      kp_format_size(KP_LARGEST_WORLD).text);
}

uint32_t kp_world_count(const kp_world_builder *b, kea_world_table table)
{
    return (uint32_t)(b->tables[table].size / kea_world_record_size(table));
}

static void append_words(kp_buffer *out, const uint32_t *words, size_t count)
{
    unsigned char *at = kp_append_zeros(out, 4 * count);
    for (size_t i = 0; i < count; i++)
        kp_store32(at + 4 * i, words[i]);
}

void kp_world_add(kp_world_builder *b, const kp_element *at, kea_world_table table,
                  const uint32_t *words)
{
    /* Chunks are counted earlier, as they are filled. */
    if (table != KEA_CHUNKS)
        kp_world_spend(b, at, kea_world_record_size(table));
    append_words(&b->tables[table], words, kea_world_record_size(table) / 4);
}

void kp_world_range(const kp_world_builder *b, kea_world_table table, uint32_t first,
                    uint32_t *range)
{
    range[1] = kp_world_count(b, table) - first;
    range[0] = range[1] ? first : 0;
}

uint32_t kp_world_string(kp_world_builder *b, const char *text)
{
    text = text ? text : "";
    size_t length = strlen(text);
    uint32_t index = kp_pool_add(&b->strings, text, length);
    if (index == b->string_offsets.count) {
        KP_PUSH(&b->string_offsets,
                (uint32_t)kp_append_terminated(&b->tables[KEA_WORLD_STRINGS], text));
        b->bytes += length + 1;
    }
    return b->string_offsets.items[index];
}

void kp_world_need_name(kp_world_builder *b, kp_place place, const char *name)
{
    uint32_t next = (uint32_t)b->out->needs.count;
    if (kp_table_add(&b->need_by_guid, kea_name_guid(name), next) == next)
        KP_PUSH(&b->out->needs, (kp_import_need){name, place});
}

void kp_world_join(kp_world_builder *b, uint32_t *header)
{
    size_t offset = sizeof *header * KEA_MAP_WORDS;
    for (kea_world_table table = KEA_LAYERS; table < KEA_WORLD_TABLE_COUNT; table++) {
        header[KEA_MAP_TABLES + 2 * table] = (uint32_t)offset;
        header[KEA_MAP_TABLES + 2 * table + 1] = kp_world_count(b, table);
        offset += b->tables[table].size;
    }
    append_words(&b->out->bytes, header, KEA_MAP_WORDS);
    for (size_t table = 0; table < KEA_WORLD_TABLE_COUNT; table++)
        kp_append(&b->out->bytes, kp_buffer_text(&b->tables[table]), b->tables[table].size);
}
