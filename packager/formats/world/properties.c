/* Custom properties. Nested ones wait in a queue, so that each list's records lie together. */
#include "packager/formats/world/builder.h"

#define LARGEST_EXACT_INTEGER ((INT64_C(1) << 53) - 1)

typedef struct property {
    const kp_element *own;
    size_t rank; /* among those of one name, the highest wins */
} property;

typedef KP_ARRAY(property) queue;

static const char *name_of(const property *p)
{
    return kp_tiled_text(p->own, "name");
}

static int compare_properties(const void *a, const void *b)
{
    const property *one = a, *other = b;
    int order = strcmp(name_of(one), name_of(other));
    return order ? order : KP_ORDER(one->rank, other->rank);
}

/* As in Tiled, a property replaces an earlier one of its name whole, even if it is a class. */
static void enqueue_merged(queue *q, const kp_element *own, const kp_element *inherited)
{
    size_t start = q->count, kept = start;
    KP_EACH_CHILD (element, inherited, "property")
        KP_PUSH(q, (property){element, q->count});
    KP_EACH_CHILD (element, own, "property")
        KP_PUSH(q, (property){element, q->count});
    if (q->count == start)
        return;
    kp_sort(q->items + start, q->count - start, sizeof(property), compare_properties);
    for (size_t i = start; i < q->count; i++)
        if (i + 1 == q->count || !kp_equal(name_of(&q->items[i]), name_of(&q->items[i + 1])))
            q->items[kept++] = q->items[i];
    q->count = kept;
}

/* A scheme has two letters or more, unlike a drive. */
static bool is_url(const char *text)
{
    size_t length = 0;
    while (kp_is_alphanumeric(text[length]) || text[length] == '+' || text[length] == '-')
        length++;
    return length != 1 && text[length] == ':' && text[length + 1] == '/';
}

static uint64_t read_file(kp_world_builder *b, const kp_element *element, const char *path,
                          uint32_t *words)
{
    if (is_url(path))
        words[KEA_PROP_TEXT] = kp_world_string(b, path);
    if (!*path || kp_equal(path, ".") || is_url(path))
        return 0;
    const char *name = kp_tiled_resolve(b, element, path);
    kp_world_need_name(b, kp_tiled_place(b, element), name);
    return kea_name_guid(name);
}

/* A string of unknown type may have been a `file` in Tiled, and too little is the worse mistake. */
static void need_if_file(kp_world_builder *b, const kp_element *element, const char *text)
{
    const char *name = kp_tiled_resolve(b, element, text);
    if (b->source->path_of(b->source->context, name))
        kp_world_need_name(b, kp_tiled_place(b, element), name);
}

static uint64_t read_value(kp_world_builder *b, const kp_element *element, uint32_t *words)
{
    /* A value of several lines is the element's text. */
    const char *text = kp_attribute(element, "value");
    text = text ? text : element->text;
    kp_element plain = *element;
    plain.attributes = (const char *[]){"value", text, NULL};
    switch (words[KEA_PROP_TYPE]) {
    case KEA_PROPERTY_INT:
    case KEA_PROPERTY_OBJECT:
        return (uint64_t)kp_tiled_integer(b, &plain, "value", -LARGEST_EXACT_INTEGER,
                                          LARGEST_EXACT_INTEGER, 0);
    case KEA_PROPERTY_FLOAT: {
        double number = kp_tiled_number(b, &plain, "value", 0);
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        return bits;
    }
    case KEA_PROPERTY_BOOL:
        return kp_tiled_flag(b, &plain, "value", false);
    case KEA_PROPERTY_COLOR:
        return kp_tiled_color(b, &plain, "value", 0);
    case KEA_PROPERTY_FILE:
        return read_file(b, element, text, words);
    default:
        if (kp_attribute(element, KP_GUESSED_TYPE))
            need_if_file(b, element, text);
        words[KEA_PROP_TEXT] = kp_world_string(b, text);
        return 0;
    }
}

/* `first` is the index that the queue's first record has. */
static void add_property(kp_world_builder *b, queue *q, property p, uint32_t first)
{
    uint32_t words[KEA_PROP_WORDS] = {0};
    words[KEA_PROP_NAME] = kp_world_string(b, name_of(&p));
    words[KEA_PROP_CUSTOM_TYPE] = kp_world_string(b, kp_attribute(p.own, "propertytype"));
    words[KEA_PROP_TYPE] =
        kp_tiled_choice(b, p.own, "type", "string int float bool color file object class list", 0);
    size_t start = q->count;
    uint64_t value = 0;
    if (words[KEA_PROP_TYPE] == KEA_PROPERTY_CLASS)
        enqueue_merged(q, kp_child(p.own, "properties"), NULL);
    else if (words[KEA_PROP_TYPE] != KEA_PROPERTY_LIST)
        value = read_value(b, p.own, words);
    else
        KP_EACH_CHILD (item, p.own, "item")
            KP_PUSH(q, (property){item});
    if (q->count > start)
        value = (uint64_t)(q->count - start) << 32 | (first + start);
    words[KEA_PROP_VALUE] = (uint32_t)value;
    words[KEA_PROP_VALUE + 1] = (uint32_t)(value >> 32);
    kp_world_add(b, p.own, KEA_PROPERTIES, words);
}

void kp_add_properties(kp_world_builder *b, const kp_element *own, const kp_element *inherited,
                       uint32_t *range)
{
    queue q = {0};
    uint32_t first = kp_world_count(b, KEA_PROPERTIES);
    enqueue_merged(&q, own, inherited);
    range[0] = q.count ? first : 0;
    range[1] = (uint32_t)q.count;
    for (size_t i = 0; i < q.count && !b->has_failed; i++)
        add_property(b, &q, q.items[i], first);
    free(q.items);
}
