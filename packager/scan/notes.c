#include "packager/scan/notes.h"

#include <string.h>

/* Seven bits to a byte, lowest first. */
static void write_number(kp_buffer *note, size_t number)
{
    for (; number >= 0x80; number >>= 7)
        kp_append_char(note, (char)(number | 0x80));
    kp_append_char(note, (char)number);
}

static void write_text(kp_buffer *note, const char *text)
{
    write_number(note, text != NULL);
    if (text)
        kp_append(note, text, strlen(text) + 1);
}

static void write_texts(kp_buffer *note, const kp_strings *texts)
{
    write_number(note, texts->count);
    KP_EACH (text, texts)
        write_text(note, *text);
}

static void write_place(kp_buffer *note, kp_place place)
{
    write_text(note, place.file);
    write_number(note, place.line);
}

static void write_selector(kp_buffer *note, const kp_selector *selector)
{
    write_text(note, selector->text);
    write_place(note, selector->place);
    write_text(note, selector->glob ? selector->glob->pattern : NULL);
    write_number(note, selector->type);
    write_number(note, selector->takes_back);
    write_number(note, selector->optional);
    write_number(note, selector->tags.count);
    KP_EACH (tag, &selector->tags) {
        write_text(note, tag->key);
        write_place(note, tag->place);
        write_texts(note, &tag->values);
    }
}

void kp_write_references(kp_buffer *note, const kp_reference *references, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const kp_reference *reference = &references[i];
        write_number(note, reference->kind);
        write_place(note, reference->place);
        write_text(note, reference->within);
        write_texts(note, &reference->names);
        write_number(note, reference->selection.count);
        KP_EACH (selector, &reference->selection)
            write_selector(note, selector);
    }
}

typedef struct reader {
    const char *at;
    kp_arena *arena;
} reader;

static uint32_t read_number(reader *r)
{
    uint32_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = (unsigned char)*r->at++;
        number |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static const char *read_text(reader *r)
{
    const char *text = read_number(r) ? r->at : NULL;
    r->at += text ? strlen(text) + 1 : 0;
    return text;
}

/* Reads a count, and makes room for as many items. */
#define READ_COUNT(r, array)                                                                       \
    ((array)->count = read_number(r),                                                              \
     (array)->items = (array)->count ? kp_arena_alloc((r)->arena, (array)->count,                  \
                                                      sizeof(__typeof__(*(array)->items)))         \
                                     : NULL)

static void read_texts(reader *r, kp_strings *texts)
{
    READ_COUNT(r, texts);
    KP_EACH (text, texts)
        *text = read_text(r);
}

static kp_place read_place(reader *r)
{
    const char *file = read_text(r);
    return KP_AT(file, read_number(r));
}

static void read_selector(reader *r, kp_selector *selector)
{
    selector->text = read_text(r);
    selector->place = read_place(r);
    const char *pattern = read_text(r);
    kp_diag unused = {0}; /* it compiled before */
    selector->glob = pattern ? kp_compile_glob(r->arena, pattern, selector->place, &unused) : NULL;
    selector->type = read_number(r);
    selector->takes_back = read_number(r);
    selector->optional = read_number(r);
    READ_COUNT(r, &selector->tags);
    KP_EACH (tag, &selector->tags) {
        tag->key = read_text(r);
        tag->place = read_place(r);
        read_texts(r, &tag->values);
    }
}

void kp_read_references(const char *note, size_t size, kp_arena *arena, kp_references *out)
{
    for (reader r = {note, arena}; r.at < note + size;) {
        kp_reference reference = {.kind = (kp_reference_kind)read_number(&r)};
        reference.place = read_place(&r);
        reference.within = read_text(&r);
        read_texts(&r, &reference.names);
        READ_COUNT(&r, &reference.selection);
        KP_EACH (selector, &reference.selection)
            read_selector(&r, selector);
        KP_PUSH(out, reference);
    }
}
