local check = require "support.check"
local game = require "support.game"
local media = require "types.media"

local TILES = 'import "t.tga" { type = "tileset", cut = { 2, 2 } }\n'
local FRAMES = 'import "t.tga" { type = "spritesheet", frames = true }\n'
local tiles = { ["t.tga"] = media.sheet(4, 4) }

local function atlas(json)
  return { ["t.tga"] = media.sheet(8, 6), ["t.json"] = json }
end

check.test("a grid starts at the margin and steps over the spacing", function()
  local folder = media.cook(media.project({ ["t.tga"] = media.sheet(15, 9) }, [[
    import "t.tga" { type = "tileset", cut = { 3, 2 }, margin = 1, spacing = 2, align = { 0, 1 } }
    import "t.tga#5" { align = { 1, 0 } }]]))
  for cell = 0, 5 do
    check.equal(folder:read("out/t.tga#" .. cell),
      media.area(1 + cell % 3 * 5, 1 + cell // 3 * 4, 3, 2))
  end
  check.equal(media.describe(folder, "t.tga", "t.tga#4", "t.tga#5"), {
    "tileset 6 of 3x2 in 3 columns", "tile 3x2 at 0,1 straight 0ms", "tile 3x2 at 1,0 straight 0ms",
  })
end)

check.test("a cut that does not fit names the image's size", function()
  local assets = { ["t.tga"] = media.sheet(5, 4) }
  check.contains(media.refusal(assets, TILES), "keapack.lua:2", "which is 5 x 4", "crop = true")
  check.contains(media.refusal({ ["t.tga"] = media.sheet(1, 4) }, TILES), "which is 1 x 4")
  check.contains(media.refusal(assets, 'import "t.tga" { type = "tileset" }'), "how to cut")
  local cropped = media.cook(media.project(assets, TILES .. 'import "t.tga" { crop = true }'))
  check.equal(cropped:read "out/t.tga#3", media.area(2, 2, 2, 2))
end)

check.test("code that names one tile ships it alone, and the sheet ships all", function()
  local folder = game.new(tiles, TILES .. 'sku "s" {}')
  for symbol, names in pairs {
    FILE_T_TGA_2 = { "t.tga#2" },
    FILE_T_TGA = { "t.tga", "t.tga#0", "t.tga#1", "t.tga#2", "t.tga#3" },
  } do
    game.link(folder, { symbol })
    check.equal(game.shipped(folder, "s", "--exe", "game", "--map", "game.map"), names)
  end
end)

check.test("a piece that ships alone brings what its sheet needs", function()
  local folder = game.new({ ["t.tga"] = tiles["t.tga"], palette = "x" }, TILES .. [[
    import "t.tga" { needs = { "palette" } }
    sku "one" { code = false, keep = "t.tga#1" }]])
  check.equal(game.shipped(folder, "one"), { "palette", "t.tga#1" })
  check.equal(select(2, folder:ok("mv", "palette", "p"):gsub("reference palette", "")), 1)
end)

check.test("pieces have their sheet's tags and bars, and their own", function()
  local folder = game.new({ ["t.tga"] = tiles["t.tga"], other = "x" }, TILES .. [[
    import "t.tga" { tags = { world = "ice" } }
    import "t.tga#1" { tags = { world = "fire" } }
    sku "fire" { code = false, keep = { world = "fire" } }
    sku "ice" { code = false, keep = { type = "tile" }, only = { world = "ice" } }
    sku "barred" { code = false, keep = "**", exclude = "t.tga" }
    sku "hole" { code = false, keep = "t.tga", omit = "t.tga#0" }
    sku "leak" { code = false, keep = "t.tga", exclude = "t.tga#0" }]])
  check.equal(game.shipped(folder, "fire"), { "t.tga#1" })
  check.equal(game.shipped(folder, "ice"), { "t.tga#0", "t.tga#2", "t.tga#3" })
  check.equal(game.shipped(folder, "barred"), { "other" })
  check.equal(game.shipped(folder, "hole"), { "t.tga", "t.tga#1", "t.tga#2", "t.tga#3" })
  check.contains(folder:fails("pack", "leak"), "t.tga#0")
end)

check.test("Aseprite frames get back what was trimmed, and keep their duration", function()
  local folder = media.cook(media.project(atlas("\239\187\191" .. [[{ "frames": [
    { "filename": "walk 0", "frame": {"x":3,"y":2,"w":2,"h":1}, "trimmed": true, "duration": 80,
      "spriteSourceSize": {"x":1,"y":1,"w":2,"h":1}, "sourceSize": {"w":3,"h":2} } ] }]]), FRAMES))
  check.equal(folder:read "out/t.tga#walk 0", ("\0"):rep(16) .. media.area(3, 2, 2, 1))
  check.equal(media.describe(folder, "t.tga#walk 0"), { "sprite 3x2 at 0,0 straight 80ms" })
end)

check.test("TexturePacker frames are turned back, and keep their pivot", function()
  local frames = [[{ "ui/a.png": { "frame": {"x":6,"y":1,"w":3,"h":2}, "rotated": true,
    "spriteSourceSize": {"x":0,"y":1}, "sourceSize": {"w":3,"h":3}, "pivot": {"x":0.5,"y":1} } }]]
  for _, json in ipairs { '{"frames":%s}',
    '{"textures":[{"image":"u.tga","frames":[]},{"image":"t.tga","frames":%s}]}' } do
    local folder = media.cook(media.project(atlas(json:format(frames)),
      FRAMES .. ' import "t.json" { scan = false }'))
    -- Turned clockwise, the top row became the right column.
    check.equal(folder:read "out/t.tga#ui/a.png",
      ("\0"):rep(12) .. media.area(7, 1, 1, 3) .. media.area(6, 1, 1, 3))
    check.equal(media.describe(folder, "t.tga#ui/a.png"), { "sprite 3x3 at 0.5,1 straight 0ms" })
  end
end)

check.test("a bad atlas is named, with its fault", function()
  local area = '"frame":{"x":7,"y":0,"w":1,"h":1}'
  for cause, frames in pairs {
    ["which is 8 x 6"] = '{"a":{"frame":{"x":7,"y":0,"w":2,"h":1}}}',
    ["whole numbers"] = '{"a":{"frame":{"x":-1,"y":0,"w":2,"h":1}}}',
    ["past the limit"] = '{"a":{' .. area .. ',"sourceSize":{"w":32000,"h":32000}}}',
    ["rename the frame"] = '{"../a":{' .. area .. "}}",
    ["`pivot`"] = '{"a":{' .. area .. ',"pivot":{"x":1e300,"y":0}}}',
    ["no `frames`"] = "[]",
    ["t.json:2"] = "\n[,",
  } do
    check.contains(media.refusal(atlas('{"frames":' .. frames .. "}"), FRAMES), "t.json", cause)
  end
  local twins = ('{"frames":[{"filename":"a",%s},{"filename":"A",%s}]}'):format(area, area)
  check.contains(media.refusal(atlas(twins), FRAMES), "t.tga#a", "t.tga#A", "same name")
  check.contains(media.refusal(tiles, FRAMES), "'t.json', which is missing")
end)

check.test("an atlas must be of its image's size", function()
  local frames = '"frames":{"a":{"frame":{"x":2,"y":0,"w":2,"h":2}}}'
  for _, json in ipairs { '{%s,"meta":{"size":{"w":8,"h":%d}}}',
    '{"textures":[{"image":"t.tga",%s,"size":{"w":8,"h":%d}}]}' } do
    check.equal(media.cook(media.project(atlas(json:format(frames, 6)), FRAMES)):read "out/t.tga#a",
      media.area(2, 0, 2, 2))
    check.contains(media.refusal(atlas(json:format(frames, 3)), FRAMES), "t.json",
      "an image of 8 x 3, but 't.tga' is 8 x 6")
  end
end)
