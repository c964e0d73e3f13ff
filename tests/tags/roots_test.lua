-- Where tags come from, what their IDs ship, and `unique`.
local check = require "support.check"
local game = require "support.game"

local function cards(lua)
  return game.new({
    ["cards/ace_front.txt"] = "kind=high", ["cards/ace_back.txt"] = "",
    ["cards/two_front.txt"] = "kind=low", ["promo/ace_front.txt"] = "",
    ["blob.bin"] = "\0", ["plain.txt"] = "",
  }, lua)
end

local RULES = [[
import "cards/{code}_{side}.txt" { tags = { deck = { "core", 2 } } }
import "cards/*" { tags = function(text) return { kind = text:match "kind=(%w+)" } end }
import "cards/two*" { tags = { deck = "extra" } }
import "*.bin" { type = "binary" }
sku "all" {}
sku "demo" { exclude = "cards/two*" }
sku "full" { code = false, keep = "**" }
]]

check.test("captures, tables and functions give tags, and a later key replaces", function()
  local folder = cards(RULES)
  folder:ok("pack", "full")
  local list = folder:json("ls", "build/full/game.kea")
  check.equal(list[2].tags, { code = { "ace" }, side = { "back" }, deck = { "2", "core" } })
  check.equal(list[4].tags,
    { code = { "two" }, side = { "front" }, deck = { "extra" }, kind = { "low" } })
end)

for symbol, names in pairs {
  TAG_SIDE_FRONT = { "cards/ace_front.txt", "cards/two_front.txt" },
  TAGKEY_CODE = { "cards/ace_back.txt", "cards/ace_front.txt", "cards/two_front.txt" },
  TAG_KIND_LOW = { "cards/two_front.txt" },
  ASSETTYPE_BINARY = { "blob.bin" },
  ASSETTYPE_SOUND = {},
} do
  check.test(symbol .. " ships its set, less what is barred", function()
    local folder = game.link(cards(RULES), { symbol })
    check.equal(game.shipped(folder, "all", "--exe", "game", "--map", "game.map"), names)
    if names[#names] == "cards/two_front.txt" then names[#names] = nil end
    check.equal(game.shipped(folder, "demo", "--exe", "game"), names)
    check.contains(folder:ok("verify", "build/demo/game.kea", "--exe", "game"),
      "0 live IDs, 1 live tag or type")
  end)
end

local function unique(keys, more)
  return cards(('import "*/{code}_{side}.txt" { unique = %s }\n'):format(keys) .. (more or "") .. [[

    sku "all" { code = false, keep = "plain.txt" }
    sku "retail" { inherits = "all", exclude = "promo/**" }
  ]])
end

check.test("unique names both assets and what they share, in the SKUs that allow both", function()
  local folder = unique '{ "code", "side" }'
  check.contains(folder:fails("pack", "all"), "keapack.lua:2", "cards/ace_front.txt",
    "promo/ace_front.txt", 'code = "ace"', 'side = "front"')
  folder:ok("pack", "retail")
  check.contains(unique('"code"'):fails("pack", "retail"), "ace_back", "ace_front")
end)

check.test("unique sees later rules' tags, and one shared value of several", function()
  local keys = '{ "code", "side", "deck" }'
  local decks = 'import "cards/*" { tags = { deck = { "a", "b" } } }\n\z
                 import "promo/*" { tags = { deck = { "%s", "z" } } }'
  unique(keys, decks:format "c"):ok("pack", "all")
  local message = unique(keys, decks:format "B"):fails("pack", "all")
  check.contains(message, 'deck = "b"')
  check.lacks(message, 'deck = "a"')
end)

check.test("a misspelt unique key is refused", function()
  check.contains(unique('{ "code", "sdie" }'):fails("pack", "retail"), "keapack.lua:2", "sdie",
    "did you mean 'side' for 'sdie'?")
end)
