local check = require "support.check"
local game = require "support.game"

local function packed()
  local folder = game.new({ ["a.ref"] = "weak w\nneeds b", b = "", c = "", w = "", x = "" },
    'sku "s" { keep = "c", exclude = "x", defines = { var("MODE", "A") } }')
  game.link(folder, { "FILE_A_REF" })
  check.contains(folder:fails("why", "s", "b"), "SKU 's' has not been packed", "keapack build s")
  folder:ok("pack", "s", "--exe", "game", "--map", "game.map")
  return folder
end

check.test("why leads from the ID or the Lua line through the footers", function()
  local folder = packed()
  check.contains(folder:ok("why", "s", "B"), "FILE_A_REF", "\n> a.ref\n> b (assets/a.ref:2)\n")
  check.equal(folder:lines("why", "s", "c"), { "keep 'c' (keapack.lua:2)", "> c" })
  local chain = folder:json("why", "s", "b").chain
  check.equal(chain[#chain], { kind = "asset", name = "b", file = "assets/a.ref", line = 2 })
  check.contains(folder:ok("why", "s", "x"), "does not ship", "exclude 'x' (keapack.lua:2)")
  check.contains(folder:fails("why", "s", "a.rfe"), "did you mean 'a.ref'?")
end)

check.test("why refuses once an input has changed, and names the SKU", function()
  for change, cause in pairs {
    ["echo >> assets/b"] = "an asset that it ships",
    ["rm assets/b"] = "an asset that it ships",
    ["rm assets/a.ref"] = "the set of assets",
    ["echo >> keapack.lua"] = "the project's Lua",
    ["touch -d yesterday game"] = "game has changed",
  } do
    local folder = packed()
    folder:sh(change)
    check.contains(folder:fails("why", "s", "c"), "SKU 's' is out of date", cause)
  end
  local folder = packed()
  check.contains(folder:fails("-DMODE=B", "why", "s", "c"), "-D variable")
  folder:write { ["assets/new"] = "" }:ok("why", "s", "c")
end)
