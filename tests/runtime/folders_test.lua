-- kea_list and kea_find_relative, on packs and on stacks.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local PROGRAM = [[
#include "kea.h"
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static kea_pack *pack;

static void print_tree(const char *folder)
{
    kea_list_entry entries[64];
    size_t count;
    kea_status status = kea_list(pack, folder, entries, 64, &count);
    if (status != KEA_OK)
        puts(kea_status_text(status));
    for (size_t i = 0; i < count; i++) {
        char path[999];
        sprintf(path, "%s%s%s", folder, entries[i].name, entries[i].is_folder ? "/" : "");
        puts(path);
        if (entries[i].is_folder)
            print_tree(path);
    }
}

/* Prints what a stream gives, which must be what kea_load gives. */
static void print_asset(const kea_asset *asset)
{
    char text[99] = "";
    kea_stream *stream;
    void *whole;
    size_t done;
    kea_status status = kea_stream_open(pack, asset, &stream);
    assert(kea_load(pack, asset, &whole) == status);
    if (status == KEA_OK)
        assert(!kea_stream_read(stream, text, sizeof text - 1, &done) && !strcmp(text, whole));
    puts(status == KEA_OK ? text : kea_status_text(status));
    kea_stream_close(stream);
    kea_free(pack, whole);
}

static void *list_top(void *unused)
{
    kea_list(pack, "", NULL, 0, NULL);
    return unused;
}

int main(int count, char **arguments)
{
    pthread_t threads[4];
    kea_asset asset;
    if (kea_open(arguments[1], NULL, &pack) != KEA_OK)
        return 1;
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, list_top, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    for (int i = 2; i < count; i++) {
        if (strcmp(arguments[i], "mount") == 0 && kea_mount_at(pack, arguments[++i], 0))
            return 1;
        if (strcmp(arguments[i], "list") == 0)
            print_tree(arguments[++i]);
        if (strcmp(arguments[i], "read") == 0 && !kea_find_name(pack, arguments[++i], &asset))
            print_asset(&asset);
        if (strcmp(arguments[i], "from") == 0 && !kea_find_name(pack, arguments[++i], &asset)) {
            kea_status status = kea_find_relative(pack, &asset, arguments[++i], &asset);
            puts(status == KEA_OK && asset.name ? asset.name : kea_status_text(status));
        }
    }
    kea_close(pack);
}
]]

local ABSENT, NAMELESS = "the pack has no such asset\n", "the pack was built without names\n"
local folder = Folder.new {
  ["keapack.lua"] = [[project { name = "g" } sku "s" { code = false, keep = "**" }
    sku "bare" { inherits = "s", names = false }]],
  ["ask.c"] = PROGRAM,
  ["assets/a/b/m.gltf0"] = "", ["assets/a/b/x"] = "", ["assets/a/X y/é"] = "", ["assets/a.b"] = "",
  ["assets/a-b/c"] = "", ["assets/B"] = "",
}
folder:sh { "gcc", "-fsanitize=address,undefined", "-I" .. shell.root .. "/runtime", "ask.c",
  shell.libkea, "-lgcov", "-lz", "-lzstd", "-o", "ask" }
folder:ok("pack", "s", "-o", "base.kea")
folder:ok("pack", "bare", "-o", "bare.kea")

local function ask(...)
  return folder:sh { "./ask", ... }
end

check.test("a folder lists its assets and subfolders by name", function()
  check.equal(shell.lines(ask("base.kea", "list", "")), { "a/", "a/b/", "a/b/m.gltf0", "a/b/x",
    "a/X y/", "a/X y/é", "a-b/", "a-b/c", "a.b", "B" })
  check.equal(ask("base.kea", "list", "A\\x Y"), "A\\x Yé\n")
  check.equal(ask("base.kea", "list", "a/X", "list", "B", "list", "z"), ABSENT:rep(3))
  check.equal(ask("bare.kea", "list", ""), NAMELESS)
end)

check.test("a path is followed from an asset's folder", function()
  for path, name in pairs {
    x = "a/b/x", ["./x"] = "a/b/x", ["..\\x y/é"] = "a/X y/é", ["../../b"] = "B", ["/a.b"] = "a.b",
    ["no/.././/../b/x"] = "a/b/x", [("no/../"):rep(300) .. "x"] = "a/b/x",
    ["../../../B"] = false, ["x/"] = false, ["x/."] = false, [".."] = false, [""] = false,
  } do
    check.equal(ask("base.kea", "from", "a/b/m.gltf0", path), name and name .. "\n" or ABSENT, path)
  end
  check.equal(ask("bare.kea", "from", "B", "a.b", "from", "B", "/a.b"), NAMELESS .. "no error\n")
end)

check.test("a patched pack lists as a whole one does", function()
  math.randomseed(1)
  for _ = 1, 3 do
    local files = {}
    for i = 1, 6 do
      files[("assets/%s/%d"):format(({ "a", "a/n", "n/n/n", "a-b" })[math.random(4)], i)] = "new"
    end
    folder:sh { "rm", "-rf", "assets/" .. ({ "a/b", "a-b", "a", "n" })[math.random(4)] }
    folder:write(files):ok("pack", "s", "-o", "whole.kea")
    folder:ok("pack", "s", "--base", "base.kea", "-o", "patch.kea")
    check.equal(ask("base.kea", "mount", "patch.kea", "list", "", "list", "a/b/"),
      ask("whole.kea", "list", "", "list", "a/b/"))
  end
end)

check.test("an image in an atlas is listed, but neither loads nor streams", function()
  local art = Folder.new {
    ["keapack.lua"] = [[project { name = "g" } import "art/*" { type = "bitmap" }
      atlas "page" { from = "art/**" } sku "s" { code = false, keep = "**" }]],
    ["assets/art/a.tga"] = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\32\40bbb\255",
  }
  art:ok("pack", "s", "-o", "g.kea")
  check.equal(ask(art.path .. "/g.kea", "list", "", "read", "art/a.tga"),
    "art/\nart/a.tga\npage#0\nthe image's pixels are on a page of an atlas\n")
end)
