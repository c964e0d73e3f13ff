-- References: how they resolve, what they ship, and what happens when they dangle.
local check = require "support.check"
local game = require "support.game"

local from_start = 'sku "s" { code = false, keep = "start.ref" }'

local function footers(folder)
  local by_name = {}
  for _, asset in ipairs(folder:json("ls", "build/s/game.kea")) do
    table.sort(asset.needs)
    by_name[asset.name] = asset
  end
  return by_name
end

check.test("follows strong references through a cycle, and no weak one", function()
  local folder = game.new({
    ["start.ref"] = "needs a.ref\nweak video.ref\nweak gone.png",
    ["a.ref"] = "needs start.ref\nneeds a.ref\nneeds leaf.txt\nweak leaf.txt",
    ["leaf.txt"] = "", ["video.ref"] = "needs unscanned/and/missing", ["junk.txt"] = "",
  }, from_start)
  check.equal(game.shipped(folder, "s"), { "a.ref", "leaf.txt", "start.ref" })
  local assets = footers(folder)
  check.equal({ assets["a.ref"].needs, assets["a.ref"].weak }, { { "leaf.txt", "start.ref" }, {} })
  local weak = { game.guid "video.ref", game.guid "gone.png" }
  table.sort(weak)
  check.equal(assets["start.ref"].weak, weak)
end)

check.test("seeks beside the file, then from the top", function()
  local folder = game.new({
    ["start.ref"] = "needs sub\\x.ref",
    ["sub/x.ref"] = "needs both.txt\nneeds top.txt\nneeds /rooted.txt\nneeds ../up/./y.txt\n"
      .. "first none.txt second.txt",
    ["sub/both.txt"] = "", ["both.txt"] = "", ["top.txt"] = "", ["rooted.txt"] = "",
    ["sub/rooted.txt"] = "", ["up/y.txt"] = "", ["second.txt"] = "",
  }, from_start)
  check.equal(game.shipped(folder, "s"),
    { "rooted.txt", "second.txt", "start.ref", "sub/both.txt", "sub/x.ref", "top.txt", "up/y.txt" })
end)

check.test("a rule's references start at the top, and add up", function()
  local folder = game.new({ ["ui/menu.txt"] = "", ["ui/font"] = "", ["font"] = "", ["b"] = "" }, [[
    import "ui/menu.txt" { needs = "font" }
    import "ui/*.txt" { needs = "b" }
    sku "s" { code = false, keep = "ui/menu.txt" }]])
  check.equal(game.shipped(folder, "s"), { "b", "font", "ui/menu.txt" })
end)

check.test("the wrong letter case resolves with a warning, which --strict refuses", function()
  local folder = game.new({ ["start.ref"] = "\nneeds HERO.png", ["Hero.png"] = "" }, from_start)
  check.contains(folder:fails("pack", "s", "--strict"), "assets/start.ref:2: warning:", "Hero.png")
  check.equal(folder:has "build/s/game.kea", false)
  check.equal(game.shipped(folder, "s"), { "Hero.png", "start.ref" })
end)

check.test("reports every missing reference with its chain, and keeps the old pack", function()
  local folder = game.new({ ["start.ref"] = "needs levels/one.ref", ["levels/one.ref"] = "",
    ["art/hero.png"] = "", ["moved/tree.png"] = "" }, from_start)
  folder:ok("pack", "s")
  local before = folder:read "build/s/game.kea"
  folder:write { ["outside.txt"] = "", ["assets/levels/one.ref"] =
    "needs art/hreo.png\nneeds art/tree.png\nneeds ../../outside.txt\nall props/*.obj" }
  check.contains(folder:fails("pack", "s"), [[
assets/levels/one.ref:1: error: SKU 's' needs 'art/hreo.png', which does not exist
    keep 'start.ref' (keapack.lua:2)
    > start.ref
    > levels/one.ref (assets/start.ref:1)
    > art/hreo.png (assets/levels/one.ref:1)
  fix: did you mean 'art/hero.png'?
]], "did you mean 'moved/tree.png'?", "one.ref:3: error", "is outside the asset folder",
    "'props/*.obj', which matches no asset")
  check.equal(folder:read "build/s/game.kea", before)
end)

check.test("allow_missing turns a dangling reference into a listed hole", function()
  local folder = game.new({ ["start.ref"] = "needs old\\gone.png\nall old/*.obj" },
    'project { name = "game", allow_missing = "old/**" }\n' .. from_start)
  check.equal(folder:json("pack", "s").holes, {
    { name = "old/gone.png", written = "old/gone.png", reason = "allow_missing",
      from = "start.ref" },
    { name = "old/*.obj", written = "old/*.obj", reason = "allow_missing", from = "start.ref" },
  })
  check.equal(footers(folder)["start.ref"].weak, { game.guid "old/gone.png" })
  folder:write { ["assets/start.ref"] = "needs new/gone.png" }
  check.contains(folder:fails("pack", "s"), "new/gone.png")
end)

check.test("a dangling link is a missing file, named or in a set", function()
  local folder = game.new({ ["start.ref"] = "needs art/link.png", ["art/real.png"] = "" },
    from_start .. '\nsku "all" { code = false, keep = "art/*" }')
  folder:sh "ln -s nowhere assets/art/link.png"
  check.contains(folder:fails("pack", "s"), "is a link that leads nowhere")
  check.contains(folder:fails("pack", "all"), "art/link.png", "is a link that leads nowhere")
end)

check.test("a long chain is walked whole and shown by its end", function()
  local assets = { ["start.ref"] = "needs 1.ref" }
  for index = 1, 500 do assets[index .. ".ref"] = "needs " .. index + 1 .. ".ref" end
  check.contains(game.new(assets, from_start):fails("pack", "s"),
    "keep 'start.ref'", "> ... 469 more ...\n    > 469.ref", "> 501.ref (assets/500.ref:1)")
end)

check.test("the depfile makes Make run again for an edit, a new file or a deleted one", function()
  local folder = game.new({ ["a b#$.txt"] = "", ["sub/b.txt"] = "", ["sub/c.txt"] = "" },
    'sku "s" { code = false, keep = "**" }')
  folder:write { Makefile = "out.kea:\n\t@$(KEAPACK) pack s -o $@ --depfile out.d; touch $@\n"
    .. "-include out.d\n" }
  local function packs()
    local out = folder:sh "make -s && find assets keapack.lua -exec touch -d 2020-01-01 {} +"
    return out:match "(%d) assets"
  end
  check.equal({ packs(), packs() }, { "3" })
  folder:sh "touch -d tomorrow assets/a*"
  check.equal(packs(), "3")
  folder:sh "touch assets/sub/d.txt && touch -d 2021-01-01 out.kea"
  check.equal(packs(), "4")
  folder:sh "rm assets/sub/b.txt"
  check.equal(packs(), "3")
end)

check.test("a function that returns nil and a message has failed", function()
  for _, use in ipairs { 'scanner("*", parse)', 'import "*" { tags = parse }' } do
    local folder = game.new({ ["start.ref"] = "" },
      'local function parse() return nil, "bad header" end\n' .. use .. "\n" .. from_start)
    check.contains(folder:fails("pack", "s"), "assets/start.ref", "bad header")
  end
end)

check.test("one glob of a needs_all that matches nothing gets a warning", function()
  local folder = game.new({ ["start.ref"] = "", ["art/a.png"] = "" }, from_start .. [[
    scanner("*", function(_, asset) asset:needs_all { "art/*", "sfz/*", optional "dlc/*" } end)]])
  local log = folder:fails("--strict", "pack", "s")
  check.contains(log, "'sfz/*' matches no asset")
  check.lacks(log, "dlc")
  check.equal(game.shipped(folder, "s"), { "art/a.png", "start.ref" })
end)

check.test("a file that is there but is no asset is not said to be absent", function()
  local folder = game.new({ ["start.ref"] = "needs a.bak", ["a.bak"] = "" }, from_start)
  check.contains(folder:fails("pack", "s"), "'a.bak', which is no asset", "rename")
end)
