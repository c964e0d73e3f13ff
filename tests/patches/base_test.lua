-- `--base`, `base` and `patch`.
local check = require "support.check"
local game = require "support.game"
local small_game = require "support.small_game"
local stacks = require "patches.stacks"

local ASSETS = { ["a.txt"] = "alpha", ["b.txt"] = "beta", ["dlc/c.ref"] = "needs /b.txt" }
local MASTER = 'sku "master" { code = false, keep = "*.txt" }\n'
local WHOLE = "build/master/game.kea"

check.test("a patch has what changed, and leaves the whole pack and its base alone", function()
  local folder = game.new(ASSETS, MASTER)
  folder:ok("pack", "master")
  folder:sh("cp " .. WHOLE .. " old.kea && ln -s old.kea link.kea && rm assets/b.txt")
  folder:write { ["assets/n.txt"] = "new" }
  check.contains(folder:ok("pack", "master", "--base", "old.kea", "--depfile", "d"),
    "build/master/game-patch.kea: patch with 1 of 2 assets, removing 1")
  check.lacks(folder:read "build/master/game-patch.kea", "a.txt", "alpha", "b.txt", "beta")
  check.contains(folder:read "d", "/old.kea")
  for _, path in ipairs { "old.kea", "./link.kea" } do
    check.contains(folder:fails("pack", "master", "--base", "old.kea", "-o", path), "is a base")
  end
  check.contains(folder:fails("--strict", "pack", "master", "--base", "old.kea", "-o", WHOLE),
    "a patch takes the place of this whole pack")
  check.equal(folder:read(WHOLE), folder:read "old.kea")
  check.contains(folder:fails("pack", "master", "--base", "keapack.lua"), "keapack.lua: error")
  check.contains(folder:fails("pack", "master", "--base", "build/master/game-patch.kea", "-o", "x"),
    "not a whole pack")
end)

check.test("a data-only SKU adds to its base, unless it says patch", function()
  local folder = game.new(ASSETS, MASTER .. [[
    sku "dlc" { code = false, base = "master", keep = "dlc/**" }
    sku "swap" { inherits = "dlc", patch = true }
    sku "more" { code = false, base = "dlc", keep = "**", names = false }]])
  check.contains(folder:ok("build", "swap", "more"), "dlc/game.kea (add-on)", "game.kea (patch)")
  check.equal(folder:lines("ls", "build/dlc/game.kea"), { "dlc/c.ref" })
  check.contains(stacks.dump(folder, { WHOLE, "build/dlc/game.kea" }), "a.txt", "b.txt", "c.ref")
  check.lacks(stacks.dump(folder, { WHOLE, "build/swap/game.kea" }), "a.txt")
  local more = folder:json("pack", "more")
  check.equal({ more.kind, more.bases, more.written_assets, more.changed },
    { "add-on", { WHOLE, "build/dlc/game.kea" }, 0, false })
  folder:sh("cp " .. WHOLE .. " old.kea")
  local other = folder:json("pack", "dlc", "--base", "old.kea")
  check.equal({ other.kind, other.bases, other.path },
    { "add-on", { "old.kea" }, "build/dlc/game.kea" })
end)

check.test("a base SKU must be packed, whole and up to date", function()
  local folder = game.new(ASSETS, MASTER .. [[
    sku "dlc" { code = false, base = "master", keep = "dlc/**" }
    sku "lost" { inherits = "dlc", base = "shipped\\v1.KEA" }]])
  check.contains(folder:fails("pack", "dlc"), "'master' has not been packed", "base of SKU 'dlc'")
  folder:ok("pack", "master")
  folder:write { ["assets/a.txt"] = "edited" }
  check.contains(folder:fails("pack", "dlc"), "'master' is out of date")
  folder:ok("pack", "master", "--base", WHOLE)
  check.contains(folder:fails("pack", "dlc"), "'master' was last packed with --base")
  folder:ok("pack", "master")
  folder:sh("rm " .. WHOLE)
  check.contains(folder:fails("pack", "dlc"), "is gone or has changed")
  check.contains(folder:fails("pack", "lost"), "keapack.lua:4:", "'shipped/v1.KEA' does not exist")
end)

check.test("an add-on weighs only what its base lacks, and is out of date with it", function()
  local folder = game.new(ASSETS, MASTER .. [[
    sku "dlc" { code = false, base = "master", keep = "dlc/**",
      budget = { of = "b.txt", size = 1 } }]])
  folder:ok("build", "dlc")
  check.contains(folder:ok("why", "dlc", "b.txt"), "in the base pack. Without it, 0 B")
  folder:write { ["assets/a.txt"] = "edited" }
  folder:ok("pack", "master")
  for _, command in ipairs { { "why", "dlc", "b.txt" }, { "audit" }, { "report" } } do
    check.contains(folder:fails(table.unpack(command)), "'dlc' is out of date: " .. WHOLE)
  end
end)

check.test("build makes a patch of a SKU with code, after its base", function()
  local folder = small_game.new [[
    game { sources = "src/*.c" }
    sku "next" { base = "./build/first/g.kea", defines = "WHICH=FILE_B_TXT" }
    sku "first" {}]]
  folder:ok("build", "next")
  local stack = { "build/first/g.kea", "build/next/g.kea" }
  check.equal(stacks.dump(folder, stack), "b.txt text 62657461 needs weak\n holes")
  folder:ok("verify", "--exe", "build/next/g", table.unpack(stack))
end)

check.test("slips", function()
  for lua, message in pairs {
    ['base = "mastre"'] = "did you mean 'master'",
    ['base = "x"'] = "in a cycle: x -> x",
    ['base = "y" } sku "y" { base = { "master", "x" }'] = "in a cycle: x -> y -> x",
    ['split = "2 G"'] = "has no known unit",
    ["split = 0"] = "cannot be 0 bytes",
    ['split = { "dlc/**" }'] = "without a field name",
    ['split = { ["2"] = "dlc/**" }'] = "cannot be called '2'",
    ['split = { ["../up"] = "dlc/**" }'] = "not safe as the name of a file",
    ['split = { de = "a.txt", DE = "b.txt" }'] = "differ only in letter case",
    ['split = { de = "dcl/**" }'] = "in `split`, 'dcl/**' matches no asset",
  } do
    local folder = game.new(ASSETS, MASTER .. 'sku "x" { ' .. lua .. " }")
    check.contains(folder:fails("pack", "master"), "keapack.lua:3:", message)
  end
end)
