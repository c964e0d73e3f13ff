/* Imports of maps from files in memory: what they ask for, what they give, and its stored form. */
#include "base/text.h"
#include "base/threads.h"
#include "packager/types/type.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#include <cmocka.h>

#define MAP(cells)                                                                                 \
    "<map width='1' height='1' tilewidth='8' tileheight='8'>\n"                                    \
    "<tileset firstgid='1' source='../set.tsx'/>\n"                                                \
    "<layer width='1' height='1'><data encoding='csv'>" cells "</data></layer>\n"                  \
    "<objectgroup><object template='../door.tx'/></objectgroup>\n"                                 \
    "<imagelayer><image source='../sky.tga'/></imagelayer></map>"

/* An uncompressed picture of 1 x 1. */
#define TGA "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0rgb"
#define FILE_OF(name, bytes)                                                                       \
    {                                                                                              \
        "assets/" name, name, bytes, sizeof(bytes) - 1                                             \
    }

enum { GOOD, BAD_CELLS, NO_TILESET, TILESET, TEMPLATE, TILES, SKY, FILE_COUNT };
static struct file {
    const char *path, *name, *bytes;
    size_t size;
    atomic_uint reads, uses;
} files[FILE_COUNT] = {
    FILE_OF("maps/good.tmx", MAP("1")),
    FILE_OF("maps/bad.tmx", MAP("x")),
    FILE_OF("lost.tmx", MAP("1")),
    FILE_OF("set.tsx",
            "<tileset tilewidth='8' tileheight='8'>\n<image source='tiles.tga'/></tileset>"),
    FILE_OF("door.tx", "<template><object name='door'/></template>"),
    FILE_OF("tiles.tga", TGA),
    FILE_OF("sky.tga", TGA),
};

static struct file *find(const char *name)
{
    for (size_t i = 0; i < FILE_COUNT; i++)
        if (kp_equal(files[i].name, name))
            return &files[i];
    return NULL;
}

static const char *path_of(const void *context, const char *name)
{
    (void)context;
    return find(name) ? find(name)->path : NULL;
}

static bool read_file(const void *context, const char *name, kp_buffer *out, kp_diag *diag)
{
    (void)context, (void)diag;
    struct file *file = find(name);
    file->reads++;
    kp_append(out, file->bytes, file->size);
    return true;
}

static void uses(const void *context, const char *name)
{
    (void)context;
    find(name)->uses++;
}

static bool import(kp_import_memo *memo, size_t map, kp_import *out)
{
    kp_diag diag = {0};
    kp_import_files callbacks = {NULL, path_of, read_file, uses};
    bool ok = kp_type_named("sswm")->import(&callbacks, memo, files[map].name, out, &diag);
    kp_diag_free(&diag);
    return ok;
}

static bool import_good(void *memo, size_t item, unsigned worker)
{
    (void)item, (void)worker;
    kp_import result = {0};
    bool ok = import(memo, GOOD, &result);
    kp_free_import(&result);
    return ok;
}

static void shared_files_are_read_once_and_used_by_all(void **state)
{
    (void)state;
    kp_import_memo *memo = kp_new_import_memo();
    assert_true(kp_for_each(50, 4, import_good, memo));
    kp_free_import_memo(memo);
    static const size_t shared[] = {TILESET, TEMPLATE, SKY};
    for (size_t i = 0; i < KP_COUNT(shared); i++) {
        assert_int_equal(files[shared[i]].reads, 1);
        assert_int_equal(files[shared[i]].uses, 50);
    }
    assert_int_equal(files[TILES].uses, 0);
}

static void expect_list(const kp_import_needs *list, const char *expected)
{
    kp_buffer text = {0};
    KP_EACH (item, list)
        kp_append_format(&text, "%s@%s:%u ", item->name, item->place.file, item->place.line);
    assert_string_equal(kp_buffer_text(&text), expected);
    kp_buffer_free(&text);
}

static void an_import_survives_being_stored(void **state)
{
    (void)state;
    kp_import result = {0};
    kp_buffer stored = {0};
    assert_true(import(NULL, GOOD, &result));
    kp_write_import(&stored, &result);
    for (size_t size = 0; size <= stored.size; size++) {
        kp_free_import(&result);
        char *exact = memcpy(kp_alloc(size, 1), stored.data, size);
        assert_int_equal(kp_read_import(exact, size, &result), size == stored.size);
        free(exact);
    }
    expect_list(&result.needs, "tiles.tga#0@maps/good.tmx:3 sky.tga#whole@maps/good.tmx:5 ");
    expect_list(&result.sources, "maps/good.tmx@maps/good.tmx:0 set.tsx@maps/good.tmx:2 "
                                 "tiles.tga@set.tsx:2 door.tx@maps/good.tmx:4 "
                                 "sky.tga@maps/good.tmx:5 ");
    assert_true(result.has_all_cuts && result.cuts.count == 2);
    assert_true(result.cuts.items[0].grid.height == 8 && !result.cuts.items[0].label);
    assert_string_equal(result.cuts.items[1].label, "whole");
    kp_free_import(&result);
    kp_buffer_free(&stored);
}

static void bad_cells_hide_no_cut(void **state)
{
    (void)state;
    kp_import result = {0};
    assert_false(import(NULL, BAD_CELLS, &result));
    assert_true(result.has_all_cuts && result.cuts.count == 2);
    assert_true(!result.needs.count && !result.bytes.size);
    assert_int_equal(files[BAD_CELLS].reads, 1);
    kp_free_import(&result);

    assert_false(import(NULL, NO_TILESET, &result));
    assert_false(result.has_all_cuts);
    kp_free_import(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_files_are_read_once_and_used_by_all),
        cmocka_unit_test(an_import_survives_being_stored),
        cmocka_unit_test(bad_cells_hide_no_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
