#include "base/text.h"
#include "packager/cli/command.h"
#include "packager/cli/console.h"
#include "packager/formats/bytes.h"
#include "packager/read/reader.h"

#include <inttypes.h>

static const char *type_name(const kea_asset *asset)
{
    return kea_type_name(asset->type) ? kea_type_name(asset->type) : "unknown";
}

static int compare_tags(const void *left, const void *right)
{
    const kea_tag *a = left, *b = right;
    return kp_equal(a->key, b->key) ? strcmp(a->value, b->value) : strcmp(a->key, b->key);
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp(kp_label_text(a), kp_label_text(b));
}

static json_t *references_as_json(const kp_reader *reader, const kp_guids *guids)
{
    KP_ARRAY(kp_label) labels = {0};
    KP_EACH (guid, guids)
        KP_PUSH(&labels, kp_label_of(reader, *guid));
    KP_SORT(&labels, compare_labels);
    json_t *list = json_array();
    KP_EACH (label, &labels)
        json_array_append_new(list, kp_json_text(kp_label_text(label)));
    free(labels.items);
    return list;
}

static json_t *tags_as_json(const kp_asset_lists *lists)
{
    json_t *tags = json_object();
    KP_EACH (tag, &lists->tags) {
        if (kea_is_set_key(tag->key))
            continue;
        json_t *key = kp_json_text(tag->key);
        if (!json_object_get(tags, json_string_value(key)))
            json_object_set_new(tags, json_string_value(key), json_array());
        json_array_append_new(json_object_get(tags, json_string_value(key)),
                              kp_json_text(tag->value));
        json_decref(key);
    }
    return tags;
}

static void add_sets(json_t *fields, const kp_asset_lists *lists)
{
    json_t *sets = json_array();
    KP_EACH (tag, &lists->tags)
        if (kea_is_set_key(tag->key))
            json_array_append_new(sets, kp_json_text(tag->value));
    if (json_array_size(sets))
        json_object_set(fields, "sets", sets);
    json_decref(sets);
}

static json_t *image_as_json(const kea_image_info *image)
{
    return json_pack("{sI sI s[ff] sb sI}", "width", (json_int_t)image->width, "height",
                     (json_int_t)image->height, "align", (double)image->align_x,
                     (double)image->align_y, "premultiplied", image->premultiplied != 0, "duration",
                     (json_int_t)image->duration);
}

static json_t *sheet_as_json(const kea_sheet_info *sheet)
{
    return json_pack("{sI sI sI sI}", "pieces", (json_int_t)sheet->piece_count, "cell_width",
                     (json_int_t)sheet->cell_width, "cell_height", (json_int_t)sheet->cell_height,
                     "columns", (json_int_t)sheet->columns);
}

static json_t *sound_as_json(const kp_reader *reader, const kea_sound_info *sound)
{
    kp_label next = kp_label_of(reader, sound->next);
    json_t *fields = json_pack(
        "{sI sI sI sI sb so}", "rate", (json_int_t)sound->rate, "channels",
        (json_int_t)sound->channels, "frames", (json_int_t)sound->frame_count, "first_frame",
        (json_int_t)sound->first_frame, "loop", sound->end == KEA_SOUND_LOOPS, "next",
        sound->end == KEA_SOUND_GOES_ON ? kp_json_text(kp_label_text(&next)) : json_null());
    if (sound->loop_start || (sound->loop_end && sound->loop_end < sound->frame_count))
        json_object_set_new(
            fields, "loop_points",
            json_pack("[II]", (json_int_t)sound->loop_start, (json_int_t)sound->loop_end));
    return fields;
}

static json_t *place_as_json(const kp_reader *reader, const kea_atlas_info *place)
{
    kp_label page = kp_label_of(reader, place->page);
    return json_pack("{so si si si si si si}", "page", kp_json_text(kp_label_text(&page)), "x",
                     (int)place->x, "y", (int)place->y, "width", (int)place->width, "height",
                     (int)place->height, "offset_x", (int)place->offset_x, "offset_y",
                     (int)place->offset_y);
}

/* NULL for an asset that has none. */
static json_t *typed_info_as_json(const kp_reader *reader, const kea_asset *asset)
{
    kea_image_info image;
    kea_sheet_info sheet;
    kea_sound_info sound;
    if (kea_get_image_info(reader->pack, asset, &image) == KEA_OK)
        return image_as_json(&image);
    if (kea_get_sheet_info(reader->pack, asset, &sheet) == KEA_OK)
        return sheet_as_json(&sheet);
    if (kea_get_sound_info(reader->pack, asset, &sound) == KEA_OK)
        return sound_as_json(reader, &sound);
    return NULL;
}

static json_t *asset_as_json(const kp_reader *reader, const kea_asset *asset,
                             const kp_asset_lists *lists)
{
    json_t *fields =
        json_pack("{so so ss sI sI so so so}", "name", kp_json_text(asset->name), "guid",
                  kp_json_guid(asset->guid), "type", type_name(asset), "size",
                  (json_int_t)asset->size, "stored", (json_int_t)asset->stored_size, "tags",
                  tags_as_json(lists), "needs", references_as_json(reader, &lists->needs), "weak",
                  references_as_json(reader, &lists->weak));
    add_sets(fields, lists);
    json_t *typed = typed_info_as_json(reader, asset);
    if (typed)
        json_object_update_new(fields, typed);
    kea_atlas_info place;
    if (kea_get_atlas_info(reader->pack, asset, &place) == KEA_OK)
        json_object_set_new(fields, "atlas", place_as_json(reader, &place));
    return fields;
}

static void add_row(kp_columns *table, const kea_asset *asset, const kp_asset_lists *lists)
{
    kp_buffer tags = {0};
    KP_EACH (tag, &lists->tags)
        kp_append_format(&tags, "%s%s%s%s", tags.size ? " " : "", tag->key,
                         kea_is_set_key(tag->key) ? "set:" : "=", tag->value);
    kp_add_cell(table, "%016" PRIx64, asset->guid);
    kp_add_cell(table, "%s", type_name(asset));
    kp_add_cell(table, "%" PRIu64, asset->size);
    kp_add_cell(table, "%" PRIu64, asset->stored_size);
    kp_add_cell(table, "%zu", lists->needs.count);
    kp_add_cell(table, "%zu", lists->weak.count);
    kp_add_cell(table, "%s", asset->name ? asset->name : "");
    kp_add_cell(table, "%s", kp_buffer_text(&tags));
    kp_buffer_free(&tags);
}

static void print_stacking(kp_reader *reader)
{
    kp_arena *arena = &reader->arena;
    kp_stacking stacking = kp_stacking_of(reader, 0);
    const char *own = stacking.kind == KEA_PACK_VOLUME
                          ? kp_arena_format(arena, "%" PRIu32, stacking.volume_number)
                          : stacking.part_name;
    kp_print_line("%s%s%s, fingerprint %s", kp_kind_name(stacking.kind), own ? " " : "",
                  own ? own : "",
                  kp_fingerprint_text(arena, kp_load_digest(reader->info.fingerprint)));
    KP_EACH (base, &stacking.bases)
        kp_print_line("stands on %s", kp_fingerprint_text(arena, *base));
    for (size_t i = 0; i < stacking.volumes.count; i++)
        kp_print_line("has volume %zu, listed above", i + 2);
    KP_EACH (part, &stacking.parts)
        kp_print_line("has part %s", part->name);
    KP_EACH (guid, &stacking.removed)
        kp_print_line("removes %016" PRIx64, *guid);
}

static bool print_details(kp_cli *cli, kp_reader *reader, const kp_listing *listing)
{
    kp_columns table = {.alignment = "llrrrrll"};
    kp_asset_lists lists = {0};
    size_t printed = 0;
    bool ok = true;
    if (!cli->json)
        kp_add_headings(&table, "GUID|TYPE|SIZE|STORED|NEEDS|WEAK|NAME|TAGS");
    KP_EACH (asset, listing) {
        ok = kp_read_lists(reader, asset, &lists, &cli->diag);
        if (!ok)
            break;
        KP_SORT(&lists.tags, compare_tags);
        if (cli->json)
            kp_print_json_item(&printed, asset_as_json(reader, asset, &lists));
        else
            add_row(&table, asset, &lists);
    }
    if (cli->json) {
        kp_end_json_list(printed);
    } else {
        kp_print_columns(&table);
        print_stacking(reader);
        kp_print_line("KESA version %016" PRIx64 ", KET version %016" PRIx64,
                      reader->info.kesa_version, reader->info.ket_version);
    }
    kp_asset_lists_free(&lists);
    return ok;
}

static void print_names(const kp_reader *reader, const kp_listing *listing)
{
    KP_EACH (asset, listing) {
        kp_label label = kp_label_of(reader, asset->guid);
        kp_print_line("%s", kp_label_text(&label));
    }
}

static int run(kp_cli *cli)
{
    kp_reader reader;
    kp_listing listing = {0};
    bool ok = kp_reader_open(&reader, cli->operands.items[0], &cli->diag) &&
              kp_list_pack(&reader, &listing, &cli->diag);
    if (ok && (cli->json || kp_has_option(cli, "-l")))
        ok = print_details(cli, &reader, &listing);
    else if (ok)
        print_names(&reader, &listing);
    free(listing.items);
    kp_reader_close(&reader);
    return kp_exit_status(ok);
}

static const kp_option options[] = {
    {"-l", NULL, "a table with types, sizes, references and tags; then how it stacks", false},
    {0},
};

const kp_command kp_command_ls = {
    .name = "ls",
    .group = KP_READING,
    .operands = "PACK",
    .fewest = 1,
    .most = 1,
    .summary = "list the assets in a pack",
    .details = "Prints one name a line, sorted. For a pack without names it prints GUIDs.",
    .example = "keapack ls -l build/demo/lantern.kea",
    .options = options,
    .reports = true,
    .run = run,
};
