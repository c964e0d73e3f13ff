#include "packager/kea/fingerprint.h"

#include "packager/formats/bytes.h"

static void add_digest(kp_buffer *digests, const void *bytes, size_t size)
{
    kp_store_digest(kp_append_zeros(digests, KEA_DIGEST_SIZE), kp_digest_of(bytes, size));
}

/* Of each record, it takes what does not depend on the codec or the layout. */
static kp_digest digest_records(kea_section assets)
{
    kp_digester *digester = kp_begin_digest();
    for (size_t i = 0; i < assets.count; i++) {
        const unsigned char *record = assets.items + i * KEA_ASSET_SIZE;
        kp_continue_digest(digester, record + KEA_ASSET_GUID, sizeof(uint64_t));
        kp_continue_digest(digester, record + KEA_ASSET_INFO, KEA_ASSET_CODEC - KEA_ASSET_INFO);
    }
    return kp_finish_digest(digester);
}

kp_digest kp_fingerprint(const unsigned char *header, const kea_section *sections)
{
    static const kea_section_id whole[] = {KEA_TAG_KEYS,   KEA_TAG_VALUES, KEA_ASSET_TAGS,
                                           KEA_FOOTERS,    KEA_HOLES,      KEA_DIGESTS,
                                           KEA_TYPED_INFO, KEA_TAG_TEXT};
    kp_buffer digests = {0};
    kp_store_digest(kp_append_zeros(&digests, KEA_DIGEST_SIZE),
                    digest_records(sections[KEA_ASSETS]));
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
    kp_buffer_free(&digests);
    return fingerprint;
}
