/* An import as bytes: its flag, then its cuts, collections, needs and sources, each list after its
 * count. */
#include "packager/formats/import.h"

#include "packager/formats/bytes.h"

void kp_free_import(kp_import *import)
{
    free(import->cuts.items);
    free(import->collections.items);
    free(import->needs.items);
    free(import->sources.items);
    kp_buffer_free(&import->bytes);
    kp_arena_free(&import->arena);
    *import = (kp_import){0};
}

#define NUMBERS_OF(cut)                                                                            \
    {                                                                                              \
        &(cut).color_key, &(cut).grid.width, &(cut).grid.height, &(cut).grid.margin,               \
            &(cut).grid.spacing, &(cut).x, &(cut).y, &(cut).width, &(cut).height, &(cut).columns   \
    }

static void write_named(kp_buffer *out, const char *name, kp_place place)
{
    kp_append_terminated(out, name);
    kp_append_terminated(out, place.file);
    kp_append32(out, place.line);
}

static void write_needs(kp_buffer *out, const kp_import_needs *needs)
{
    kp_append32(out, needs->count);
    KP_EACH (need, needs)
        write_named(out, need->name, need->place);
}

void kp_write_import(kp_buffer *out, const kp_import *import)
{
    kp_append32(out, import->has_all_cuts);
    kp_append32(out, import->cuts.count);
    KP_EACH (cut, &import->cuts) {
        write_named(out, cut->image, cut->place);
        kp_append_terminated(out, cut->label ? cut->label : "");
        const uint32_t *numbers[] = NUMBERS_OF(*cut);
        for (size_t i = 0; i < KP_COUNT(numbers); i++)
            kp_append32(out, *numbers[i]);
    }
    write_needs(out, &import->collections);
    write_needs(out, &import->needs);
    write_needs(out, &import->sources);
}

/* Once it has run out, it gives zeros and empty strings. */
typedef struct reader {
    const unsigned char *at;
    size_t left;
    bool has_run_out;
    kp_arena *arena;
} reader;

static const unsigned char *take(reader *r, size_t size)
{
    r->has_run_out = r->has_run_out || size > r->left;
    if (r->has_run_out)
        return NULL;
    r->at += size;
    r->left -= size;
    return r->at - size;
}

static uint32_t read_number(reader *r)
{
    const unsigned char *at = take(r, 4);
    return at ? kea_load32(at) : 0;
}

static const char *read_string(reader *r)
{
    const unsigned char *end = r->left ? memchr(r->at, 0, r->left) : NULL;
    const unsigned char *at = take(r, end ? (size_t)(end - r->at) + 1 : SIZE_MAX);
    return at ? kp_arena_string(r->arena, (const char *)at) : "";
}

static kp_import_need read_named(reader *r)
{
    kp_import_need named = {.name = read_string(r)};
    named.place.file = read_string(r);
    named.place.line = read_number(r);
    return named;
}

static void read_needs(reader *r, kp_import_needs *needs)
{
    for (uint32_t count = read_number(r); count && !r->has_run_out; count--)
        KP_PUSH(needs, read_named(r));
}

static kp_import_cut read_cut(reader *r)
{
    kp_import_need named = read_named(r);
    kp_import_cut cut = {named.name, named.place, .label = read_string(r)};
    uint32_t *numbers[] = NUMBERS_OF(cut);
    for (size_t i = 0; i < KP_COUNT(numbers); i++)
        *numbers[i] = read_number(r);
    if (cut.grid.width)
        cut.label = NULL;
    return cut;
}

bool kp_read_import(const void *bytes, size_t size, kp_import *out)
{
    reader r = {bytes, size, .arena = &out->arena};
    out->has_all_cuts = read_number(&r) != 0;
    for (uint32_t count = read_number(&r); count && !r.has_run_out; count--)
        KP_PUSH(&out->cuts, read_cut(&r));
    read_needs(&r, &out->collections);
    read_needs(&r, &out->needs);
    read_needs(&r, &out->sources);
    return !r.has_run_out && !r.left;
}
