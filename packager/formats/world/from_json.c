/* Turns Tiled's JSON into the tree that its XML would give. */
#include "packager/formats/json.h"
#include "packager/formats/world/builder.h"

#include <math.h>

/* An element whose children are still to be made. */
typedef struct job {
    json_t *value;
    kp_element *element;
    uint32_t depth;
} job;

typedef struct converter {
    kp_xml *xml;
    kp_table lines; /* by the address of an object */
    KP_ARRAY(job) jobs;
    kp_strings attributes; /* of the next element */
    kp_arena scratch;
    uint32_t depth;
    const char *fault; /* the key of a value that has the wrong shape */
    const kp_element *fault_at;
} converter;

/* Moves past the next `{` that is outside a string. */
static const char *pass_brace(const char *c, uint32_t *line)
{
    for (bool in_string = false; *c; c++) {
        if (*c == '{' && !in_string)
            return c + 1;
        *line += *c == '\n';
        in_string ^= *c == '"';
        c += *c == '\\';
    }
    return c;
}

/* jansson keeps no lines, but keeps the order: the Nth object starts at the Nth brace. */
static void find_lines(converter *c, json_t *root, const char *text)
{
    KP_ARRAY(json_t *) stack = {0};
    uint32_t line = 1;
    KP_PUSH(&stack, root);
    while (stack.count) {
        json_t *value = stack.items[--stack.count];
        size_t low = stack.count;
        if (json_is_object(value)) {
            text = pass_brace(text, &line);
            kp_table_add(&c->lines, (uintptr_t)value, line);
        }
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
            KP_PUSH(&stack, json_object_iter_value(at));
        for (size_t i = 0; i < json_array_size(value); i++)
            if (!json_is_number(json_array_get(value, i)))
                KP_PUSH(&stack, json_array_get(value, i));
        for (size_t high = stack.count; low + 1 < high; low++, high--) {
            json_t *swapped = stack.items[low];
            stack.items[low] = stack.items[high - 1];
            stack.items[high - 1] = swapped;
        }
    }
    free((void *)stack.items);
}

static const char *string_at(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

static void set_text(converter *c, const char *name, const char *text)
{
    KP_PUSH(&c->attributes, name);
    KP_PUSH(&c->attributes, text);
}

/* Passes over all but strings, numbers and booleans. */
static void set(converter *c, const char *name, const json_t *value)
{
    if (json_is_string(value))
        set_text(c, name, json_string_value(value));
    else if (json_is_number(value))
        set_text(c, name, kp_arena_format(&c->scratch, "%.17g", json_number_value(value)));
    else if (json_is_boolean(value))
        set_text(c, name, json_is_true(value) ? "true" : "false");
}

static kp_element *add(converter *c, kp_element *parent, const char *name, const json_t *value)
{
    uint32_t line = kp_table_get(&c->lines, (uintptr_t)value);
    KP_PUSH(&c->attributes, NULL);
    c->attributes.count = 0;
    return kp_add_element(c->xml, parent, name, c->attributes.items,
                          line == KP_NONE && parent ? parent->line : line);
}

static void expect(converter *c, const kp_element *at, const char *key, bool holds)
{
    if (!holds && !c->fault) {
        c->fault = key;
        c->fault_at = at;
    }
}

/* The keys whose lists and objects become elements. Any other is noted, to be warned of. */
static const char nested_keys[] =
    "animation chunks data layers object objectgroup objects polygon polyline properties "
    "propertytypes text tileoffset tileproperties tilepropertytypes tiles tileset tilesets value";

static void add_whole(converter *c, kp_element *parent, const char *name, json_t *value)
{
    bool is_layer = kp_equal(name, "layer") || kp_equal(name, "objectgroup") ||
                    kp_equal(name, "imagelayer") || kp_equal(name, "group");
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *item = json_object_iter_value(at);
        if ((json_array_size(item) || json_object_size(item)) &&
            kp_find_word(nested_keys, key) == KP_NONE)
            set_text(c, key, "...");
        /* Here "type" tells what it is, and is no class. */
        if (!kp_equal(key, "data") && !(kp_equal(key, "type") && (is_layer || !parent)))
            set(c, key, item);
    }
    job next = {value, add(c, parent, name, value), c->depth + 1};
    KP_PUSH(&c->jobs, next);
}

/* NULL if it is absent, or no list. */
static json_t *list_at(converter *c, job owner, const char *key)
{
    json_t *list = json_object_get(owner.value, key);
    expect(c, owner.element, key, !list || json_is_null(list) || json_is_array(list));
    return json_is_array(list) ? list : NULL;
}

/* Without a `name`, the items are layers. */
static void add_each(converter *c, job owner, const char *key, const char *wrapper,
                     const char *name)
{
    json_t *list = list_at(c, owner, key);
    kp_element *parent = list && wrapper ? add(c, owner.element, wrapper, NULL) : owner.element;
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        const char *kind = name ? name : string_at(item, "type", "");
        expect(c, owner.element, key, json_is_object(item) && *kind);
        add_whole(c, parent, kp_equal(kind, "tilelayer") ? "layer" : kind, item);
    }
}

static void add_cells(converter *c, kp_element *element, const json_t *data)
{
    kp_buffer text = {0};
    if (json_is_string(data))
        kp_append_string(&text, json_string_value(data));
    for (size_t i = 0; i < json_array_size(data); i++) {
        const json_t *cell = json_array_get(data, i);
        expect(c, element, "data", json_is_number(cell));
        kp_append_format(&text, "%.17g,", json_number_value(cell));
    }
    element->text = kp_arena_string(&c->xml->arena, kp_buffer_text(&text));
    kp_buffer_free(&text);
}

static void add_data(converter *c, job layer)
{
    set_text(c, "encoding", string_at(layer.value, "encoding", "csv"));
    set_text(c, "compression", string_at(layer.value, "compression", ""));
    layer.element = add(c, layer.element, "data", NULL);
    add_cells(c, layer.element, json_object_get(layer.value, "data"));
    add_each(c, layer, "chunks", NULL, "chunk");
}

static void add_points(converter *c, job object, const char *key)
{
    json_t *list = list_at(c, object, key);
    if (!list)
        return;
    kp_buffer text = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *x = json_object_get(json_array_get(list, i), "x");
        const json_t *y = json_object_get(json_array_get(list, i), "y");
        expect(c, object.element, key, json_is_number(x) && json_is_number(y));
        kp_append_format(&text, "%.17g,%.17g ", json_number_value(x), json_number_value(y));
    }
    set_text(c, "points", kp_buffer_text(&text));
    add(c, object.element, key, NULL);
    kp_buffer_free(&text);
}

static void add_shape(converter *c, job object)
{
    static const char *const marks[] = {"ellipse", "point", "capsule"};
    for (size_t i = 0; i < KP_COUNT(marks); i++)
        if (json_is_true(json_object_get(object.value, marks[i])))
            add(c, object.element, marks[i], NULL);
    add_points(c, object, "polygon");
    add_points(c, object, "polyline");
}

/* JSON does not say what type a class's member has. */
static const char *guess_type(const json_t *value)
{
    double number = json_number_value(value);
    if (json_is_number(value))
        return number == floor(number) && fabs(number) <= INT32_MAX ? "int" : "float";
    if (json_is_boolean(value))
        return "bool";
    if (json_is_array(value))
        return "list";
    return json_is_object(value) ? "class" : "string";
}

/* `types` has the same keys, or is NULL. */
static void add_members(converter *c, kp_element *owner, json_t *members, const json_t *types)
{
    kp_element *list = add(c, owner, "properties", members);
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at)) {
        json_t *value = json_object_iter_value(at);
        set_text(c, "name", json_object_iter_key(at));
        set_text(c, "type", string_at(types, json_object_iter_key(at), guess_type(value)));
        if (!json_object_get(types, json_object_iter_key(at)))
            set_text(c, KP_GUESSED_TYPE, "1");
        set(c, "value", value);
        job member = {value, add(c, list, "member", value), c->depth + 1};
        KP_PUSH(&c->jobs, member);
    }
}

static void fill_property(converter *c, kp_element *property, json_t *value)
{
    if (json_is_object(value))
        add_members(c, property, value, NULL);
    for (size_t i = 0; i < json_array_size(value); i++) {
        expect(c, property, "value", json_is_object(json_array_get(value, i)));
        add_whole(c, property, "item", json_array_get(value, i));
    }
}

/* Before Tiled 1.2, a tileset kept its tiles, their properties and their types apart, by id. */
static void add_old_tiles(converter *c, job tileset)
{
    json_t *tiles = json_object_get(tileset.value, "tiles"), *value;
    json_t *properties = json_object_get(tileset.value, "tileproperties");
    const json_t *types = json_object_get(tileset.value, "tilepropertytypes");
    const char *id;
    json_object_foreach (tiles, id, value) {
        set_text(c, "id", id);
        add_whole(c, tileset.element, "tile", value);
        if (json_object_get(properties, id))
            add_members(c, tileset.element->last_child, json_object_get(properties, id),
                        json_object_get(types, id));
    }
    json_object_foreach (properties, id, value)
        if (!json_object_get(tiles, id)) {
            set_text(c, "id", id);
            add_members(c, add(c, tileset.element, "tile", value), value,
                        json_object_get(types, id));
        }
}

static void fill(converter *c, job next)
{
    static const char *const singles[] = {"tileset", "object", "tileoffset", "objectgroup", "text"};
    kp_element *element = next.element;
    if (kp_equal(element->name, "member")) {
        element->name = "property";
        fill_property(c, element, next.value);
        return;
    }
    if (kp_equal(element->name, "property") || kp_equal(element->name, "item"))
        fill_property(c, element, json_object_get(next.value, "value"));
    else if (kp_equal(element->name, "layer"))
        add_data(c, next);
    else if (kp_equal(element->name, "chunk"))
        add_cells(c, element, json_object_get(next.value, "data"));
    else if (kp_equal(element->name, "object"))
        add_shape(c, next);
    else if (kp_equal(element->name, "text"))
        element->text = kp_tiled_text(element, "text");
    for (size_t i = 0; i < KP_COUNT(singles); i++)
        if (json_is_object(json_object_get(next.value, singles[i])))
            add_whole(c, element, singles[i], json_object_get(next.value, singles[i]));
    if (*string_at(next.value, "image", "")) {
        set(c, "source", json_object_get(next.value, "image"));
        set(c, "trans", json_object_get(next.value, "transparentcolor"));
        set(c, "width", json_object_get(next.value, "imagewidth"));
        set(c, "height", json_object_get(next.value, "imageheight"));
        add(c, element, "image", NULL);
    }
    add_each(c, next, "tilesets", NULL, "tileset");
    add_each(c, next, "layers", NULL, NULL);
    add_each(c, next, "objects", NULL, "object");
    if (json_is_object(json_object_get(next.value, "tiles")) ||
        json_object_get(next.value, "tileproperties"))
        add_old_tiles(c, next);
    else
        add_each(c, next, "tiles", NULL, "tile");
    add_each(c, next, "animation", "animation", "frame");
    /* Before Tiled 1.2, properties were keys and values. */
    if (json_is_object(json_object_get(next.value, "properties")))
        add_members(c, element, json_object_get(next.value, "properties"),
                    json_object_get(next.value, "propertytypes"));
    else
        add_each(c, next, "properties", "properties", "property");
}

static bool convert(converter *c, kp_diag *diag)
{
    for (size_t i = 0; i < c->jobs.count && !c->fault; i++) {
        job next = c->jobs.items[i];
        if (next.depth > KP_DEEPEST_XML) {
            kp_fail(diag, kp_element_place(next.element),
                    "elements nest past the limit of %d levels", KP_DEEPEST_XML);
            return kp_cure(diag, "flatten them");
        }
        c->depth = next.depth;
        fill(c, next);
    }
    if (!c->fault)
        return true;
    kp_fail(diag, kp_element_place(c->fault_at), "the %s's '%s' is not a list as Tiled writes it",
            c->fault_at->name, c->fault);
    return kp_cure(diag, KP_SAVE_AGAIN);
}

bool kp_tiled_from_json(const char *path, const kp_buffer *text, const char *kind, kp_xml *out,
                        kp_diag *diag)
{
    out->path = path;
    json_t *root = kp_parse_json(path, text->data, text->size, diag);
    if (!root)
        return false;
    converter c = {.xml = out};
    find_lines(&c, root, text->data);
    add_whole(&c, NULL, string_at(root, "type", kind), root);
    bool ok = convert(&c, diag);
    json_decref(root);
    kp_table_free(&c.lines);
    kp_arena_free(&c.scratch);
    free(c.jobs.items);
    free((void *)c.attributes.items);
    return ok;
}
