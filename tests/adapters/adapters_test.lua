-- share/adapters, called from C++ and linked with the real libraries.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local folder = Folder.new {
  ["keapack.lua"] = [[project { name = "g" }
    sku "s" { code = false, keep = "**", compression = "zstd" }
    sku "split" { inherits = "s", compression = "none", split = { size = 950000 } }]],
  ["assets/sub/a.txt"] = "packed", ["assets/sub/b c.txt"] = "unchanged", ["assets/empty"] = "",
  ["assets/sub/Deep/é.txt"] = ("é"):rep(9000), ["assets/sub.txt"] = "beside",
  ["mods/sub/a.txt"] = "modded",
}
folder:sh "seq 150000 > assets/numbers.txt"
folder:ok("pack", "s", "-o", "g.kea")

local function build(adapter, package, library)
  if shell.run { "pkg-config", "--exists", package }.status ~= 0 then
    check.skip(package .. " is not installed")
  end
  local flags = ' -Wall -Wextra -Wpedantic -Werror -I"$ROOT/runtime" -I"$ROOT/share/adapters" '
  local source = '"$ROOT/share/adapters/kea_$NAME.c"'
  folder:sh("g++ -fsyntax-only -xc++" .. flags .. source
    .. " && gcc -fsanitize=address,undefined" .. flags .. source
    .. ' "$ROOT/tests/adapters/$NAME.cpp" "$KEA" -o $NAME -lstdc++ -lgcov -lz -lzstd ' .. library,
    { ROOT = shell.root, NAME = adapter, KEA = shell.libkea })
end

check.test("through PhysicsFS a pack equals its folder, and a folder ahead of it wins", function()
  build("physfs", "physfs", "-lphysfs")
  local same, modded = "6 files\n", "modded\nunchanged\n"
  check.equal(folder:sh "./physfs assets g.kea mods", same:rep(3) .. modded)
  folder:ok("pack", "split", "-o", "split.kea")
  check.equal(folder:sh "./physfs assets split.kea mods", same .. "corrupted\n" .. same .. modded)
  check.equal(folder:sh "head -c 900 g.kea > cut.kea && ./physfs assets cut.kea mods",
    ("corrupted\n"):rep(2))
end)

check.test("an asset of many blocks seeks and reads as SDL's own stream does", function()
  build("sdl", "sdl2", "-lSDL2")
  check.equal(folder:sh "./sdl g.kea assets/numbers.txt",
    "this is not a KEA pack\nthe pack has no such asset\n")
end)
