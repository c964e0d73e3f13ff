-- Barred content does not ship inside another asset.
local check = require "support.check"
local game = require "support.game"

---A grey TGA whose pixels are given row by row.
local function image(width, pixels)
  return string.pack("<BBBI2I2BI2I2I2I2BB", 0, 0, 3, 0, 0, 0, 0, 0, width, #pixels // width, 8, 32)
    .. pixels
end

local function rgba(greys)
  return (greys:gsub(".", function(grey)
    return grey == "." and "\0\0\0\0" or grey:rep(3) .. "\255"
  end))
end

local function frame(name, x, width, height, more)
  return ('"%s":{"frame":{"x":%d,"y":0,"w":%d,"h":%d}%s}')
    :format(name, x, width, height, more or "")
end

local function atlas(...) return '{"frames":{' .. table.concat({ ... }, ",") .. "}}" end

local function map(body)
  return '<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">'
    .. body .. "</map>"
end

local function tileset(source)
  return ('<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="%s"/></tileset>')
    :format(source)
end

local FILES = {
  ["t.tga"] = image(2, "ab"),
  ["set.tsx"] = '<tileset tilewidth="1" tileheight="1"><image source="t.tga"/>'
    .. '<properties><property name="x" value="SECRET1"/></properties></tileset>',
  ["tiles.tmx"] = map('<tileset firstgid="1" source="set.tsx"/>'
    .. '<layer width="1" height="1"><data encoding="csv">1</data></layer>'),
  ["boss.tx"] = '<template><object name="SECRET2"/></template>',
  ["boss.tmx"] = map '<objectgroup><object id="1" template="boss.tx"/></objectgroup>',
  ["named.tga"] = image(1, "c"), ["named.json"] = atlas(frame("SECRET3", 0, 1, 1)),
  ["list.opens"] = "table.txt", ["table.txt"] = "SECRET4.txt", ["SECRET4.txt"] = "led to",
  ["lap.tga"] = image(3, "deF"), ["lap.json"] = atlas(frame("a", 0, 3, 1), frame("b", 2, 1, 1)),
  ["whole.tga"] = image(2, "gH"), ["whole.tmx"] = map(tileset "whole.tga"),
  ["layer.tga"] = image(2, "iJ"),
  ["layer.tmx"] = map(tileset "layer.tga"
    .. '<imagelayer><image source="layer.tga"/></imagelayer>'),
  ["soft.txt"] = "SECRET5", ["hard.txt"] = "SECRET6", ["dir/in.txt"] = "SECRET7",
}

local RULES = [[
import "*.tmx" { type = "sswm" }
import { "named.tga", "lap.tga" } { type = "spritesheet", frames = true }
scanner("*.opens", function(text, asset) asset:needs((asset:open(text))) end)
]]

-- What ships, what is barred, how the error joins them, and the bytes that would get out.
local ROUTES = {
  { "tiles.tmx", "set.tsx", "is built from", "SECRET1" },
  { "boss.tmx", "boss.tx", "is built from", "SECRET2" },
  { "named.tga", "named.json", "is cut by", "SECRET3" },
  { "list.opens", "table.txt", "takes references from", "SECRET4" },
  { "lap.tga#a", "lap.tga#b", "holds pixels of", rgba "F" },
  { "whole.tga", "whole.tga#1", "holds pixels of", "\32gH" },
  { "layer.tmx", "layer.tga#1", "holds pixels of", rgba "J" },
  { "soft.link", "soft.txt", "is linked to", "SECRET5" },
  { "hard.link", "hard.txt", "is linked to", "SECRET6" },
  { "linked/in.txt", "dir/in.txt", "is linked to", "SECRET7" },
  { "far.link", "far/a.txt", "is linked to", "SECRET8" },
}

local function all_routes()
  local folder = game.new(FILES, RULES)
  folder:sh "cd assets && ln -s soft.txt soft.link && ln hard.txt hard.link && ln -s dir linked"
  folder:write { ["elsewhere/a.txt"] = "SECRET8" }
  folder:sh "cd assets && ln -s ../elsewhere far && ln -s far/a.txt far.link"
  return folder
end

local function declare(folder, fields)
  local text = ""
  for field, names in pairs(fields) do
    if #names > 0 then
      text = text .. ('%s = { "%s" }, '):format(field, table.concat(names, '", "'))
    end
  end
  folder:write { ["keapack.lua"] = 'project { name = "game" }\n' .. RULES
    .. 'sku "s" { code = false, compression = "none", ' .. text .. "}" }
end

check.test("every route fails under exclude, and is open under omit", function()
  local folder, keep, barred = all_routes(), {}, {}
  for index, route in ipairs(ROUTES) do keep[index], barred[index] = route[1], route[2] end
  declare(folder, { keep = keep, exclude = barred })
  local errors = folder:fails("pack", "s")
  declare(folder, { keep = keep, omit = barred })
  folder:ok("pack", "s")
  for _, route in ipairs(ROUTES) do
    check.contains(errors, ("%s '%s', which is barred by exclude"):format(route[3], route[2]),
      "> " .. route[1])
    check.contains(folder:read "build/s/game.kea", route[4])
  end
end)

check.test("a random SKU fails just when it would leak, or holds nothing barred", function()
  local folder = all_routes()
  math.randomseed(12)
  for round = 1, 12 do
    local keep, exclude, secrets, leaks = { "t.tga" }, {}, {}, false
    for index, route in ipairs(ROUTES) do
      local is_barred = math.random(2) == 1
      if not is_barred or index == round then
        keep[#keep + 1], leaks = route[1], leaks or is_barred
      end
      if is_barred then exclude[#exclude + 1], secrets[#secrets + 1] = route[2], route[4] end
    end
    declare(folder, { keep = keep, exclude = exclude })
    if leaks then
      check.contains(folder:fails("pack", "s"), ROUTES[round][3])
    else
      folder:ok("pack", "s")
      check.lacks(folder:read "build/s/game.kea", table.unpack(secrets))
    end
  end
end)

check.test("an excluded link, and what `only` shares, bar nothing else", function()
  local folder = game.new({ ["en/hi.txt"] = "hi", ["fr/no.txt"] = "non", ["s.tga"] = image(1, "a"),
    ["s.json"] = atlas(frame("en", 0, 1, 1), frame("fr", 0, 1, 1)) }, [[
    import "{lang}/*" {} import "s.tga" { type = "spritesheet", frames = true }
    import "s.tga#en" { tags = { lang = "en" } }
    sku "fr" { code = false, keep = { "fr/hi.txt", "s.tga#fr" }, only = { lang = "fr" } }
    sku "en" { code = false, keep = "en/*", exclude = "fr/*" }]])
  folder:sh "ln -s ../en/hi.txt assets/fr/hi.txt"
  check.equal(game.shipped(folder, "fr"), { "fr/hi.txt", "s.tga#fr" })
  check.equal(game.shipped(folder, "en"), { "en/hi.txt" })
end)

check.test("a polygon's frame holds no pixel of its neighbour, upright or rotated", function()
  local function polygon(corners) return ',"triangles":[[0,1,2]],"verticesUV":' .. corners end
  local left = polygon "[[0,0],[4,0],[0,2]]"
  local folder = game.new({ ["s.tga"] = image(4, "abcXdXXX"), ["s.json"] = atlas(
    frame("up", 0, 4, 2, left), frame("turned", 0, 2, 4, left .. ',"rotated":true'),
    frame("boss", 0, 4, 2, polygon "[[4,0],[4,2],[0,2]]")) }, [[
    import "s.tga" { type = "spritesheet", frames = true }
    sku "s" { code = false, keep = "s.tga#*", exclude = "s.tga#boss" }]])
  folder:ok("pack", "s", "--strict")
  check.equal(folder:run("cat", "build/s/game.kea", "s.tga#up").out, rgba "abc.d...")
  check.equal(folder:run("cat", "build/s/game.kea", "s.tga#turned").out, rgba "..c.b.ad")
  folder:write { ["assets/s.json"] = atlas(frame("boss", 0, 4, 2, polygon "[[0,0]]")) }
  check.contains(folder:fails("pack", "s"), "malformed `triangles`")
end)

check.test("what keapack writes under an asset folder does not ship", function()
  local folder = game.new({ ["a.txt"] = "a" }, 'sku "s" { code = false, keep = "**" }')
  folder:sh('KEAPACK_CACHE=assets/cache "$KEAPACK" pack s -B assets/other')
  check.equal(game.shipped(folder, "s"), { "a.txt" })
  folder:ok("report", "-o", "assets/report.html")
  folder:ok("ids", "-o", "assets/ids")
  folder:sh "cp build/s/game.kea assets/game.pak"
  check.contains(folder:fails("pack", "s"), "a report that", "a pack that", "a file of IDs that")
end)
