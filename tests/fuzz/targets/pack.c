/* KEA files end to end, the first opened and the rest mounted. Mutations get their checksums
 * repaired. If `verify` passes the files, the runtime finds no damage in them. */
#include "packager/formats/bytes.h"
#include "packager/kea/fingerprint.h"
#include "packager/live/log.h"
#include "packager/read/verify.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <unistd.h>

enum { MOST_FILES = 4, MOST_LISTED = 8, MOST_READ = 1 << 19, MUTATED_BYTES = 16 };

typedef struct extent {
    size_t start, size;
} extent;

static size_t split(const uint8_t *data, size_t size, extent files[MOST_FILES])
{
    size_t count = 0;
    for (size_t at = 0; at < size && count < MOST_FILES; at += files[count++].size) {
        const uint8_t *next = memmem(data + at + 1, size - at - 1, KEA_MAGIC, KEA_MAGIC_SIZE);
        files[count] = (extent){at, (next ? (size_t)(next - data) : size) - at};
    }
    return count;
}

/* ---- Repairing ---- */

static void repair_header(uint8_t *file)
{
    kp_store32(file + KEA_HEADER_CHECK,
               kea_crc32(file + KEA_HEADER_VERSION, KEA_HEADER_SIZE - KEA_HEADER_VERSION));
}

static uint8_t *item(uint8_t *file, const kea_pack *pack, kea_section_id section, size_t index)
{
    return file + (kea_item(pack, section, index) - file);
}

static void repair_asset(uint8_t *file, const kea_pack *pack, uint8_t *record)
{
    kp_store32(record + KEA_ASSET_CHECK, kea_asset_check(record));
    if (kea_load32(record + KEA_ASSET_INFO) < pack->sections[KEA_TYPED_INFO].count) {
        uint8_t *info = item(file, pack, KEA_TYPED_INFO, kea_load32(record + KEA_ASSET_INFO));
        kp_store32(info + KEA_INFO_CHECK, kea_info_check(info, kea_load64(record)));
    }
    uint64_t offset = kea_load64(record + KEA_ASSET_OFFSET), room = pack->size - pack->data_offset;
    uint64_t stored = kea_load64(record + KEA_ASSET_STORED), begin = 0;
    uint64_t blocks = kea_block_count(kea_load64(record + KEA_ASSET_LENGTH), pack->block_size);
    if (!kea_within(offset, stored, room) ||
        !kea_within(offset + stored, blocks * KEA_BLOCK_ROW_SIZE, room))
        return;
    uint8_t *payload = file + pack->data_offset + offset;
    for (uint8_t *row = payload + stored; blocks--; row += KEA_BLOCK_ROW_SIZE) {
        uint64_t end = kea_load64(row + KEA_BLOCK_END);
        if (begin <= end && end <= stored)
            kp_store32(row + KEA_BLOCK_CHECK, kea_crc32(payload + begin, end - begin));
        begin = end;
    }
}

/* A new fingerprint gets a file past `verify`; the old one keeps its place in a stack. */
static void repair(uint8_t *file, size_t size, bool renew_fingerprint)
{
    kea_pack *pack;
    if (size < KEA_HEADER_SIZE)
        return;
    kp_store64(file + KEA_HEADER_FILE_SIZE, size);
    repair_header(file);
    if (kea_load_memory(file, size, NULL, &pack) != KEA_OK)
        return;
    for (size_t i = 0; i < pack->sections[KEA_ASSETS].count; i++)
        repair_asset(file, pack, item(file, pack, KEA_ASSETS, i));
    if (renew_fingerprint && pack->sections[KEA_DIGESTS].count == pack->sections[KEA_ASSETS].count)
        kp_store_digest(file + KEA_HEADER_FINGERPRINT, kp_fingerprint(file, pack->sections));
    kp_store32(file + KEA_HEADER_INDEX_CHECK,
               kea_crc32(file + KEA_HEADER_SIZE, pack->data_offset - KEA_HEADER_SIZE));
    repair_header(file);
    kea_close(pack);
}

/* Most mutations move nothing, since a file is full of offsets. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    if (size <= MUTATED_BYTES || seed % 16 == 0)
        size = LLVMFuzzerMutate(data, size, room);
    else
        LLVMFuzzerMutate(data + seed / 32 % (size - MUTATED_BYTES), MUTATED_BYTES, MUTATED_BYTES);
    extent files[MOST_FILES];
    for (size_t i = split(data, size, files); i-- > 0;)
        repair(data + files[i].start, files[i].size, seed & 16);
    return size;
}

/* ---- Reading as a game does ---- */

typedef struct playing {
    const kea_pack *pack;
    bool is_verified;
} playing;

static bool is_ok(const playing *game, kea_status status)
{
    REQUIRE(*kea_status_text(status));
    REQUIRE(!game->is_verified || status != KEA_DAMAGED);
    return status == KEA_OK;
}

/* An ID's record, of which the runtime reads only the second word. */
#define ID(type, guid) ((const type *)(const uint64_t[4]){0, (guid)})

/* `start` holds the asset's first `size` bytes. */
static void read_copies(const kea_pack *pack, const kea_asset *asset, const uint8_t *start,
                        size_t size)
{
    uint8_t bytes[KEA_LEAST_BLOCK_SIZE + 1];
    kea_stream *stream;
    void *whole;
    if (size == asset->size) {
        REQUIRE(kea_load(pack, asset, &whole) == KEA_OK && memcmp(whole, start, size) == 0);
        kea_free(pack, whole);
    }
    REQUIRE(kea_stream_open(pack, asset, &stream) == KEA_OK);
    for (size_t at = 0, done = 0; at < size; at += done) {
        size_t length = size - at < sizeof bytes ? (size - at + 1) / 2 : sizeof bytes;
        REQUIRE(kea_stream_read(stream, bytes, length, &done) == KEA_OK && done == length);
        REQUIRE(memcmp(bytes, start + at, done) == 0);
    }
    kea_stream_close(stream);
}

static void read_bytes(const playing *game, const kea_asset *asset)
{
    size_t size = asset->size < MOST_READ ? asset->size : MOST_READ, third = size / 3;
    uint8_t *whole = kp_alloc(size, 1), *part = kp_alloc(third, 1);
    const void *view;
    if (is_ok(game, kea_read(game->pack, asset, 0, whole, size))) {
        REQUIRE(kea_read(game->pack, asset, size - third, part, third) == KEA_OK);
        REQUIRE(memcmp(part, whole + size - third, third) == 0);
        read_copies(game->pack, asset, whole, size);
        if (is_ok(game, kea_view(game->pack, asset, &view)))
            REQUIRE(memcmp(view, whole, size) == 0);
        if (asset->type == KEA_TYPE_SSWM)
            fuzz_read_world(whole, size);
        kea_footer footer;
        uint64_t missing[MOST_LISTED];
        if (kea_read_footer(whole, size, &footer) == KEA_OK)
            is_ok(game, kea_footer_missing(game->pack, &footer, missing, MOST_LISTED, &size));
    }
    is_ok(game, kea_read(game->pack, asset, asset->size - third, part, third));
    free(whole);
    free(part);
}

/* A game sizes its buffers by these. */
static void read_info(const playing *game, const kea_asset *asset)
{
    kea_image_info image;
    kea_sheet_info sheet;
    kea_sound_info sound;
    uint64_t pieces[MOST_LISTED];
    size_t count;
    if (is_ok(game, kea_get_image_info(game->pack, asset, &image)))
        REQUIRE(!asset->size || (uint64_t)image.width * image.height * 4 == asset->size);
    kea_atlas_info place;
    if (is_ok(game, kea_get_atlas_info(game->pack, asset, &place)))
        REQUIRE(place.x + place.width <= place.page_width &&
                place.y + place.height <= place.page_height);
    if (is_ok(game, kea_get_sound_info(game->pack, asset, &sound)))
        REQUIRE(sound.channels > 0 && sound.frame_count * sound.channels * 2 == asset->size);
    if (is_ok(game, kea_asset_pieces(game->pack, asset, pieces, MOST_LISTED, &count)) &&
        is_ok(game, kea_get_sheet_info(game->pack, asset, &sheet)))
        REQUIRE(sheet.piece_count == count);
}

static void read_tags(const playing *game, const kea_asset *asset)
{
    kea_tag tags[MOST_LISTED];
    kea_asset winners[MOST_LISTED];
    kea_tags query = {.type = asset->index % 2 ? asset->type : KEA_TYPE_NONE};
    size_t count;
    is_ok(game, kea_asset_tags(game->pack, asset, tags, MOST_LISTED, &count));
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        kea_tags_add(&query, ID(TagID, tags[i].pair_guid));
        kea_tags_add_value(&query, ID(TagKeyID, tags[i].key_guid), tags[i].value);
        kea_tags_add_weak(&query, tags[i].key, tags[i].value);
    }
    is_ok(game, kea_best_match(game->pack, &query, winners, MOST_LISTED, &count));
    REQUIRE(!game->is_verified || query.count == 0 || count > 0);
}

static void list_folder(const playing *game, const char *folder)
{
    kea_list_entry entries[MOST_LISTED];
    size_t count;
    is_ok(game, kea_list(game->pack, folder, entries, MOST_LISTED, &count));
    for (size_t i = 0; i < count && i < MOST_LISTED; i++)
        REQUIRE(!strchr(entries[i].name, '/'));
}

static void follow_name(const playing *game, const kea_asset *asset)
{
    const char *slash = strrchr(asset->name, '/');
    char *folder = strndup(asset->name, slash ? (size_t)(slash - asset->name) : 0);
    kea_asset found;
    list_folder(game, folder);
    is_ok(game, kea_find_relative(game->pack, asset, asset->name, &found));
    is_ok(game, kea_find_relative(game->pack, asset, "../a/./b", &found));
    free(folder);
}

static void read_asset(const playing *game, const kea_asset *asset)
{
    const kea_pack *pack = game->pack;
    kea_asset found, listed[MOST_LISTED];
    uint64_t guids[MOST_LISTED];
    size_t count;
    REQUIRE(asset->stored_size <= asset->size);
    if (is_ok(game, kea_get(pack, ID(AssetID, asset->guid), &found)))
        REQUIRE(found.guid == asset->guid);
    REQUIRE(!game->is_verified || found.index == asset->index);
    is_ok(game, kea_probe(pack, ID(WeakAssetID, asset->guid + 1), &found));
    is_ok(game, kea_find_guid(pack, ~asset->guid, &found));
    if (asset->name)
        REQUIRE(is_ok(game, kea_find_name(pack, asset->name, &found)) || !game->is_verified);
    is_ok(game, kea_asset_needs(pack, asset, guids, MOST_LISTED, &count));
    is_ok(game, kea_asset_weak(pack, asset, guids, MOST_LISTED, &count));
    if (is_ok(game, kea_load_order(pack, asset, listed, MOST_LISTED, &count)))
        REQUIRE(count > 0 && count <= kea_asset_count(pack));
    is_ok(game, kea_prefetch(pack, asset, 1));
    if (asset->name)
        follow_name(game, asset);
    read_tags(game, asset);
    read_info(game, asset);
    read_bytes(game, asset);
}

static void play(const kea_pack *pack, bool is_verified)
{
    playing game = {pack, is_verified};
    kea_pack_info info;
    kea_asset asset, listed[MOST_LISTED];
    uint64_t holes[MOST_LISTED];
    size_t count;
    kea_get_pack_info(pack, &info);
    REQUIRE(info.asset_count == kea_asset_count(pack));
    is_ok(&game, kea_holes(pack, holes, MOST_LISTED, &count));
    for (uint32_t type = KEA_TYPE_BITMAP; kea_type_name(type); type++)
        is_ok(&game, kea_assets_of_type(pack, ID(AssetTypeID, type), listed, MOST_LISTED, &count));
    for (size_t i = 0; i < info.asset_count; i++)
        if (is_ok(&game, kea_asset_at(pack, i, &asset)))
            read_asset(&game, &asset);
}

static kea_status read_io(void *context, uint64_t offset, void *buffer, size_t length)
{
    memcpy(buffer, (const uint8_t *)context + offset, length);
    return KEA_OK;
}

/* Each file has an allocation of its own, so that a read past its end is noticed. */
static void play_in_memory(const uint8_t *data, const extent *files, size_t count)
{
    void *copies[MOST_FILES] = {0};
    kea_pack *pack = NULL;
    for (size_t i = 0; i < count && (i == 0 || pack); i++) {
        size_t size = files[i].size;
        copies[i] = memcpy(kp_alloc(size, 1), data + files[i].start, size);
        kea_io io = {size, copies[i], read_io};
        bool uses_io = size / KEA_PAYLOAD_ALIGNMENT % 3 == 0;
        if (i == 0)
            uses_io ? kea_open_io(&io, NULL, &pack) : kea_open_memory(copies[i], size, NULL, &pack);
        else
            uses_io ? kea_mount_io(pack, &io) : kea_mount_memory(pack, copies[i], size);
    }
    if (pack)
        play(pack, false);
    kea_close(pack);
    for (size_t i = 0; i < count; i++)
        free(copies[i]);
}

/* The files are named as volumes are, so that those of a split pack are found. */
static void verify_on_disk(const uint8_t *data, const extent *files, size_t count)
{
    const char *paths[MOST_FILES] = {"game.kea", "game.2.kea", "game.3.kea", "game.4.kea"};
    for (size_t i = 0; i < MOST_FILES; i++)
        i < count ? (void)fuzz_write(paths[i], data + files[i].start, files[i].size)
                  : (void)unlink(paths[i]);
    kp_reader reader = {0};
    kp_diag diag = {0};
    kp_verify_result result;
    bool is_sound =
        fuzz_verdict(kp_reader_open_stack(&reader, &(kp_strings){paths, count}, false, &diag) &&
                         kp_verify_pack(&reader, &(kp_verify_options){.jobs = 1}, &result, &diag),
                     &diag);
    kp_reader_close(&reader);
    kea_pack *pack;
    kea_status status = kea_open(paths[0], NULL, &pack);
    for (size_t i = 1; status == KEA_OK && i < count; i++)
        status = kea_mount(pack, paths[i]);
    REQUIRE(!is_sound || status == KEA_OK);
    if (is_sound)
        play(pack, true);
    kea_close(pack);
}

static void play_inside(const uint8_t *data, size_t size, const extent *files, size_t count)
{
    kea_pack *pack;
    fuzz_write("joined", data, size);
    if (kea_open_appended("joined", NULL, &pack) == KEA_OK)
        list_folder(&(playing){pack, false}, "");
    kea_close(pack);
    if (kea_open_at("joined", 0, NULL, &pack) == KEA_OK)
        kea_mount_at(pack, "joined", files[count - 1].start);
    kea_close(pack);
}

static void replace_and_refresh(kea_pack *pack, const char *path, const void *bytes, size_t size)
{
    uint64_t changes[MOST_LISTED];
    size_t changed, count;
    REQUIRE(rename(fuzz_write("new", bytes, size), path) == 0);
    pack->watch.is_current = false; /* stamps depend on the clock, and a run must not */
    kea_status status = kea_refresh(pack, &changed);
    REQUIRE(kea_changes(pack, changes, MOST_LISTED, &count) == KEA_OK && count == changed);
    REQUIRE(status == KEA_OK || changed == 0);
    if (changed)
        play(pack, false);
}

/* The later files are updates of the first. Then the last is mounted, and built in its place. */
static void play_live(const uint8_t *data, const extent *files, size_t count)
{
    const extent *last = &files[count - 1];
    kp_buffer log = {0};
    kea_pack *pack;
    unlink("live.kea" KEA_LOG_SUFFIX);
    if (kea_open(fuzz_write("live.kea", data, files->size), NULL, &pack) != KEA_OK)
        return;
    for (const extent *file = files + (count > 1); file <= last; file++) {
        kp_fill_frame(kp_append_zeros(&log, KEA_FRAME_SIZE), 1,
                      kp_load_digest(kea_fingerprint(pack)), data + file->start, file->size);
        kp_append(&log, data + file->start, file->size);
        replace_and_refresh(pack, "live.kea" KEA_LOG_SUFFIX, log.data, log.size);
    }
    if (kea_mount_memory(pack, data + last->start, last->size) == KEA_OK)
        play(pack, false);
    replace_and_refresh(pack, "live.kea", data + last->start, last->size);
    kea_close(pack);
    kp_buffer_free(&log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    extent files[MOST_FILES];
    size_t count = split(data, size, files);
    if (count > 0) {
        play_in_memory(data, files, count);
        play_inside(data, size, files, count);
        play_live(data, files, count);
        verify_on_disk(data, files, count);
    }
    return 0;
}
