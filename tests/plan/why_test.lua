local check = require "support.check"
local game = require "support.game"
local media = require "types.media"

local function packed()
  local folder = game.new({ ["a.ref"] = "weak w\nneeds b", b = "", c = "", w = "", x = "" },
    'sku "s" { keep = "c", exclude = "x", defines = { var("MODE", "A") } }')
  game.link(folder, { "FILE_A_REF" })
  check.contains(folder:fails("why", "s", "b"), "SKU 's' has not been packed", "keapack build s")
  folder:write { ["build/s/keapack.record"] = "keapack record 1\n" }
  check.contains(folder:fails("why", "s", "b"), "not been packed by this version")
  folder:ok("pack", "s", "--exe", "game", "--map", "game.map")
  return folder
end

check.test("why leads from the ID or the Lua line through the footers", function()
  local folder = packed()
  check.contains(folder:ok("why", "s", "B"), "FILE_A_REF", "\n> a.ref\n> b (assets/a.ref:2)\n")
  check.contains(folder:ok("why", "s", "c"), "keep 'c' (keapack.lua:2)\n> c\n")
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
    ["echo >> game"] = "game has changed",
  } do
    local folder = packed()
    folder:sh(change)
    check.contains(folder:fails("why", "s", "c"), "SKU 's' is out of date", cause)
  end
  local folder = packed()
  check.contains(folder:fails("-DMODE=B", "why", "s", "c"), "-D variable")
  folder:write { ["assets/new"] = "" }:ok("why", "s", "c")
  folder:sh "touch -d yesterday game assets/*"
  folder:ok("why", "s", "c")
  folder:sh "touch -r assets/c time && printf x > assets/c && touch -r time assets/c"
  check.contains(folder:fails("why", "s", "c"), "an asset that it ships")
end)

check.test("why takes a name, a path, a symbol or a GUID as people have them", function()
  local folder = game.new({ ["art/é b.txt"] = "" }, 'sku "s" { code = false, keep = "**" }')
  folder:ok("pack", "s")
  local guid = game.guid "art/é b.txt"
  local signed = tonumber(guid, 16)
  for _, typed in ipairs {
    "ART\\e\u{301} B.txt", "./assets/art/é b.txt", folder.path .. "/assets/art/é b.txt",
    "FILE_ART_B_TXT", "&WEAK_FILE_ART_B_TXT", "_FILE_ART_B_TXT", "game.exe!FILE_ART_B_TXT+0x8",
    guid, "guid=0x" .. guid:upper() .. "ULL", guid:sub(1, 8) .. "`" .. guid:sub(9),
    "id " .. signed, folder:sh("printf %u 0x" .. guid),
  } do
    check.equal(folder:json("why", "s", typed).name, "art/é b.txt", typed)
  end
  check.contains(folder:sh("cd assets && " .. require "support.shell".keapack
    .. " -C .. why s art/*.txt"), "> art/é b.txt")
  check.contains(folder:fails("why", "s", "0123456789abcdef"), "there is no asset")
  check.contains(folder:fails("why", "s", "keapack.lua"), "outside the asset folders")
end)

check.test("why names what needs a missing file, given its GUID", function()
  local folder = game.new({ ["a.ref"] = "needs old" },
    'project { name = "game", allow_missing = "old" } sku "s" { code = false, keep = "**" }')
  folder:ok("pack", "s")
  check.contains(folder:fails("why", "s", game.guid "old"), "a.ref needs 'old'", "allow_missing")
end)

check.test("--all shows each root, and a drop is offered only where it is enough", function()
  local folder = game.new({ ["a.ref"] = "needs m.ref", ["b.ref"] = "\nneeds m.ref", other = "",
    ["m.ref"] = "needs big\nneeds big", big = ("x"):rep(4000) },
    'sku "s" { keep = { "b.ref", "other" }, compression = "none" }')
  game.link(folder, { "FILE_A_REF" }):ok("pack", "s", "--exe", "game")
  local all = folder:ok("why", "s", "big", "--all")
  check.contains(all, "FILE_A_REF", "> a.ref\n> m.ref (assets/a.ref:1)\n> big (assets/m.ref:1)\n",
    "keep 'b.ref' (keapack.lua:2)\n> b.ref\n> m.ref (assets/b.ref:2)\n",
    "4.0 kB", "from m.ref to big (assets/m.ref:1)")
  check.lacks(all, "other", "every use of", "to m.ref")
  check.equal(#folder:json("why", "s", "big", "--all").roots, 2)
  check.contains(folder:ok("why", "s", "m.ref"), "in 2 assets", "No one reference holds it")
  check.contains(folder:ok("why", "s", "a.ref"), "1 asset ", "every use of FILE_A_REF")
end)

check.test("why says what leads to an asset that does not ship, and who ships it", function()
  local folder = game.new({ ["a.ref"] = "weak w\nneeds hole", ["dead.ref"] = "all d*", w = "",
    d = "", hole = "", probed = "", alone = "" }, [[
    sku "s" { omit = "hole" }
    sku "full" { code = false, keep = { "w", "hole" } }
    sku "unpacked" {}]])
  game.link(folder, { "FILE_A_REF", "WEAK_FILE_PROBED" }):ok("pack", "s", "--exe", "game")
  folder:ok("pack", "full")
  check.equal(folder:lines("why", "s", "w"), {
    "w does not ship in s: only weak references lead to it",
    "  weakly named by: a.ref (assets/a.ref:1)", "  no live code uses FILE_W",
    "It ships in: full", "Not packed, or out of date: unpacked" })
  check.contains(folder:ok("why", "s", "probed"), "weakly named by: WEAK_FILE_PROBED")
  check.contains(folder:ok("why", "s", "alone"), "nothing that ships", "No other packed SKU")
  check.equal(folder:json("why", "s", "d").references,
    { { kind = "dead", from = "dead.ref", file = "assets/dead.ref" } })
  local hole = folder:json("why", "s", "hole")
  check.equal({ hole.barred_by, hole.references, hole.shipped_by, hole.unknown_skus }, {
    "omit 'hole' (keapack.lua:2)", { { kind = "hole", from = "a.ref", file = "assets/a.ref",
      line = 2 } }, { "full" }, { "unpacked" } })
end)

check.test("why knows sheets, and files that are only read", function()
  local folder = game.new({ ["t.tga"] = media.sheet(4, 4),
    ["t.json"] = '{"frames":[{"filename":"f","frame":{"x":0,"y":0,"w":2,"h":2}}]}' }, [[
    import "t.tga" { type = "spritesheet", frames = true }
    sku "piece" { code = false, keep = "t.tga#*" }
    sku "sheet" { code = false, keep = "t.tga" }]])
  local piece = game.shipped(folder, "piece")[1]
  check.contains(folder:ok("why", "piece", "t.tga"), "only pieces of it do", "ships: " .. piece)
  check.contains(folder:ok("why", "piece", "t.json"), "it is only read")
  folder:ok("pack", "sheet")
  local drops = folder:json("why", "sheet", "assets/" .. piece).drops
  check.equal({ #drops, drops[1].kind }, { 1, "keep" })
end)

check.test("a long list of drops is cut short, but not in JSON", function()
  local assets = { ["13.ref"] = "" }
  for link = 1, 12 do assets[link .. ".ref"] = "needs " .. link + 1 .. ".ref" end
  local folder = game.new(assets, 'sku "s" { code = false, keep = "1.ref" }')
  folder:ok("pack", "s")
  local text = folder:ok("why", "s", "13.ref")
  check.contains(text, "13 assets  keep", "from 4.ref to", "from 12.ref to", "and 3 more")
  check.lacks(text, "from 3.ref to")
  check.equal(#folder:json("why", "s", "13.ref").drops, 13)
end)
