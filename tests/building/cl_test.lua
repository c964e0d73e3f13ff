-- Microsoft's options, through clang-cl and lld-link. MinGW's files stand in for the SDK.
local check = require "support.check"
local game = require "support.small_game"
local shell = require "support.shell"

local SKU = [[
local mingw = "/usr/x86_64-w64-mingw32"
game {
  sources = "src/*", cc = "clang-19 --driver-mode=cl",
  cflags = { "/Od", "/Zl", "/GS-", "/Gs100000", "/WX", "/std:c11", "/std:c++17",
             "/clang:-fgnuc-version=12", "/imsvc", mingw .. "/include" },
  ldflags = { "/ENTRY:start", "/SUBSYSTEM:CONSOLE", "/LIBPATH:" .. mingw .. "/lib", "/LIBPATH:." },
  libs = { "libmsvcrt.a", "libkernel32.a", "extra" },
}
sku "s" { defines = { 'SAY="a \\"b\\" \\\\"', var("more", "MORE") } }]]

local MAIN = [[
#include "assets.h"
#include "kea.h"
#include "which.h"
_Static_assert(sizeof SAY == 8, "");
int extra(void), _fltused;
const AssetID *unused(void) { return &FILE_UNUSED_TXT; }
int start(void)
{
    kea_pack *pack;
    kea_asset asset;
    return kea_open("build/s/g.kea", 0, &pack) || kea_get(pack, &WHICH, &asset) || extra();
}]]

local function make_library(folder, body)
  folder:write { ["extra.c"] = body }:sh "clang-19 --driver-mode=cl /c /Zl extra.c && \z
    llvm-lib-19 extra.obj /out:extra.lib"
end

local function packed(folder) return folder:lines("ls", "build/s/g.kea") end

check.test("clang-cl builds C and C++, and redoes only what has changed", function()
  if not shell.exists "/usr/x86_64-w64-mingw32/lib/libmsvcrt.a" then check.skip "no MinGW" end
  local folder = game.new(SKU, { ["src/main.c"] = MAIN,
    ["src/which.h"] = "#define WHICH FILE_A_TXT",
    ["src/caf\u{e9} $1.cpp"] = "static_assert(_MSVC_LANG == 201703L);\n" })
  make_library(folder, "int extra(void) { return 0; }")
  local out, log = folder:ok "build"
  check.contains(out, "build/s/g.exe")
  check.lacks(log, "warning", "including file")
  check.equal(packed(folder), { "a.txt" })
  check.contains(folder:read "build/s/g.map", "Publics by Value")
  check.lacks(select(2, folder:ok "build"), "compile", "link")

  folder:write { ["src/which.h"] = "#define WHICH FILE_B_TXT" }
  check.lacks(select(2, folder:ok "build"), ".cpp")
  check.equal(packed(folder), { "b.txt" })
  folder:write { ["src/main.c"] = MAIN:gsub("&WHICH", "&FILE_A_TXT") }
  folder:sh "touch -d 2001-01-01 src/main.c"
  folder:ok "build"
  check.equal(packed(folder), { "a.txt" })

  make_library(folder, "int renamed;")
  check.contains(folder:fails "build", "undefined symbol")
  check.equal({ folder:has "build/s/g.exe", folder:has "build/s/g.map" }, { false, false })
  make_library(folder, "int extra(void) { return 0; }")
  folder:ok("-D", "more=LONG=" .. ("1"):rep(9000), "build")
  check.lacks(folder:read "build/build.ninja", "-DLONG")
end)

check.test("`flags` spells them for cl", function()
  local lists = game.new('sku "s" { cc = "clang-19 --driver-mode=cl" }'):json("flags", "s")
  check.equal({ table.unpack(lists.cflags, 2) }, { "/Gy", "/Gw" })
  check.equal(lists.ldflags, { "/OPT:REF", "/INCREMENTAL:NO" })
end)
