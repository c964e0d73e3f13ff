#include "packager/kea/fingerprint.h"

#include "packager/formats/bytes.h"

static void add_digest(kp_buffer *digests, const void *bytes, size_t size)
{
    kp_store_digest(kp_append_zeros(digests, KEA_DIGEST_SIZE), kp_digest_of(bytes, size));
}

kp_digest kp_fingerprint(const unsigned char *header, const kea_section *sections)
{
    static const kea_section_id whole[] = {KEA_TAG_KEYS,   KEA_TAG_VALUES, KEA_ASSET_TAGS,
                                           KEA_FOOTERS,    KEA_HOLES,      KEA_DIGESTS,
                                           KEA_TYPED_INFO, KEA_TAG_TEXT};
    kp_buffer records = {0}, digests = {0};
    for (size_t i = 0; i < sections[KEA_ASSETS].count; i++) {
        const unsigned char *record = sections[KEA_ASSETS].items + i * KEA_ASSET_SIZE;
        kp_append(&records, record + KEA_ASSET_GUID, sizeof(uint64_t));
        kp_append(&records, record + KEA_ASSET_INFO, KEA_ASSET_CODEC - KEA_ASSET_INFO);
    }
    add_digest(&digests, kp_buffer_text(&records), records.size);
    for (size_t i = 0; i < KP_COUNT(whole); i++)
        add_digest(&digests, sections[whole[i]].items,
                   sections[whole[i]].count * kea_item_size(whole[i]));
    if (kea_load32(header + KEA_HEADER_FEATURES) & KEA_FEATURE_STACKS) {
        add_digest(&digests, header + KEA_HEADER_KIND, 2 * sizeof(uint32_t));
        for (kea_section_id id = KEA_BASES; id <= KEA_PART_NAMES; id++)
            add_digest(&digests, sections[id].items, sections[id].count * kea_item_size(id));
    }
    if (kea_load32(header + KEA_HEADER_FEATURES) & KEA_FEATURE_ANY_BASE)
        add_digest(&digests, sections[KEA_TAKEN].items,
                   sections[KEA_TAKEN].count * kea_item_size(KEA_TAKEN));
    kp_digest fingerprint = kp_digest_of(digests.data, digests.size);
    kp_buffer_free(&records);
    kp_buffer_free(&digests);
    return fingerprint;
}
