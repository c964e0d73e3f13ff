-- The CMake package as a studio uses it. install_test.lua has the single program.
local check = require "support.check"
local cmake = require "support.cmake"
local Folder = require "support.folder"
local game = require "support.small_game"
local shell = require "support.shell"

local GAME = { "effect.txt", "icon.txt", "title.txt" }
local EDITOR = { "map.txt", "registry.txt", "tool.txt", "virtual.txt" }
local PLAYED = "title same-guid effect a b;c $<d>"

local built
local function studio()
  if not built then
    local folder = Folder.copy "tests/building/studio"
    cmake.configure(folder, "-B build -G Ninja")
    folder:sh "ninja -C build"
    built = folder
  end
  return built
end

check.test("programs share a static engine, and each pack holds what its program uses", function()
  local folder = studio()
  check.equal(folder:lines("ls", "build/demo.kea"), GAME)
  check.equal(folder:lines("ls", "build/editor.kea"), EDITOR)
  check.equal(folder:sh "build/demo build/demo.kea build/libplugin.so", PLAYED)
  check.equal(folder:sh "build/unit_tests && build/editor build/editor.kea", "tool ")
  check.equal(folder:has "build/unit_tests.kea", false)
end)

check.test("why, audit and report find the game's state, and -B the editor's", function()
  local folder = studio()
  check.contains(folder:ok("why", "demo", "effect.txt"), "FILE_EFFECT_TXT")
  check.contains(select(2, folder:ok("audit")), "build/demo.kea")
  check.contains(select(2, folder:ok("report")), "build/demo.kea")
  check.contains(folder:ok("-B", "build/keapack-state-editor", "why", "demo", "tool.txt"),
    "FILE_TOOL_TXT")
end)

check.test("linked IDs are stamped, and a new asset recompiles only their definitions", function()
  local folder = studio()
  check.contains(folder:fails("-B", "other", "pack", "full", "--exe", "build/editor"),
    "other defines")
  local log = folder:write { ["assets/new.txt"] = "new" }:sh "ninja -C build"
  check.contains(log, "Building C object CMakeFiles/ids.dir")
  check.lacks(log, "Building CXX")
end)

check.test("a plug-in that uses a removed asset is refused, though g++ links it", function()
  local folder = studio()
  folder:sh "mv assets/effect.txt ."
  check.contains(cmake.fails(folder, "ninja -C build"), "FILE_EFFECT_TXT", "left undefined")
  folder:sh "mv effect.txt assets"
end)

check.test("a library that exports everything is warned of, also from within a plug-in", function()
  local folder = studio()
  local lists = folder:read "CMakeLists.txt"
  for _, target in ipairs { "plugin", "engine" } do
    folder:write { ["CMakeLists.txt"] =
      lists .. ("set_property(TARGET %s PROPERTY CXX_VISIBILITY_PRESET default)"):format(target) }
    check.contains(cmake.fails(folder, "ninja -C build demo_pack"), "libplugin.so",
      "every global symbol is exported")
  end
  folder:write { ["CMakeLists.txt"] = lists }
end)

check.test("a forgotten plug-in is warned of, and two packs cannot be one file", function()
  local folder = studio()
  local lists = folder:read "CMakeLists.txt"
  check.lacks(folder:sh "cmake build 2>&1", "part of no pack")
  folder:write { ["mod.c"] = "int mod;", ["CMakeLists.txt"] = lists .. [[
add_library(mod MODULE mod.c)
target_link_libraries(mod PRIVATE engine)
keapack_add_pack(unit_tests IDS ids OUTPUT sub/../editor.kea)]] }
  check.contains(cmake.fails(folder, "ninja -C build unit_tests_pack"),
    "the plug-in 'mod' links the IDs", "'unit_tests' and 'editor' would both write")
  check.equal(folder:lines("ls", "build/editor.kea"), EDITOR)
  folder:write { ["CMakeLists.txt"] = lists }
end)

check.test("wrong use of the linkable targets is explained", function()
  local folder = studio()
  local lists = folder:read "CMakeLists.txt"
  for line, message in pairs {
    ["keapack_add_pack(unit_tests IDS kea)"] = "'kea' is not a target of keapack_add_ids",
    ["keapack_add_pack(unit_tests IDS ids SHARDS 2)"] = "give SHARDS to keapack_add_ids",
    ["keapack_add_ids(full SKU full)\nkeapack_add_pack(unit_tests IDS full)"] =
      "'engine' is already part of another SKU's build",
  } do
    check.contains(cmake.fails(folder:write { ["CMakeLists.txt"] = lists .. line }, "cmake build"),
      message)
  end
end)

check.test("with clang and a shared engine, each configuration has its own state", function()
  local folder = Folder.copy "tests/building/studio"
  cmake.configure(folder, "-B out -G 'Ninja Multi-Config' -DBUILD_SHARED_LIBS=ON",
    "CC=clang-19 CXX=clang++-19")
  folder:sh "cmake --build out --config Debug && out/Debug/unit_tests"
  check.equal(folder:sh "cd out/Debug && ./demo demo.kea ./libplugin.so", PLAYED)
  check.equal(folder:lines("ls", "out/Debug/demo.kea"), GAME)
  check.contains(select(2, folder:ok("-B", "out/keapack-state-Debug", "audit")),
    "out/Debug/demo.kea")
  check.contains(folder:fails("-B", "out/keapack-state-Release", "audit"), "not been packed")

  -- The last pack is the one that counts, whoever made it.
  check.contains(select(2, folder:ok("audit")), "out/Debug/demo.kea")
  folder:ok("pack", "demo", "--exe", "out/Debug/editor", "--exe", "out/engine/Debug/libengine.so")
  check.contains(select(2, folder:ok("audit")), "build/demo/studio.kea")
end)

check.test("MinGW ships no dead assets, and two packs share one of their MODULES", function()
  local folder = game.new('sku "s" { compression = "none" }', {
    ["src/main.c"] = "const void *used(void);\nint main(void) { return *(const char *)used(); }",
    ["src/engine.c"] = '#include "assets.h"\nconst void *used(void) { return &FILE_A_TXT; }\n'
      .. "const void *dead(void) { return &FILE_B_TXT; }",
    ["src/dll.c"] = '__declspec(dllexport) const void *used(void);\n#include "engine.c"',
    ["CMakeLists.txt"] = cmake.project("C", [[
add_library(engine src/engine.c)
target_compile_options(engine PRIVATE -O1)
foreach(name g editor)
  add_executable(${name} src/main.c)
  target_link_libraries(${name} engine)
  keapack_add_pack(${name} SKU s MODULES engine COMPRESSION none)
endforeach()
target_compile_options(g PRIVATE -O1)

keapack_add_ids(ids SKU s STRICT)
add_library(dll SHARED src/dll.c)
add_executable(launcher src/main.c)
target_compile_options(dll PRIVATE -O1)
set_property(TARGET dll PROPERTY C_VISIBILITY_PRESET hidden)
target_link_libraries(dll PRIVATE ids)
target_link_libraries(launcher dll)
keapack_add_pack(launcher IDS ids MODULES dll)]]) })
  cmake.configure(folder,
    "-B out -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc")
  check.lacks(folder:sh "ninja -C out g_pack launcher_pack 2>&1", "wasteful")
  check.equal(folder:lines("ls", "out/g.kea"), { "a.txt" })
  check.equal(folder:lines("ls", "out/launcher.kea"), { "a.txt" })
  check.contains(folder:sh "ninja -C out editor_pack 2>&1", "wasteful", "-O1 or more")

  -- Nothing in a Windows program says where its DLLs are.
  folder:write { ["CMakeLists.txt"] = folder:read("CMakeLists.txt"):gsub(" MODULES dll", "")
    .. "\nset_property(TARGET dll PROPERTY RUNTIME_OUTPUT_DIRECTORY far/away)" }
  folder:sh "rm out/libdll.dll"
  check.contains(cmake.fails(folder, "ninja -C out launcher_pack"), "needs the shared library",
    "far/away/libdll.dll", "after MODULES")
end)

-- Microsoft's headers cannot be had here, so this program has the IDs and no runtime.
check.test("clang-cl and lld-link strip the linked IDs", function()
  local folder = game.new('sku "s" { defines = "WHICH=FILE_B_TXT" }', {
    ["src/main.c"] = '#include "assets.h"\nconst void *dead(void) { return &FILE_A_TXT; }\n'
      .. "const void *start(void) { return &WHICH; }",
    ["CMakeLists.txt"] = cmake.project("C", [[
keapack_add_ids(ids SKU s STRICT)
add_executable(g src/main.c)
target_link_libraries(g ids)
target_link_options(g PRIVATE /entry:start /nodefaultlib /manifest:no)
keapack_add_pack(g IDS ids)]]) })
  folder:sh "ln -s /usr/lib/llvm-19/bin/clang clang-cl"
  cmake.configure(folder, "-B out -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_FLAGS=/GS-"
    .. " -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_C_STANDARD_LIBRARIES="
    .. " -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_C_COMPILER="
    .. shell.quote(folder.path .. "/clang-cl"), "PATH=/usr/lib/llvm-19/bin:$PATH")
  folder:sh "ninja -C out"
  check.equal(folder:lines("ls", "out/g.kea"), { "b.txt" })
end)
