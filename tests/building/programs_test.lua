-- Programs and packs of different SKUs must not be mixed up, and no program may be forgotten.
local check = require "support.check"
local game = require "support.small_game"

local SKUS = [[game { sources = "src/*.c" }
  sku "master" {}
  sku "demo" { defines = { "WHICH=FILE_B_TXT", "DEMO" } }
  sku "press" { defines = { "DEMO=0", "DEMO=1", "WHICH=FILE_B_TXT" } }
  sku "both" { programs = { "g", "tool" } }]]
local MAIN = [[#include "assets.h"
  const AssetID *volatile used;
  void start(void) { used = &FILE_A_TXT; }]]

local folder = game.new(SKUS, { ["start.c"] = MAIN })
folder:ok("build", "master", "demo")

check.test("a program serves the SKUs that have its defines, and no other", function()
  check.contains(folder:fails("pack", "master", "--exe", "build/demo/g"), "other defines", "master")
  check.contains(folder:fails("pack", "demo", "--exe", "build/master/g"), "other defines")
  check.contains(folder:fails("pack", "demo", "--exe", "build/demo/g", "--exe", "build/master/g"),
    "build/master/g", "other defines")
  folder:ok("pack", "press", "--exe", "build/demo/g")
  check.equal(folder:lines("ls", "build/press/g.kea"), { "b.txt" })
  folder:ok("verify", "build/press/g.kea", "--exe", "build/demo/g")
  check.contains(folder:fails("verify", "build/master/g.kea", "--exe", "build/demo/g"),
    "other defines")
end)

check.test("the stamp survives each linker and LTO, and a program may lack one", function()
  local link = "%s -O2 -nostdlib -Ibuild/_ids start.c build/_ids/assets_0.c -o out.exe %s"
  local flags = folder:lines("flags", "demo", "--cflags")[1]
  for _, compiler in ipairs {
    "gcc -flto -Wl,--gc-sections,-e,start",
    "gcc -fuse-ld=gold -Wl,--gc-sections,-e,start",
    "gcc -fuse-ld=mold -Wl,--gc-sections,-e,start",
    "clang-19 -flto -fuse-ld=lld -Wl,--gc-sections,-e,start",
    "x86_64-w64-mingw32-gcc -Wl,--gc-sections,-e,start",
    "clang-19 --target=x86_64-pc-windows-msvc -ffreestanding -fuse-ld=lld \z
      -Wl,/entry:start,/subsystem:console,/opt:ref",
    "clang-19 --target=arm64-apple-macos11 -ffreestanding -fuse-ld=lld -Wl,-dead_strip,-e,_start",
    "clang-19 --target=wasm32 -ffreestanding -Wl,--entry=start",
  } do
    folder:sh(link:format(compiler, flags))
    check.contains(folder:fails("pack", "master", "--exe", "out.exe"), "other defines")
    folder:ok("pack", "press", "--exe", "out.exe")
  end
  folder:sh(link:format("gcc", "-ffunction-sections -fdata-sections -Wl,--gc-sections,-e,start"))
  folder:ok("pack", "demo", "--exe", "out.exe", "-o", "any.kea")
  folder:ok("verify", "build/master/g.kea", "--exe", "out.exe")
end)

check.test("a trusted map has the stamp too, or gets a warning", function()
  local flags = folder:lines("flags", "demo", "--cflags")[1]
  local function link(compiler)
    folder:sh(compiler .. " -O2 -Wall -Werror -nostdlib -Ibuild/_ids start.c \z
      build/_ids/assets_0.c -o out " .. flags)
  end
  local given = { "--trust-map", "--map", "out.map", "-o", "out.kea", "--strict" }
  for _, compiler in ipairs {
    "gcc -Wl,--gc-sections,-e,start,-Map=out.map",
    "clang-19 -fuse-ld=lld -Wl,--gc-sections,-e,start,-Map=out.map",
    "clang-19 --target=arm64-apple-macos11 -ffreestanding -fuse-ld=lld \z
      -Wl,-dead_strip,-e,_start,-map,out.map",
    "clang-19 --target=wasm32 -ffreestanding -Wl,--entry=start,-Map=out.map",
  } do
    link(compiler)
    check.contains(folder:fails("pack", "master", table.unpack(given)), "out.map", "compiled with")
    folder:ok("pack", "press", table.unpack(given))
  end
  link "x86_64-w64-mingw32-gcc -Wl,--gc-sections,-e,start,-Map=out.map"
  check.contains(folder:fails("pack", "master", table.unpack(given)), "this map has no stamp")
end)

check.test("a patch's stamp replaces that of its base", function()
  folder:ok("pack", "demo", "--exe", "build/demo/g", "--base", "build/master/g.kea", "-o", "p.kea")
  folder:ok("verify", "build/master/g.kea", "p.kea", "--exe", "build/demo/g")
  check.contains(folder:fails("verify", "build/master/g.kea", "p.kea", "--exe", "build/master/g"),
    "other defines")
end)

check.test("each of a SKU's programs must be given", function()
  folder:sh "cp build/master/g Tool.exe && cp Tool.exe tools && cp build/master/g.map tool.map"
  local given = { "pack", "both", "--exe", "build/master/g", "--exe", "tools" }
  check.contains(folder:fails(table.unpack(given)), "'tool'", "was not given")
  given[#given] = "Tool.exe"
  folder:ok(table.unpack(given))
  check.contains(folder:fails("pack", "both", "--trust-map", "--map", "tool.map"), "'g'")
  folder:ok("pack", "both", "--trust-map", "--map", "tool.map", "--map", "build/master/g.map")
end)
