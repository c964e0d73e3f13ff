/* Lays out the file: the header, the sections of the index, then the data. */
#include "packager/pack/draft.h"

#include "base/table.h"
#include "packager/kea/content_digest.h"
#include "packager/kea/fingerprint.h"

#include <libdeflate.h>

static uint32_t features_of(const kp_index *index)
{
    uint32_t features = index->has_atlases ? KEA_FEATURE_ATLASES : 0;
    for (size_t i = 0; i < index->count; i++) {
        unsigned codec = kp_index_item(index, KEA_ASSETS, i)[KEA_ASSET_CODEC];
        if (codec != KEA_CODEC_NONE)
            features |= codec == KEA_CODEC_ZSTD ? KEA_FEATURE_ZSTD : KEA_FEATURE_ZLIB;
    }
    for (size_t i = 0; i < kp_index_count(index, KEA_TAG_KEYS); i++)
        if (kea_load64(kp_index_item(index, KEA_TAG_KEYS, i)) == kea_key_guid(KEA_SET_KEY))
            features |= KEA_FEATURE_SETS;
    for (size_t i = 0; i < kp_index_count(index, KEA_TYPED_INFO); i++)
        if (kea_load32(kp_index_item(index, KEA_TYPED_INFO, i) + KEA_INFO_FLAGS) &
            KEA_INFO_LOOP_POINTS)
            features |= KEA_FEATURE_LOOP_POINTS;
    return features;
}

static kp_digest fingerprint_of(const unsigned char *header, const kp_index *index)
{
    kea_section sections[KEA_KNOWN_SECTIONS];
    for (kea_section_id id = 0; id < KEA_KNOWN_SECTIONS; id++)
        sections[id] = (kea_section){(const unsigned char *)kp_buffer_text(&index->sections[id]),
                                     kp_index_count(index, id)};
    return kp_fingerprint(header, sections);
}

/* The first entry with the same bytes, which is `number` itself if they are new. */
static uint32_t first_alike(kp_table *by_digest, const kp_pack_entry *entries,
                            kp_payload_source source, uint32_t number, kp_digest digest)
{
    for (uint64_t key = digest.low;; key++) {
        uint32_t first = kp_table_add(by_digest, key, number);
        if (first == number ||
            kp_same_digest(source.describe(source.context, &entries[first]).payload.digest, digest))
            return first;
    }
}

/* Sets each entry's offset in the data, and returns the size of the data. */
static uint64_t place_payloads(kp_draft *draft, const kp_pack_contents *contents,
                               kp_payload_source source, uint64_t *offsets)
{
    const kp_pack_entry *entries = contents->entries.items;
    uint64_t size = 0;
    kp_table by_digest = {0};
    kp_table_reserve(&by_digest, contents->entries.count);
    for (uint32_t i = 0; i < contents->entries.count; i++) {
        kp_prepared prepared = source.describe(source.context, &entries[i]);
        if (!prepared.room)
            continue;
        uint32_t first = first_alike(&by_digest, entries, source, i, prepared.payload.digest);
        offsets[i] = first == i ? size : offsets[first];
        if (first == i) {
            KP_PUSH(&draft->payloads, entries[i].payload);
            size += prepared.room;
        }
    }
    kp_table_free(&by_digest);
    return size;
}

/* Returns where the data starts. */
static uint64_t place_sections(kp_draft *draft)
{
    uint64_t offset = KEA_HEADER_SIZE;
    for (size_t id = 0; id < KEA_KNOWN_SECTIONS; id++) {
        size_t size = draft->index.sections[id].size;
        unsigned char *slot = draft->header + KEA_HEADER_SECTIONS + id * KEA_SLOT_SIZE;
        kp_store64(slot + KEA_SLOT_OFFSET, size ? offset : 0);
        kp_store64(slot + KEA_SLOT_LENGTH, size);
        offset += kea_align(size, KEA_SECTION_ALIGNMENT);
    }
    return offset;
}

/* The gaps between the sections are zeros. */
static uint32_t index_checksum(const kp_index *index)
{
    static const char padding[KEA_SECTION_ALIGNMENT];
    uint32_t check = 0;
    for (size_t id = 0; id < KEA_KNOWN_SECTIONS; id++) {
        const kp_buffer *section = &index->sections[id];
        size_t gap = (size_t)kea_align(section->size, KEA_SECTION_ALIGNMENT) - section->size;
        check = libdeflate_crc32(check, kp_buffer_text(section), section->size);
        check = libdeflate_crc32(check, padding, gap);
    }
    return check;
}

static void fill_header(kp_draft *draft, const kp_pack_contents *contents)
{
    unsigned char *header = draft->header;
    const kp_stacking *stacking = &contents->stacking;
    bool stacks =
        stacking->kind != KEA_PACK_WHOLE || stacking->volumes.count || stacking->parts.count;
    kp_store32(header + KEA_HEADER_VERSION, KEA_FORMAT_VERSION);
    kp_store32(header + KEA_HEADER_FEATURES, features_of(&draft->index) |
                                                 (stacks ? KEA_FEATURE_STACKS : 0) |
                                                 (stacking->any_base ? KEA_FEATURE_ANY_BASE : 0));
    kp_store32(header + KEA_HEADER_KIND, stacking->kind);
    kp_store32(header + KEA_HEADER_VOLUME, stacking->volume_number);
    kp_store32(header + KEA_HEADER_FLAGS, contents->names ? KEA_FLAG_NAMES : 0);
    kp_store64(header + KEA_HEADER_FILE_SIZE, draft->size);
    kp_store64(header + KEA_HEADER_DATA, draft->data_offset);
    kp_store64(header + KEA_HEADER_KESA, contents->kesa_version);
    kp_store64(header + KEA_HEADER_KET, contents->ket_version);
    kp_store64(header + KEA_HEADER_STAMP, contents->stamp);
    kp_store_digest(header + KEA_HEADER_FINGERPRINT, fingerprint_of(header, &draft->index));
    kp_store32(header + KEA_HEADER_BLOCK_SIZE, KP_BLOCK_SIZE);
    kp_store32(header + KEA_HEADER_BUCKET_BITS, draft->index.bucket_bits);
    kp_store32(header + KEA_HEADER_INDEX_CHECK, index_checksum(&draft->index));
    kp_store32(header + KEA_HEADER_CHECK, libdeflate_crc32(0, header + KEA_HEADER_VERSION,
                                                           KEA_HEADER_SIZE - KEA_HEADER_VERSION));
}

/* Settles where everything lies, and so the size. Returns each entry's offset in the data, to be
 * freed, or NULL on failure. */
static uint64_t *place_all(kp_draft *draft, const kp_pack_contents *contents,
                           kp_payload_source source, kp_diag *diag)
{
    *draft = (kp_draft){.header = KEA_MAGIC};
    uint64_t *offsets = kp_alloc(contents->entries.count, sizeof *offsets);
    /* This comes first, so that its table is gone before the index takes its memory. */
    uint64_t data_size = place_payloads(draft, contents, source, offsets);
    if (!kp_plan_index(&draft->index, contents, diag)) {
        free(offsets);
        return NULL;
    }
    draft->data_offset = place_sections(draft);
    draft->size = draft->data_offset + data_size;
    return offsets;
}

bool kp_draft_pack(kp_draft *draft, const kp_pack_contents *contents, kp_payload_source source,
                   kp_diag *diag)
{
    uint64_t *offsets = place_all(draft, contents, source, diag);
    if (!offsets)
        return false;
    kp_complete_index(&draft->index, contents, source, offsets);
    free(offsets);
    fill_header(draft, contents);
    return true;
}

bool kp_measure_pack(const kp_pack_contents *contents, kp_payload_source source, uint64_t *size,
                     kp_diag *diag)
{
    kp_draft draft;
    uint64_t *offsets = place_all(&draft, contents, source, diag);
    bool ok = offsets != NULL;
    *size = draft.size;
    free(offsets);
    kp_free_draft(&draft);
    return ok;
}

kp_digest kp_draft_fingerprint(const kp_draft *draft)
{
    return kp_load_digest(draft->header + KEA_HEADER_FINGERPRINT);
}

void kp_free_draft(kp_draft *draft)
{
    kp_index_free(&draft->index);
    free(draft->payloads.items);
    *draft = (kp_draft){0};
}
