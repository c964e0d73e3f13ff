local check = require "support.check"
local game = require "support.small_game"
local shell = require "support.shell"

local function need(...)
  for _, program in ipairs { ... } do
    if shell.run("command -v " .. program).status ~= 0 then check.skip("no " .. program) end
  end
end

local function new(fields, files)
  return game.new(('game { sources = "src/*", cflags = "-O0" }\nsku "s" { %s }'):format(fields),
    files)
end

check.test("MinGW's .exe needs no zlib1.dll, and dead functions ship nothing", function()
  need "x86_64-w64-mingw32-g++"
  -- The name of the script does not tell the target.
  local folder = new('cc = "./gcc", cflags = var("level", "-Og")', {
    gcc = '#!/bin/sh\nexec x86_64-w64-mingw32-gcc "$@"\n',
    ["g++"] = '#!/bin/sh\nexec x86_64-w64-mingw32-g++ "$@"\n',
    ["src/more.cpp"] = "int *needs_the_library = new int;\n" })
  folder:sh "chmod +x gcc g++"
  local out, log = folder:ok "build"
  check.contains(out, "build/s/g.exe")
  check.lacks(log, "warning")
  check.lacks(folder:read "build/s/g.exe", "zlib1.dll")
  check.equal(folder:lines("ls", "build/s/g.kea"), { "a.txt" })
  check.contains(select(2, folder:ok("-D", "level=-O0", "build")), "warning")
  check.equal(folder:lines("ls", "build/s/g.kea"), { "a.txt", "unused.txt" })
end)

check.test("an AArch64 build runs, and its copy has the relocations", function()
  need("aarch64-linux-gnu-gcc", "qemu-aarch64")
  local folder = new 'cc = "aarch64-linux-gnu-gcc", compression = "none", ldflags = "-static"'
  folder:ok "build"
  check.equal(folder:sh "qemu-aarch64 build/s/g build/s/g.kea", "alpha")
  check.contains(folder:sh "readelf -SW build/s/g.debug", ".rela.text")
  check.lacks(folder:sh "readelf -SW build/s/g", ".rela.text")
end)

check.test("a target without zlib is told to do without compression", function()
  local folder = new('cflags = "-Ibare"', { ["bare/zlib.h"] = "#error no zlib\n" })
  check.contains(folder:fails "build", "needs zlib", 'compression = "none"', "KEA_NO_ZLIB")
  folder:write { ["src/main.c"] = "#error broken\n" }:sh "rm bare/zlib.h"
  check.lacks(folder:fails "build", "needs zlib")
end)

-- These systems' own headers and libraries are not here, so the game brings what the runtime uses.
local LIBC = [[
#include <stddef.h>
typedef struct FILE FILE;
enum { SEEK_SET, SEEK_END = 2 };
void *malloc(size_t), *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);
void *memmove(void *, const void *, size_t), *memchr(const void *, int, size_t), free(void *);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *);
int fseek(FILE *, long, int), fclose(FILE *);
size_t strlen(const char *), fread(void *, size_t, size_t, FILE *);
FILE *fopen(const char *, const char *);
long ftell(FILE *);
]]
local BARE_GAME = {
  ["libc/string.h"] = "#pragma once\n" .. LIBC,
  ["libc/stdlib.h"] = "#include <string.h>\n", ["libc/stdio.h"] = "#include <string.h>\n",
  ["src/main.c"] = [[
    #include "assets.h"
    const AssetID *unused(void) { return &FILE_UNUSED_TXT; }
    const AssetID *volatile used;
    int main(void) { used = &FILE_A_TXT; return 0; }]],
}

for _, target in ipairs {
  { "x86_64-pc-windows-msvc", "g.exe", "/opt:ref", '"-Wl,/entry:main,/force:unresolved"' },
  { "arm64-apple-macos12", "g", "-dead_strip", '"-Wl,-undefined,dynamic_lookup"' },
  { "wasm32", "g.wasm", "--gc-sections", '"-Wl,--no-entry,--export=main"' },
} do
  local triple, program, stripping, ldflags = table.unpack(target)
  check.test("clang builds for " .. triple, function()
    need("clang-19", "lld-19")
    local folder = new(([[cc = "clang-19", compression = "none", ldflags = { "-nostdlib", %s },
      cflags = { "--target=%s", "-ffreestanding", "-Ilibc", "-DKEA_NO_MMAP" }]])
      :format(ldflags, triple), BARE_GAME)
    check.contains(folder:ok("flags", "s", "--ldflags"), stripping)
    check.equal(folder:json("build")[1].executable, "build/s/" .. program)
    check.equal(folder:lines("ls", "build/s/g.kea"), { "a.txt" })
  end)
end

check.test("a compiler that does not name its target is refused", function()
  check.contains(new 'cc = "false"':fails("flags", "s", "--cflags"), "'false'", "-dumpmachine")
end)
