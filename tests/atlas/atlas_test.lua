local check = require "support.check"
local game = require "support.game"
local media = require "types.media"
local shell = require "support.shell"

local PACK, CLEAR = "build/all/game.kea", "\0\0\0\0"
local BITMAPS = 'import "**.tga" { type = "bitmap" }\n'

local function color(number)
  return string.char(number, 200, 100, 255)
end

-- One color, inside a transparent margin.
local function picture(number, width, height, margin)
  margin = margin or 0
  local edge, blank = CLEAR:rep(margin), CLEAR:rep((width + 2 * margin) * margin)
  return media.image(width + 2 * margin, height + 2 * margin,
    blank .. (edge .. color(number):rep(width) .. edge):rep(height) .. blank)
end

local function listing(folder, pack)
  local assets, pages = {}, {}
  for _, asset in ipairs(folder:json("ls", pack or PACK)) do
    assets[asset.name] = asset
    if asset.name:find "^world#" then pages[#pages + 1] = asset end
  end
  return assets, pages
end

-- The numbers of the colors on all of a file's pages.
local function colors_in(folder, pack)
  local seen, numbers = {}, {}
  for _, page in ipairs(select(2, listing(folder, pack))) do
    for pixel in folder:ok("cat", pack, page.name):gmatch "...." do seen[pixel] = true end
  end
  for number = 0, 255 do numbers[#numbers + 1] = seen[color(number)] and number or nil end
  return numbers
end

local function pages_in(changes)
  local names = {}
  for _, change in ipairs(changes) do names[#names + 1] = change.name:match "^world#.*" end
  return names
end

check.test("a tile keeps its pixels and description, and its border is its own edge", function()
  local folder = media.cook(media.project({ ["a.tga"] = media.sheet(6, 2) }, [[
    import "a.tga" { type = "tileset", cut = { 2, 2 }, align = { 0.5, 1 } }
    atlas "world" { from = { "a.tga", "!a.tga#2" }, extrude = 2 }]]))
  folder:ok("verify", PACK)
  local assets, pages = listing(folder)
  local tile, page = assets["a.tga#1"], folder:read "out/world#0"
  check.equal({ tile.size, tile.width, tile.align[1], tile.needs }, { 0, 2, 0.5, { "world#0" } })
  check.equal({ #pages, #page, assets["a.tga#2"].size }, { 1, 2 * 6 * 6 * 4, 16 })
  check.equal(folder:read "out/a.tga#1", media.area(2, 0, 2, 2))
  for y = -2, 3 do
    for x = -2, 3 do
      local at = ((tile.atlas.y + y) * pages[1].width + tile.atlas.x + x) * 4
      check.equal(page:sub(at + 1, at + 4), media.area(x < 1 and 2 or 3, y < 1 and 0 or 1, 1, 1))
    end
  end
end)

check.test("trimmed images that are equal share a place", function()
  local folder = media.cook(media.project({
    ["a.tga"] = picture(1, 4, 2, 3), ["b.tga"] = picture(1, 4, 2), ["c.tga"] = picture(1, 2, 4),
    ["empty.tga"] = picture(1, 0, 0, 20),
  }, BITMAPS .. 'atlas "world" { from = "**", size = 12, trim = true }'))
  local assets = listing(folder)
  local a, b = assets["a.tga"].atlas, assets["b.tga"].atlas
  check.equal({ a.page, a.x, a.y, a.width, a.offset_x, b.offset_x }, { b.page, b.x, b.y, 4, 3, 0 })
  check.equal(assets["c.tga"].atlas.height, 4)
  check.equal(media.image(10, 8, folder:read "out/a.tga"), picture(1, 4, 2, 3))
  check.equal(folder:read "out/empty.tga", CLEAR:rep(40 * 40))
end)

local function many(lua)
  local assets = {}
  for number = 1, 40 do
    assets[number .. ".tga"] = picture(number, 6 + number % 7, 6 + number % 5, 2)
  end
  assets["twin.tga"] = assets["1.tga"]
  return media.project(assets, BITMAPS .. lua)
end

check.test("an edit changes one page, a patch holds it, and warm equals cold", function()
  local folder = many 'atlas "world" { from = "**", size = 48, trim = true }'
  assert(#folder:json("pack", "all", "-o", "old.kea").pages > 3)
  for name, edited in pairs {
    ["9.tga"] = picture(99, 8, 10, 2), -- in color
    ["20.tga"] = picture(20, 10, 4, 3), -- in what is trimmed
    ["twin.tga"] = picture(98, 7, 7, 2), -- so that it is no longer equal
  } do
    local old = folder:read("assets/" .. name)
    local work = folder:write { ["assets/" .. name] = edited }:json("pack", "all", "--explain").work
    local diff = folder:json("diff", "old.kea", PACK)
    check.equal({ #pages_in(diff.changed), #diff.added, #diff.removed }, { 1, 0, 0 }, name)
    check.equal(#work, 2, "the image and its page")
    local patch = folder:json("pack", "all", "--base", "old.kea", "-o", "patch.kea")
    check.equal(patch.pack_bytes, diff.patch_bytes)
    folder:ok("verify", "old.kea", "patch.kea")
    check.equal(folder:json("diff", "old.kea", "patch.kea").changed, diff.changed)
    folder:sh({ shell.keapack, "pack", "all", "-o", "cold.kea" }, { KEAPACK_CACHE = "c" .. name })
    assert(folder:read "cold.kea" == folder:read(PACK))
    folder:write { ["assets/" .. name] = old }
  end
  check.equal(folder:json("pack", "all", "--explain").work, {})
end)

check.test("no pixel of a barred image or of a part lies on another file's page", function()
  local folder = game.new({
    ["sheet.tga"] = media.image(3, 1, color(1) .. color(2) .. color(3)),
    ["de.tga"] = picture(4, 3, 3), ["secret.tga"] = picture(5, 3, 3),
  }, BITMAPS .. [[
    import "sheet.tga" { type = "tileset", cut = { 1, 1 } }
    atlas "world" { from = "**", extrude = 3 }
    sku "all" { code = false, keep = "**", omit = { "sheet.tga#1", "secret.tga" },
                split = { de = { "de.tga", "sheet.tga#2" } } }]])
  folder:ok("pack", "all")
  check.equal(colors_in(folder, PACK), { 1 })
  check.equal(colors_in(folder, "build/all/game.de.kea"), { 3, 4 })
  folder:ok("--strict", "verify", PACK, "build/all/game.de.kea", "--sku", "all")
end)

check.test("an add-on has pages of its own, which stay right under a patch", function()
  local folder = many [[
    atlas "world" { from = "**", size = 48 }
    sku "main" { code = false, keep = { "1*", "2*" } }
    sku "one" { code = false, keep = { "1*", "3*" }, base = "main" }
    sku "two" { code = false, keep = "4*", base = "main" }]]
  for _, sku in ipairs { "main", "one", "two" } do folder:ok("pack", sku) end
  check.equal(colors_in(folder, "build/one/game.kea"),
    { 3, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39 })
  folder:write { ["assets/100.tga"] = picture(100, 30, 30) }
  folder:ok("pack", "main", "--base", "build/main/game.kea", "-o", "patch.kea")
  folder:ok("verify", "build/main/game.kea", "build/one/game.kea", "build/two/game.kea",
    "patch.kea")
end)

check.test("images weigh their share of a page", function()
  local folder = many [[
    atlas "world" { from = "**" }
    sku "tight" { inherits = "all", budget = { of = "**.tga", size = 1 } }]]
  local page = folder:json("pack", "all").pages[1]
  check.contains(folder:fails("pack", "tight"), ("it takes %d bytes of 1"):format(page.stored))
  local why = folder:json("why", "all", "2.tga")
  assert(why.page == "world#0" and why.stored > 0 and why.stored < page.stored / 20)
  check.equal(folder:json("why", "all", "twin.tga").retained.bytes, 0)
  check.equal(#folder:json("why", "all", game.guid "world#0").images, 41)
  folder:ok "report"
end)

check.test("a page is cooked from a PNG, by the SKU's cooker, and once", function()
  local folder = media.project({ ["a.tga"] = picture(1, 3, 3), ["b.ppm"] = "P6 1 1 255 abc" },
    BITMAPS .. [[
    cooker "pam" { run = { "./convert", "pngtopam -alphapam", "{in}", "{out}" }, ext = ".pam" }
    cooker "png" { run = { "./convert", "pnmtopng", "{in}", "{out}" }, ext = ".png" }
    import "b.ppm" { cook = "png", type = "bitmap" }
    atlas "world" { from = "**", cook = "pam" }
    sku "plain" { inherits = "all", cookers = { pam = false } }]])
  folder:write { convert = '#!/bin/sh\n$1 "$2" > "$3"\n' }:sh "chmod +x convert"
  local size = folder:json("pack", "all").pages[1]
  local assets = listing(folder)
  local pixels = folder:ok("cat", PACK, "world#0"):match "ENDHDR\n(.*)"
  local place = assets["b.ppm"].atlas
  local at = (place.y * size.width + place.x) * 4
  check.equal({ assets["world#0"].type, size.width % 4, size.height % 4 }, { "binary", 0, 0 })
  check.equal(pixels:sub(at + 1, at + 4), "abc\255")
  folder:ok("verify", PACK)
  check.contains(folder:fails("cat", PACK, "a.tga"), "'world#0', which is cooked")
  check.equal(folder:json("pack", "all", "-o", "again.kea", "--explain").work, {})
  folder:ok("pack", "plain")
  check.equal(folder:ok("cat", "build/plain/game.kea", "b.ppm"), "abc\255")
  folder:write { convert = '#!/bin/sh\n[ "$1" = pnmtopng ] && $1 "$2" > "$3"\n' }
  check.contains(folder:fails("pack", "all"), "cannot cook 'world#0.png'")
end)

check.test("slips are named", function()
  local assets = { ["a.tga"] = picture(1, 9, 3), ["b.tga"] = picture(2, 1, 1), ["world#0"] = "" }
  for lua, message in pairs {
    ['atlas "w" { from = "*.tga", size = 10 }'] = "'a.tga' is 9 x 3",
    ['atlas "w" { from = "*.tga", size = 2 }'] = "no room inside its borders",
    ['atlas "w" { from = "*.tag" }'] = "did you mean '*.tga'?",
    ['atlas "w" { from = "*.tga", cook = "bc" }'] = "there is no cooker 'bc'",
    ['atlas "w" { from = "a.tga" } atlas "W" { from = "b.tga" }'] = "declared twice",
    ['atlas "world" { from = "*.tga" }'] = "is the name of an asset",
    ['atlas "w" { from = "**" } import "b.tga" { premultiply = true }'] = "is premultiplied",
    ['atlas "w" { from = "**" } cooker "cp" { run = { "cp", "{in}", "{out}" } } \z
      import "world*" { cook = "cp" }'] = "has a `cook` and is no bitmap",
  } do
    check.contains(media.refusal(assets, BITMAPS .. lua), message)
  end
  local _, warnings = media.project(assets, 'atlas "w" { from = "*.tga" }'):ok("pack", "all")
  check.contains(warnings, "'a.tga', which ships as a file")
  media.project(assets, "atlas = 3 assert(atlas == 3)"):ok("pack", "all")
end)

check.test("each page of a real game's images is at least 85% full", function()
  local images = "/usr/share/games/flare/mods/fantasycore/images"
  if not shell.exists(images .. "/menus") then check.skip "flare-game is not installed" end
  local folder = game.new({}, ([[project { name = "game", assets = "%s" }
    import "**.png" { type = "bitmap" }
    atlas "world" { from = { "**", "!powers/blast.png" } }
    sku "all" { code = false, keep = { "menus/**", "loot/**", "powers/**" }, compression = "none" }
  ]]):format(images))
  folder:ok("pack", "all")
  local assets, pages = listing(folder)
  local used, seen = {}, {}
  for _, asset in pairs(assets) do
    local place = asset.atlas
    local key = place and table.concat({ place.page, place.x, place.y }, " ")
    if key and not seen[key] then
      seen[key], used[place.page] = true, (used[place.page] or 0) + place.width * place.height
    end
  end
  assert(#pages > 1)
  for _, page in ipairs(pages) do
    assert(used[page.name] >= 0.85 * page.width * page.height, page.name)
  end
end)
