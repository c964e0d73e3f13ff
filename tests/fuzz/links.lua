-- One small program, linked by every linker: seeds for the maps and the executables.
local game = require "support.game"

local links = {}

local function clang(target) return "clang-19 -ffreestanding --target=" .. target end
local function elf(linker, flags)
  return linker .. " -e main --gc-sections -Map=map -o out " .. flags
end
local SMALL = "-z max-page-size=16 -z norelro -z noseparate-code"
local LLD_LINK = "lld-link-19 /entry:main /subsystem:console /opt:ref /brepro /out:out "
local MINGW = "-w64-mingw32-ld --gc-sections --no-insert-timestamp -Map=map -o out "
local APPLE = "ld64.lld-19 -platform_version macos 12 12 -dead_strip -map map -o out -arch "
local WASM = "wasm-ld-19 --no-entry --export=main -Map=map -o out"
local X64, X86 = clang "x86_64-pc-windows-msvc", clang "i686-pc-windows-msvc"

-- A compiler and a linker each.
local TOOLS = {
  { "gcc -g -fdebug-prefix-map=$PWD=.", elf("ld.bfd", "--cref --emit-relocs " .. SMALL) },
  { "gcc -fPIC", elf("ld.bfd", "-shared -rpath '$ORIGIN' -lm " .. SMALL) },
  { "gcc", elf("ld.gold", "-n") },
  { "gcc", elf("mold", "-pie --no-fork " .. SMALL) },
  { clang "aarch64-linux-gnu", elf("ld.lld-19", "-pie --emit-relocs " .. SMALL) },
  { clang "powerpc-linux-gnu", elf("ld.lld-19", SMALL) },
  { "x86_64-w64-mingw32-gcc -Dmain=start", "x86_64" .. MINGW .. "-e start" },
  { "x86_64-w64-mingw32-gcc -Dmain=start -m32", "i686" .. MINGW .. "-e _start" },
  { X64, LLD_LINK .. "/map:map /dll /export:FILE_A_TXT,DATA" },
  { X86, LLD_LINK .. "/map:map" },
  { X64, LLD_LINK .. "/lldmap:map" },
  { clang "arm64-apple-macos12", APPLE .. "arm64 -dylib -fixup_chains", slice = "arm64" },
  { clang "x86_64-apple-macos12", APPLE .. "x86_64 -rpath @loader_path -undefined dynamic_lookup",
    slice = "x86_64" },
  { clang "wasm32", WASM },
  { clang "wasm32 -matomics -mbulk-memory", WASM .. " --shared-memory" },
}

-- Returns what each link wrote to the file `name`, and the folder.
local function link_all(name)
  local folder = game.new({ ["a.txt"] = "a", ["b.txt"] = "b", ["dead.txt"] = "c" }, "")
  folder:ok("ids", "-o", ".")
  folder:write { ["main.c"] = [[
    #include "assets.h"
    const void *volatile use;
    const AssetID *table[] = {&FILE_B_TXT};
    void load(void) { use = &FILE_A_TXT; use = &WEAK_FILE_DEAD_TXT; }
    int main(void) { load(); use = table; return 0; }
  ]] }
  local list = {}
  for index, tools in ipairs(TOOLS) do
    folder:sh(("%s -ffunction-sections -fdata-sections -c main.c assets_0.c && %s main.o \z
      assets_0.o && cp out %s"):format(tools[1], tools[2], tools.slice or "last"))
    list[index] = folder:read(name)
  end
  return list, folder
end

function links.maps()
  local list = link_all "map"
  list[#list + 1] = "\xff\xfe" .. list[5]:gsub("\n", "\r\n"):gsub(".", "%0\0")
  return list
end

function links.executables()
  local list, folder = link_all "out"
  folder:sh "llvm-lipo-19 -create arm64 x86_64 -output universal"
  list[#list + 1] = folder:read "universal"
  return list
end

return links
