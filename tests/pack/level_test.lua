-- A SKU's `level`.
local check = require "support.check"
local game = require "support.game"
local Watcher = require "watch.watcher"

local function prose(seed)
  math.randomseed(seed)
  local words = {}
  for index = 1, 8000 do words[index] = ("word%d"):format(math.random(math.random(300))) end
  return table.concat(words, " ")
end

local ALL = 'sku "all" { code = false, keep = "**" }\n'

local function packed(folder, sku)
  folder:ok("pack", sku)
  return folder:read("build/" .. sku .. "/game.kea")
end

check.test("a higher level gives a smaller pack of the same assets", function()
  local folder = game.new({ a = prose(1) }, ALL .. [[
    for codec, levels in pairs { zlib = { 1, 6, 12 }, zstd = { 1, 3, 22 } } do
      sku(codec) { inherits = "all", compression = codec }
      for at, level in ipairs(levels) do sku(codec .. at) { inherits = codec, level = level } end
    end]])
  for _, codec in ipairs { "zlib", "zstd" } do
    local low, usual, high = packed(folder, codec .. 1), packed(folder, codec .. 2),
      packed(folder, codec .. 3)
    assert(#high < #usual and #high < #low and low ~= usual, codec)
    assert(packed(folder, codec) == usual, "the default level of " .. codec)
    folder:ok("verify", "build/" .. codec .. "3/game.kea")
  end
end)

check.test("a level is inherited only with its codec", function()
  local folder = game.new({ a = prose(2) }, ALL .. [[
    sku "zstd" { inherits = "all", compression = "zstd" }
    sku "tight" { inherits = "zstd", level = 19 }
    sku "child" { inherits = "tight" }
    sku "same" { inherits = "tight", compression = "zstd" }
    sku "reset" { inherits = "tight", level = false }
    sku "zlib" { inherits = "tight", compression = "zlib" }
    sku "none" { inherits = "tight", compression = "none" }
    sku "back" { inherits = "none", compression = "zstd" }]])
  for sku, like in pairs { child = "tight", same = "tight", reset = "zstd", zlib = "all",
    back = "zstd" } do
    assert(packed(folder, sku) == packed(folder, like), sku)
  end
end)

check.test("a level that the codec lacks is refused at its line", function()
  for fields, message in pairs {
    ["level = 19"] = "'level' must be from 1 to 12 for zlib, not 19",
    ["level = 0"] = "'level' must be from 1 to 12 for zlib, not 0",
    ['level = 23, compression = "zstd"'] = "'level' must be from 1 to 22 for zstd, not 23",
    ['level = 1, compression = "none"'] = "SKU 's' has a 'level', but no compression",
    ["level = 1.5"] = "'level' must be a whole number",
    ['level = "9"'] = "'level' must be a whole number",
  } do
    local said = game.new({ a = "a" }, ALL .. 'sku "s" {\n' .. fields .. "}"):fails("pack", "all")
    check.contains(said, "keapack.lua:4")
    check.contains(said, message)
  end
end)

check.test("a new level replaces a pack whose index it leaves the same", function()
  local folder = game.new({ a = ("a"):rep(200) },
    'sku "all" { code = false, keep = "**", level = tonumber(var("LEVEL", "6")) }')
  local before = packed(folder, "all")
  folder:ok("-DLEVEL=9", "pack", "all")
  local after = folder:read "build/all/game.kea"
  assert(after:sub(1, 640) == before:sub(1, 640), "the headers differ, so this shows nothing")
  assert(after ~= before, "the pack is stale")
end)

check.test("watch packs again when the level changes", function()
  local folder = game.new({ a = prose(3) }, 'sku "all" { code = false, keep = "**", level = 1 }\n\z
    sku "tight" { inherits = "all", level = 12 }')
  folder:ok("pack", "tight")
  local w <close> = Watcher.start(folder, "all")
  w:next()
  folder:sh "sed -i 's/level = 1 /level = 12 /' keapack.lua"
  w:await_pack "build/tight/game.kea"
end)
