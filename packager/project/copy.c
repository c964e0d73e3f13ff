#include "packager/project/copy.h"

#include "base/path.h"
#include "packager/project/selector_index.h"

typedef struct reader {
    lua_State *state;
    kp_arena *arena;
    kp_diag *diag;
} reader;

/* Fills `out` from the value on top of the stack. */
typedef void item_reader(const reader *r, void *out);

static const char *string_at(const reader *r, const char *field)
{
    const char *text = NULL;
    if (lua_getfield(r->state, -1, field) == LUA_TSTRING)
        text = kp_arena_string(r->arena, lua_tostring(r->state, -1));
    lua_pop(r->state, 1);
    return text;
}

static const char *path_at(const reader *r, const char *field)
{
    const char *path = string_at(r, field);
    return path ? kp_path_join(r->arena, kp_host_of(r->state)->root, path) : NULL;
}

static uint64_t size_at(const reader *r, const char *field)
{
    lua_getfield(r->state, -1, field);
    uint64_t number = (uint64_t)lua_tointeger(r->state, -1);
    lua_pop(r->state, 1);
    return number;
}

static uint32_t number_at(const reader *r, const char *field)
{
    return (uint32_t)size_at(r, field);
}

static kp_switch switch_at(const reader *r, const char *field)
{
    bool is_set = lua_getfield(r->state, -1, field) != LUA_TNIL;
    bool is_on = lua_toboolean(r->state, -1);
    lua_pop(r->state, 1);
    return is_on ? KP_ON : is_set ? KP_OFF : KP_UNSET;
}

static bool flag_at(const reader *r, const char *field)
{
    return switch_at(r, field) == KP_ON;
}

static kp_place place_of(const reader *r)
{
    kp_place place = KP_NOWHERE;
    if (lua_getfield(r->state, -1, "place") == LUA_TTABLE)
        place = KP_AT(string_at(r, "file"), number_at(r, "line"));
    lua_pop(r->state, 1);
    return place;
}

/* An absent list is empty. */
static void *list_at(const reader *r, const char *field, size_t *count, size_t size,
                     item_reader *read_item)
{
    *count = lua_getfield(r->state, -1, field) == LUA_TTABLE ? lua_rawlen(r->state, -1) : 0;
    char *items = *count ? kp_arena_alloc(r->arena, *count, size) : NULL;
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(r->state, -1, (lua_Integer)i + 1);
        read_item(r, items + i * size);
        lua_pop(r->state, 1);
    }
    lua_pop(r->state, 1);
    return items;
}

/* Fills the array `owner->field` from the Lua field of the same name. */
#define READ_LIST(r, owner, field, read_item)                                                      \
    ((owner)->field.items = list_at(r, #field, &(owner)->field.count,                              \
                                    sizeof(__typeof__(*(owner)->field.items)), read_item))

static void read_string(const reader *r, void *out)
{
    *(const char **)out = kp_arena_string(r->arena, luaL_checkstring(r->state, -1));
}

static void read_tag(const reader *r, void *out)
{
    kp_tag_values *tag = out;
    tag->key = string_at(r, "key");
    tag->place = place_of(r);
    READ_LIST(r, tag, values, read_string);
}

static void read_selector(const reader *r, void *out)
{
    kp_selector *selector = out;
    selector->text = string_at(r, "text");
    selector->place = place_of(r);
    const char *pattern = string_at(r, "glob");
    if (pattern)
        selector->glob = kp_compile_glob(r->arena, pattern, selector->place, r->diag);
    READ_LIST(r, selector, tags, read_tag);
    selector->type = number_at(r, "type");
    selector->takes_back = flag_at(r, "takes_back");
    selector->optional = flag_at(r, "optional");
}

static void read_selection(const reader *r, const char *field, kp_selection *selection)
{
    selection->items = list_at(r, field, &selection->count, sizeof(kp_selector), read_selector);
    selection->index = kp_index_selection(selection, r->arena);
}

static void read_reference(const reader *r, void *out)
{
    kp_reference *reference = out;
    READ_LIST(r, reference, names, read_string);
    read_selection(r, "selection", &reference->selection);
    reference->kind = !reference->names.count ? KP_NEEDS_ALL
                      : flag_at(r, "weak")    ? KP_WEAK
                      : flag_at(r, "url")     ? KP_URL
                                              : KP_NEEDS;
    reference->within = string_at(r, "within");
    reference->place = place_of(r);
}

/* Fills `out` from a list of numbers, as far as it goes. Returns `bit` if there is one. */
static unsigned pair_at(const reader *r, const char *field, double out[2], unsigned bit)
{
    bool is_given = lua_getfield(r->state, -1, field) == LUA_TTABLE;
    for (int i = 0; i < 2; i++) {
        out[i] = 0;
        if (is_given) {
            lua_rawgeti(r->state, -1, i + 1);
            out[i] = lua_tonumber(r->state, -1);
            lua_pop(r->state, 1);
        }
    }
    lua_pop(r->state, 1);
    return is_given ? bit : 0;
}

static unsigned bit_if_given(const reader *r, const char *field, unsigned bit)
{
    return switch_at(r, field) == KP_UNSET ? 0 : bit;
}

static kp_recipe recipe_of(const reader *r)
{
    double cut[2], align[2], range[2];
    unsigned given =
        pair_at(r, "cut", cut, KP_GIVES_CUT) | pair_at(r, "align", align, KP_GIVES_ALIGN) |
        pair_at(r, "range", range, KP_GIVES_RANGE) | bit_if_given(r, "margin", KP_GIVES_MARGIN) |
        bit_if_given(r, "spacing", KP_GIVES_SPACING) | bit_if_given(r, "crop", KP_GIVES_CROP) |
        bit_if_given(r, "frames", KP_GIVES_FRAMES) | bit_if_given(r, "loop", KP_GIVES_LOOP) |
        bit_if_given(r, "premultiply", KP_GIVES_PREMULTIPLY) |
        bit_if_given(r, "color_key", KP_GIVES_COLOR_KEY) | bit_if_given(r, "next", KP_GIVES_NEXT) |
        bit_if_given(r, "loop_points", KP_GIVES_LOOP_POINTS) |
        bit_if_given(r, "animations", KP_GIVES_ANIMATIONS) |
        bit_if_given(r, "pivot", KP_GIVES_PIVOT);
    return (kp_recipe){
        .given = given,
        .place = place_of(r),
        .grid = {(uint32_t)cut[0], (uint32_t)cut[1], number_at(r, "margin"),
                 number_at(r, "spacing")},
        .crop = flag_at(r, "crop"),
        .premultiply = flag_at(r, "premultiply"),
        .loop = flag_at(r, "loop"),
        .loop_points = flag_at(r, "loop_points"),
        .animations = flag_at(r, "animations"),
        .pivot = string_at(r, "pivot"),
        .color_key = flag_at(r, "color_key") ? KP_COLOR_KEY(number_at(r, "color_key")) : 0,
        .frames = string_at(r, "frames"),
        .align = {(float)align[0], (float)align[1]},
        .range = {(uint64_t)range[0], (uint64_t)range[1]},
        .next = string_at(r, "next"),
    };
}

static void read_cooker(const reader *r, void *out)
{
    kp_cooker *cooker = out;
    *cooker = (kp_cooker){
        string_at(r, "name"),           place_of(r),
        .ext = string_at(r, "ext"),     .package = string_at(r, "package"),
        .rename = flag_at(r, "rename"), .same_references = flag_at(r, "same_references")};
    READ_LIST(r, cooker, run, read_string);
    READ_LIST(r, cooker, version, read_string);
    READ_LIST(r, cooker, tools, read_string);
    READ_LIST(r, cooker, env, read_string);
    read_selection(r, "reads", &cooker->reads);
    lua_getfield(r->state, -1, "seconds");
    cooker->seconds = lua_tonumber(r->state, -1);
    lua_pop(r->state, 1);
}

static void read_cooker_name(const reader *r, void *out)
{
    *(kp_cooker_name *)out = (kp_cooker_name){string_at(r, "name"), place_of(r)};
}

static void read_replacement(const reader *r, void *out)
{
    *(kp_replacement *)out = (kp_replacement){string_at(r, "from"), string_at(r, "to")};
}

static void read_rule(const reader *r, void *out)
{
    kp_rule *rule = out;
    rule->place = place_of(r);
    rule->type = number_at(r, "type");
    rule->recipe = recipe_of(r);
    READ_LIST(r, rule, unique, read_string);
    READ_LIST(r, rule, cook, read_cooker_name);
    rule->has_cook = flag_at(r, "cook");
    rule->ids = switch_at(r, "ids");
    rule->scan = switch_at(r, "scan");
    rule->has_tag_function = flag_at(r, "tag_function");
    rule->has_scan_options = flag_at(r, "include") || flag_at(r, "lua_path");
    read_selection(r, "selection", &rule->selection);
    READ_LIST(r, rule, tags, read_tag);
    READ_LIST(r, rule, references, read_reference);
}

static void read_scanner(const reader *r, void *out)
{
    kp_scanner *scanner = out;
    scanner->place = place_of(r);
    read_selection(r, "selection", &scanner->selection);
}

static void read_set(const reader *r, void *out)
{
    kp_set *set = out;
    set->name = string_at(r, "name");
    set->place = place_of(r);
    read_selection(r, "selection", &set->selection);
}

static void read_atlas(const reader *r, void *out)
{
    kp_atlas *atlas = out;
    *atlas = (kp_atlas){string_at(r, "name"), place_of(r), .size = number_at(r, "size"),
                        .extrude = number_at(r, "extrude"), .trim = flag_at(r, "trim")};
    read_selection(r, "from", &atlas->from);
    READ_LIST(r, atlas, cook, read_cooker_name);
}

static kp_compression compression_of(const reader *r)
{
    static const char *const names[] = {
        [KP_ZLIB] = "zlib", [KP_ZSTD] = "zstd", [KP_UNCOMPRESSED] = "none", NULL};
    lua_getfield(r->state, -1, "compression");
    int choice = luaL_checkoption(r->state, -1, NULL, names);
    lua_pop(r->state, 1);
    return (kp_compression)choice;
}

static void read_budget(const reader *r, void *out)
{
    kp_budget *budget = out;
    budget->text = string_at(r, "text");
    budget->place = place_of(r);
    read_selection(r, "selection", &budget->selection);
    budget->size = size_at(r, "size");
}

static void read_base(const reader *r, void *out)
{
    *(kp_base *)out = (kp_base){path_at(r, "path"), string_at(r, "sku"), place_of(r)};
}

static void read_trace_file(const reader *r, void *out)
{
    *(kp_trace_file *)out = (kp_trace_file){path_at(r, "path"), place_of(r)};
}

static void read_part(const reader *r, void *out)
{
    kp_part *part = out;
    part->name = string_at(r, "name");
    read_selection(r, "selection", &part->selection);
}

static kp_split split_of(const reader *r)
{
    kp_split split = {0};
    if (lua_getfield(r->state, -1, "split") == LUA_TTABLE) {
        split.place = place_of(r);
        split.size = size_at(r, "size");
        READ_LIST(r, &split, parts, read_part);
    }
    lua_pop(r->state, 1);
    return split;
}

static void read_sku(const reader *r, void *out)
{
    kp_sku *sku = out;
    sku->name = string_at(r, "name");
    sku->place = place_of(r);
    sku->code = flag_at(r, "code");
    sku->names = flag_at(r, "names");
    sku->allow_unstripped = flag_at(r, "allow_unstripped");
    sku->audit = flag_at(r, "audit");
    sku->compression = compression_of(r);
    sku->level = number_at(r, "level");
    sku->cc = string_at(r, "cc");
    sku->cxx = string_at(r, "cxx");
    READ_LIST(r, sku, order, read_trace_file);
    READ_LIST(r, sku, base, read_base);
    READ_LIST(r, sku, supports, read_base);
    sku->any_base = flag_at(r, "any_base");
    bool is_patch_by_default = !sku->any_base && (sku->code || !sku->base.count);
    sku->patch = switch_at(r, "patch") == KP_UNSET ? is_patch_by_default : flag_at(r, "patch");
    sku->split_reach = flag_at(r, "split_reach");
    sku->split = split_of(r);
    READ_LIST(r, sku, cookers, read_replacement);
    read_selection(r, "keep", &sku->keep);
    read_selection(r, "exclude", &sku->exclude);
    read_selection(r, "omit", &sku->omit);
    READ_LIST(r, sku, only, read_tag);
    READ_LIST(r, sku, budget, read_budget);
    read_selection(r, "sources", &sku->sources);
    READ_LIST(r, sku, defines, read_string);
    READ_LIST(r, sku, programs, read_string);
    READ_LIST(r, sku, cflags, read_string);
    READ_LIST(r, sku, ldflags, read_string);
    READ_LIST(r, sku, libs, read_string);
}

static void read_folder(const reader *r, void *out)
{
    kp_asset_folder *folder = out;
    folder->dir = path_at(r, "dir");
    folder->at = string_at(r, "at");
    folder->place = place_of(r);
}

void kp_copy_project(kp_lua *lua, kp_arena *arena, kp_project *out)
{
    const reader *r = &(reader){lua->state, arena, &lua->messages};
    out->name = string_at(r, "name");
    out->place = place_of(r);
    out->prefix = string_at(r, "prefix");
    out->tag_prefix = string_at(r, "tag_prefix");
    out->tagkey_prefix = string_at(r, "tagkey_prefix");
    out->type_prefix = string_at(r, "type_prefix");
    out->set_prefix = string_at(r, "set_prefix");
    READ_LIST(r, out, folders, read_folder);
    read_selection(r, "ignore", &out->ignore);
    read_selection(r, "allow_missing", &out->allow_missing);
    READ_LIST(r, out, ignore_symbols, read_string);
    READ_LIST(r, out, rules, read_rule);
    READ_LIST(r, out, scanners, read_scanner);
    READ_LIST(r, out, sets, read_set);
    READ_LIST(r, out, atlases, read_atlas);
    if (out->scanners.count)
        out->scanner_index = kp_index_selections(&out->scanners.items->selection,
                                                 out->scanners.count, sizeof(kp_scanner), arena);
    if (out->atlases.count)
        out->atlas_index = kp_index_selections(&out->atlases.items->from, out->atlases.count,
                                               sizeof(kp_atlas), arena);
    READ_LIST(r, out, stock_extensions, read_string);
    READ_LIST(r, out, stock_starts, read_string);
    READ_LIST(r, out, cookers, read_cooker);
    READ_LIST(r, out, skus, read_sku);
}

void kp_copy_references(kp_lua *lua, kp_arena *arena, kp_references *out)
{
    for (lua_Integer i = 1; lua_rawgeti(lua->state, -1, i) != LUA_TNIL; i++) {
        kp_reference reference = {0};
        read_reference(&(reader){lua->state, arena, &lua->messages}, &reference);
        KP_PUSH(out, reference);
        lua_pop(lua->state, 1);
    }
    lua_pop(lua->state, 1);
}

void kp_copy_tags(kp_lua *lua, kp_arena *arena, kp_tag_list *out)
{
    for (lua_Integer i = 1; lua_rawgeti(lua->state, -1, i) != LUA_TNIL; i++) {
        kp_tag_values tag = {0};
        read_tag(&(reader){lua->state, arena, &lua->messages}, &tag);
        KP_PUSH(out, tag);
        lua_pop(lua->state, 1);
    }
    lua_pop(lua->state, 1);
}
