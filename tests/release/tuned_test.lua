local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.game"

check.test("a SKU sets its level, and orders its data by a trace", function()
  local folder = Folder.copy "tests/release/game":write {
    ["assets/bonus/long.txt"] = "", ["assets/bonus/a.txt"] = "<a>", ["assets/bonus/z.txt"] = "<z>",
    ["play.trace"] = ("sku qa\nget hit %s bonus/z.txt\n"):format(game.guid "bonus/z.txt"),
  }
  for sku, order in pairs { tight = { "a", "z" }, ordered = { "z", "a" } } do
    local path = "build/" .. sku .. "/game.kea"
    folder:ok("-DTUNED=1", "pack", sku)
    folder:ok("verify", path)
    check.equal({ folder:read(path):match "<([az])>.*<([az])>" }, order)
  end
end)
