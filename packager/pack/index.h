/* The index of a pack: all that comes between the header and the data. */
#pragma once

#include "base/diag.h"
#include "packager/formats/bytes.h"
#include "packager/kea/payload.h"

typedef struct kp_index {
    kp_buffer sections[KEA_KNOWN_SECTIONS];
    uint32_t *entries; /* for each asset in GUID order, its place in the contents */
    size_t count;
    uint32_t bucket_bits;
    bool has_atlases;
} kp_index;

/* `index` starts zeroed, and is to be freed whatever happens. */
bool kp_plan_index(kp_index *index, const kp_pack_contents *contents, kp_diag *diag);

/* `offsets` has, for each entry, where in the data its payload lies. */
void kp_complete_index(kp_index *index, const kp_pack_contents *contents, kp_payload_source source,
                       const uint64_t *offsets);
void kp_index_free(kp_index *index);

/* The tags' share of kp_plan_index, once the assets' records exist. */
bool kp_plan_tag_sections(kp_index *index, const kp_pack_contents *contents, kp_diag *diag);

static inline unsigned char *kp_index_item(const kp_index *index, kea_section_id section, size_t at)
{
    return (unsigned char *)index->sections[section].data + at * kea_item_size(section);
}

/* The entry of the asset `at`. Going through them in turn leaps about in memory, so this also has
 * the processor fetch those that are soon to come. */
static inline const kp_pack_entry *kp_index_entry(const kp_index *index,
                                                  const kp_pack_contents *contents, size_t at)
{
    enum { NEAR = 8, FAR = 16 };
    const kp_pack_entry *entries = contents->entries.items;
    if (at + FAR < index->count) {
        __builtin_prefetch(&entries[index->entries[at + FAR]]);
        __builtin_prefetch(&entries[index->entries[at + FAR]].footer.weak_count);
        __builtin_prefetch(entries[index->entries[at + NEAR]].name);
        __builtin_prefetch(entries[index->entries[at + NEAR]].tags.items);
    }
    return &entries[index->entries[at]];
}

static inline size_t kp_index_count(const kp_index *index, kea_section_id section)
{
    return index->sections[section].size / kea_item_size(section);
}
