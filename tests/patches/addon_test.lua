-- Add-ons keep working, or are refused, as their base changes.
local check = require "support.check"
local game = require "support.game"
local stacks = require "patches.stacks"

local ASSETS = { ["main.ref"] = "needs wood.ref", ["dlc.ref"] = "needs wood.ref",
  ["wood.ref"] = "needs grain.txt", ["grain.txt"] = "grain", ["map.txt"] = "map" }
local SKUS = [[
  sku "master" { code = false, keep = "main.ref" }
  sku "dlc" { code = false, keep = "dlc.ref", base = "v1.kea" }
  sku "next" { inherits = "master", supports = "dlc.kea" }
  sku "strict" { inherits = "next", exclude = optional "wood.ref" }
  sku "cut" { inherits = "next", omit = optional "wood.ref" }
  sku "parted" { inherits = "next", split = { wood = optional "wood.ref" } }
  sku "full" { inherits = "master", keep = "map.txt" }
  sku "any" { code = false, keep = { "dlc.ref", "map.txt" }, base = "full", any_base = true }
]]

-- A project whose master no longer needs what its shipped add-on does.
local function after_release()
  local folder = game.new(ASSETS, SKUS)
  folder:ok("pack", "master", "-o", "v1.kea")
  folder:ok("pack", "dlc", "-o", "dlc.kea")
  folder:write { ["assets/main.ref"] = "" }
  return folder
end

check.test("a patch that removes what an add-on needs is refused in either order", function()
  local folder = after_release()
  check.contains(folder:fails("--strict", "pack", "master", "--base", "v1.kea", "-o", "p.kea"),
    "removes 'wood.ref', which the add-on dlc.kea needs")
  folder:ok("pack", "master", "--base", "v1.kea", "-o", "p.kea")
  for _, stack in ipairs { { "v1.kea", "p.kea", "dlc.kea" }, { "v1.kea", "dlc.kea", "p.kea" } } do
    check.equal(stacks.try_dump(folder, stack), nil)
    folder:fails("verify", table.unpack(stack))
  end
  check.contains(folder:fails("pack", "dlc", "--base", "v1.kea", "--base", "p.kea", "--base",
    "dlc.kea", "-o", "more.kea"), "dlc.kea", "needs 'wood.ref'")
end)

check.test("supports keeps what an add-on takes, and is explained", function()
  local folder = after_release()
  folder:ok("--strict", "pack", "next", "--base", "v1.kea", "-o", "p.kea", "--depfile", "p.d")
  check.contains(stacks.dump(folder, { "v1.kea", "p.kea", "dlc.kea" }), "wood.ref", "grain.txt")
  check.contains(folder:read "p.d", "/dlc.kea")
  check.contains(folder:ok("why", "next", "grain.txt"), "supports 'dlc.kea' (keapack.lua:4)")
  check.contains(folder:ok("why", "next", "wood.ref", "--json"), '"supports"')
  check.contains(folder:fails("pack", "strict"), "needs 'wood.ref'", "supports 'dlc.kea'")
  folder:write { ["assets/wood.ref"] = "needs grain.txt\n" }
  for _, sku in ipairs { "cut", "parted" } do
    folder:ok("pack", sku, "--base", "v1.kea", "-o", sku .. ".kea")
    local dump = stacks.dump(folder, { "v1.kea", "dlc.kea", sku .. ".kea" })
    check.contains(dump, "holes " .. dump:match "dlc.ref %a+ %x+ needs (%x+)")
  end
  check.contains(folder:ok("why", "cut", "wood.ref"), "dlc.kea")
  check.equal(folder:json("pack", "next").assets, 3)
  folder:sh "mv assets/wood.ref ."
  check.contains(folder:fails("pack", "next"), "needs 'GUID ", "supports 'dlc.kea'")
  folder:sh "mv wood.ref assets && : > assets/dlc.ref"
  folder:ok("pack", "dlc", "-o", "dlc.kea")
  check.contains(folder:fails("why", "next", "main.ref"), "out of date: dlc.kea")
  check.equal(folder:json("pack", "next").assets, 1)
  folder:sh "cp v1.kea dlc.kea"
  check.contains(folder:fails("pack", "next"), "this whole pack is not an add-on")
end)

check.test("any_base mounts on a new base that holds what it needs, and on no other", function()
  local folder = game.new(ASSETS, SKUS)
  folder:ok("pack", "full")
  folder:ok("pack", "any", "-o", "any.kea")
  folder:write { ["assets/grain.txt"] = "A" }
  folder:ok("pack", "full", "-o", "v2.kea")
  check.contains(stacks.dump(folder, { "v2.kea", "any.kea" }), "dlc.ref", "grain.txt text 41 ")
  folder:ok("verify", "v2.kea", "any.kea")
  folder:ok("pack", "master", "-o", "mapless.kea")
  check.equal(stacks.try_dump(folder, { "mapless.kea", "any.kea" }), nil)
  check.contains(folder:fails("verify", "mapless.kea", "any.kea"), "any.kea", "wrong base")
  check.contains(game.new({}, 'sku "x" { any_base = true, patch = true }'):fails("pack", "x"),
    "both `any_base` and `patch`")
end)

check.test("a mod refers to what only its base holds, even without names", function()
  local base = game.new({ ["art/wood.txt"] = "w", ["art/sky.txt"] = "s", ["de.txt"] = "d" },
    'sku "all" { code = false, keep = "**", names = false, split = { de = "de.txt" } }')
  local mod = game.new({ ["art/a.ref"] = "needs WOOD.txt\nfirst sky.txt own.txt\nneeds /de.txt",
    ["art/own.txt"] = "o" }, [[
    sku "mod" { code = false, base = "game.kea", keep = "art/a.ref", split = { o = "art/own*" } }
    sku "patch" { inherits = "mod", patch = true }]])
  base:ok("pack", "all", "-o", mod.path .. "/game.kea")
  mod:ok("--strict", "pack", "mod", "-o", "mod.kea")
  check.equal(mod:lines("ls", "mod.kea"), { "art/a.ref" })
  local dump = stacks.dump(mod, { "game.kea", "mod.kea" })
  assert(dump:find "a.ref text %x+ needs %x+ %x+ %x+ weak\n" and dump:find "holes %x+$", dump)
  mod:ok("verify", "game.kea", "mod.kea")
  mod:ok("why", "mod", "art/a.ref")
  check.contains(mod:fails("pack", "patch"), "needs 'WOOD.txt'")
  mod:write { ["assets/art/a.ref"] = "needs stone.txt" }
  check.contains(mod:fails("pack", "mod"), "needs 'stone.txt'")
end)

check.test("with split_reach a part takes all that only it reaches", function()
  local folder = game.new({ ["ko.ref"] = "needs font.ref\nneeds both.ref\nneeds kept.txt",
    ["font.ref"] = "needs glyphs.txt", ["glyphs.txt"] = "g", ["de.ref"] = "needs both.ref",
    ["both.ref"] = "needs deep.txt", ["deep.txt"] = "d", ["kept.txt"] = "k" }, [[
    sku "s" { code = false, keep = { "ko.ref", "de.ref", "kept.txt" }, split_reach = true,
      split = { ko = "ko.ref", de = "de.ref" } }]])
  folder:ok("pack", "s", "-o", "s.kea")
  check.equal(folder:lines("ls", "s.ko.kea"), { "font.ref", "glyphs.txt", "ko.ref" })
  check.equal(folder:lines("ls", "s.kea"), { "both.ref", "deep.txt", "kept.txt" })
end)

check.test("equal assets share one volume", function()
  math.randomseed(1)
  local same = stacks.noise(4000)
  local folder = game.new({ a = same, b = stacks.noise(4000), c = same },
    'sku "s" { code = false, keep = "**", split = 7000 }')
  check.equal(#folder:json("pack", "s", "-o", "s.kea").files, 2)
  check.equal(folder:lines("ls", "s.2.kea"), { "b" })
  folder:ok("verify", "s.kea")
end)

check.test("an add-on takes from its base what only its keep names", function()
  local folder = game.new(ASSETS, [[
    sku "master" { code = false, keep = { "grain.txt", "map.txt" } }
    sku "dlc" { code = false, keep = "map.txt", base = "v1.kea" }
    sku "next" { code = false, keep = "grain.txt" }
    sku "careful" { inherits = "next", supports = "dlc.kea" }]])
  folder:ok("pack", "master", "-o", "v1.kea")
  folder:ok("pack", "dlc", "-o", "dlc.kea")
  check.contains(folder:fails("--strict", "pack", "next", "--base", "v1.kea"), "removes 'map.txt'")
  folder:ok("pack", "next", "--base", "v1.kea", "-o", "p.kea")
  check.equal(stacks.try_dump(folder, { "v1.kea", "dlc.kea", "p.kea" }), nil)
  folder:ok("--strict", "pack", "careful", "--base", "v1.kea", "-o", "p.kea")
  check.contains(stacks.dump(folder, { "v1.kea", "dlc.kea", "p.kea" }), "map.txt")
end)

check.test("deps and why know what only a mod's base holds", function()
  local mod = game.new({ ["a.ref"] = "needs wood.txt\nfirst wood.txt own.txt", ["own.txt"] = "o" },
    'sku "mod" { code = false, base = "game.kea", keep = "a.ref" }')
  game.new({ ["wood.txt"] = "w" }, 'sku "all" { code = false, keep = "**", names = false }')
    :ok("pack", "all", "-o", mod.path .. "/game.kea")
  check.contains(mod:ok("--strict", "deps", "a.ref"),
    ":1: needs wood.txt -> the base of SKU 'mod'", ":2: needs wood.txt -> the base")
  check.equal(mod:json("deps", "a.ref")[2].status, "in_base")
  mod:ok("pack", "mod")
  check.contains(mod:fails("why", "mod", "wood.txt"), "only the base of SKU 'mod' holds it")
  mod:sh [[echo 'sku "alone" { code = false, keep = "a.ref" }' >> keapack.lua]]
  check.contains(mod:ok("deps", "a.ref"), "the base of SKU 'mod'", "missing: it does not exist")
  mod:fails("--strict", "deps", "a.ref")
end)
