/* XML as people save it, read into a tree. Comments and processing instructions are dropped. */
#pragma once

#include "base/diag.h"

enum { KP_DEEPEST_XML = 256 };

/* All strings are UTF-8, with entities decoded. */
typedef struct kp_element {
    const char *name;
    const char *text;              /* what lies directly in it, joined; never NULL */
    const char *const *attributes; /* name, value, name, value, NULL */
    uint32_t line;                 /* where its start tag begins */
    uint32_t index;                /* in kp_xml.elements */
    struct kp_element *parent, *first_child, *last_child, *next; /* each may be NULL */
    struct kp_xml *document;
} kp_element;

typedef struct kp_xml {
    const char *path;                /* borrowed; for messages */
    KP_ARRAY(kp_element *) elements; /* the root first, and each after its parent */
    kp_arena arena;
} kp_xml;

/* Takes any encoding that kp_decode_text does, whatever the file declares. Lists the elements in
 * the order written. Refuses a file that defines entities, and never opens another. `out` starts
 * zeroed, must not move, and must be freed whatever happens. Thread-safe. */
bool kp_parse_xml(const char *path, const void *bytes, size_t size, kp_xml *out, kp_diag *diag);
void kp_free_xml(kp_xml *xml);

/* Adds a last child to `parent`, or the root if that is NULL. Copies the strings. */
kp_element *kp_add_element(kp_xml *xml, kp_element *parent, const char *name,
                           const char *const *attributes, uint32_t line);

/* These take NULL for `element`, and give NULL where there is none of that name. */
const char *kp_attribute(const kp_element *element, const char *name);
const kp_element *kp_child(const kp_element *element, const char *name);
const kp_element *kp_next_sibling(const kp_element *element, const char *name);

#define KP_EACH_CHILD(child, element, name)                                                        \
    for (const kp_element *child = kp_child(element, name); child;                                 \
         (child) = kp_next_sibling(child, name))

static inline kp_place kp_element_place(const kp_element *element)
{
    return KP_AT(element->document->path, element->line);
}
