local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.small_game"

-- Runs `init` and `build`, and returns what the pack holds.
local function packed(folder)
  check.contains(folder:ok "init", "keapack build")
  local names = folder:lines("ls", folder:json("--strict", "build")[1].pack)
  table.sort(names)
  return names
end

check.test("code that uses IDs gets a pack of what it reaches", function()
  local folder = game.new(nil, {
    ["src/more/util.cpp"] = "#include <game/util.h>\n", ["include/game/util.h"] = "int util;\n",
    ["tests/test.c"] = "int main(void) { return 0; }\n", ["assets/shader.c"] = "#error",
  })
  check.equal(packed(folder), { "a.txt" })
  check.lacks(folder:read "keapack.lua", "ignore")
end)

check.test("code that uses none yet gets everything but editors' files", function()
  local folder = Folder.new {
    ["main.c"] = "int FILE_COUNT;\nint main(void) { return &FILE_COUNT == 0; }\n",
    ["game/Data/a.txt"] = "a", ["game/Data/art/b.PSD"] = "b", ["docs/assets/logo.png"] = "c",
  }
  check.equal(packed(folder), { "a.txt" })
  check.contains(folder:read "keapack.lua", '"*.c"', '"**.psd"', "code = false")
  check.lacks(folder:read "keapack.lua", "xcf")
end)

check.test("folders with no usual name keep their names", function()
  local folder = Folder.new { ["Café 2!/sfx/a.txt"] = "a", ['Café 2!/my "art"/b.txt'] = "b" }
  folder.path = folder.path .. "/Café 2!"
  check.equal(packed(folder), { 'my "art"/b.txt', "sfx/a.txt" })
  check.equal(folder:has "build/master/Caf-2.kea", true)
end)

check.test("an empty folder works, and nothing is ever overwritten", function()
  local folder = Folder.new()
  check.contains(folder:ok "init", "Put the game's files in assets/")
  check.contains(select(2, folder:ok "build"), "no asset")
  folder:write { ["keapack.lua"] = "-- mine" }
  check.contains(folder:fails "init", "already exists")
  check.equal(folder:read "keapack.lua", "-- mine")
end)

check.test("a folder of maps and models builds, dangling references and all", function()
  local folder = Folder.new {
    ["a.tmx"] = '<map tilewidth="1" version="1.0" orientation="orthogonal">\z
      <tileset source="sets/t.tsx"/><tileset source="../{out}*.tsx"/></map>',
    ["sets/t.tsx"] = '<tileset tilewidth="1"><image source="C:\\art\\t.png"/></tileset>',
    ["sets/m.obj"] = "mtllib m.mtl\nv 0 0 0\n", ["other/m.mtl"] = "newmtl m\n",
  }
  check.equal(packed(folder), { "a.tmx", "other/m.mtl", "sets/m.obj", "sets/t.tsx" })
  local lua = folder:read "keapack.lua"
  check.contains(lua, 'allow_missing = { "../{{}out}{*}.tsx", "C:/art/t.png", "m.mtl" }')
  check.lacks(lua, "import")
end)

check.test("search paths are guessed for shaders and scripts", function()
  local folder = Folder.new {
    ["assets/fx/a.frag"] = '#include <lib/light.inc>\n', ["assets/deep/noise.h"] = "",
    ["assets/inc/lib/light.inc"] = '#include "noise.h"\n',
    ["assets/code/main.lua"] = 'require "ai.walk" require "ui"',
    ["assets/code/ai/walk.lua"] = "", ["assets/code/ui/init.lua"] = "",
  }
  check.equal(#packed(folder), 6)
  local lua = folder:read "keapack.lua"
  check.contains(lua, 'include = { "inc/", "deep/" }', '{ "code/?.lua", "code/?/init.lua" }')
  check.lacks(lua, "allow_missing")
end)

check.test("sources among loose assets are compiled, not packed", function()
  local folder = Folder.new { ["main.c"] = "int main(void) { return 0; }\n", ["a.vert"] = "" }
  check.equal(packed(folder), { "a.vert" })
  check.contains(folder:read "keapack.lua", 'sources = { "*.c" }')
end)

check.test("a file that will fail the build is named", function()
  local folder = Folder.new { ["assets/a.tmx"] = "<map>\n<" }
  check.contains(select(2, folder:ok "init"), "assets/a.tmx:2: warning: the build will stop here")
end)

check.test("init sees IDs that code names only through a macro", function()
  local folder = Folder.copy "examples/cmake"
  os.remove(folder.path .. "/keapack.lua")
  folder:ok "init"
  check.lacks(folder:read "keapack.lua", "code = false")
end)
