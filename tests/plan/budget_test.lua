local check = require "support.check"
local game = require "support.game"
local media = require "types.media"

local PLAIN = 'code = false, compression = "none", '

local function project(lua)
  return game.new({ ["a.ref"] = "needs music/a\nneeds both", ["b.ref"] = "needs both",
    both = ("b"):rep(3000), ["music/a"] = ("m"):rep(8000), ["music/copy"] = ("m"):rep(8000),
    ["music/unused"] = ("u"):rep(9000) }, lua)
end

check.test("the whole budget is the size of the file, and the old pack stays", function()
  local folder = project('sku "s" { ' .. PLAIN
    .. 'keep = { "a.ref", "b.ref" }, budget = var("B", "1 MB") }')
  folder:ok("pack", "s")
  local pack = folder:read "build/s/game.kea"
  folder:ok("-DB=" .. #pack, "pack", "s")
  check.contains(folder:fails("-DB=" .. #pack - 1, "pack", "s"), "keapack.lua:2", "is 1 B over")
  folder:write { ["assets/music/a"] = ("m"):rep(2000000) }
  check.contains(folder:fails("pack", "s"), "SKU 's' is 1.0 MB over its budget of 1.0 MB",
    "2.0 MB  keep 'a.ref' (keapack.lua:2), 2 assets", "3.0 kB  held by several roots, 1 asset",
    "2.0 MB  music/a, 1 asset")
  check.equal(folder:read "build/s/game.kea", pack)
end)

check.test("the heaviest root may be an ID", function()
  local folder = project 'sku "s" { compression = "none", budget = 5000 }'
  game.link(folder, { "FILE_A_REF", "FILE_B_REF" })
  check.contains(folder:fails("pack", "s", "--exe", "game"), "kB  FILE_A_REF, 2 assets")
  assert(not folder:has "build/s/game.kea")
end)

check.test("a SKU that is over can be explained, but is no base", function()
  local folder = project('sku "s" { ' .. PLAIN .. [[keep = "a.ref", budget = "20 kB" }
    sku "addon" { code = false, keep = "b.ref", base = "s" }]])
  folder:ok("pack", "s")
  folder:ok("pack", "addon")
  folder:write { ["assets/music/a"] = ("m"):rep(50000) }
  folder:fails("pack", "s")
  local out, err = folder:ok("why", "s", "music/a")
  check.contains(out, "Without it, 50.0 kB in 1 asset would go")
  check.contains(err, "warning: SKU 's' is over its budget")
  folder:ok "report"
  check.contains(folder:fails("pack", "addon"), "the last pack of SKU 's' failed")
  folder:fails("pack", "s")

  folder:write { ["assets/music/a"] = "m" }
  folder:ok("pack", "s")
  folder:ok("--strict", "why", "s", "music/a")
end)

check.test("a part counts what ships, equal bytes once, and is inherited", function()
  local folder = project([[
    import "both" { tags = { lang = "de" } }
    sku "s" { ]] .. PLAIN .. [[ keep = { "a.ref", "music/copy" },
      budget = { "1 MB", { of = "music/**", size = "9 kB" }, { of = { lang = "de" }, size = 99 } } }
    sku "lifted" { inherits = "s", budget = { of = { lang = "de" }, size = false } }
    sku "more" { inherits = "lifted", keep = "music/unused", budget = false }
    sku "raised" { inherits = "more", budget = { of = "music/**", size = "17KiB" } }]])
  local refusal = folder:fails("pack", "s")
  check.contains(refusal, [[budget of 99 B for '{ lang = "de" }']], "both, 1 asset")
  check.lacks(refusal, "music/")
  folder:ok("pack", "lifted")
  check.contains(folder:fails("pack", "more"), "8.0 kB over its budget of 9.0 kB for 'music/**'")
  folder:ok("pack", "raised")
end)

check.test("a sheet's budget covers its pieces", function()
  local folder = game.new({ ["t.tga"] = media.sheet(32, 32) }, [[
    import "t.tga" { type = "tileset", cut = { 16, 16 } }
    sku "s" { ]] .. PLAIN .. 'keep = "t.tga#1", budget = { of = "*.tga", size = "1 kB" } }')
  check.contains(folder:fails("pack", "s"), "t.tga#1, 1 asset")
end)

check.test("a slip in a budget is an error", function()
  for budget, message in pairs {
    ['"4,7 GB"'] = "the size '4,7 GB' has a comma",
    ["4.7"] = "a whole number of bytes",
    ["-1"] = "a whole number of bytes",
    ["true"] = "must be a size",
    ['{ "1 MB", "2 MB" }'] = "two sizes for the whole",
    ['{ ["music/**"] = "1 MB" }'] = 'of = "music/**"',
    ['{ of = "music/**" }'] = "needs the field 'size'",
    ['{ of = "music/**", sise = 1 }'] = "did you mean 'size'?",
    ['{ of = "musik/**", size = 1 }'] = "in `budget`, 'musik/**' matches no asset",
  } do
    local folder = project('sku "s" { code = false, keep = "**", budget = ' .. budget .. " }")
    check.contains(folder:fails("pack", "s"), "keapack.lua:2", message)
  end
end)
