#include "packager/ids/headers.h"

#include "base/text.h"

/* Keeps a header's name within what file systems allow. */
enum { LONGEST_STEM = 200 };

/* A `-` cannot come from a folder's name, so the two fixed names are never a folder's. */
static void name_header(kp_buffer *name, const kp_symbol *symbol)
{
    kp_truncate(name, 0);
    if (symbol->id.kind != KP_ID_STRONG) {
        kp_append_string(name, "assets-tags.h");
        return;
    }
    const char *path = symbol->meaning, *end = path + strcspn(path, "/");
    if (!*end) {
        kp_append_string(name, "assets-top.h");
        return;
    }
    kp_append_string(name, "assets_");
    for (const char *c = path; c < end && name->size < LONGEST_STEM; c++) {
        if (kp_is_alphanumeric(*c))
            kp_append_char(name, kp_lower(*c));
        else if (c == path || kp_is_alphanumeric(c[-1]))
            kp_append_char(name, '_');
    }
    kp_append_string(name, ".h");
}

kp_partial_headers kp_split_header(const kp_symbols *symbols)
{
    kp_partial_headers headers = {0};
    kp_buffer name = {0};
    for (uint32_t i = 0; i < symbols->all.count; i++) {
        name_header(&name, &symbols->all.items[i]);
        uint32_t number = kp_pool_add(&headers.names, name.data, name.size);
        while (headers.members.count <= number)
            KP_PUSH(&headers.members, (kp_indices){0});
        KP_PUSH(&headers.members.items[number], i);
    }
    kp_buffer_free(&name);
    return headers;
}

void kp_free_partial_headers(kp_partial_headers *headers)
{
    KP_EACH (members, &headers->members)
        free(members->items);
    free(headers->members.items);
    kp_pool_free(&headers->names);
}

kp_strings kp_header_names(const kp_symbols *symbols, kp_arena *arena)
{
    kp_partial_headers headers = kp_split_header(symbols);
    kp_strings names = {0};
    KP_PUSH(&names, KP_WHOLE_HEADER);
    KP_EACH (name, &headers.names.strings)
        KP_PUSH(&names, kp_arena_string(arena, *name));
    KP_SETTLE(arena, &names);
    kp_free_partial_headers(&headers);
    return names;
}
