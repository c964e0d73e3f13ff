-- Small Tiled projects.
local Folder = require "support.folder"

local maps = {}

-- A 24-bit BMP in which no two pixels near each other are alike. The top left one is #000000.
function maps.picture(width, height)
  local rows = {}
  for y = height - 1, 0, -1 do
    local row = {}
    for x = 0, width - 1 do
      row[x + 1] = string.char(x * 7 % 256, y * 13 % 256, (x // 8 + y // 8 * 31) % 256)
    end
    rows[#rows + 1] = table.concat(row) .. ("\0"):rep(-3 * width % 4)
  end
  local pixels = table.concat(rows)
  return ("<c2I4I4I4I4i4i4I2I2"):pack("BM", 54 + #pixels, 0, 54, 40, width, height, 1, 24)
    .. ("\0"):rep(24) .. pixels
end

maps.tileset = '<tileset firstgid="1" name="t" tilewidth="4" tileheight="4">'
  .. '<image source="t.bmp"/></tileset>'

-- `body` starts on line 3.
function maps.tmx(body, tilesets, attributes)
  return ('<map orientation="orthogonal" tilewidth="4" tileheight="4" %s>\n%s\n%s\n</map>\n')
    :format(attributes or 'width="2" height="2"', tilesets or maps.tileset, body)
end

function maps.layer(data, attributes, width, height)
  return ('<layer name="l" width="%d" height="%d"><data %s>%s</data></layer>')
    :format(width or 2, height or 2, attributes or 'encoding="csv"', data)
end

-- Every .tmx and .tmj is a map, and the SKU "all" keeps them. t.bmp has 16 tiles.
function maps.project(assets, lua)
  local files = { ["assets/t.bmp"] = maps.picture(16, 16) }
  for name, bytes in pairs(assets) do files["assets/" .. name] = bytes end
  files["keapack.lua"] = [[
project { name = "game", allow_missing = { "**.lua" } }
import { optional "**.tmx", optional "**.tmj" } { type = "sswm" }
sku "all" { code = false, keep = { { type = "sswm" } } }
]] .. (lua or "")
  return Folder.new(files)
end

maps.pack = "build/all/game.kea"

return maps
