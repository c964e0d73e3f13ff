#include "packager/scan/headers.h"

#include "base/encoding.h"
#include "base/path.h"
#include "base/text.h"
#include "base/threads.h"
#include "packager/action/facts.h"
#include "packager/scan/scan.h"

/* A file as it is seen with one list of include folders. */
typedef struct header {
    uint32_t asset, folders;
    kp_indices below; /* the headers that it may include */
    size_t visit;     /* the last walk to meet it */
    bool is_read, is_contained, needs_includer;
} header;

/* No larger file is taken for a shader merely because of where it lies. */
enum { LARGEST_INCLUDER = 1000000 };

struct kp_headers {
    const kp_catalog *catalog;
    kp_mutex *mutex; /* guards all below */
    KP_ARRAY(header) all;
    kp_table by_key;
    kp_pool folders;
    kp_table count_by_leaf; /* of the assets with each file name; empty until needed */
    size_t visits;
    kp_pool sought;               /* a list of folders and a name, for each of `offered` */
    KP_ARRAY(kp_indices) offered; /* the sorted assets that files beside the name lead to */
};

kp_headers *kp_new_headers(const kp_catalog *catalog)
{
    kp_headers *h = kp_alloc(1, sizeof *h);
    *h = (kp_headers){catalog, kp_new_mutex()};
    return h;
}

void kp_free_headers(kp_headers *h)
{
    if (!h)
        return;
    KP_EACH (each, &h->all)
        free(each->below.items);
    KP_EACH (each, &h->offered)
        free(each->items);
    free(h->offered.items);
    kp_pool_free(&h->sought);
    free(h->all.items);
    kp_table_free(&h->by_key);
    kp_table_free(&h->count_by_leaf);
    kp_pool_free(&h->folders);
    kp_free_mutex(h->mutex);
    free(h);
}

static uint32_t header_of(kp_headers *h, uint32_t asset, uint32_t folders)
{
    uint32_t index =
        kp_table_add(&h->by_key, (uint64_t)folders << 32 | asset, (uint32_t)h->all.count);
    if (index == h->all.count)
        KP_PUSH(&h->all, (header){asset, folders});
    return index;
}

static void add_below(kp_headers *h, uint32_t index, uint32_t asset)
{
    if (asset == KP_NONE)
        return;
    uint32_t below = header_of(h, asset, h->all.items[index].folders);
    KP_PUSH(&h->all.items[index].below, below);
}

static uint32_t count_with_leaf(kp_headers *h, const char *name)
{
    if (!h->count_by_leaf.count) {
        KP_EACH (asset, &h->catalog->assets) {
            uint64_t key = kea_name_guid(kp_path_leaf(asset->name));
            kp_table_set(&h->count_by_leaf, key, kp_table_add(&h->count_by_leaf, key, 0) + 1);
        }
    }
    return kp_table_add(&h->count_by_leaf, kea_name_guid(kp_path_leaf(name)), 0);
}

static uint32_t find_in(const kp_headers *h, const char *folder, size_t length, const char *name,
                        kp_arena *arena)
{
    char *path = kp_arena_join(arena, folder, length, name);
    kp_path_tidy(path);
    return kp_find_asset(h->catalog, path);
}

/* Adds what `name` means in each include folder, and at the top. */
static void add_from_folders(kp_headers *h, uint32_t index, const char *name, kp_arena *arena)
{
    const char *folder = h->folders.strings.items[h->all.items[index].folders];
    for (const char *end; (end = strchr(folder, '\n')); folder = end + 1)
        add_below(h, index, find_in(h, folder, (size_t)(end - folder), name, arena));
    add_below(h, index, find_in(h, "", 0, name, arena));
}

/* Returns false if an includer may matter. A name that is not beside its file can only mean an
 * asset with the same file name, so one such asset in the include folders settles it. */
static bool add_include(kp_headers *h, uint32_t index, char *name, bool is_quoted, kp_arena *arena)
{
    for (char *c = name; (c = strchr(c, '\\'));)
        *c = '/';
    kp_buffer composed = {0};
    bool is_text = kp_append_nfc(&composed, name);
    name = kp_arena_string(arena, kp_buffer_text(&composed));
    kp_buffer_free(&composed);
    if (!is_text || strchr(name, ':'))
        return false;
    const char *owner = h->catalog->assets.items[h->all.items[index].asset].name;
    uint32_t beside = find_in(h, owner, (size_t)(kp_path_leaf(owner) - owner), name, arena);
    bool is_settled = !is_quoted || name[0] == '/' || beside != KP_NONE;
    size_t before = h->all.items[index].below.count;
    add_below(h, index, beside);
    add_from_folders(h, index, name + strspn(name, "/"), arena);
    if (is_settled)
        return true;
    kp_path_tidy(name);
    uint32_t namesakes = count_with_leaf(h, name);
    return !h->catalog->sources->dangling.count &&
           namesakes <= (h->all.items[index].below.count > before ? 1u : 0u);
}

static void join_lines(char *text)
{
    char *out = text;
    for (; *text; text++) {
        if (text[0] == '\\' && text[1] == '\n')
            text++;
        else
            *out++ = *text;
    }
    *out = '\0';
}

static bool add_includes(kp_headers *h, uint32_t index, char *text, kp_arena *arena)
{
    static const char word[] = "include", unity[] = "_with_pragmas";
    bool is_settled = true;
    join_lines(text);
    for (const char *at = text; (at = strstr(at, word));) {
        at += strlen(word);
        at += strncmp(at, unity, strlen(unity)) == 0 ? strlen(unity) : 0;
        at += strspn(at, " \t\f\v");
        is_settled &= at[0] != '/' || at[1] != '*';
        if (*at != '"' && *at != '<')
            continue;
        size_t length = strcspn(at + 1, *at == '"' ? "\"\n" : ">\n");
        is_settled &=
            add_include(h, index, kp_arena_slice(arena, at + 1, length), *at == '"', arena);
    }
    return is_settled;
}

/* A file that gives trouble is left to the scanner, which reports it. */
static void read_header(kp_headers *h, uint32_t index)
{
    const kp_asset *asset = &h->catalog->assets.items[h->all.items[index].asset];
    kp_buffer bytes = {0}, text = {0};
    kp_diag ignored = {0};
    bool ok = !asset->piece && asset->source->stamp.size <= KP_LARGEST_SCANNED_FILE &&
              kp_read_and_learn(h->catalog->runner, asset->source, &bytes, &ignored) &&
              kp_decode_text(&text, kp_buffer_text(&bytes), bytes.size) &&
              (!text.size || add_includes(h, index, text.data, &ignored.arena));
    h->all.items[index].is_read = true;
    h->all.items[index].needs_includer = !ok;
    kp_diag_free(&ignored);
    kp_buffer_free(&bytes);
    kp_buffer_free(&text);
}

static void meet(kp_headers *h, uint32_t index, kp_indices *met)
{
    if (h->all.items[index].visit != h->visits)
        KP_PUSH(met, index);
    h->all.items[index].visit = h->visits;
}

/* Fills `met`, and stops at the first header that needs its includer. */
static bool walk(kp_headers *h, uint32_t asset, const char *folders, bool is_whole, kp_indices *met)
{
    h->visits++;
    meet(h, header_of(h, asset, kp_pool_add(&h->folders, folders, strlen(folders))), met);
    for (size_t i = 0; i < met->count; i++) {
        if (!h->all.items[met->items[i]].is_read)
            read_header(h, met->items[i]);
        const header *next = &h->all.items[met->items[i]];
        if (next->needs_includer)
            return false;
        if (is_whole || !next->is_contained)
            KP_EACH (below, &next->below)
                meet(h, *below, met);
    }
    return true;
}

bool kp_is_self_contained(kp_headers *h, uint32_t asset, const char *folders)
{
    kp_indices met = {0};
    kp_enter(h->mutex);
    bool is_contained = walk(h, asset, folders, false, &met);
    for (size_t i = 0; is_contained && i < met.count; i++)
        h->all.items[met.items[i]].is_contained = true;
    kp_leave(h->mutex);
    free(met.items);
    return is_contained;
}

void kp_list_headers_below(kp_headers *h, uint32_t asset, const char *folders, kp_indices *out)
{
    kp_indices met = {0};
    kp_enter(h->mutex);
    walk(h, asset, folders, true, &met);
    KP_EACH (index, &met)
        KP_PUSH(out, h->all.items[*index].asset);
    kp_leave(h->mutex);
    free(met.items);
}

static kp_indices find_offered(kp_headers *h, const char *name, const char *folders)
{
    uint32_t list = kp_pool_add(&h->folders, folders, strlen(folders));
    kp_indices met = {0};
    kp_arena arena = {0};
    h->visits++;
    for (uint32_t i = 0; i < h->catalog->assets.count; i++) {
        const kp_asset *asset = &h->catalog->assets.items[i];
        size_t length = (size_t)(kp_path_leaf(asset->name) - asset->name);
        if (asset->is_scanned && !asset->piece && asset->source->stamp.size <= LARGEST_INCLUDER &&
            find_in(h, asset->name, length, name, &arena) != KP_NONE)
            meet(h, header_of(h, i, list), &met);
    }
    for (size_t i = 0; i < met.count; i++) {
        if (!h->all.items[met.items[i]].is_read)
            read_header(h, met.items[i]);
        KP_EACH (below, &h->all.items[met.items[i]].below)
            meet(h, *below, &met);
    }
    KP_EACH (index, &met)
        *index = h->all.items[*index].asset;
    KP_SORT(&met, kp_compare_indices);
    kp_arena_free(&arena);
    return met;
}

bool kp_has_includer_beside(kp_headers *h, uint32_t asset, const char *name, const char *folders,
                            kp_indices *out)
{
    kp_buffer key = {0};
    kp_append_format(&key, "%s%s", folders, name);
    kp_enter(h->mutex);
    uint32_t index = kp_pool_add(&h->sought, key.data, key.size);
    if (index == h->offered.count) {
        kp_indices found =
            count_with_leaf(h, name) ? find_offered(h, name, folders) : (kp_indices){0};
        KP_PUSH(&h->offered, found);
    }
    kp_indices offered = h->offered.items[index];
    kp_leave(h->mutex);
    kp_buffer_free(&key);
    bool has_one = offered.count &&
                   bsearch(&asset, offered.items, offered.count, sizeof asset, kp_compare_indices);
    for (size_t i = 0; has_one && out && i < offered.count; i++)
        KP_PUSH(out, offered.items[i]);
    return has_one;
}
