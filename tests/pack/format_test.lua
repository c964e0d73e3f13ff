-- docs/format.md is enough to read a pack.
local check = require "support.check"
local game = require "support.game"
local kea = require "pack.kea"
local sample = require "pack.sample"

for _, sku in ipairs { "none", "nameless" } do
  check.test("an independent reader agrees with ls and cat: " .. sku, function()
    local folder = sample.cards()
    folder:write { ["assets/big.bin"] = sample.noise(sample.BLOCK + 5, 1) }
    local path, bytes = sample.pack(folder, sku)
    local pack = kea.open(bytes)
    check.equal({ pack.assets.count, pack.flags }, { 7, sku == "none" and 1 or 0 })
    check.equal(pack:list(), folder:json("ls", path))
    for _, name in ipairs { "menu.ref", "big.bin", "empty", "Crème brûlée.bin" } do
      assert(pack:read(name) == folder:ok("cat", path, name), name)
      assert(pack:read(name) == folder:read("assets/" .. name), name)
    end
  end)
end

check.test("pairs, types and holes are where the page says", function()
  local pack = kea.open(select(2, sample.pack(sample.cards(), "none")))
  check.equal(pack:tagged("side", "front"), { "cards/ace_front.txt", "cards/two_front.txt" })
  check.equal(pack:tagged("code", "ace"), { "cards/ace_back.txt", "cards/ace_front.txt" })
  check.equal(pack:tagged("code", "zebra"), {})
  check.equal({ pack.values.count, pack.pairs.count }, { 6, 16 })
  check.equal(pack:labels_in(pack.types[8]), { "Crème brûlée.bin" })
  check.equal({ pack.holes.count, ("%016x"):format(pack.holes[0]) }, { 1, game.guid "later.txt" })
end)

check.test("the buckets find every asset, of one or of many", function()
  for _, count in ipairs { 1, 2, 129 } do
    local assets = {}
    for index = 1, count do assets[index .. ".txt"] = "number " .. index end
    local pack = kea.open(select(2, sample.pack(sample.project(assets), "none")))
    for name, bytes in pairs(assets) do check.equal(pack:read(name), bytes) end
    check.equal(pack:find "0.txt", nil)
  end
end)

check.test("the fingerprint follows the contents, not the codec or the names", function()
  local folder = sample.project { ["a.txt"] = sample.prose(999) }
  local function open(sku) return kea.open(select(2, sample.pack(folder, sku))) end
  local plain = open "none"
  for sku, features in pairs { zlib = 1, zstd = 2, nameless = 0 } do
    local pack = open(sku)
    check.equal({ pack.fingerprint, pack.features }, { plain.fingerprint, features }, sku)
  end
  folder:write { ["assets/a.txt"] = sample.prose(998) .. "!" }
  assert(open("none").fingerprint ~= plain.fingerprint)
end)
