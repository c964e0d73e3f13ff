/* Sprite sheets and tilesets: a list of pieces, each of which is an asset of its own. */
#include "packager/formats/bytes.h"
#include "packager/types/footer.h"
#include "packager/types/type.h"
#include "runtime/kea_private.h"

static void add_settings(const kp_build_input *input, kp_digest *digest)
{
    uint32_t shape[] = {input->grid.width, input->grid.height, input->columns};
    KP_DIGEST_VALUE(digest, shape);
    KP_EACH (piece, &input->pieces)
        KP_DIGEST_VALUE(digest, *piece);
}

static bool build(const kp_build_input *input, kp_build_scratch *scratch, kp_built *out,
                  kp_diag *diag)
{
    (void)scratch;
    (void)diag;
    KP_EACH (piece, &input->pieces)
        kp_append64(&out->bytes, *piece);
    kp_store32(out->info + KEA_INFO_WIDTH, input->grid.width);
    kp_store32(out->info + KEA_INFO_HEIGHT, input->grid.height);
    kp_store32(out->info + KEA_INFO_COLUMNS, input->columns);
    return true;
}

static void add_references(const kp_build_input *input, kp_type_references *out)
{
    KP_EACH (piece, &input->pieces)
        KP_PUSH(out, (kp_type_reference){.guid = *piece, .place = input->cut_place});
}

static bool is_absent_or_of_type(const kea_pack *pack, uint64_t guid, uint32_t type)
{
    kea_asset found;
    return kea_search(pack, guid, &found) != KEA_OK || found.type == type;
}

static bool verify(const kea_pack *pack, const kea_asset *sheet)
{
    kea_sheet_info info;
    /* An animation that plays back and forth lists a frame twice. */
    if (kea_get_sheet_info(pack, sheet, &info) != KEA_OK ||
        info.piece_count / 2 > kp_most_accounted_for(pack, sheet))
        return false;
    uint32_t type = kp_piece_type(sheet->type);
    uint64_t *pieces = kp_alloc(info.piece_count, sizeof *pieces);
    size_t count = 0;
    /* A payload that cannot be read is reported when the payloads are verified. */
    kea_asset_pieces(pack, sheet, pieces, info.piece_count, &count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = kp_is_accounted_for(pack, sheet, pieces[i]) &&
             is_absent_or_of_type(pack, pieces[i], type);
    free(pieces);
    return ok;
}

#define SHEET                                                                                      \
    .is_importable = true, .has_info = true, .fields = KP_SHEET_FIELDS,                            \
    .libraries = KP_NO_LIBRARIES, .settings = add_settings, .build = build,                        \
    .references = add_references, .verify = verify

const kp_asset_type kp_spritesheet_type = {KEA_TYPE_SPRITESHEET, "spritesheet",
                                           .piece_type = KEA_TYPE_SPRITE, SHEET};
const kp_asset_type kp_tileset_type = {KEA_TYPE_TILESET, "tileset", .piece_type = KEA_TYPE_TILE,
                                       SHEET};
