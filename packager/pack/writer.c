/* Lays out the file: the header, the sections of the index, then the data. */
#include "packager/pack/writer.h"

#include "packager/pack/fingerprint.h"
#include "packager/pack/index.h"
#include "packager/pack/sources.h"

#include <libdeflate.h>

static uint64_t padded_size(const kp_buffer *section)
{
    return kea_align(section->size, KEA_SECTION_ALIGNMENT);
}

static uint64_t data_offset(const kp_index *index)
{
    uint64_t offset = KEA_HEADER_SIZE;
    for (size_t id = 0; id < KEA_KNOWN_SECTIONS; id++)
        offset += padded_size(&index->sections[id]);
    return offset;
}

static uint32_t features_of(const kp_index *index)
{
    uint32_t features = 0;
    for (size_t i = 0; i < index->count; i++) {
        unsigned codec = kp_index_item(index, KEA_ASSETS, i)[KEA_ASSET_CODEC];
        if (codec != KEA_CODEC_NONE)
            features |= codec == KEA_CODEC_ZSTD ? KEA_FEATURE_ZSTD : KEA_FEATURE_ZLIB;
    }
    return features;
}

static kp_digest fingerprint_of(const kp_index *index)
{
    kea_section sections[KEA_KNOWN_SECTIONS];
    for (kea_section_id id = 0; id < KEA_KNOWN_SECTIONS; id++)
        sections[id] = (kea_section){(const unsigned char *)kp_buffer_text(&index->sections[id]),
                                     kp_index_count(index, id)};
    return kp_fingerprint(sections);
}

/* Enters each in the header. The gaps between them read as zeros. */
static bool write_sections(const kp_output *output, const kp_index *index, unsigned char *header,
                           kp_diag *diag)
{
    static const char padding[KEA_SECTION_ALIGNMENT];
    uint64_t offset = KEA_HEADER_SIZE;
    uint32_t check = 0;
    for (size_t id = 0; id < KEA_KNOWN_SECTIONS; id++) {
        const kp_buffer *section = &index->sections[id];
        if (section->size == 0)
            continue;
        if (!kp_output_write_at(output, offset, section->data, section->size, diag))
            return false;
        unsigned char *slot = header + KEA_HEADER_SECTIONS + id * KEA_SLOT_SIZE;
        kp_store64(slot + KEA_SLOT_OFFSET, offset);
        kp_store64(slot + KEA_SLOT_LENGTH, section->size);
        check = libdeflate_crc32(check, section->data, section->size);
        check = libdeflate_crc32(check, padding, (size_t)(padded_size(section) - section->size));
        offset += padded_size(section);
    }
    kp_store32(header + KEA_HEADER_INDEX_CHECK, check);
    return true;
}

static bool write_index(const kp_data_area *area, const kp_index *index,
                        const kp_pack_contents *contents, bool names, kp_diag *diag)
{
    unsigned char header[KEA_HEADER_SIZE] = KEA_MAGIC;
    if (!write_sections(area->output, index, header, diag))
        return false;
    kp_store32(header + KEA_HEADER_VERSION, KEA_FORMAT_VERSION);
    kp_store32(header + KEA_HEADER_FEATURES, features_of(index));
    kp_store32(header + KEA_HEADER_FLAGS, names ? KEA_FLAG_NAMES : 0);
    kp_store64(header + KEA_HEADER_FILE_SIZE, area->start + area->size);
    kp_store64(header + KEA_HEADER_DATA, area->start);
    kp_store64(header + KEA_HEADER_KESA, contents->kesa_version);
    kp_store64(header + KEA_HEADER_KET, contents->ket_version);
    kp_store_digest(header + KEA_HEADER_FINGERPRINT, fingerprint_of(index));
    kp_store32(header + KEA_HEADER_BLOCK_SIZE, KP_BLOCK_SIZE);
    kp_store32(header + KEA_HEADER_BUCKET_BITS, index->bucket_bits);
    kp_store32(header + KEA_HEADER_CHECK, libdeflate_crc32(0, header + KEA_HEADER_VERSION,
                                                           KEA_HEADER_SIZE - KEA_HEADER_VERSION));
    return kp_output_write_at(area->output, 0, header, sizeof header, diag);
}

static bool fill_file(const kp_output *output, kp_index *index, const kp_pack_contents *contents,
                      const kp_pack_options *options, uint64_t *size, kp_diag *diag)
{
    kp_data_area area = {.output = output, .start = data_offset(index)};
    kp_placement *placements = kp_alloc(index->count, sizeof *placements);
    bool ok =
        kp_place_sources(contents, options, &area, placements, diag) && kp_finish_data(&area, diag);
    if (ok) {
        kp_complete_index(index, placements);
        ok = write_index(&area, index, contents, options->names, diag);
    }
    *size = area.start + area.size;
    free(placements);
    kp_data_area_free(&area);
    return ok;
}

bool kp_write_pack(const char *path, const kp_pack_contents *contents,
                   const kp_pack_options *options, kp_pack_result *result, kp_diag *diag)
{
    *result = (kp_pack_result){0};
    kp_index index = {0};
    kp_output output;
    bool ok = kp_plan_index(&index, contents, options->names, diag) &&
              kp_output_open(&output, path, diag);
    if (ok && fill_file(&output, &index, contents, options, &result->size, diag)) {
        output.durable = true;
        ok = kp_output_commit(&output, diag);
        result->changed = output.changed;
    } else if (ok) {
        kp_output_abandon(&output);
        ok = false;
    }
    kp_index_free(&index);
    return ok;
}
