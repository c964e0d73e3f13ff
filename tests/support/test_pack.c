#include "tests/support/test_pack.h"

#include "base/output.h"

#include <stdlib.h>
#include <string.h>

static void assert_done(bool done, kp_diag *diag)
{
    if (!done)
        fail_msg("%s", diag->messages.items[0].cause);
    kp_diag_free(diag);
}

static const char *folder_of(test_pack *made)
{
    if (!made->folder) {
        const char *parent = getenv("TMPDIR");
        made->folder =
            mkdtemp(kp_arena_format(&made->arena, "%s/packXXXXXX", parent ? parent : "/tmp"));
        assert_non_null(made->folder);
    }
    return made->folder;
}

void test_pack_place(test_pack *made, test_pack *beside, const char *name)
{
    made->folder = folder_of(beside);
    made->name = name;
}

kp_pack_entry *test_pack_add(test_pack *made, const char *name, const void *bytes, size_t size)
{
    kp_diag diag = {0};
    size_t index = made->contents.entries.count;
    kp_source source = {.name = kp_arena_string(&made->arena, name),
                        .path = kp_arena_format(&made->arena, "%s/%s%zu", folder_of(made),
                                                made->name ? made->name : "", index),
                        .guid = kea_name_guid(name),
                        .handle = (uint32_t)made->sources.files.count,
                        .version = 1,
                        .first_version = 1};
    kp_pack_entry entry = {source.name, source.guid, .asset = source.handle};
    assert_done(kp_write_file(source.path, bytes, size, &diag), &diag);
    assert_int_equal(kp_look(source.path, &source.stamp), KP_FILE);
    KP_PUSH(&made->sources.files, source);
    KP_PUSH(&made->contents.entries, entry);
    return &made->contents.entries.items[index];
}

kp_pack_entry *test_pack_add_text(test_pack *made, const char *name, const char *text)
{
    return test_pack_add(made, name, text, strlen(text));
}

void test_pack_tag(test_pack *made, kp_pack_entry *entry, const char *key, const char *value)
{
    uint32_t index = 0;
    for (; index < made->contents.tags.count; index++) {
        const kp_pack_tag *known = &made->contents.tags.items[index];
        if (strcmp(known->key, key) == 0 && strcmp(known->value, value) == 0)
            break;
    }
    if (index == made->contents.tags.count) {
        kp_pack_tag tag = {kp_arena_string(&made->arena, key),
                           kp_arena_string(&made->arena, value)};
        KP_PUSH(&made->contents.tags, tag);
    }
    kp_arena_push(&made->arena, &entry->tags, index);
}

/* Adds the GUID to one of the footer's lists, which starts at `first`, and keeps that sorted. */
static void add_to_footer(kp_footer *footer, size_t first, uint32_t *count, uint64_t guid)
{
    size_t total = (size_t)footer->need_count + footer->weak_count, capacity = total;
    footer->guids = kp_grow(footer->guids, &capacity, total + 1, sizeof guid);
    memmove(footer->guids + first + 1, footer->guids + first, (total - first) * sizeof guid);
    footer->guids[first] = guid;
    kp_sort(footer->guids + first, ++*count, sizeof guid, kp_compare_guids);
}

void test_pack_need(kp_pack_entry *entry, uint64_t guid)
{
    add_to_footer(&entry->footer, 0, &entry->footer.need_count, guid);
}

void test_pack_weak(kp_pack_entry *entry, uint64_t guid)
{
    add_to_footer(&entry->footer, entry->footer.need_count, &entry->footer.weak_count, guid);
}

static void write_file(test_pack *made, kp_compression compression)
{
    kp_diag diag = {0};
    kp_runner *runner = kp_open_runner(&made->sources, &(kp_runner_options){.jobs = 2});
    kp_catalog catalog = {.runner = runner};
    KP_EACH (source, &made->sources.files)
        KP_PUSH(&catalog.assets, (kp_asset){source->name, source->path, source, source->guid});
    kp_pack_file file = {.path = made->path};
    assert_done(kp_prepare_payloads(&made->contents, &catalog, compression, 0, &diag) &&
                    kp_draft_pack(&file.draft, &made->contents,
                                  kp_cached_payloads(kp_cache_of(runner)), &diag) &&
                    kp_write_packs(&(kp_pack_files){&file, 1}, runner, &diag),
                &diag);
    made->size = file.draft.size;
    if (made->size == 0)
        abort(); /* the analyser does not know that a failed assertion ends the test */
    kp_free_draft(&file.draft);
    kp_close_runner(runner);
    free(catalog.assets.items);
}

void test_pack_write(test_pack *made, kp_compression compression, bool names)
{
    kp_diag diag = {0};
    kp_buffer file = {0};
    KP_SORT(&made->contents.holes, kp_compare_guids);
    made->path = kp_arena_format(&made->arena, "%s/%s", folder_of(made),
                                 made->name ? made->name : "test.kea");
    made->contents.names = names;
    write_file(made, compression);
    assert_done(kp_read_file(made->path, NULL, &file, &diag), &diag);
    assert_int_equal(file.size, made->size);
    free(made->bytes);
    made->bytes = realloc(file.data, made->size);
    assert_non_null(made->bytes);
}

kp_digest test_pack_fingerprint(const test_pack *made)
{
    return kp_load_digest(made->bytes + KEA_HEADER_FINGERPRINT);
}

void test_pack_free(test_pack *made)
{
    for (size_t i = 0; i < made->contents.entries.count; i++)
        free(made->contents.entries.items[i].footer.guids);
    free(made->contents.entries.items);
    kp_free_sources(&made->sources);
    free(made->contents.tags.items);
    free(made->contents.holes.items);
    free(made->contents.stacking.bases.items);
    free(made->contents.stacking.removed.items);
    free(made->contents.stacking.volumes.items);
    free(made->contents.stacking.parts.items);
    free(made->bytes);
    kp_arena_free(&made->arena);
    *made = (test_pack){0};
}

static kea_status read_copy(void *context, uint64_t offset, void *buffer, size_t length)
{
    const test_pack *made = context;
    if (offset > made->size || length > made->size - offset)
        abort(); /* cmocka's assertions work on the main thread only */
    memcpy(buffer, made->bytes + offset, length);
    return KEA_OK;
}

kea_io test_pack_io(test_pack *made)
{
    return (kea_io){.size = made->size, .context = made, .read = read_copy};
}

kea_status test_pack_try_open(test_pack *made, test_source source, const kea_options *options,
                              kea_pack **out)
{
    kea_io io = test_pack_io(made);
    if (source == FROM_FILE)
        return kea_open(made->path, options, out);
    if (source == FROM_MEMORY)
        return kea_open_memory(made->bytes, made->size, options, out);
    return kea_open_io(&io, options, out);
}

kea_status test_pack_mount(test_pack *made, test_source source, kea_pack *pack)
{
    kea_io io = test_pack_io(made);
    if (source == FROM_FILE)
        return kea_mount(pack, made->path);
    return source == FROM_MEMORY ? kea_mount_memory(pack, made->bytes, made->size)
                                 : kea_mount_io(pack, &io);
}

kea_pack *test_pack_open(test_pack *made, test_source source, const kea_options *options)
{
    kea_pack *pack;
    assert_int_equal(test_pack_try_open(made, source, options, &pack), KEA_OK);
    return pack;
}

kea_asset must_find(const kea_pack *pack, const char *name)
{
    kea_asset asset;
    assert_int_equal(kea_find_name(pack, name, &asset), KEA_OK);
    return asset;
}

void assert_asset_text(const kea_pack *pack, const char *name, const char *text)
{
    kea_asset asset = must_find(pack, name);
    kp_buffer read = {0};
    size_t size = strlen(text);
    assert_int_equal(asset.size, size);
    assert_int_equal(kea_read(pack, &asset, 0, kp_extend(&read, size), size), KEA_OK);
    assert_string_equal(kp_buffer_text(&read), text);
    kp_buffer_free(&read);
}

unsigned char *test_pack_sample(test_pack *made, size_t size, size_t stretch)
{
    unsigned char *bytes = kp_arena_alloc(&made->arena, size, 1);
    uint64_t seed = size;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(i / stretch % 2 ? next_random(&seed) : i % 251 + i / 4099);
    return bytes;
}
