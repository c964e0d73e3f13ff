local check = require "support.check"
local game = require "support.game"
local shell = require "support.shell"

-- PROGRAM FRAME PACK...: prints the set's members, then its best matches for that frame.
local MAIN = [[
#include "assets.h"
#include "kea.h"
#include <stdio.h>

int main(int count, char **words)
{
    kea_pack *pack;
    kea_asset found[16];
    size_t size, tag_count;
    if (kea_open(words[2], NULL, &pack))
        return 1;
    for (int i = 3; i < count; i++)
        if (kea_mount(pack, words[i]))
            return 1;
    kea_assets_of_set(pack, &ASSETSET_WIN_P1, found, 16, &size);
    for (size_t i = 0; i < size; i++) {
        kea_asset_tags(pack, &found[i], NULL, 0, &tag_count);
        printf("%s has %zu\n", found[i].name, tag_count);
    }
    kea_tags tags = {0};
    kea_tags_within(&tags, &ASSETSET_WIN_P1);
    kea_tags_add_weak(&tags, "frame", words[1]);
    kea_best_match(pack, &tags, found, 16, &size);
    for (size_t i = 0; i < size; i++)
        printf("best %s\n", found[i].name);
    kea_close(pack);
    return 0;
}
]]

local assets = { ["more/win_p1_9.txt"] = "nine" }
for _, name in ipairs { "win_p1_0", "win_p1_1", "win_p1_2", "win_p2_1", "lose_p1_1" } do
  assets[name .. ".txt"] = name
end
local folder = game.new(assets, [[
import "**/{anim}_{player}_{frame}.txt" { ids = false }
set "win_p1" { anim = "win", player = "p1" }
set "Secret Ending" "*_1.txt"
sku "master" { exclude = "more/**" }
sku "demo" { inherits = "master", omit = { frame = 2 }, keep = "*_1.txt" }
sku "split" { inherits = "master", split = { late = { frame = 2 } } }
sku "addon" { code = false, base = "master", keep = { "more/**", "win_p1_0.txt" } }
]])
folder:write { ["main.c"] = MAIN }:ok("ids", "-o", "ids")
folder:sh "gcc -c ids/assets_0.c -ffunction-sections -fdata-sections"
folder:sh { "gcc", "-Wall", "-Werror", "-fsanitize=address,undefined", "-Iids",
  "-I" .. shell.root .. "/runtime", "main.c", "assets_0.o", shell.libkea, "-lgcov", "-lz", "-lzstd",
  "-Wl,--gc-sections,-Map=game.map", "-o", "game" }

local MASTER = "build/master/game.kea"

local function play(frame, ...)
  local text = folder:sh { "./game", frame, ... }:gsub("win_p1_", ""):gsub("%.txt", "")
  local lines = shell.lines(text)
  table.sort(lines)
  return table.concat(lines, ", ")
end

check.test("a live set ships its members, and a dead one nothing", function()
  local members = { "win_p1_0.txt", "win_p1_1.txt", "win_p1_2.txt" }
  check.equal(game.shipped(folder, "master", "--map", "game.map", "--trust-map"), members)
  check.equal(game.shipped(folder, "master", "--exe", "game"), members)
  check.equal(play("2", MASTER), "0 has 3, 1 has 3, 2 has 3, best 2")
  folder:ok("verify", MASTER, "--exe", "game")
  check.contains(folder:ok("why", "master", "win_p1_1.txt"), "ASSETSET_WIN_P1")
  local listed = folder:json("ls", MASTER)[1]
  check.equal(listed.sets, { game.guid "win_p1" })
  check.equal(listed.tags, { anim = { "win" }, player = { "p1" }, frame = { "0" } })
  check.lacks(folder:read(MASTER):lower(), "secret", "more/")
end)

check.test("a set passes over what is barred, and narrows a best match", function()
  folder:ok("pack", "demo", "--exe", "game")
  check.equal(play("1", "build/demo/game.kea"), "0 has 3, 1 has 3, best 1")
  check.equal(play("2", "build/demo/game.kea"), "0 has 3, 1 has 3")
end)

check.test("add-ons, parts and patches change a set's members", function()
  check.equal(game.shipped(folder, "addon"), { "more/win_p1_9.txt" })
  check.equal(play("9", MASTER, "build/addon/game.kea"),
    "0 has 3, 1 has 3, 2 has 3, best more/9, more/9 has 3")
  folder:ok("pack", "split", "--exe", "game")
  check.equal(play("2", "build/split/game.kea"), "0 has 3, 1 has 3")
  check.equal(play("2", "build/split/game.kea", "build/split/game.late.kea"), play("2", MASTER))
  folder:sh [[sed -i 's/^set "win_p1".*/set "win_p1" { player = "p1", frame = 1 }/' keapack.lua]]
  folder:write { ["keapack.lua"] = folder:read "keapack.lua" .. 'sku "next" { keep = "win_p1*" }' }
  folder:ok("pack", "next", "--exe", "game", "--base", MASTER, "-o", "patch.kea")
  check.equal(play("0", MASTER, "patch.kea"), "1 has 3, lose_p1_1 has 3")
end)

check.test("a program with a set that is gone is refused", function()
  folder:sh "sed -i 's/^set \"win_p1\"/set \"other\"/' keapack.lua"
  check.contains(folder:fails("pack", "master", "--exe", "game"), "ASSETSET_WIN_P1")
  check.contains(folder:fails("pack", "master", "--map", "game.map", "--trust-map"),
    "ASSETSET_WIN_P1")
end)

check.test("slips in a set are errors", function()
  for lua, message in pairs {
    ['set "a" "*.png"'] = "keapack.lua:2: error: in `set`, '*.png' matches no asset",
    ['set "a" "*.txt" set "A" "*.txt"'] = "is declared twice",
    ['set "a" {}'] = "selects nothing",
    ['set "a"'] = "is never given its table",
    ['set { "a.txt" }'] = "a set's name",
  } do
    check.contains(game.new({ ["a.txt"] = "" }, lua):fails("ids", "-o", "ids"), message)
  end
end)

check.test("a project without sets keeps its own word and symbols", function()
  local own = game.new({ ["a.txt"] = "" }, 'function set() return {} end sku("all", set())')
  own:write { ["main.c"] = '#include "assets.h"\n'
    .. "const void *volatile ASSETSET_MINE = &FILE_A_TXT;\n"
    .. "int main(void) { return !ASSETSET_MINE; }\n" }
  own:ok("ids", "-o", "ids")
  own:sh "gcc -ffunction-sections -fdata-sections -Iids main.c ids/assets_0.c -o game \z
          -Wl,--gc-sections,-Map=game.map"
  check.equal(game.shipped(own, "all", "--map", "game.map", "--trust-map"), { "a.txt" })
end)
