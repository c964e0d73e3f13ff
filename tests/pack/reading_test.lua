-- ls, cat and extract.
local check = require "support.check"
local game = require "support.game"
local kea = require "pack.kea"
local sample = require "pack.sample"

local function packed()
  local folder = sample.cards()
  return folder, (sample.pack(folder, "none"))
end

check.test("ls prints sorted names, and -l a table", function()
  local folder, path = packed()
  check.equal(folder:lines("ls", path), { "Crème brûlée.bin", "cards/ace_back.txt",
    "cards/ace_front.txt", "cards/two_front.txt", "empty", "menu.ref" })
  local rows = folder:lines("ls", "-l", path)
  check.equal({ #rows, rows[9] },
    { 9, "KESA version 0000000000000000, KET version 0000000000000000" })
  check.equal(rows[1]:gsub(" +", " "), "GUID TYPE SIZE STORED NEEDS WEAK NAME TAGS")
  check.equal(rows[3]:gsub(" +", " "), game.guid "cards/ace_back.txt"
    .. " text 4 4 0 0 cards/ace_back.txt code=ace deck=core deck=promo side=back")
end)

check.test("ls -l ends with the versions in the header", function()
  local folder, path = packed()
  folder:write { ["later.kea"] = kea.open(folder:read(path)):with_versions(3, 5) }
  check.equal(folder:lines("ls", "-l", "later.kea")[9],
    "KESA version 0000000000000003, KET version 0000000000000005")
end)

check.test("ls --json gives references by name, or by GUID where they do not ship", function()
  local folder, path = packed()
  local size = #folder:read "assets/menu.ref"
  local weak = { game.guid "later.txt", game.guid "cards/zebra_secretside.txt" }
  table.sort(weak)
  check.equal(folder:json("ls", path)[6], {
    name = "menu.ref", guid = game.guid "menu.ref", type = "text", size = size, stored = size,
    tags = {}, needs = { "cards/ace_front.txt" }, weak = weak,
  })
end)

check.test("cat takes a name as people type it, or a GUID", function()
  local folder, path = packed()
  local guid = game.guid "cards/ace_back.txt"
  for _, name in ipairs { "CARDS\\Ace_Back.txt", guid, "0x" .. guid:upper() } do
    check.equal(folder:ok("cat", path, name), "back")
  end
  check.equal(folder:ok("cat", path, "Cre\u{300}me bru\u{302}le\u{301}e.bin"), "\0\1\2")
  check.contains(folder:fails("cat", path, "menu.rfe"), "did you mean 'menu.ref'?")
end)

check.test("extract replaces its own files and keeps others", function()
  local folder, path = packed()
  folder:write { ["out/cards/ace_back.txt"] = "old and longer", ["out/mine"] = "mine" }
  folder:ok("extract", path, "-o", "out")
  check.equal({ folder:read "out/cards/ace_back.txt", folder:read "out/mine" }, { "back", "mine" })
  check.equal(folder:sh "find out -type f | wc -l", "7\n")
  check.contains(folder:misused("extract", path), "-o DIR")
  check.contains(folder:fails("extract", path, "-o", "out/mine"), "out/mine")
end)

check.test("extract follows no link inside the folder, which may itself be one", function()
  local folder, path = packed()
  folder:sh "mkdir out elsewhere && ln -s ../elsewhere out/cards && ln -s elsewhere alias"
  check.contains(folder:fails("extract", path, "-o", "out"), "out/cards", "symbolic link")
  check.equal(folder:sh "find out elsewhere -type f", "")
  folder:ok("extract", path, "-o", "alias")
  check.equal(folder:read "elsewhere/cards/ace_back.txt", "back")
end)
