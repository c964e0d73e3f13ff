local check = require "support.check"
local Folder = require "support.folder"

local folder = Folder.copy "examples/cooking"

local function shader(sku)
  return (folder:ok("cat", "build/" .. sku .. "/cooking.kea", "shaders/wall.frag"))
end

check.test("each SKU gets its own formats under the same names", function()
  local out, said = folder:ok("build", "--explain")
  check.contains(out .. said, "cooked textures/bricks.tga")
  check.lacks(out .. said, "moss")
  for sku, expected in pairs {
    desktop = "shader: SPIR-V\ntexture: DDS\nmusic: Vorbis\n",
    mobile = "shader: SPIR-V\ntexture: ASTC\nmusic: Opus\n",
  } do
    local pack = "build/" .. sku .. "/cooking.kea"
    check.equal(folder:sh { "build/" .. sku .. "/cooking", pack }, expected)
    check.equal(folder:lines("ls", pack),
      { "music/theme.wav", "shaders/wall.frag", "textures/bricks.tga" })
  end
  check.equal(#shader "mobile" < #shader "desktop", true)
end)

check.test("`build` packs again after an edit of an ingredient", function()
  local old = shader "desktop"
  folder:sh "sed -i s/32.0/16.0/ assets/shaders/light.glsl"
  folder:ok("build", "desktop")
  check.equal(shader "desktop" ~= old, true)
end)
