-- A project with one of everything that the cache keeps, and ways to pack it warm and cold.
local check = require "support.check"
local game = require "support.game"
local maps = require "world.maps"
local media = require "types.media"
local shell = require "support.shell"

local studio = { pack = "build/all/game.kea" }

studio.lua = [[
project { name = "game", allow_missing = "**.gone" }
local words = require "words"
import "*.tmx" { type = "sswm" }
import "icon.tga" { type = "bitmap", align = { 0, 0 } }
import "*.card" { tags = function(text) return { suit = text } end }
scanner("*.level", function(text, asset)
  asset:needs(words[text])
  asset:needs(var("SKY", "day") .. ".txt")
  asset:needs((asset:open "table.txt"))
  asset:needs(asset:find "bonus.txt" or "one.txt")
end)
scanner("near/*.list", function(_, asset)
  for _, leaf in ipairs(asset:neighbors()) do asset:needs(leaf) end
end)
sku "all" { code = false, compression = "zlib", keep = { "main.*", "icon.tga", "near/all.list",
  { suit = "hearts" } } }
sku "twin" { inherits = "all" }
]]

function studio.tileset(image, size)
  return ('<tileset name="t" tilewidth="%d" tileheight="%d"><image source="%s"/></tileset>')
    :format(size, size, image)
end

-- `more` is further assets.
function studio.new(more)
  local assets = {
    ["main.ref"] = "needs one.txt\nall props/*\nfirst hd.txt sd.txt\nweak spare.txt\n",
    ["main.level"] = "bat", ["table.txt"] = "red.txt",
    ["main.tmx"] = maps.tmx(maps.layer "1,2,3,4", '<tileset firstgid="1" source="t.tsx"/>'),
    ["t.tsx"] = studio.tileset("t.tga", 4), ["t.tga"] = media.sheet(8, 8),
    ["u.tga"] = media.sheet(12, 8), ["icon.tga"] = media.sheet(3, 3),
    ["a.card"] = "hearts", ["b.card"] = "spades", ["c.card"] = "hearts", ["near/all.list"] = "",
  }
  for name in ("one two sd spare day night red tan bat cat props/a props/b"):gmatch "%S+" do
    assets[name .. ".txt"] = (name .. " "):rep(50)
  end
  for name, bytes in pairs(more or {}) do assets[name] = bytes end
  return game.new(assets, studio.lua):write { ["words.lua"] = 'return { bat = "bat.txt" }' }
end

-- Changes the first `old` in a file to `new`.
function studio.edit(folder, path, old, new)
  local text = folder:read(path)
  local first, last = text:find(old, 1, true)
  assert(first, old .. " is not in " .. path)
  return folder:write { [path] = text:sub(1, first - 1) .. new .. text:sub(last + 1) }
end

-- keapack with these variables in its environment, where it must succeed. Returns { out, err }.
function studio.with(folder, env, ...)
  return shell.expect(0, shell.run({ shell.keapack, ... }, { dir = folder.path, env = env }))
end

-- The pack that the same sources give with no state at all.
function studio.cold(folder, ...)
  folder:sh "mv build kept"
  folder:ok("pack", "all", "-j", "1", ...)
  local bytes = folder:read(studio.pack)
  folder:sh "rm -r build && mv kept build"
  return bytes
end

-- Packs, and compares with a cold pack. Returns the pack, and the reasons by "WORK NAME".
function studio.check(folder, ...)
  local reasons = studio.work(folder, "all", ...)
  local warm = folder:read(studio.pack)
  check.equal(warm == studio.cold(folder, ...), true, "whether the warm pack equals a cold one")
  return warm, reasons
end

function studio.work(folder, sku, ...)
  local reasons = {}
  for _, item in ipairs(folder:json("pack", sku, "--explain", ...).work) do
    reasons[item.work .. " " .. item.name] = item.reason
  end
  return reasons
end

-- Bytes that do not compress.
function studio.noise(size, seed)
  local words = {}
  math.randomseed(seed)
  for index = 1, size // 8 do words[index] = ("<i8"):pack(math.random(0)) end
  return table.concat(words)
end

function studio.cache_files(folder)
  return shell.lines(folder:sh "find build/.cache -name '*.keacache' | sort")
end

return studio
