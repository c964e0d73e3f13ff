local check = require "support.check"
local game = require "support.game"
local shell = require "support.shell"

local strict = " -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Werror -Iids -I"
  .. shell.quote(shell.root .. "/runtime")
local mingw = "x86_64-w64-mingw32-gcc"

local function project(assets)
  local folder = game.new(assets, 'import "**" { tags = { k = "v" } }\nsku "s" {}')
  folder:ok("ids", "-o", "ids")
  return folder
end

check.test("the IDs and kea.h compile without warnings as C and C++ on each target", function()
  local folder = project { ["a/x.txt"] = "", ["end"] = "" }:write { ["use.c"] = [[
#include "assets.h"
#include "assets_a.h"
#include "kea.h"
uint64_t use(void);
uint64_t use(void) { return kea_guid(&FILE_A_X_TXT) + kea_weak_guid(&WEAK_FILE_A_X_TXT); }
]] }
  local compilers = { "gcc", mingw }
  for _, target in ipairs { "x86_64-linux-gnu", "aarch64-linux-gnu", "x86_64-pc-windows-msvc",
    "i686-pc-windows-msvc", "arm64-apple-macos11", "wasm32" } do
    compilers[#compilers + 1] = "clang-19 -ffreestanding --target=" .. target
  end
  for _, compiler in ipairs(compilers) do
    folder:sh(compiler .. strict .. " -std=c99 -c use.c ids/assets_0.c")
    folder:sh(compiler .. strict .. " -x c++ -std=c++11 -c use.c ids/assets_0.c")
  end
end)

check.test("an asset may be named after anything in windows.h", function()
  local taken = shell.must("echo '#include <windows.h>' | " .. mingw
    .. " -E -dD - | grep -oE '\\bFILE_[A-Z0-9_]*[A-Z0-9]\\b' | sort -u")
  local assets = {}
  for name in taken:gmatch "FILE_(%S+)" do assets[name:lower():gsub("_(%w+)$", ".%1")] = "" end
  assert(assets["end"] and assets["read.data"] and assets["name.info"])
  local folder, symbol = project(assets), "FILE_END_" .. game.guid "end":sub(1, 8):upper()
  local use = "const AssetID *id = &" .. symbol .. "; char kept[FILE_END == 2 ? 1 : -1];\n"
  folder:write {
    ["before.c"] = '#include <windows.h>\n#include "assets.h"\n#include "kea.h"\n' .. use,
    ["after.c"] = '#include "kea.h"\n#include "assets.h"\n#include <windows.h>\n' .. use,
  }
  folder:sh(mingw .. strict .. " -fsyntax-only before.c after.c")
  game.link(folder, { "FILE_END", "WEAK_FILE_BEGIN" })
  check.equal(game.shipped(folder, "s", "--exe", "game", "--map", "game.map"), { "end" })
end)

check.test("a weak ID for a strong one is an error in C, with no flag", function()
  local folder = project { ["a.txt"] = "" }:write { ["use.c"] = [[
#include "assets.h"
void load(const AssetID *id);
void use(void) { load(&WEAK_FILE_A_TXT); }
]] }
  for _, compiler in ipairs { "gcc", "clang-19", mingw } do
    local command = compiler .. " -Iids -fsyntax-only use.c"
    check.contains(shell.expect(1, shell.run(command, { dir = folder.path })).err, "incompatible")
    folder:sh(command .. " -DKEA_LENIENT_POINTERS")
  end
end)

check.test("each top folder has a header, which goes when the folder does", function()
  local folder = project { ["My Art/a"] = "", ["tags/b"] = "", ["c"] = "" }
  check.equal(folder:json("ids", "-o", "ids"), {
    headers = { "ids/assets.h", "ids/assets-top.h", "ids/assets_my_art.h", "ids/assets_tags.h",
      "ids/assets-tags.h" },
    sources = { "ids/assets_0.c" },
  })
  check.contains(folder:read "ids/assets_my_art.h", " FILE_MY_ART_A;", " WEAK_FILE_MY_ART_A;")
  check.lacks(folder:read "ids/assets_my_art.h", "FILE_TAGS_B", "FILE_C", "TAG_K_V")
  check.contains(folder:read "ids/assets-tags.h", "TAG_K_V", "TAGKEY_K", "ASSETTYPE_SOUND")
  folder:sh "rm -r assets/tags assets/c"
  folder:ok("ids", "-o", "ids")
  assert(not folder:has "ids/assets_tags.h" and not folder:has "ids/assets-top.h")
end)
