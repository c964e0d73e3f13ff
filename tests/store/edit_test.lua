local check = require "support.check"
local project = require "store.project"

-- An 8 by 4 TGA image.
local SHEET = ("<BBBI2I2BI2I2I2I2BB"):pack(0, 0, 2, 0, 0, 0, 0, 0, 8, 4, 24, 0) .. ("rgb"):rep(32)

check.test("a record wins over a rule, and mv takes the pieces along", function()
  local folder = project('import "*.tga" { type = "bitmap" }\nimport "**.tga" {}',
    { ["assets/s.tga"] = SHEET, ["assets/t.tga"] = SHEET })
  folder:fails("add", "s.tga", "--type", "tileset", "--cut", "5x4")
  check.equal(folder:has "assets.kesa", false)
  folder:ok("add", "assets/s.tga", "--type", "tileset", "--cut", "4x4")
  folder:ok("tag", "set", "k=v", "s.tga#1")
  folder:ok("add", "a.txt", "--needs", "s.tga#0")
  check.contains(folder:ok("mv", "s.tga", "art/"), "FILE_S_TGA_1, now FILE_ART_S_TGA_1")
  check.equal(folder:read "assets.kesa", "asset a.txt needs=art/s.tga#0\n\z
    asset art/s.tga type=tileset cut=4x4\nasset art/s.tga#1 tag:k=v\n")
  check.equal(folder:lines("find", "--type", "tile"), { "art/s.tga#0", "art/s.tga#1" })
end)

check.test("comments and files outlive their records", function()
  local folder = project(nil,
    { ["assets.kesa"] = "# top\n\n# on c\nasset c.txt # by c\nasset b.txt" })
  folder:ok("add", "a.txt", "c.txt", "--tag", 'k=a "b"')
  check.equal(folder:read "assets.kesa", '# top\n\nasset a.txt tag:k="a ""b"""\nasset b.txt\n\z
    # on c\nasset c.txt tag:k="a ""b""" # by c\n')
  check.equal(#folder:json("rm", "*").removed, 3)
  check.equal(folder:read "assets.kesa", "# top\n\n# on c\n# by c\n")
  check.equal(folder:read "assets/c.txt", "c")
end)

check.test("slips are refused before anything is written", function()
  local folder = project(nil, { ["tags.ket"] = "tag side=front\n" })
  check.contains(folder:fails("add", "a.tx"), "did you mean 'a.txt'?")
  check.contains(folder:fails("add", "a.txt", "--needs", "b.tx"), "did you mean 'b.txt'?")
  check.contains(folder:fails("tag", "set", "side=frnot", "*"), "did you mean 'front'?")
  check.contains(folder:fails("tag", "remove", "sdie"), "did you mean 'side'?")
  check.contains(folder:fails("rm", "a.txt"), "no record")
  check.contains(folder:misused("add", "a.txt", "--type", "tile"), "must be bitmap")
  check.contains(folder:misused("tag", "set", "side", "a.txt"), "no value")
  check.equal(folder:has "assets.kesa", false)
end)

check.test("add refuses a file that cannot be built as its type", function()
  local folder = project(nil, { ["assets/s.tga"] = SHEET, ["assets/cut.tga"] = SHEET:sub(1, -9) })
  for _, type in ipairs { "bitmap", "sound", "sswm" } do
    check.contains(folder:fails("add", "a.txt", "--type", type), "assets/a.txt")
  end
  check.contains(folder:fails("add", "*.tga", "--type", "bitmap"), "assets/cut.tga")
  check.contains(folder:fails("add", "cut.tga", "--type", "tileset", "--cut", "4x4"), "cut.tga")
  check.equal(folder:has "assets.kesa", false)
  folder:ok("add", "s.tga", "--type", "bitmap")
  folder:write { ["assets/s.tga"] = "damaged since" }:ok("add", "s.tga", "--tag", "k=v")
  folder:ok("add", "s.tga", "--unset", "type")
end)

check.test("tags are renamed and removed in both files", function()
  local folder = project()
  folder:ok("tag", "set", "k=x", "k=y", "a.txt", "b.txt")
  folder:ok("tag", "add", "k")
  folder:ok("tag", "rename", "k=x", "z")
  folder:ok("tag", "rename", "k", "key")
  folder:ok("tag", "remove", "key=y")
  folder:ok("tag", "unset", "key", "b.txt")
  check.equal(folder:read "tags.ket", "key key\ntag key=z\n")
  check.equal(folder:read "assets.kesa", "asset a.txt tag:key=z\nasset b.txt\n")
  check.equal(folder:json "tag", { { key = "key", value = "z", assets = 1, declared = true } })
end)

check.test("a rule's tag can be unset but not renamed, and an edit can mend a project", function()
  local folder = project('import "*" { tags = { k = { "x", "y" } } }', { ["tags.ket"] = "tag k=x" })
  folder:fails "find"
  folder:ok("tag", "add", "k=y")
  folder:ok("tag", "unset", "k=x", "a.txt")
  folder:ok("tag", "unset", "k", "b.txt")
  check.equal(folder:lines("find", "--tag", "k=x"), { "c.txt" })
  check.equal(folder:lines("find", "--tag", "k"), { "a.txt", "c.txt" })
  check.contains(folder:fails("tag", "rename", "k", "j"), "a rule gives 'a.txt' the tag k")
end)

check.test("tagging a piece can mend a selector that matches nothing", function()
  local folder = project('import "s.tga" { type = "tileset", cut = { 4, 4 } }\n\z
    sku "demo" { code = false, keep = { k = "v" } }', { ["assets/s.tga"] = SHEET })
  folder:fails("pack", "demo")
  folder:ok("tag", "set", "k=v", "s.tga#1")
  folder:ok("pack", "demo")
  check.equal(folder:lines("ls", "build/demo/g.kea"), { "s.tga#1" })
end)

check.test("mv lists what breaks", function()
  local folder = project('sku "demo" { code = false, keep = "*", exclude = "boss/**" }\n\z
    scanner("**.lv", function(text, asset) asset:needs(text) end)',
    { ["assets/boss/x.lv"] = "y.txt", ["assets/boss/y.txt"] = "", ["assets/z.lv"] = "boss/x.lv" })
  check.equal(folder:json("mv", "boss/x.lv", "x.lv").breaks, {
    { kind = "reference", text = "y.txt", file = "assets/x.lv", line = 1 },
    { kind = "reference", text = "boss/x.lv", file = "assets/z.lv", line = 1 },
    { kind = "selector", text = "exclude 'boss/**'", file = "keapack.lua", line = 3 },
    { kind = "symbol", text = "FILE_BOSS_X_LV", now = "FILE_X_LV" },
  })
end)

check.test("mv lists a built map that loses its tileset", function()
  local folder = project('import "**.tmx" { type = "sswm" }', {
    ["assets/s.tga"] = SHEET,
    ["assets/t.tsx"] = '<tileset name="t" tilewidth="4" tileheight="4" tilecount="2" columns="2">\z
      <image source="s.tga" width="8" height="4"/></tileset>',
    ["assets/m.tmx"] = '<map orientation="orthogonal" width="1" height="1" tilewidth="4" \z
      tileheight="4"><tileset firstgid="1" source="t.tsx"/><layer name="l" width="1" height="1">\z
      <data encoding="csv">1</data></layer></map>',
  })
  folder:ok("pack", "all")
  check.contains(folder:ok("mv", "t.tsx", "u.tsx"):match "this breaks:.*", "t.tsx", "m.tmx:1")
end)

check.test("mv --strict moves nothing when it cannot tell what breaks", function()
  local folder = project 'scanner("b.txt", function() error "unreadable" end)'
  check.contains(folder:fails("--strict", "mv", "a.txt", "d.txt"), "cannot be scanned", "--strict")
  check.equal(folder:has "assets/a.txt", true)
end)

check.test("mv loses no file, and follows one that has moved", function()
  local folder = project(nil, { ["assets.kesa"] = "asset a.txt tag:k=v\n", ["assets/x.bak"] = "x" })
  for to, message in pairs { ["B.txt"] = "already", ["x.bak"] = "taken", [".a"] = "no asset",
                             ["../a.txt"] = "cannot be" } do
    check.contains(folder:fails("mv", "a.txt", to), message)
    check.equal(folder:read "assets/a.txt", "a")
  end
  folder:sh "mv assets/a.txt assets/d.txt"
  folder:ok("mv", "a.txt", "d.txt")
  folder:ok("mv", "d.txt", "D.txt")
  check.equal(folder:read "assets.kesa", "asset D.txt tag:k=v\n")
end)
