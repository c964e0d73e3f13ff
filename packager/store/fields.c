#include "packager/store/fields.h"

#include "base/encoding.h"
#include "base/text.h"
#include "packager/store/values.h"
#include "packager/types/type.h"

#define FLAG "true or false"
#define GAP "a whole number from 0 to 32768"
#define NAME "an asset's name, from the asset folder"

static const struct {
    const char *name, *expected;
    unsigned gives; /* a kp_recipe_field */
} kinds[KP_FIELD_KINDS] = {
    [KP_FIELD_TYPE] = {"type"},
    [KP_FIELD_CUT] = {"cut", "a cell's size, such as 32x32", KP_GIVES_CUT},
    [KP_FIELD_MARGIN] = {"margin", GAP, KP_GIVES_MARGIN},
    [KP_FIELD_SPACING] = {"spacing", GAP, KP_GIVES_SPACING},
    [KP_FIELD_CROP] = {"crop", FLAG, KP_GIVES_CROP},
    [KP_FIELD_FRAMES] = {"frames", "true or " NAME, KP_GIVES_FRAMES},
    [KP_FIELD_ANIMATIONS] = {"animations", FLAG, KP_GIVES_ANIMATIONS},
    [KP_FIELD_PIVOT] = {"pivot", "true, false or a slice's name", KP_GIVES_PIVOT},
    [KP_FIELD_ALIGN] = {"align",
                        "two fractions of the size, such as 0.5,1, or pixels, such as 8px,16px",
                        KP_GIVES_ALIGN},
    [KP_FIELD_PREMULTIPLY] = {"premultiply", FLAG, KP_GIVES_PREMULTIPLY},
    [KP_FIELD_COLOR_KEY] = {"color_key", "a colour such as ff00ff, or false", KP_GIVES_COLOR_KEY},
    [KP_FIELD_RANGE] = {"range", "FROM or FROM,TO, ending after it starts", KP_GIVES_RANGE},
    [KP_FIELD_LOOP] = {"loop", FLAG, KP_GIVES_LOOP},
    [KP_FIELD_LOOP_POINTS] = {"loop_points", FLAG, KP_GIVES_LOOP_POINTS},
    [KP_FIELD_NEXT] = {"next", NAME, KP_GIVES_NEXT},
    [KP_FIELD_IDS] = {"ids", FLAG},
    [KP_FIELD_SCAN] = {"scan", FLAG},
    [KP_FIELD_TAG] = {KP_TAG_FIELD, "text"},
    [KP_FIELD_NEEDS] = {"needs", NAME},
    [KP_FIELD_NEEDS_ALL] = {"needs_all", "a glob, from the asset folder"},
    [KP_FIELD_WEAK] = {"weak", NAME},
};

const char *kp_field_name(kp_field_kind kind)
{
    return kinds[kind].name;
}

unsigned kp_field_gives(kp_field_kind kind)
{
    return kinds[kind].gives;
}

static const char *composed(const char *text, kp_arena *arena)
{
    kp_buffer nfc = {0};
    text = kp_arena_string(arena, kp_append_nfc(&nfc, text) ? kp_buffer_text(&nfc) : text);
    kp_buffer_free(&nfc);
    return text;
}

/* "bitmap, spritesheet, ... or binary". */
static const char *importable_types(kp_arena *arena)
{
    const char *list = NULL, *last = NULL;
    for (const kp_asset_type *const *type = kp_asset_types; *type; type++) {
        if (!(*type)->is_importable)
            continue;
        list = list ? kp_arena_format(arena, "%s, %s", list, last) : last;
        last = (*type)->name;
    }
    return kp_arena_format(arena, "%s or %s", list, last);
}

static bool parse_tag(kp_field *field, const char *key, const char *value, kp_place place,
                      kp_arena *arena, kp_diag *diag)
{
    *field = (kp_field){KP_FIELD_TAG, composed(key, arena), value ? composed(value, arena) : NULL};
    if (!key[0])
        return kp_fail(diag, place, "a tag's key cannot be empty");
    if (!kp_is_storable(key) || (value && !kp_is_storable(value)))
        return kp_fail(diag, place, "the tag '%s' must be UTF-8 with no control character", key);
    if (!kp_equal_folded(key, "type"))
        return true;
    kp_fail(diag, place, "'type' is no tag key");
    return kp_cure(diag, "use another key, such as 'kind'");
}

bool kp_parse_field(kp_field *field, const char *name, const char *value, kp_place place,
                    kp_arena *arena, kp_diag *diag)
{
    if (kp_starts_with(name, KP_TAG_FIELD))
        return parse_tag(field, name + strlen(KP_TAG_FIELD), value, place, arena, diag);
    kp_field_kind kind = 0;
    while (kind < KP_FIELD_KINDS && !kp_equal(kinds[kind].name, name))
        kind++;
    if (kind == KP_FIELD_KINDS) {
        kp_spelling near = {.word = name};
        for (size_t i = 0; i < KP_FIELD_KINDS; i++)
            kp_consider(&near, kinds[i].name);
        kp_fail(diag, place, "unknown field '%s'", name);
        if (near.best)
            return kp_cure(diag, "did you mean '%s'?", near.best);
        return kp_cure(diag,
                       "a tag is written " KP_TAG_FIELD "%s; a field from a later keapack "
                       "needs that version",
                       name);
    }
    *field = (kp_field){kind, "", NULL};
    if (!value)
        return true;
    kp_rule unused = {0};
    field->value = kind < KP_FIELD_TAG ? kp_read_value(kind, value, &unused, arena)
                                       : kp_clean_name(value, arena);
    float point[2];
    if (kind == KP_FIELD_ALIGN && kp_read_pixels(value, point, arena))
        field->value = kp_arena_string(arena, value);
    if (!field->value)
        return kp_fail(diag, place, "`%s` must be %s, not '%s'", name,
                       kind == KP_FIELD_TYPE ? importable_types(arena) : kinds[kind].expected,
                       value);
    return kind != KP_FIELD_NEEDS_ALL || kp_compile_glob(arena, field->value, place, diag);
}

bool kp_field_names_asset(const kp_field *field)
{
    return field->kind == KP_FIELD_NEEDS || field->kind == KP_FIELD_WEAK ||
           field->kind == KP_FIELD_NEXT || field->kind == KP_FIELD_FRAMES;
}

bool kp_is_in_pixels(const kp_field *field)
{
    return field->kind == KP_FIELD_ALIGN && kp_ends_with_folded(field->value, "px");
}

static int compare_fields(const void *left, const void *right)
{
    const kp_field *a = left, *b = right;
    int order = KP_ORDER(a->kind, b->kind);
    order = order ? order : kp_compare_folded(a->key, b->key, SIZE_MAX);
    order = order ? order : strcmp(a->value, b->value);
    return order ? order : strcmp(a->key, b->key);
}

static bool refuse_both(kp_field_kind a, kp_field_kind b, kp_place place, kp_diag *diag)
{
    if (a == b)
        kp_fail(diag, place, "`%s` is given two values", kinds[a].name);
    else
        kp_fail(diag, place, "`%s` and `%s` cannot both be given", kinds[a].name, kinds[b].name);
    return kp_cure(diag, "keep the one that is meant");
}

bool kp_settle_fields(kp_fields *fields, kp_place place, kp_diag *diag)
{
    KP_SORT_UNIQUE(fields, compare_fields);
    const char *given[KP_FIELD_KINDS] = {0};
    KP_EACH (field, fields) {
        if (field->kind < KP_FIELD_TAG && given[field->kind])
            return refuse_both(field->kind, field->kind, place, diag);
        given[field->kind] = field->value;
    }
    if (given[KP_FIELD_CUT] && given[KP_FIELD_FRAMES])
        return refuse_both(KP_FIELD_CUT, KP_FIELD_FRAMES, place, diag);
    if (given[KP_FIELD_NEXT] && given[KP_FIELD_LOOP] && kp_equal(given[KP_FIELD_LOOP], "true"))
        return refuse_both(KP_FIELD_LOOP, KP_FIELD_NEXT, place, diag);
    return true;
}

size_t kp_drop_fields(kp_fields *fields, kp_field like)
{
    size_t kept = 0, before = fields->count;
    KP_EACH (field, fields)
        if (field->kind != like.kind || !kp_equal_folded(field->key, like.key) ||
            (like.value && !kp_equal_folded(field->value, like.value)))
            fields->items[kept++] = *field;
    fields->count = kept;
    return before - kept;
}

/* `pattern` is known to be well formed. */
static kp_selection selection_of(const char *text, const char *pattern, kp_place place,
                                 kp_arena *arena)
{
    kp_diag none = {0};
    kp_selector selector = {text, place, kp_compile_glob(arena, pattern, place, &none)};
    kp_diag_free(&none);
    return (kp_selection){kp_arena_copy(arena, &selector, 1, sizeof selector), 1};
}

static kp_selection select_only(const char *name, kp_place place, kp_arena *arena)
{
    kp_buffer pattern = {0};
    for (const char *c = name; *c; c++)
        if (strchr("*{!", *c))
            kp_append_format(&pattern, "{%c}", *c);
        else
            kp_append_char(&pattern, *c);
    kp_selection selection = selection_of(name, kp_buffer_text(&pattern), place, arena);
    kp_buffer_free(&pattern);
    return selection;
}

static void add_tag(kp_rule *rule, const kp_field *field)
{
    kp_tag_list *tags = &rule->tags;
    if (!tags->count || !kp_equal_folded(tags->items[tags->count - 1].key, field->key))
        KP_PUSH(tags, (kp_tag_values){.key = field->key, .place = rule->place});
    if (field->value[0])
        KP_PUSH(&tags->items[tags->count - 1].values, field->value);
}

static void add_reference(kp_rule *rule, const kp_field *field, kp_arena *arena)
{
    kp_reference reference = {.kind = KP_NEEDS_ALL, .place = rule->place};
    if (field->kind == KP_FIELD_NEEDS_ALL) {
        reference.selection = selection_of(field->value, field->value, rule->place, arena);
    } else {
        reference.kind = field->kind == KP_FIELD_WEAK ? KP_WEAK : KP_NEEDS;
        reference.names = (kp_strings){kp_arena_copy(arena, &field->value, 1, sizeof(char *)), 1};
    }
    KP_PUSH(&rule->references, reference);
}

kp_rule kp_rule_of(const char *name, const kp_fields *fields, kp_place place, kp_arena *arena)
{
    kp_rule rule = {.place = place,
                    .selection = select_only(name, place, arena),
                    .recipe.place = place,
                    .stored = name};
    KP_EACH (field, fields) {
        rule.recipe.given |= kinds[field->kind].gives;
        if (field->kind < KP_FIELD_TAG)
            kp_read_value(field->kind, field->value, &rule, arena);
        else if (field->kind == KP_FIELD_TAG)
            add_tag(&rule, field);
        else
            add_reference(&rule, field, arena);
    }
    KP_EACH (tag, &rule.tags)
        KP_SETTLE(arena, &tag->values);
    KP_SETTLE(arena, &rule.tags);
    KP_SETTLE(arena, &rule.references);
    return rule;
}
