-- Edits of many assets at once, and dry runs.
local check = require "support.check"
local project = require "store.project"

-- A 12 by 4 TGA image.
local SHEET = ("<BBBI2I2BI2I2I2I2BB"):pack(0, 0, 2, 0, 0, 0, 0, 0, 12, 4, 24, 0) .. ("rgb"):rep(48)

local LEVELS = 'scanner("**.lv", function(text, asset) asset:needs(text) end)\n'

local function listing(folder, path)
  return folder:sh("find " .. path .. " | sort; cat assets.kesa")
end

local function art(lua, files)
  return project(LEVELS .. (lua or ""), {
    ["assets/art/s.tga"] = SHEET, ["assets/art/deep/x.lv"] = "../s.tga#1",
    ["assets/z.lv"] = "art/s.tga#2",
    ["assets.kesa"] = "asset a.txt needs=art/s.tga#0\nasset art/s.tga type=tileset cut=4x4\n\z
      asset art/s.tga#1 tag:k=v\n",
  }):write(files or {})
end

local MOVED = "asset a.txt needs=new/s.tga#0\nasset new/s.tga type=tileset cut=4x4\n\z
  asset new/s.tga#1 tag:k=v\n"

check.test("a folder moves as its dry run says, and references inside it hold", function()
  local folder = art()
  local before = listing(folder, ".")
  local dry = folder:json("mv", "art", "new", "--dry-run")
  check.equal(listing(folder, "."), before)
  check.equal(folder:json("mv", "assets/art/", "new"), dry)
  check.equal(dry.moves, { { from = "art/deep/x.lv", to = "new/deep/x.lv" },
                           { from = "art/s.tga", to = "new/s.tga" } })
  check.equal(dry.breaks[1],
    { kind = "reference", text = "art/s.tga#2", file = "assets/z.lv", line = 1 })
  check.equal(dry.breaks[2].kind, "symbol")
  check.equal(folder:read "assets.kesa", MOVED)
  check.equal(folder:sh "ls assets", "a.txt\nb.txt\nc.txt\nnew\nz.lv\n")
end)

check.test("a move that was cut short is finished, and what is no asset stays", function()
  local folder = art(nil, { ["assets/art/.keep"] = "" })
  folder:sh "mkdir assets/new && mv assets/art/s.tga assets/new/"
  check.contains(folder:ok("mv", "art", "new"), "assets/art stays")
  check.equal(folder:read "assets.kesa", MOVED)
  check.equal(folder:sh "ls -A assets/art assets/new/deep",
    "assets/art:\n.keep\n\nassets/new/deep:\nx.lv\n")
end)

check.test("globs and lists move into a folder, or by their captures", function()
  local folder = art(nil, { ["assets/v/hi_de.txt"] = "", ["assets/v/hi_en.txt"] = "" })
  folder:ok("mv", "v/{line}_{lang}.txt", "v/{lang}/{line}.txt")
  folder:ok("mv", "art/**.lv", "b.txt", "v/de", "to/")
  check.equal(folder:lines("find", "to/**", "v/**"),
    { "to/b.txt", "to/de/hi.txt", "to/deep/x.lv", "v/en/hi.txt" })
end)

check.test("a move of many files takes all or none", function()
  local folder = art(nil, { ["assets/has/s.tga"] = "", ["assets/art/a.txt"] = "" })
  folder:sh "mkdir out assets/l && touch out/o assets/l/a && ln -s ../out assets/link \z
    && ln -s ../../out/o assets/l/o && ln -s nowhere assets/has/b.txt"
  local before = listing(folder, "assets out")
  for message, words in pairs {
    ["'has/s.tga' already"] = { "art", "has" },
    ["has/b.txt: error: cannot move"] = { "*.txt", "has/" },
    ["cannot make a folder"] = { "art", "c.txt/" },
    ["both be named"] = { "a.txt", "art/a.txt", "to/" },
    ["into itself"] = { "art", "art/deep/" },
    ["write 'to/'"] = { "*.txt", "to" },
    ["link to a folder"] = { "link", "to" },
    ["'.to/a.txt' the file would be no asset"] = { "art", ".to", "--dry-run" },
    ["'to/l/o' the file would be no asset"] = { "l", "to/" }, -- found only once it has moved
  } do
    check.contains(folder:fails("mv", table.unpack(words)), message)
    check.equal(listing(folder, "assets out"), before, message)
  end
end)

check.test("a large move is summed up, but for an exclude that stops matching", function()
  local files, records, lua = {}, {}, {}
  for n = 1, 40 do
    files[("assets/old/%02d.txt"):format(n)] = ""
    records[n] = ("asset old/%02d.txt tag:n=%d\n"):format(n, n)
    lua[n] = n <= 6 and 'import(optional "old/*") {}\n' or nil
  end
  files["assets.kesa"] = table.concat(records)
  local folder = project(table.concat(lua)
    .. 'sku "demo" { code = false, keep = "**", exclude = optional "old/4*" }', files)
  check.contains(folder:ok("mv", "old", "new", "--dry-run", "--all"),
    "would move assets/old/40.txt",
    "+ asset new/40.txt", "FILE_OLD_40_TXT")
  local lines = folder:lines("mv", "old", "new")
  check.equal({ lines[1], #lines }, { "moved 40 files and changed 40 records", 21 })
  check.contains(table.concat(lines), "exclude 'old/4*'", "and 35 more symbols")
end)

check.test("a dry run of any edit lists what would break, and writes nothing", function()
  local folder = art()
  local before = listing(folder, ".")
  check.contains(folder:ok("add", "art/s.tga", "--cut", "6x4", "--dry-run"),
    "+ asset art/s.tga type=tileset cut=6x4", "reference art/s.tga#2 (assets/z.lv:1)",
    "symbol FILE_ART_S_TGA_2")
  check.contains(folder:ok("rm", "art/s.tga", "--dry-run"), "art/s.tga#0 (assets.kesa:1)")
  check.contains(folder:ok("tag", "rename", "k=v", "w", "--dry-run"), "symbol TAG_K_V")
  check.contains(folder:fails("add", "art/s.tga", "--cut", "5x4", "--dry-run"), "do not fit")
  check.equal(listing(folder, "."), before)
end)

check.test("a range takes only its pieces, and a slip in one takes none", function()
  local folder = project('import "s.tga" { type = "tileset", cut = { 1, 1 } }',
    { ["assets/s.tga"] = SHEET })
  for _, slip in ipairs { "s.tga#{3-9}", "s.tga#{3}", "s.tga#{50..60}" } do
    check.contains(folder:fails("tag", "set", "k=v", slip), slip)
  end
  folder:ok("tag", "set", "k=v", "s.tga#{2,9..12}")
  folder:ok("rm", "s.tga#{11..}")
  check.equal(folder:lines("find", "--tag", "k=v"), { "s.tga#10", "s.tga#2", "s.tga#9" })
end)

check.test("a tag's value takes a glob's captures", function()
  local folder = project(nil, { ["assets/Ace_front.txt"] = "" })
  check.contains(folder:fails("tag", "set", "k={side}", "*_{s}.txt"), "no capture {side}")
  check.contains(folder:fails("tag", "set", "k={s}", "*_{s}.txt", "a.txt"), "from 'a.txt'")
  check.contains(folder:fails("--strict", "tag", "set", "k={s}", "*.txt"), "the braces stay")
  folder:ok("tag", "set", "card={c}", "face={s}-up", "{c}_{s}.txt")
  folder:ok("--strict", "tag", "set", "k={s}", "a.txt")
  check.equal(folder:read "assets.kesa",
    "asset a.txt tag:k={s}\nasset Ace_front.txt tag:card=Ace tag:face=front-up\n")
end)

check.test("pixels become fractions of each asset's own size", function()
  local folder = project('import "b.tga" { type = "bitmap" }',
    { ["assets/s.tga"] = SHEET, ["assets/b.tga"] = SHEET })
  folder:ok("add", "s.tga", "--type", "spritesheet", "--cut", "4x2", "--align", "1px,2px")
  folder:ok("add", "s.tga#1", "b.tga", "--align", "4px,-0.5px")
  check.equal(folder:read "assets.kesa", "asset b.tga align=0.33333333,-0.125\n\z
    asset s.tga type=spritesheet cut=4x2 align=0.25,1\nasset s.tga#1 align=1,-0.25\n")
  check.contains(folder:fails("add", "b.tga", "--align", "12001px,0px"), "too far")
  folder:write { ["assets.kesa"] = "asset b.tga align=1px,1px\n" }
  check.contains(folder:fails "find", "assets.kesa:1", "must be fractions")
end)

check.test("pixels are refused for a sheet whose frames differ in size", function()
  local folder = project('import "s.tga" { type = "spritesheet", frames = true }', {
    ["assets/s.tga"] = SHEET,
    ["assets/s.json"] = '{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}},\z
      "b": {"frame": {"x": 4, "y": 0, "w": 8, "h": 4}}}}',
  })
  check.contains(folder:fails("add", "s.tga", "--align", "2px,4px"), "differ in size")
  check.equal(folder:lines("add", "s.tga#**", "--align", "2px,4px"),
    { "+ asset s.tga#a align=0.5,1", "+ asset s.tga#b align=0.25,1" })
end)

check.test("a selector that a move empties gets a guess, among pieces too", function()
  local folder = art 'import "z.lv" {}'
  check.contains(folder:ok("mv", "z.lv", "to/"), "error in `import`, 'z.lv' matches no asset")
  check.contains(folder:fails "find", "did you mean '**/z.lv'?")
end)
