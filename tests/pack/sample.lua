-- Assets and data-only projects for the tests of packs.
local game = require "support.game"

local sample = { BLOCK = 256 * 1024, CODECS = { "none", "zlib", "zstd" } }

-- Bytes that no codec can shrink.
function sample.noise(size, seed)
  math.randomseed(seed)
  local words = {}
  for index = 1, size // 8 + 1 do words[index] = ("<i8"):pack(math.random(0)) end
  return table.concat(words):sub(1, size)
end

function sample.prose(size)
  return ("the lantern swings\n"):rep(size // 19 + 1):sub(1, size)
end

-- Has a SKU for each codec, named after it, and "nameless". Each keeps all but what `fields` bar.
function sample.project(assets, rules, fields)
  return game.new(assets, (rules or "") .. ([[

    sku "none" { code = false, keep = { "**" }, compression = "none", %s }
    sku "zlib" { inherits = "none", compression = "zlib" }
    sku "zstd" { inherits = "none", compression = "zstd" }
    sku "nameless" { inherits = "none", names = false }
  ]]):format(fields or ""))
end

-- Packs a SKU. Returns the pack's path and its bytes.
function sample.pack(folder, sku, ...)
  folder:ok("pack", sku, ...)
  local path = "build/" .. sku .. "/game.kea"
  return path, folder:read(path)
end

-- A project with tags, both kinds of reference, a hole and an asset that must not ship.
function sample.cards()
  return sample.project({
    ["menu.ref"] = "needs cards/ace_front.txt\nneeds later.txt\nweak cards/zebra_secretside.txt\n",
    ["cards/ace_front.txt"] = "ace", ["cards/ace_back.txt"] = "back",
    ["cards/two_front.txt"] = "two", ["Crème brûlée.bin"] = "\0\1\2", ["empty"] = "",
    ["cards/zebra_secretside.txt"] = "UNANNOUNCED", ["later.txt"] = "POSTPONED",
  }, [[
    import "cards/{code}_{side}.txt" { tags = { deck = { "promo", "core" } } }
    import "later.txt" { tags = { spoiler = "twist" } }
  ]], 'exclude = { "cards/zebra*" }, omit = { "later.txt" }')
end

return sample
