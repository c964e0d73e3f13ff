/* A small project that uses most of what keapack can do, and random edits of it. */
#pragma once

#include "tests/workspace/project.h"

#include <sys/stat.h>
#include <unistd.h>

enum { LEVELS = 8, PROPS = 6, SOURCES = 2 };

static const char lua[] =
    "project { name = 'game', allow_missing = { '**.txt', '*.level' } }\n"
    "local words = require 'words'\n"
    "import '*.tmx' { type = 'sswm' }\n"
    "import 'sheet.tga' { type = 'tileset', cut = { 4, 4 } }\n"
    "atlas 'world' { from = optional 'sheet.tga', size = 12, trim = true }\n"
    "import '*.card' { tags = function(text) return { suit = text:match '%a+' } end }\n"
    "import '2.level' { tags = { Mood = 'Calm' } }\n"
    "import '3.level' { tags = { mood = 'calm' } }\n"
    "set 'early' { '1.level', '2.level', '4.level' }\n"
    "cooker 'join' { run = { 'tools/join', '{in}', '{out}' }, ext = '.level', rename = true,\n"
    "  reads = 'table' }\n"
    "import '*.src' { cook = 'join' }\n"
    "scanner({ '*.src', '*.inc' }, function(text, asset)\n"
    "  for name in text:gmatch '#(%S+)' do asset:needs(name) end\n"
    "end)\n"
    "scanner('*.level', function(text, asset)\n"
    "  for verb, name in text:gmatch '(%a+) (%S+)' do\n"
    "    if verb == 'needs' then asset:needs(name)\n"
    "    elseif verb == 'weak' then asset:weak(name)\n"
    "    elseif verb == 'all' then asset:needs_all(optional(name))\n"
    "    elseif verb == 'word' then asset:needs(words.use(name))\n"
    "    elseif verb == 'open' then asset:needs((asset:open(name))) end\n"
    "  end\n"
    "end)\n"
    "sku 'all' { code = false, keep = { '0.level', 'fixed.card', { suit = 'hearts' } },\n"
    "  omit = '7.level' }\n"
    "sku 'text' { code = false, keep = { '1.level', { type = 'binary' } }, exclude = '6.level' }\n";

static const char *const words[] = {
    "return { use = function(name) return 'props/0.txt' end }",
    "return { use = function(name) return name end }",
    "local n = 0 return { use = function() n = n + 1 return 'props/' .. n % 6 .. '.txt' end }"};

typedef struct editor {
    fixture f;
    uint64_t seed;
} editor;

static unsigned below(editor *e, unsigned limit)
{
    return (unsigned)(next_random(&e->seed) % limit);
}

static const char *numbered(editor *e, const char *start, unsigned count, const char *end)
{
    return kp_arena_format(&e->f.arena, "%s%u%s", start, below(e, count), end);
}

static void put_level(editor *e, const char *path)
{
    kp_buffer text = {0};
    for (unsigned lines = 1 + below(e, 5); lines > 0; lines--) {
        const char *choices[] = {numbered(e, "needs ", LEVELS, ".level"),
                                 numbered(e, "needs ", LEVELS, ".level"),
                                 numbered(e, "needs ", LEVELS, ".level"),
                                 numbered(e, "needs props/", PROPS, ".txt"),
                                 numbered(e, "weak props/", PROPS, ".txt"),
                                 numbered(e, "word props/", PROPS, ".txt"),
                                 numbered(e, "needs sheet.tga#", 2, ""),
                                 below(e, 4) ? "all props/*" : "needs Table",
                                 numbered(e, "needs s", SOURCES, below(e, 2) ? ".src" : ".level"),
                                 "needs world.tmx",
                                 "open table"};
        kp_append_format(&text, "%s\n", choices[below(e, KP_COUNT(choices))]);
    }
    put(&e->f, path, text.data);
    kp_buffer_free(&text);
}

/* A level, and half the time an ingredient. */
static void put_source(editor *e, const char *path)
{
    put(&e->f, path, numbered(e, below(e, 2) ? "#a.inc\nneeds " : "needs ", LEVELS, ".level\n"));
}

/* It joins all that its folder holds. One in eight fails. */
static void put_tool(editor *e, unsigned version)
{
    put(&e->f, ROOT "/tools/join",
        kp_arena_format(&e->f.arena,
                        "#!/bin/sh\ncat *.src table *.inc > $2 2> /dev/null\n"
                        "echo ' %u' >> $2\nexit %d\n",
                        version, version == 7));
    assert_int_equal(chmod(ROOT "/tools/join", 0755), 0);
}

static void put_map(editor *e)
{
    put(&e->f, ASSETS "world.tmx",
        kp_arena_format(&e->f.arena,
                        "<map orientation='orthogonal' width='2' height='1' tilewidth='4' "
                        "tileheight='4'><tileset firstgid='1' source='t.tsx'/><layer name='a' "
                        "width='2' height='1'><data encoding='csv'>%u,%u</data></layer></map>",
                        below(e, 3), below(e, 3)));
}

static void put_tileset(editor *e)
{
    put(&e->f, ASSETS "t.tsx",
        numbered(e, "<tileset name='t' tilewidth='4' tileheight='4'><image source='t", 2,
                 ".tga'/></tileset>"));
}

static void move(editor *e, const char *from, const char *to)
{
    if (rename(touch(&e->f, from), touch(&e->f, to)) != 0)
        rename(to, from);
}

static void edit(editor *e)
{
    fixture *f = &e->f;
    switch (below(e, 30)) {
    case 0:
        put(f, ASSETS "table", numbered(e, "", LEVELS, ".level"));
        break;
    case 1:
        put(f, numbered(e, ASSETS, 3, ".card"), numbered(e, below(e, 2) ? "hearts" : "x", 9, ""));
        break;
    case 2:
        put_image(f, ASSETS "sheet.tga", 8 + 4 * below(e, 2), below(e, 256));
        break;
    case 3:
        put_image(f, numbered(e, ASSETS "t", 2, ".tga"), 8 + 4 * below(e, 2), below(e, 256));
        break;
    case 4:
        put_map(e);
        break;
    case 5:
        put_tileset(e);
        break;
    case 6:
        unlink(touch(f, numbered(e, ASSETS "props/", PROPS, ".txt")));
        break;
    case 7:
        move(e, ASSETS "props", ASSETS "moved");
        break;
    case 8:
        put(f, ROOT "/words.lua", words[below(e, 7) / 3]);
        break;
    case 9:
        put(f, ROOT "/assets.kesa", numbered(e, "asset 0.level needs=", LEVELS, ".level\n"));
        break;
    case 10:
        unlink(touch(f, ROOT "/assets.kesa"));
        break;
    case 11:
        save_bytes(touch(f, numbered(e, ASSETS "props/", PROPS, ".txt")), "a\0\1\2\0\0\0b",
                   below(e, 2) ? 1 : 8);
        break;
    case 12:
    case 13:
        put(f, numbered(e, ASSETS "props/", PROPS, ".txt"), numbered(e, "", 1000, ""));
        break;
    case 14: /* As an editor saves. */
        put_level(e, ASSETS "saving");
        move(e, ASSETS "saving", numbered(e, ASSETS, LEVELS, ".level"));
        break;
    case 15:
    case 16:
        put_source(e, numbered(e, ASSETS "s", SOURCES, ".src"));
        break;
    case 17:
    case 18:
        put_level(e, ASSETS "a.inc");
        break;
    case 19:
    case 20:
        put_tool(e, below(e, 8));
        break;
    default:
        put_level(e, numbered(e, ASSETS, LEVELS, ".level"));
    }
}

static void make_project(editor *e)
{
    put(&e->f, ROOT "/keapack.lua", lua);
    put(&e->f, ROOT "/words.lua", words[0]);
    put(&e->f, ASSETS "table", "2.level");
    put(&e->f, ASSETS "fixed.card", "hearts");
    put_image(&e->f, ASSETS "sheet.tga", 8, 1);
    put_image(&e->f, ASSETS "t0.tga", 8, 2);
    put_image(&e->f, ASSETS "t1.tga", 8, 3);
    save_bytes(ASSETS "blob", "\0\0\1\2\0\0\0\3", 8);
    put_map(e);
    put_tileset(e);
    put_tool(e, 0);
    put_level(e, ASSETS "a.inc");
    put_source(e, ASSETS "s0.src");
    put_source(e, ASSETS "s1.src");
    for (unsigned i = 0; i < LEVELS; i++)
        put_level(e, kp_arena_format(&e->f.arena, ASSETS "%u.level", i));
    for (unsigned i = 0; i < PROPS; i++)
        put(&e->f, kp_arena_format(&e->f.arena, ASSETS "props/%u.txt", i), "prop");
}
