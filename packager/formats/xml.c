#include "packager/formats/xml.h"

#include "base/encoding.h"
#include "base/text.h"

#include <expat.h>

enum { LARGEST_XML = 1000000000 }; /* bytes; expat counts them in an int */

typedef struct reader {
    XML_Parser parser;
    kp_xml *xml;
    kp_diag *diag;
    kp_element *open;
    kp_buffer text; /* of all the open elements */
    size_t text_starts[KP_DEEPEST_XML];
    size_t depth;
    bool is_refused;
} reader;

kp_element *kp_add_element(kp_xml *xml, kp_element *parent, const char *name,
                           const char *const *attributes, uint32_t line)
{
    size_t count = 0;
    while (attributes && attributes[count])
        count++;
    const char **copies = kp_arena_alloc(&xml->arena, count + 1, sizeof(const char *));
    for (size_t i = 0; i < count; i++)
        copies[i] = kp_arena_string(&xml->arena, attributes[i]);
    kp_element *element = kp_arena_alloc(&xml->arena, 1, sizeof *element);
    *element = (kp_element){.name = kp_arena_string(&xml->arena, name),
                            .text = "",
                            .attributes = copies,
                            .line = line,
                            .index = (uint32_t)xml->elements.count,
                            .parent = parent,
                            .document = xml};
    KP_PUSH(&xml->elements, element);
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->first_child) = element;
        parent->last_child = element;
    }
    return element;
}

static kp_place here(const reader *r)
{
    return KP_AT(r->xml->path, XML_GetCurrentLineNumber(r->parser));
}

static void stop(reader *r)
{
    r->is_refused = true;
    XML_StopParser(r->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    reader *r = context;
    if (r->depth == KP_DEEPEST_XML) {
        kp_fail(r->diag, here(r), "elements nest past the limit of %d levels", KP_DEEPEST_XML);
        kp_cure(r->diag, "flatten them");
        stop(r);
        return;
    }
    r->text_starts[r->depth++] = r->text.size;
    r->open = kp_add_element(r->xml, r->open, name, attributes, here(r).line);
}

static void on_end(void *context, const char *name)
{
    (void)name;
    reader *r = context;
    if (r->is_refused)
        return;
    size_t start = r->text_starts[--r->depth];
    if (r->text.size > start) {
        r->open->text = kp_arena_slice(&r->xml->arena, r->text.data + start, r->text.size - start);
        kp_truncate(&r->text, start);
    }
    r->open = r->open->parent;
}

static void on_text(void *context, const char *text, int length)
{
    kp_append(&((reader *)context)->text, text, (size_t)length);
}

/* Gets what no other handler takes. Entities and default attributes can multiply a file's size. */
static void on_other(void *context, const char *text, int length)
{
    reader *r = context;
    bool defines = (length == 8 && memcmp(text, "<!ENTITY", 8) == 0) ||
                   (length == 9 && memcmp(text, "<!ATTLIST", 9) == 0);
    if (!defines || r->is_refused)
        return;
    kp_fail(r->diag, here(r), "XML with %.*s> definitions is not read", length, text);
    kp_cure(r->diag, "write the values out in full, and remove the DOCTYPE");
    stop(r);
}

static bool parse(reader *r, const kp_buffer *text)
{
    XML_SetUserData(r->parser, r);
    XML_SetElementHandler(r->parser, on_start, on_end);
    XML_SetCharacterDataHandler(r->parser, on_text);
    XML_SetDefaultHandlerExpand(r->parser, on_other);
    if (XML_Parse(r->parser, kp_buffer_text(text), (int)text->size, XML_TRUE) == XML_STATUS_OK)
        return true;
    if (r->is_refused)
        return false;
    kp_fail(r->diag, here(r), "malformed XML: %s", XML_ErrorString(XML_GetErrorCode(r->parser)));
    if (r->open)
        kp_detail(r->diag, "inside <%s>, from line %u", r->open->name, r->open->line);
    return kp_cure(r->diag, "mend it, or export it again");
}

bool kp_parse_xml(const char *path, const void *bytes, size_t size, kp_xml *out, kp_diag *diag)
{
    out->path = path;
    kp_buffer text = {0};
    reader r = {.parser = XML_ParserCreate("UTF-8"), .xml = out, .diag = diag};
    bool ok = false;
    if (!r.parser) {
        kp_fail(diag, KP_IN(path), "out of memory");
    } else if (size <= LARGEST_XML && !kp_decode_text(&text, bytes, size)) {
        kp_fail(diag, KP_IN(path),
                "malformed XML: the file is not whole UTF-8, UTF-16 or Windows-1252 text");
        kp_cure(diag, "export it again");
    } else if (size > LARGEST_XML || text.size > LARGEST_XML) {
        kp_fail(diag, KP_IN(path), "the file is past the limit of 1 GB for XML");
        kp_cure(diag, "divide it");
    } else {
        ok = parse(&r, &text);
    }
    XML_ParserFree(r.parser);
    kp_buffer_free(&r.text);
    kp_buffer_free(&text);
    return ok;
}

void kp_free_xml(kp_xml *xml)
{
    free((void *)xml->elements.items);
    kp_arena_free(&xml->arena);
    *xml = (kp_xml){0};
}

const char *kp_attribute(const kp_element *element, const char *name)
{
    for (size_t i = 0; element && element->attributes[i]; i += 2)
        if (kp_equal(element->attributes[i], name))
            return element->attributes[i + 1];
    return NULL;
}

static const kp_element *first_named(const kp_element *element, const char *name)
{
    while (element && !kp_equal(element->name, name))
        element = element->next;
    return element;
}

const kp_element *kp_child(const kp_element *element, const char *name)
{
    return element ? first_named(element->first_child, name) : NULL;
}

const kp_element *kp_next_sibling(const kp_element *element, const char *name)
{
    return element ? first_named(element->next, name) : NULL;
}
