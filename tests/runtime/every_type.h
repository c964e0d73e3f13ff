/* A small pack with all nine types, tags, both kinds of reference, a hole and a file with its own
 * footer, and a patch that changes, adds and removes. keapack itself packs them. */
#pragma once

#include "base/output.h"
#include "base/path.h"
#include "base/process.h"
#include "tests/support/test_pack.h"

#include <stdlib.h>

/* Of what is in either, and of the hole. */
static const char *const every_name[] = {"b.tga", "w.wav", "s.tga", "s.tga#0", "t.tga", "t.tga#0",
                                         "m.tmx", "text",  "save",  "old",     "new",   "hole"};

static const char every_type_project[] =
    "project { name = 'g' }\n"
    "import 'b.tga' { type = 'bitmap', align = { 0.5, 1 }, tags = { side = 'front', n = '1' } }\n"
    "import 's.tga' { type = 'spritesheet', cut = { 1, 1 } }\n"
    "import 't.tga' { type = 'tileset', cut = { 1, 1 } }\n"
    "import 'w.wav' { type = 'sound', loop = true, tags = { side = 'back', n = '1' } }\n"
    "import 'm.tmx' { type = 'sswm' }\n"
    "import 'text' { needs = { 'm.tmx', 'hole' }, weak = { 'old' }, tags = { side = 'front' } }\n"
    "sku 'base' { code = false, keep = '**', omit = 'hole', exclude = 'new' }\n"
    "sku 'extra' { code = false, keep = 'new', base = 'base', any_base = true }\n"
    "sku 'next' { code = false, keep = '**', omit = 'hole', exclude = 'old',\n"
    "             compression = 'zstd' }\n";

static const char every_type_map[] =
    "<map orientation='orthogonal' tilewidth='1' tileheight='1' width='1' height='1'>"
    "<tileset firstgid='1' name='t' tilewidth='1' tileheight='1'><image source='t.tga'/></tileset>"
    "<layer name='l' width='1' height='1'><data encoding='csv'>1</data></layer></map>";

#define ONE_PIXEL_TGA(pixel) "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\40\50" pixel
#define TWO_FRAME_WAV                                                                              \
    "RIFF\50\0\0\0WAVEfmt \20\0\0\0\1\0\1\0\100\37\0\0\200\76\0\0\2\0\20\0data\4\0\0\0\1\2\3\4"
#define EIGHT_TIMES(text) text text text text text text text text
#define PUT(made, name, literal) put_file(made, name, literal, sizeof(literal) - 1)

static inline void put_file(test_pack *made, const char *name, const void *bytes, size_t size)
{
    kp_diag diag = {0};
    assert_true(kp_write_file(kp_path_join(&made->arena, made->folder, name), bytes, size, &diag));
}

static inline void pack_sku(test_pack *made, const char *arguments)
{
    kp_diag diag = {0};
    kp_buffer file = {0};
    made->path = kp_path_join(&made->arena, made->folder, made->name);
    const char *program = getenv("KEAPACK_EXE") ? getenv("KEAPACK_EXE") : getenv("KEAPACK");
    const char *words[12] = {program, "-C", made->folder, "pack", "-o", made->name};
    char *rest = kp_arena_string(&made->arena, arguments);
    for (size_t i = 6; (words[i] = strtok(rest, " ")); i++)
        rest = NULL;
    int status;
    assert_true(kp_run_program(words, &status, &diag));
    assert_int_equal(status, 0);
    assert_true(kp_read_file(made->path, NULL, &file, &diag));
    free(made->bytes);
    made->size = file.size;
    made->bytes = realloc(file.data, file.size);
}

static inline void pack_every_type(test_pack *base, test_pack *patch)
{
    const uint64_t needs = kea_name_guid("s.tga"), weak = kea_name_guid("new");
    unsigned char save[64] = {0};
    size_t footer_size = kea_footer_size(1, 1);
    assert_int_equal(kea_write_footer(&needs, 1, &weak, 1, save + 4, footer_size), KEA_OK);
    test_pack_place(base, base, "base.kea");
    test_pack_place(patch, base, "patch.kea");
    put_file(base, "assets/save", save, 4 + footer_size);
    PUT(base, "keapack.lua", every_type_project);
    PUT(base, "assets/m.tmx", every_type_map);
    PUT(base, "assets/b.tga", ONE_PIXEL_TGA("bbb\377"));
    PUT(base, "assets/s.tga", ONE_PIXEL_TGA("sss\377"));
    PUT(base, "assets/t.tga", ONE_PIXEL_TGA("ttt\377"));
    PUT(base, "assets/w.wav", TWO_FRAME_WAV);
    PUT(base, "assets/text", EIGHT_TIMES("as it shipped. "));
    PUT(base, "assets/old", "removed");
    PUT(base, "assets/new", "added");
    PUT(base, "assets/hole", "omitted");
    pack_sku(base, "base");
    PUT(base, "assets/text", EIGHT_TIMES("as it was mended. "));
    PUT(base, "assets/b.tga", ONE_PIXEL_TGA("BBB\377"));
    pack_sku(patch, "next --base base.kea");
}
