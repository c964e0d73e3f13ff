-- scripts/install, and other build systems against what it installs. They share one install.
local check = require "support.check"
local cmake_project = require "support.cmake".project
local Folder = require "support.folder"
local game = require "support.small_game"
local new_assets = require "support.new_assets"
local shell = require "support.shell"

local home
local function installed()
  if home then return home end
  -- A copy has a build folder of its own, so this disturbs no other test.
  local checkout, folder = Folder.new(), Folder.new()
  checkout:sh(("tar -C %s --format=posix -c base cmake deps docs lua mapparse packager runtime"
    .. " scripts share build.ninja.in README.md LICENSE tests/not-on-windows.txt | tar -x")
    :format(shell.quote(shell.root)))
  -- For speed, it starts from this checkout's release build if that is current, or else uses -O0.
  local pending = shell.run("ninja -n -f build/build.ninja release", { dir = shell.root }).out
  if pending:find "no work to do" then
    checkout:sh(("mkdir build && cd %s/build && cp -a release generated .ninja_log .ninja_deps %s")
      :format(shell.quote(shell.root), shell.quote(checkout.path .. "/build")))
  else
    checkout:sh "sed -i 's/^release = .*/release = -O0 -fPIC/' build.ninja.in"
  end
  folder:sh { checkout.path .. "/scripts/install", "my tools" }
  checkout:sh({ "scripts/install", "/opt/kea" }, { DESTDIR = folder.path .. "/stage" })
  shell.must { "rm", "-r", checkout.path }
  home = folder
  return home
end

local function environment(prefix)
  prefix = installed().path .. "/" .. (prefix or "my tools")
  return { PATH = prefix .. "/bin:/usr/bin:/bin", PKG_CONFIG_PATH = prefix .. "/lib/pkgconfig" }
end

local function fails(folder, command)
  local result = shell.run(command, { dir = folder.path, env = environment() })
  assert(result.status ~= 0, command .. " should fail")
  return ((result.out .. result.err):gsub("%s+", " "))
end

-- Make and Ninja keep logs and lists of headers for themselves.
local function rewrites_nothing(folder, build)
  local list = "find . -type f ! -name '.ninja_*' ! -name 'compiler_depend.*'"
    .. " -printf '%p %i %T@\\n' | sort"
  local before = folder:sh(list)
  folder:sh(build, environment())
  check.equal(folder:sh(list), before)
end

check.test("what is installed works once the checkout is gone", function()
  check.equal(installed():sh "cd stage/opt/kea && LC_ALL=C ls */*.[ah] bin/* share/keapack/*.?",
    "bin/keapack\ninclude/kea.h\nlib/libkea-libdeflate.a\nlib/libkea.a\n\z
    share/keapack/kea.c\nshare/keapack/kea.h\n")
  check.equal(home:sh "LC_ALL=C ls stage/opt/kea/share/keapack/adapters",
    "kea_physfs.c\nkea_physfs.h\nkea_sdl.c\nkea_sdl.h\n")
  check.contains(home:read "stage/opt/kea/lib/pkgconfig/kea.pc", "prefix=/opt/kea\n")

  local folder, env = game.new(), environment()
  folder:sh("keapack init && keapack build && keapack ids -o ids", env)
  folder:sh('eval "cc -Iids src/main.c ids/assets_0.c $(pkg-config --cflags --libs kea)"', env)
  check.equal(folder:sh "./a.out build/master/*.kea", "alpha")
end)

-- `build` makes the demo SKU of the example in `folder`.
local function follows_every_change(folder, build)
  local function play()
    return folder:sh(build .. " >&2 && out/hello out/hello.kea", environment())
  end
  check.equal(play(), "Welcome to the demo.\n")
  check.equal(folder:lines("ls", "out/hello.kea"), { "text/demo.txt" })
  rewrites_nothing(folder, build)

  folder:write { ["assets/text/demo.txt"] = "Edited." }
  folder:sh "touch -d 2001-01-01 assets/text/demo.txt"
  check.equal(play(), "Edited.")

  folder:sh [[sed -i 's/"DEMO"/"OTHER"/' keapack.lua]]
  check.equal(play(), "Welcome to the full game.\n")

  folder:write { ["assets/new/one.txt"] = "New." }
  folder:sh "sed -i s/FILE_TEXT_FULL_TXT/FILE_NEW_ONE_TXT/ src/main.c"
  check.equal(play(), "New.")
  check.equal(folder:lines("ls", "out/hello.kea"), { "new/one.txt" })

  folder:sh "rm assets/text/demo.txt"
  check.equal(play(), "New.")
  rewrites_nothing(folder, build)

  local pack, main = folder:read "out/hello.kea", folder:read "src/main.c"
  folder:write { ["src/main.c"] = "int absent(void); int main(void) { return absent(); }",
                 ["assets/new/one.txt"] = "Newer." }
  check.contains(fails(folder, build), "absent")
  check.equal(folder:read "out/hello.kea", pack)
  folder:write { ["src/main.c"] = main }
  check.equal(play(), "Newer.")

  folder:sh "rm assets/new/one.txt"
  check.contains(fails(folder, build), "FILE_NEW_ONE_TXT")
end

local function with_spaces(folder)
  local outer = Folder.new()
  outer:sh { "mv", folder.path, "my game" }
  folder.path = outer.path .. "/my game"
  return folder
end

for _, generator in ipairs { "Ninja", "Unix Makefiles" } do
  check.test("the CMake example follows every change with " .. generator, function()
    local folder = with_spaces(Folder.copy "examples/cmake")
    folder:sh({ "cmake", "-B", "out", "-G", generator, "-DSKU=demo" }, environment())
    follows_every_change(folder, "cmake --build out")
  end)
end

check.test("the Make example follows every change", function()
  follows_every_change(with_spaces(Folder.copy "examples/make"), "make -j2 SKU=demo")
end)

check.test("the Meson recipe of the docs follows every change", function()
  local recipe = shell.read(shell.root .. "/docs/build-systems.md"):match "```meson.-\n(.-)```"
  local folder = with_spaces(Folder.copy "examples/make"):write { ["meson.build"] = recipe }
  folder:sh("meson setup out -Db_lto=true", environment())
  follows_every_change(folder, "ninja -C out")
end)

for generator, compiler in pairs { Ninja = "clang-19", ["Unix Makefiles"] = "gcc" } do
  check.test(("a new asset recompiles nothing with CMake, %s and %s's precompiled header")
    :format(generator, compiler), function()
    local folder = with_spaces(new_assets.game(compiler))
    folder:write { ["CMakeLists.txt"] = cmake_project("C", [[
add_executable(hello src/main.c src/other.c)
target_precompile_headers(hello PRIVATE src/common.h)
target_compile_options(hello PRIVATE -Werror)
keapack_add_pack(hello SKU master COMPRESSION none)]]) }
    folder:sh({ "cmake", "-B", "out", "-G", generator,
      "-DCMAKE_C_COMPILER=" .. folder.path .. "/cc" }, environment())
    new_assets.check(folder, "cmake --build out", "out/hello", environment())
  end)
end

check.test("a new asset recompiles nothing with Make and a precompiled header", function()
  local folder = new_assets.game "gcc"
  folder:write { Makefile = shell.read(shell.root .. "/examples/make/Makefile") }
  new_assets.check(folder, "make CC=./cc CFLAGS='-Werror -Winvalid-pch' PCH=src/common.h",
    "out/hello", environment())
end)

check.test("with STATE, CMake leaves the sources untouched", function()
  local folder, outside = game.new 'sku "s" {}', Folder.new()
  folder:write { ["CMakeLists.txt"] = cmake_project("C",
    'add_executable(g src/main.c)\nkeapack_add_pack(g SKU s STATE "my $state: é")') }
  local list = "find . -printf '%p %T@\\n' | sort"
  local before = folder:sh(list)
  outside:sh({ "cmake", "-S", folder.path, "-G", "Ninja" }, environment())
  check.equal(outside:sh "ninja >&2 && ./g g.kea", "alpha")
  check.equal(outside:has "my $state: é/s/keapack.record", true)
  check.equal(folder:sh(list), before)
end)

check.test("a moved package packs a C++ game's modules under LTO", function()
  local folder = game.new('sku "s" { compression = "zstd", defines = require "lua.defines" }', {
    ["assets/c.txt"] = ("gamma"):rep(999), ["assets/d.txt"] = "delta",
    ["lua/defines.lua"] = [[return { 'TEXT="a b;c $<d> #e,\\\\ $f"', "TWICE(x)=x x" }]],
    ["CMakeLists.txt"] = cmake_project("CXX", [[
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_subdirectory(parts)
add_executable(g src/main.cpp)
keapack_add_pack(g SKU s MODULES shared static plugin COMPRESSION zstd SHARDS 2 OUTPUT data/g.kea)
target_link_libraries(g shared static)
install(FILES $<TARGET_GENEX_EVAL:g,$<TARGET_PROPERTY:g,KEAPACK_PACK>> TYPE BIN)]]),
    ["parts/CMakeLists.txt"] = "add_library(shared SHARED b.c)\nadd_library(static STATIC c.c)\n"
      .. "add_library(plugin MODULE d.c)",
    ["parts/b.c"] = '#include "assets.h"\nconst void *dead(void) { return &FILE_UNUSED_TXT; }\n'
      .. '__attribute__((visibility("default"))) const void *b(void) { return &FILE_B_TXT; }',
    ["parts/c.c"] = '#include "assets.h"\nconst AssetID *c(void) { return &FILE_C_TXT; }',
    ["parts/d.c"] = '#include "assets.h"\n'
      .. '__attribute__((visibility("default"))) const void *d(void) { return &FILE_D_TXT; }',
    ["src/main.cpp"] = [[
#include "kea.h"
#include <stdio.h>
extern "C" const AssetID *b(), *c();
int main()
{
    kea_pack *pack;
    kea_asset asset;
    char text[6] = "";
    return kea_open("out/data/g.kea", 0, &pack) || kea_get(pack, b(), &asset) ||
           kea_get(pack, c(), &asset) || kea_read(pack, &asset, 0, text, 5) ||
           !printf("%s" TWICE(" ") TEXT, text);
}]] })
  local env = environment "stage/opt/kea"
  folder:sh("cmake -B out -G Ninja -DKEAPACK_EXPLAIN=ON && ninja -C out", env)
  check.equal(folder:sh "out/g", "gamma  a b;c $<d> #e,\\ $f")
  check.equal(folder:lines("ls", "out/data/g.kea"), { "b.txt", "c.txt", "d.txt" })
  check.contains(folder:sh "readelf -S -W out/g", ".rela.text", ".debug_info")
  check.lacks(folder:read "out/g", "FILE_A_TXT")
  rewrites_nothing(folder, "ninja -C out")
  assert(folder:sh "cmake --install out --prefix shipped" and folder:has "shipped/bin/g.kea")

  folder:write { ["lua/defines.lua"] = [[return { 'TEXT="new"', "TWICE(x)=" }]] }
  check.contains(fails(folder, "ninja -C out"), "defines of SKU 's' have changed")
  check.equal(folder:sh "ninja -C out >&2 && out/g", "gammanew")

  folder:sh "sed -i 's/COMPRESSION zstd//' CMakeLists.txt"
  check.contains(fails(folder, "ninja -C out"), "Give keapack_add_pack COMPRESSION zstd")
end)

check.test("KEAPACK_EXPLAIN does not crash mold or gold", function()
  local folder = game.new('sku "s" { compression = "none" }', {
    ["src/spare.c"] = "int spare = 1;",
    ["CMakeLists.txt"] = cmake_project("C", [[
foreach(name mold gold)
  add_executable(${name} src/main.c src/spare.c)
endforeach()
target_link_options(gold PRIVATE -fuse-ld=gold)
keapack_add_pack(mold SKU s COMPRESSION none)
keapack_add_pack(gold SKU s COMPRESSION none)]]) })
  check.contains(folder:sh("LDFLAGS=-fuse-ld=mold cmake -B out -G Ninja -DKEAPACK_EXPLAIN=ON"
    .. " -DCMAKE_BUILD_TYPE=Debug 2>&1 && ninja -C out", environment()),
    "nothing for 'gold'", "nothing for 'mold'")
  check.equal(folder:sh "out/mold out/mold.kea && out/gold out/gold.kea", "alphaalpha")
end)

check.test("CMake cross-compiles the runtime, and explains wrong use", function()
  local folder = game.new 'sku "s" { compression = "none" }'
  local configure = "cmake -B out -G Ninja -DCMAKE_SYSTEM_NAME=Windows"
    .. " -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_C_FLAGS=-fno-asynchronous-unwind-tables"
  local function call(arguments)
    return folder:write { ["CMakeLists.txt"] =
      cmake_project("C", ("add_executable(g src/main.c)\nkeapack_add_pack(%s)"):format(arguments)) }
  end
  call "g SKU s COMPRESSION none":sh(configure .. " && ninja -C out", environment())
  check.equal(folder:read "out/g.exe":sub(1, 2), "MZ")
  check.equal(folder:lines("ls", "out/g.kea"), { "a.txt" })

  for arguments, message in pairs {
    ["g"] = "name a SKU", ["g SKU nope"] = "'nope'", ["h SKU s"] = "'h' is not a target",
    ["g SKU s MODULE x"] = "unknown arguments: MODULE", ["g SKU s MODULES g"] = "already part",
  } do
    check.contains(fails(call(arguments), configure), message)
  end
end)
