#include "base/text.h"
#include "packager/cli/command.h"
#include "packager/cli/console.h"
#include "packager/diff/changes.h"
#include "packager/pack/draft.h"
#include "packager/ship/layout.h"
#include "packager/ship/outputs.h"
#include "packager/ship/patch.h"

#include <inttypes.h>

typedef struct side {
    const char *path;
    bool is_whole;
    kp_reader reader;
    kp_inventory inventory;
} side;

enum { ADDED, REMOVED, CHANGED, MOVED, KIND_COUNT };
static const char *const kinds[KIND_COUNT] = {"added", "removed", "changed", "moved"};

/* `before` is NULL for the old side. A patch goes over it, or all it leaves alone would look
 * removed. */
static bool open_side(side *s, const side *before, kp_diag *diag)
{
    kea_pack_kind kind;
    bool is_pack = kp_peek_kind(s->path, &kind), ok;
    s->is_whole = is_pack && kind == KEA_PACK_WHOLE;
    if (s->is_whole)
        ok = kp_reader_open_stack(&s->reader, &(kp_strings){&s->path, 1}, true, diag);
    else if (is_pack && before && before->is_whole)
        ok = kp_reader_open_stack(
            &s->reader, &(kp_strings){(const char *[]){before->path, s->path}, 2}, true, diag);
    else
        ok = kp_reader_open(&s->reader, s->path, diag);
    return ok && kp_take_inventory(&s->inventory, &s->reader, diag);
}

static size_t kind_of(const kp_change *change)
{
    if (!change->before || !change->after)
        return change->after ? ADDED : REMOVED;
    return change->before->guid == change->after->guid ? CHANGED : MOVED;
}

static json_t *change_as_json(const kp_change *change, const side *before, const side *after)
{
    const kp_pack_entry *entry = change->after ? change->after : change->before;
    const kp_stock *stock = kp_stock_of(&(change->after ? after : before)->inventory, entry);
    json_t *item =
        json_pack("{so so sI sI}", "name", kp_json_text(entry->name), "guid",
                  kp_json_guid(entry->guid), "size", (json_int_t)stock->prepared.payload.size,
                  "stored", (json_int_t)stock->prepared.payload.stored);
    if (!change->before || !change->after)
        return item;
    const kp_payload *was = &kp_stock_of(&before->inventory, change->before)->prepared.payload;
    if (kind_of(change) == MOVED)
        json_object_set_new(item, "from", kp_json_text(change->before->name));
    else if (!stock->has_name)
        json_object_set_new(item, "name", kp_json_text(change->before->name));
    json_t *aspects = json_array();
    for (unsigned aspect = 0; aspect < KP_ASPECT_COUNT; aspect++)
        if (change->aspects >> aspect & 1)
            json_array_append_new(aspects, json_string(kp_aspect_names[aspect]));
    json_object_update_new(item, json_pack("{sI sI so}", "old_size", (json_int_t)was->size,
                                           "old_stored", (json_int_t)was->stored, "in", aspects));
    return item;
}

static json_t *changes_as_json(const side *before, const side *after)
{
    kp_changes changes = kp_find_changes(&before->inventory, &after->inventory);
    kp_pair_moves(&changes, &before->inventory, &after->inventory);
    json_t *result = json_object();
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        json_object_set_new(result, kinds[kind], json_array());
    size_t unchanged = after->inventory.contents.entries.count;
    KP_EACH (change, &changes) {
        json_array_append_new(json_object_get(result, kinds[kind_of(change)]),
                              change_as_json(change, before, after));
        unchanged -= change->after != NULL;
    }
    json_object_set_new(result, "unchanged", json_integer((json_int_t)unchanged));
    free(changes.items);
    return result;
}

/* Without the parts, which would fill some. */
static bool read_holes(side *s, kp_diag *diag)
{
    kp_guids *holes = &s->inventory.contents.holes;
    kp_reader reader;
    bool ok = kp_reader_open_file(&reader, s->path, diag);
    if (ok && kea_holes(reader.pack, NULL, 0, &holes->count) == KEA_OK) {
        holes->items = kp_arena_alloc(&s->inventory.arena, holes->count, sizeof *holes->items);
        kea_holes(reader.pack, holes->items, holes->count, &holes->count);
    }
    kp_reader_close(&reader);
    return ok;
}

/* Takes the steps that `pack --base` does, short of writing. That uses up `after`'s inventory. */
static bool weigh_patch(json_t *result, const side *before, side *after, kp_diag *diag)
{
    json_object_set_new(result, "patch_bytes", json_null());
    if (!before->is_whole || !after->is_whole)
        return true;
    kp_layout layout = {0};
    kp_narrow_to_patch(&after->inventory, &before->inventory, &before->reader, KEA_PACK_PATCH);
    bool ok =
        read_holes(after, diag) && kp_lay_out(&layout, &after->inventory, 0, KP_NOWHERE, diag);
    uint64_t size = 0;
    KP_EACH (file, &layout) {
        ok = ok && kp_measure_pack(&file->contents, kp_inventory_payloads(&after->inventory),
                                   &file->size, diag);
        size += file->size;
    }
    json_object_set_new(result, "patch_bytes", json_integer((json_int_t)size));
    free(layout.items);
    return ok;
}

static void add_row(kp_columns *rows, size_t kind, const json_t *item)
{
    kp_buffer remark = {0};
    const json_t *aspects = json_object_get(item, "in");
    uint64_t size = kp_json_number_at(item, "size");
    if (kind == MOVED)
        kp_append_format(&remark, "from %s", kp_json_text_at(item, "from"));
    for (size_t i = 0; i < json_array_size(aspects); i++)
        kp_append_format(&remark, "%s%s", remark.size ? ", " : "",
                         json_string_value(json_array_get(aspects, i)));
    if (kind == CHANGED && kp_json_number_at(item, "old_size") != size)
        kp_append_format(&remark, "; was %s",
                         kp_format_size(kp_json_number_at(item, "old_size")).text);
    kp_add_cell(rows, "%s", kinds[kind]);
    kp_add_cell(rows, "%s", kp_format_size(size).text);
    kp_add_cell(rows, "%s", kp_json_text_at(item, "name"));
    kp_add_cell(rows, "%s", kp_buffer_text(&remark));
    kp_buffer_free(&remark);
}

static void print_text(const json_t *result)
{
    kp_columns rows = {.alignment = "lrll"};
    kp_buffer totals = {0};
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        const json_t *items = json_object_get(result, kinds[kind]);
        uint64_t bytes = 0;
        for (size_t i = 0; i < json_array_size(items); i++) {
            add_row(&rows, kind, json_array_get(items, i));
            bytes += kp_json_number_at(json_array_get(items, i), "size");
        }
        if (json_array_size(items))
            kp_append_format(&totals, "%zu %s (%s), ", json_array_size(items), kinds[kind],
                             kp_format_size(bytes).text);
    }
    kp_print_columns(&rows);
    kp_print_line("%s%" PRIu64 " unchanged", kp_buffer_text(&totals),
                  kp_json_number_at(result, "unchanged"));
    if (kp_json_number_at(result, "patch_bytes"))
        kp_print_line("the patch is %s",
                      kp_format_size(kp_json_number_at(result, "patch_bytes")).text);
    kp_buffer_free(&totals);
}

static int run(kp_cli *cli)
{
    side sides[] = {{cli->operands.items[0]}, {cli->operands.items[1]}};
    bool ok = open_side(&sides[0], NULL, &cli->diag) && open_side(&sides[1], &sides[0], &cli->diag);
    json_t *result = ok ? changes_as_json(&sides[0], &sides[1]) : NULL;
    ok = ok && weigh_patch(result, &sides[0], &sides[1], &cli->diag);
    if (ok && cli->json)
        kp_print_json(json_incref(result));
    else if (ok)
        print_text(result);
    json_decref(result);
    for (size_t i = 0; i < KP_COUNT(sides); i++) {
        kp_free_inventory(&sides[i].inventory);
        kp_reader_close(&sides[i].reader);
    }
    return kp_exit_status(ok);
}

const kp_command kp_command_diff = {
    .name = "diff",
    .group = KP_EXPLAINING,
    .operands = "OLD NEW",
    .fewest = 2,
    .most = 2,
    .summary = "show what changed between two packs, and the size of the patch",
    .details = "Lists the assets that were added, removed, changed or moved. A split pack's other\n"
               "files must lie beside it. The exit status is 0 whether or not the packs differ.",
    .example = "keapack diff shipped/game.kea build/master/game.kea",
    .reports = true,
    .run = run,
};
