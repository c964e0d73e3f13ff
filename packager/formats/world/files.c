/* Finds and parses a map's files, each once. */
#include "base/encoding.h"
#include "base/path.h"
#include "packager/formats/world/builder.h"

kp_tiled_file *kp_tiled_file_of(const kp_element *element)
{
    return (kp_tiled_file *)element->document;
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
    const char *folder = kp_path_folder(arena, kp_tiled_file_of(at)->name);
    char *name = kp_arena_string(arena, *written == '/' ? written + strspn(written, "/")
                                                        : kp_path_join(arena, folder, written));
    kp_path_tidy(name);
    return name;
}

static bool parse(kp_world_builder *b, kp_tiled_file *file, const char *path, const char *kind)
{
    kp_buffer bytes = {0}, text = {0};
    bool ok = b->source->read(b->source->context, file->name, &bytes, b->diag);
    file->size = bytes.size;
    if (ok) {
        kp_decode_text(&text, kp_buffer_text(&bytes), bytes.size);
        const char *start = kp_buffer_text(&text);
        start += strspn(start, " \t\n");
        if (*start == '{') {
            ok = kp_tiled_from_json(path, &text, kind, &file->xml, b->diag);
        } else if (*start == '<') {
            ok = kp_parse_xml(path, text.data, text.size, &file->xml, b->diag);
        } else {
            kp_fail(b->diag, KP_IN(path), "this is no Tiled %s: it is %s", kind,
                    bytes.size ? "neither XML nor JSON" : "empty");
            ok = kp_cure(b->diag, "save it from Tiled, in one of those forms");
        }
    }
    kp_buffer_free(&bytes);
    kp_buffer_free(&text);
    return ok;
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
    if (index == b->files.count) {
        kp_tiled_file *file = kp_alloc(1, sizeof *file);
        *file = (kp_tiled_file){.name = name, .tileset = KP_NONE};
        KP_PUSH(&b->files, file);
        b->has_failed = !parse(b, file, kp_arena_string(&b->out->arena, path), kind);
        if (b->has_failed)
            return NULL;
    }
    const kp_element *root = b->files.items[index]->xml.elements.items[0];
    if (kp_equal(root->name, kind))
        return root;
    kp_world_fail(b, from ? from : root,
                  from ? "correct the path" : "import only maps with type = \"sswm\"",
                  "'%s' is no Tiled %s: it holds a '%.60s'", name, kind, root->name);
    return NULL;
}
