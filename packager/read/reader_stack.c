/* Opening a pack's files. The runtime finds volumes and decides what fits on what; this file adds
 * messages that name the file at fault. */
#include "base/text.h"
#include "packager/formats/bytes.h"
#include "packager/read/needs.h"
#include "runtime/kea_private.h"

#include <inttypes.h>
#include <libdeflate.h>

const char *kp_kind_name(kea_pack_kind kind)
{
    static const char *const names[] = {"whole pack", "add-on", "patch", "part", "volume"};
    return names[kind];
}

const char *kp_fingerprint_text(kp_arena *arena, kp_digest fingerprint)
{
    return kp_arena_format(arena, "%016" PRIx64 "%016" PRIx64, __builtin_bswap64(fingerprint.low),
                           __builtin_bswap64(fingerprint.high));
}

static kp_digest fingerprint_of(const kea_pack *file)
{
    return kp_load_digest(kea_fingerprint(file));
}

static kp_fingerprints read_fingerprints(kp_arena *arena, const kea_pack *file,
                                         kea_section_id section)
{
    kp_fingerprints list = {.count = file->sections[section].count};
    list.items = kp_arena_alloc(arena, list.count, sizeof *list.items);
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = kp_load_digest(kea_item(file, section, i));
    return list;
}

static kp_guids read_guids(kp_arena *arena, const kea_pack *file, kea_section_id section)
{
    kp_guids list = {.count = file->sections[section].count};
    list.items = kp_arena_alloc(arena, list.count, sizeof *list.items);
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = kea_load64(kea_item(file, section, i));
    return list;
}

/* The name at `*offset`, which moves past it. Empty if there is none. */
static const char *next_part_name(const kea_pack *file, size_t *offset)
{
    const char *name = kea_string(file, KEA_PART_NAMES, (uint32_t)*offset);
    *offset += name ? strlen(name) + 1 : 0;
    return name ? name : "";
}

static kp_stacking read_stacking(kp_arena *arena, const kea_pack *file)
{
    kp_stacking stacking = {.kind = kea_kind(file),
                            .bases = read_fingerprints(arena, file, KEA_BASES),
                            .removed = read_guids(arena, file, KEA_REMOVED),
                            .any_base = kea_takes_any_base(file),
                            .taken = read_guids(arena, file, KEA_TAKEN),
                            .volumes = read_fingerprints(arena, file, KEA_VOLUMES),
                            .parts.count = file->sections[KEA_PARTS].count,
                            .volume_number = kea_load32(file->bytes + KEA_HEADER_VOLUME)};
    size_t offset = 0;
    if (stacking.kind == KEA_PACK_PART)
        stacking.part_name = next_part_name(file, &offset);
    stacking.parts.items = kp_arena_alloc(arena, stacking.parts.count, sizeof(kp_pack_part));
    for (size_t i = 0; i < stacking.parts.count; i++)
        stacking.parts.items[i] = (kp_pack_part){next_part_name(file, &offset),
                                                 kp_load_digest(kea_item(file, KEA_PARTS, i))};
    return stacking;
}

kp_stacking kp_stacking_of(kp_reader *reader, size_t file)
{
    return read_stacking(&reader->arena, kea_file(reader->pack, (uint32_t)file));
}

kp_fingerprints kp_stack_bases(const kp_reader *reader)
{
    kp_fingerprints bases = {0};
    for (const kea_pack *file = reader->pack; file; file = file->next)
        if (!file->owner)
            KP_PUSH(&bases, fingerprint_of(file));
    return bases;
}

/* Reading, unlike mapping, survives a file that shrinks, and needs no address space. */
static kea_status read_input(void *context, uint64_t offset, void *buffer, size_t length)
{
    kp_diag ignored = {0};
    bool ok = kp_input_read_at(context, offset, buffer, length, &ignored);
    kp_diag_free(&ignored);
    return ok ? KEA_OK : KEA_IO_ERROR;
}

static void close_input(void *context)
{
    kp_input_close(context);
}

static const char *path_of(const kea_pack *file)
{
    return ((const kp_input *)file->io.context)->path;
}

static bool index_is_whole(const kea_pack *file)
{
    return kea_load32(file->bytes + KEA_HEADER_INDEX_CHECK) ==
               libdeflate_crc32(0, file->bytes + KEA_HEADER_SIZE,
                                (size_t)file->data_offset - KEA_HEADER_SIZE) &&
           file->sections[KEA_DIGESTS].count == file->sections[KEA_ASSETS].count;
}

/* NULL on failure. */
static kea_pack *load_file(kp_reader *reader, const char *path, kp_diag *diag)
{
    kp_input *input = kp_arena_alloc(&reader->arena, 1, sizeof *input);
    if (!kp_input_open(input, path, diag))
        return NULL;
    kea_io io = {
        .size = input->stamp.size, .context = input, .read = read_input, .close = close_input};
    kea_pack *file;
    kea_status status = kea_load_io(&io, NULL, &file);
    if (status == KEA_OK && index_is_whole(file))
        return file;
    if (status == KEA_OK) {
        kp_add_damage(&(kp_reader){.path = path}, diag, "its index does not match its checksum");
        kea_close(file);
        return NULL;
    }
    kp_input_close(input);
    kp_add_message(diag, true, KP_IN(path), "%s", kea_status_text(status));
    if (status == KEA_TOO_NEW)
        kp_set_cure(diag, "use the version of keapack that wrote it");
    if (status == KEA_DAMAGED)
        kp_set_cure(diag, KP_DAMAGE_CURE);
    return NULL;
}

bool kp_is_mounted(const kp_reader *reader, kp_digest fingerprint)
{
    const kea_pack *file = reader->pack;
    while (file && !kp_same_digest(fingerprint_of(file), fingerprint))
        file = file->next;
    return file != NULL;
}

static bool refuse(kp_reader *reader, const kea_pack *file, kp_diag *diag)
{
    kp_place place = KP_IN(path_of(file));
    kp_stacking stacking = read_stacking(&reader->arena, file);
    const char *kind = kp_kind_name(stacking.kind);
    if (stacking.kind == KEA_PACK_WHOLE) {
        kp_fail(diag, place, "wrong base: this is a whole pack, so it cannot go over %s",
                reader->path);
        return kp_cure(diag, "give one whole pack, then its parts, add-ons and patches");
    }
    if (stacking.kind >= KEA_PACK_PART) {
        kp_fail(diag, place, "wrong base: this %s belongs to no pack given before it", kind);
        return kp_cure(diag, "give its main file, from the same build, first");
    }
    KP_EACH (base, &stacking.bases) {
        if (kp_is_mounted(reader, *base))
            continue;
        kp_fail(diag, place, "wrong base: this %s stands on a pack that is not given before it",
                kind);
        kp_detail(diag, "that pack has the fingerprint %s",
                  kp_fingerprint_text(&reader->arena, *base));
        return kp_cure(diag, "give its bases first, in order; 'keapack ls -l' shows fingerprints");
    }
    kp_fail(diag, place, "wrong base: this patch goes over a patch that it does not stand on");
    for (const kea_pack *below = reader->pack; below; below = below->next)
        if (kea_kind(below) == KEA_PACK_PATCH && !kea_lists(file, KEA_BASES, below))
            kp_detail(diag, "%s", path_of(below));
    return kp_cure(diag, "give only the newer of the two");
}

/* Loads a volume or a part that `owner` lists. NULL on failure. */
static kea_pack *load_member(kp_reader *reader, const char *path, const kea_pack *owner,
                             kea_pack_kind kind, kp_digest listed, kp_diag *diag)
{
    if (kp_look(path, NULL) == KP_ABSENT) {
        kp_add_message(diag, true, KP_IN(path), "this %s of %s is missing", kp_kind_name(kind),
                       path_of(owner));
    } else {
        kea_pack *file = load_file(reader, path, diag);
        if (!file || kp_same_digest(listed, fingerprint_of(file)))
            return file;
        kea_close(file);
        kp_add_message(diag, true, KP_IN(path),
                       "this file and its main file are from different builds");
    }
    kp_set_cure(diag, "copy all the files of one build together");
    return NULL;
}

typedef struct loading {
    kp_reader *reader;
    kp_diag *diag;
} loading;

static kea_status load_volume(void *context, const char *path, const kea_pack *owner,
                              const unsigned char *fingerprint, kea_pack **out)
{
    const loading *l = context;
    *out = load_member(l->reader, kp_arena_string(&l->reader->arena, path), owner, KEA_PACK_VOLUME,
                       kp_load_digest(fingerprint), l->diag);
    return *out ? KEA_OK : KEA_MISSING_VOLUME;
}

static bool check_status(const kp_reader *reader, kea_status status, kp_diag *diag)
{
    return status == KEA_OK || kp_fail(diag, KP_IN(reader->path), "%s", kea_status_text(status));
}

/* Takes `*file`, which is NULL if it failed to load, and mounts it with its volumes. It becomes
 * NULL if it was mounted already. */
static bool mount(kp_reader *reader, kea_pack **file, kp_diag *diag)
{
    if (!*file)
        return false;
    kea_status status = reader->pack ? kea_link(reader->pack, *file) : KEA_OK;
    if (status != KEA_OK) {
        bool ok = status == KEA_NOT_FOUND || refuse(reader, *file, diag);
        kea_close(*file);
        *file = NULL;
        return ok;
    }
    if (!reader->pack)
        reader->pack = *file;
    status = kea_link_volumes(reader->pack, *file, path_of(*file), load_volume,
                              &(loading){reader, diag});
    return status != KEA_MISSING_VOLUME && check_status(reader, status, diag);
}

static bool add_pack(kp_reader *reader, const char *path, bool all_parts, kp_diag *diag)
{
    kea_pack *head = load_file(reader, path, diag);
    if (!mount(reader, &head, diag))
        return false;
    if (!head || !all_parts)
        return true;
    kp_stacking stacking = read_stacking(&reader->arena, head);
    KP_EACH (part, &stacking.parts) {
        kea_pack *file = load_member(reader, kp_member_path(&reader->arena, path, part->name), head,
                                     KEA_PACK_PART, part->fingerprint, diag);
        if (!mount(reader, &file, diag))
            return false;
    }
    return true;
}

static bool finish(kp_reader *reader, kp_diag *diag)
{
    if (!check_status(reader, kea_restack(reader->pack, false), diag))
        return false;
    for (const kea_pack *file = reader->pack; file; file = file->next)
        KP_PUSH(&reader->inputs, file->io.context);
    kea_get_pack_info(reader->pack, &reader->info);
    return true;
}

bool kp_reader_open_file(kp_reader *reader, const char *path, kp_diag *diag)
{
    *reader = (kp_reader){.path = path};
    reader->pack = load_file(reader, path, diag);
    return reader->pack && finish(reader, diag);
}

bool kp_reader_open(kp_reader *reader, const char *path, kp_diag *diag)
{
    *reader = (kp_reader){.path = path};
    return add_pack(reader, path, false, diag) && finish(reader, diag);
}

bool kp_reader_open_with_parts(kp_reader *reader, const char *path, kp_diag *diag)
{
    *reader = (kp_reader){.path = path};
    return add_pack(reader, path, true, diag) && finish(reader, diag);
}

/* A game mounts one pack at a time, so a later one cannot make up for what is lacking now. */
static bool check_so_far(kp_reader *reader, kp_diag *diag)
{
    return !reader->pack || (check_status(reader, kea_restack(reader->pack, false), diag) &&
                             kp_check_stack(reader, diag));
}

bool kp_reader_open_stack(kp_reader *reader, const kp_strings *paths, bool all_parts, kp_diag *diag)
{
    *reader = (kp_reader){.path = paths->items[0]};
    KP_EACH (path, paths) {
        if (!check_so_far(reader, diag) || !add_pack(reader, *path, all_parts, diag))
            return false;
        if (kea_kind(reader->pack) != KEA_PACK_WHOLE) {
            kp_fail(diag, KP_IN(*path), "this %s is not a whole pack",
                    kp_kind_name(kea_kind(reader->pack)));
            return kp_cure(diag, "give the packs that it stands on first, in order");
        }
    }
    return finish(reader, diag);
}

void kp_reader_close(kp_reader *reader)
{
    kea_close(reader->pack);
    free(reader->inputs.items);
    kp_arena_free(&reader->arena);
    *reader = (kp_reader){0};
}
