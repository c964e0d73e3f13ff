/* The tags and options of many assets at once, each value with its count and its origins. */
#include "base/text.h"
#include "packager/catalog/build_input.h"
#include "packager/catalog/origins.h"
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"

#include <inttypes.h>

/* `by_text` finds the values, and the origins of each. */
typedef struct tally {
    const kp_view *view;
    json_t *tags, *fields, *by_text;
    kp_buffer text;
} tally;

/* Counts the item that `t->text` stands for, and returns it. A new one has only its count. */
static json_t *count_in(tally *t, json_t *list)
{
    json_t *item = json_object_get(t->by_text, t->text.data);
    if (!item) {
        item = json_pack("{si}", "count", 0);
        json_object_set_nocheck(t->by_text, t->text.data, item);
        kp_json_push(list, item);
    }
    json_t *count = json_object_get(item, "count");
    json_integer_set(count, json_integer_value(count) + 1);
    return item;
}

static const char *kind_of_origin(const kp_view *view, const char *file)
{
    if (kp_equal(file, KP_KESA_FILE))
        return "record";
    return kp_ends_with_folded(file, ".lua") ||
                   kp_strings_have(&view->workspace.loaded->lua_files, file)
               ? "rule"
               : "file";
}

static void count_value(tally *t, json_t *list, const char *name, const char *value,
                        const kp_place *origin)
{
    kp_truncate(&t->text, 0);
    kp_append_format(&t->text, "%d%s\n%s", list == t->tags, name, value);
    for (char *c = t->text.data; list == t->tags && *c; c++)
        *c = kp_lower(*c);
    json_t *item = count_in(t, list);
    if (json_object_size(item) == 1) {
        kp_json_set(item, list == t->tags ? "key" : "field", kp_json_text(name));
        kp_json_set(item, "value", kp_json_text(value));
        kp_json_set(item, "origins", json_array());
    }
    if (!origin || !origin->file)
        return;
    const char *kind = kind_of_origin(t->view, origin->file);
    bool is_record = kp_equal(kind, "record");
    kp_append_format(&t->text, "\n%s:%u", origin->file, is_record ? 0 : origin->line);
    json_t *place = count_in(t, json_object_get(item, "origins"));
    if (json_object_size(place) == 1)
        kp_json_set(kp_json_with_place(place, *origin), "kind", json_string(kind));
    else if (is_record && kp_json_number_at(place, "line") != origin->line)
        kp_json_set(place, "line", json_null());
}

static const char *flag(bool is_set)
{
    return is_set ? "true" : "false";
}

static const char *spell_name(const char *name)
{
    return !name ? "false" : name[0] ? name : "true";
}

/* As a record would have it. */
static const char *spell(kp_field_kind kind, const kp_recipe *recipe, kp_arena *arena)
{
    switch (kind) {
    case KP_FIELD_CUT:
        return kp_arena_format(arena, "%ux%u", recipe->grid.width, recipe->grid.height);
    case KP_FIELD_MARGIN:
        return kp_arena_format(arena, "%u", recipe->grid.margin);
    case KP_FIELD_SPACING:
        return kp_arena_format(arena, "%u", recipe->grid.spacing);
    case KP_FIELD_CROP:
        return flag(recipe->crop);
    case KP_FIELD_FRAMES:
        return spell_name(recipe->frames);
    case KP_FIELD_ANIMATIONS:
        return flag(recipe->animations);
    case KP_FIELD_PIVOT:
        return spell_name(recipe->pivot);
    case KP_FIELD_ALIGN:
        return kp_arena_format(arena, "%.7g,%.7g", recipe->align[0], recipe->align[1]);
    case KP_FIELD_PREMULTIPLY:
        return flag(recipe->premultiply);
    case KP_FIELD_COLOR_KEY:
        return recipe->color_key ? kp_arena_format(arena, "%06x", recipe->color_key & 0xffffff)
                                 : "false";
    case KP_FIELD_RANGE:
        return kp_arena_format(arena, recipe->range[1] ? "%" PRIu64 ",%" PRIu64 : "%" PRIu64,
                               recipe->range[0], recipe->range[1]);
    case KP_FIELD_LOOP:
        return flag(recipe->loop);
    case KP_FIELD_LOOP_POINTS:
        return flag(recipe->loop_points);
    default:
        return spell_name(recipe->next);
    }
}

static void count_asset(tally *t, uint32_t index, kp_arena *arena)
{
    const kp_catalog *catalog = t->view->catalog;
    const kp_asset *asset = &catalog->assets.items[index];
    KP_EACH (tag, &asset->tags) {
        kp_tag_spelling spelling = kp_spelling_of(catalog, index, *tag);
        uint64_t key = catalog->keys.items[catalog->tags.items[*tag].key].guid;
        count_value(t, t->tags, spelling.key, spelling.value, kp_origin_of(catalog, index, key));
    }
    count_value(t, t->fields, "type", kea_type_name(kp_row_of(&t->view->rows, index)->type),
                kp_origin_of(catalog, index, KP_GIVES_TYPE));
    kp_recipe recipe = kp_build_input_of(catalog, index).recipe;
    unsigned given = recipe.given & (asset->piece ? kp_type_of(asset->type)->fields : ~0U);
    for (kp_field_kind kind = 0; kind < KP_FIELD_TAG; kind++)
        if (given & kp_field_gives(kind))
            count_value(t, t->fields, kp_field_name(kind), spell(kind, &recipe, arena),
                        kp_origin_of(catalog, index, kp_field_gives(kind)));
    const kp_place *ids = kp_origin_of(catalog, index, KP_GIVES_IDS);
    const kp_place *scan = kp_origin_of(catalog, index, KP_GIVES_SCAN);
    if (ids)
        count_value(t, t->fields, "ids", flag(asset->has_ids), ids);
    if (scan && !asset->piece)
        count_value(t, t->fields, "scan", flag(asset->is_scanned), scan);
}

/* A name that is no asset's any more is passed over, since the page may not know that yet. */
bool kp_answer_selection(kp_exchange *x)
{
    const kp_view *view = &x->editor->view;
    kp_strings names;
    if (!kp_required_list(x, "assets", 0, &names))
        return false;
    kp_indices assets = {0};
    KP_EACH (name, &names) {
        uint32_t asset = kp_find_asset(view->catalog, *name);
        if (asset != KP_NONE)
            KP_PUSH(&assets, asset);
    }
    KP_SORT_UNIQUE(&assets, kp_compare_indices);
    tally t = {view, json_array(), json_array(), json_object()};
    size_t recorded = 0;
    KP_EACH (asset, &assets) {
        count_asset(&t, *asset, &x->arena);
        recorded += kp_row_of(&view->rows, *asset)->is_recorded;
    }
    x->json = json_pack("{so so so so}", "count", kp_json_count(assets.count), "recorded",
                        kp_json_count(recorded), "tags", t.tags, "fields", t.fields);
    json_decref(t.by_text);
    kp_buffer_free(&t.text);
    free(assets.items);
    return true;
}
