/* Finds a map's files, and takes each from the memo or else reads it. */
#include "base/encoding.h"
#include "base/path.h"
#include "packager/formats/world/builder.h"

#include <inttypes.h>

typedef struct parsed_file {
    kp_xml xml;
    size_t size;
    kp_arena arena; /* holds the path */
} parsed_file;

typedef struct request {
    kp_world_builder *b;
    const char *name, *path;
    const char *kind; /* "map", "tileset", "template" or "image" */
} request;

kp_tiled_file *kp_tiled_file_of(const kp_world_builder *b, const kp_element *element)
{
    /* Every cell asks about the map, so that case skips the table. */
    if (element->document == b->files.items[0]->xml)
        return b->files.items[0];
    return b->files.items[kp_table_get(&b->file_by_document, (uintptr_t)element->document)];
}

kp_place kp_tiled_place(const kp_world_builder *b, const kp_element *element)
{
    return KP_AT(kp_tiled_file_of(b, element)->name, element->line);
}

void kp_world_add_source(kp_world_builder *b, kp_place place, const char *name)
{
    uint32_t next = (uint32_t)b->out->sources.count;
    if (kp_table_add(&b->source_by_guid, kea_name_guid(name), next) == next)
        KP_PUSH(&b->out->sources, (kp_import_need){name, place});
}

const char *kp_tiled_resolve(kp_world_builder *b, const kp_element *at, const char *path)
{
    kp_arena *arena = &b->out->arena;
    kp_buffer clean = {0};
    kp_append_nfc(&clean, path);
    char *written = kp_arena_string(arena, kp_buffer_text(&clean));
    kp_buffer_free(&clean);
    for (char *c = written; (c = strchr(c, '\\'));)
        *c = '/';
    if (*written && written[1] == ':')
        return written; /* a Windows drive: missing */
    const char *folder = kp_path_folder(arena, kp_tiled_file_of(b, at)->name);
    char *name = kp_arena_string(arena, *written == '/' ? written + strspn(written, "/")
                                                        : kp_path_join(arena, folder, written));
    kp_path_tidy(name);
    return name;
}

static bool parse(const request *r, const kp_buffer *bytes, const char *path, kp_xml *out)
{
    kp_diag *diag = r->b->diag;
    kp_buffer text = {0};
    kp_decode_text(&text, kp_buffer_text(bytes), bytes->size);
    const char *start = kp_buffer_text(&text);
    start += strspn(start, " \t\n");
    bool ok;
    if (*start == '{') {
        ok = kp_tiled_from_json(path, &text, r->kind, out, diag);
    } else if (*start == '<') {
        ok = kp_parse_xml(path, text.data, text.size, out, diag);
    } else {
        kp_fail(diag, KP_IN(path), "this is no Tiled %s: it is %s", r->kind,
                bytes->size ? "neither XML nor JSON" : "empty");
        ok = kp_cure(diag, "save it from Tiled, in one of those forms");
    }
    kp_buffer_free(&text);
    return ok;
}

static bool read_bytes(const request *r, kp_buffer *out)
{
    return r->b->source->read(r->b->source->context, r->name, out, r->b->diag);
}

static void free_parsed(void *value)
{
    parsed_file *file = value;
    kp_free_xml(&file->xml);
    kp_arena_free(&file->arena);
    free(file);
}

static void *load_parsed(const void *context)
{
    const request *r = context;
    parsed_file *file = kp_alloc(1, sizeof *file);
    kp_buffer bytes = {0};
    bool ok = read_bytes(r, &bytes) &&
              parse(r, &bytes, kp_arena_string(&file->arena, r->path), &file->xml);
    file->size = bytes.size;
    kp_buffer_free(&bytes);
    if (!ok)
        free_parsed(file);
    return ok ? file : NULL;
}

static void *load_size(const void *context)
{
    const request *r = context;
    kp_image *size = kp_alloc(1, sizeof *size);
    kp_buffer bytes = {0};
    bool ok = read_bytes(r, &bytes) &&
              kp_measure_image(r->path, kp_buffer_text(&bytes), bytes.size, size, r->b->diag);
    kp_buffer_free(&bytes);
    if (!ok)
        free(size);
    return ok ? size : NULL;
}

/* The kind is in the key because a JSON file that gives no type is read as the kind asked for. */
static const void *use_file(kp_import_memo *memo, const request *r, kp_memo_loader *load,
                            void (*release)(void *))
{
    const kp_import_files *source = r->b->source;
    if (source->uses)
        source->uses(source->context, r->name);
    kp_buffer key = {0};
    kp_append_format(&key, "%s %" PRIx64 " %s", r->kind, kea_name_guid(r->name), r->path);
    const void *value = kp_memo_get(memo, key.data, load, release, r);
    kp_buffer_free(&key);
    r->b->has_failed = !value;
    return value;
}

const void *kp_tiled_study_once(kp_tiled_study study, const char *topic, kp_memo_loader *load,
                                void (*release)(void *))
{
    kp_world_builder *b = study.b;
    kp_buffer key = {0};
    kp_append_format(&key, "%s %p", topic, (const void *)study.element);
    bool is_own = study.element->document == b->files.items[0]->xml;
    const void *value = kp_memo_get(is_own ? b->own : b->shared, key.data, load, release, &study);
    kp_buffer_free(&key);
    return value;
}

kp_image kp_tiled_measure(kp_world_builder *b, const char *name)
{
    request r = {b, name, b->source->path_of(b->source->context, name), "image"};
    const kp_image *size = use_file(b->shared, &r, load_size, free);
    return size ? *size : (kp_image){0};
}

static bool add_file(const request *r, const kp_element *from)
{
    kp_world_builder *b = r->b;
    kp_world_add_source(b, from ? kp_tiled_place(b, from) : KP_IN(r->name), r->name);
    const parsed_file *parsed = use_file(from ? b->shared : b->own, r, load_parsed, free_parsed);
    if (!parsed)
        return false;
    kp_tiled_file *file = kp_alloc(1, sizeof *file);
    *file = (kp_tiled_file){&parsed->xml, r->name, parsed->size, .tileset = KP_NONE};
    kp_table_add(&b->file_by_document, (uintptr_t)file->xml, (uint32_t)b->files.count);
    KP_PUSH(&b->files, file);
    return true;
}

const kp_element *kp_tiled_open(kp_world_builder *b, const kp_element *from, const char *name,
                                const char *kind)
{
    if (b->has_failed)
        return NULL;
    const char *path = b->source->path_of(b->source->context, name);
    if (!path) {
        kp_world_fail(b, from, "put it in the asset folder, or correct the path",
                      "the %s '%s' is missing", kind, name);
        return NULL;
    }
    uint32_t index = kp_table_add(&b->file_by_guid, kea_name_guid(name), (uint32_t)b->files.count);
    if (index == b->files.count && !add_file(&(request){b, name, path, kind}, from))
        return NULL;
    const kp_element *root = b->files.items[index]->xml->elements.items[0];
    if (kp_equal(root->name, kind))
        return root;
    kp_world_fail(b, from ? from : root,
                  from ? "correct the path" : "import only maps with type = \"sswm\"",
                  "'%s' is no Tiled %s: it holds a '%.60s'", name, kind, root->name);
    return NULL;
}
