-- Each stock cooker, with its real program and a real reader of what it writes.
local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.game"
local shell = require "support.shell"

local SOURCES = {
  spirv = "shaders/wall.frag", astc = "a.tga", bc = "b.tga", vorbis = "v.wav", opus = "o.wav",
  gltfpack = "model.obj", msgfmt = "de.po", luac = "main.lua",
}

local function example(name)
  return shell.read(shell.root .. "/examples/cooking/assets/" .. name)
end

local rules = {}
for cooker, name in pairs(SOURCES) do
  rules[#rules + 1] = ("import %q { cook = %q, tags = { root = 1 } }"):format(name, cooker)
end

local image, sound = example "textures/bricks.tga", example "music/theme.wav"
local folder = game.new({
  ["shaders/wall.frag"] = example "shaders/wall.frag",
  ["shaders/light.glsl"] = example "shaders/light.glsl",
  ["a.tga"] = image, ["b.tga"] = image, ["v.wav"] = sound, ["o.wav"] = sound,
  ["model.obj"] = "mtllib model.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\n\z
    vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n",
  ["model.mtl"] = "newmtl m\nmap_Kd skin.png\n",
  ["de.po"] = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n\z
    msgid "door"\nmsgstr "Tür"\n',
  ["main.lua"] = 'print(require "part" + 1)', ["part.lua"] = "return 41",
}, 'require "keapack.cookers"\n' .. table.concat(rules, "\n") .. [[

  import "*.lua" { cook = "luac", lua_path = "?.lua" }
  sku "all" { code = false, keep = { root = 1 } }]])
folder:sh "pgmmake 0.5 4 4 | pnmtopng > assets/skin.png"

check.test("all give the same bytes twice, and only a script's references ship", function()
  check.equal(game.shipped(folder, "all", "--cook-twice", "--strict"), { "a.tga", "b.tga", "de.po",
    "main.lua", "model.obj", "o.wav", "part.lua", "shaders/wall.frag", "v.wav" })
  folder:ok("extract", "build/all/game.kea", "-o", "out")
end)

-- The size of an image, and whether it is close to the source.
local COMPARE = [[/usr/bin/python3 -c '
import sys
from PIL import Image, ImageChops, ImageStat
a, b = (Image.open(name).convert("RGB") for name in sys.argv[1:])
print(b.size, max(ImageStat.Stat(ImageChops.difference(a, b)).mean) < 8)' assets/a.tga ]]

for _, case in ipairs {
  { "spirv", "spirv-val $1 && spirv-dis $1", "OpEntryPoint Fragment", "Pow" },
  { "astc", "cp $1 a.astc && astcenc -ds a.astc a.png && " .. COMPARE .. "a.png", "(32, 32) True" },
  { "bc", "cp $1 b.dds && nvddsinfo b.dds && " .. COMPARE .. "b.dds",
    "Mipmap count: 6", "DXT5", "(32, 32) True" },
  { "vorbis", "oggdec -Q -R -o - $1 | wc -c", "16000\n" },
  { "opus", "opusdec --quiet $1 - | wc -c", "16000\n" },
  { "gltfpack", "cp $1 m.glb && assimp info m.glb | tr -s ' '", "Faces: 1\n", "(embed.): 1\n" },
  { "msgfmt", "msgunfmt $1", 'msgstr "Tür"' },
  { "luac", "cd out && head -c 4 main.lua && lua5.4 main.lua", "\27Lua42\n" },
} do
  check.test(case[1] .. " writes what a reader of the format expects", function()
    check.contains(folder:sh { "sh", "-c", case[2], "-", "out/" .. SOURCES[case[1]] },
      table.unpack(case, 3))
  end)
end

check.test("one that is absent names its package, at the line that declares it", function()
  local result = shell.run({ shell.keapack, "pack", "all" },
    { dir = folder.path, env = { PATH = Folder.new().path .. ":/none" } })
  local said = shell.expect(1, result).err
  local packages = shell.read(shell.root .. "/scripts/packages.txt")
  for cooker in pairs(SOURCES) do
    local package = said:match("keapack.lua:2: error: the cooker '" .. cooker
      .. "' runs.-the package is (%S+)")
    check.contains(packages, " " .. assert(package, said))
  end
end)

check.test("a texture that gltfpack cannot open is an error", function()
  local model = game.new({ ["m/model.obj"] = folder:read "assets/model.obj",
    ["m/t/Skin.png"] = folder:read "assets/skin.png" }, [[
    require "keapack.cookers"
    import "m/*.obj" { cook = "gltfpack" } sku "all" { code = false, keep = "m/*.obj" }]])
  for _, written in ipairs { "t\\Skin.png", "t/skin.png", "m/t/Skin.png" } do
    model:write { ["assets/m/model.mtl"] = "newmtl m\nmap_Kd " .. written }
    check.contains(model:fails("pack", "all"), "gltfpack could not read image 0")
  end
  model:write { ["assets/m/model.mtl"] = "newmtl m\nmap_Kd t/Skin.png" }:ok("pack", "all")
end)

check.test("the manual shows them as they are", function()
  local body = shell.read(shell.root .. "/lua/cookers.lua"):match "function%(cooker%)(\n.*)end\n"
  check.contains(shell.read(shell.root .. "/docs/cookers.md"), (body:gsub("\n  ", "\n")))
end)
