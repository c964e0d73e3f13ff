-- `split`, by size and by selector.
local check = require "support.check"
local game = require "support.game"
local shell = require "support.shell"
local stacks = require "patches.stacks"

local LUA = [[
import "voice/{lang}/**" {}
import "both.txt" { tags = { lang = { "de", "fr" } } }
local splits = { none = {}, size = var("SIZE", "0"),
  lang = { de = { lang = "de" }, fr = { "voice/fr/**", "both.txt" }, size = "8 kB" } }
sku "all" { code = false, keep = "**", split = splits[vars.BY] }
sku "german" { inherits = "all", only = { lang = "de" } }]]

local function project()
  math.randomseed(1)
  return game.new({
    ["both.txt"] = "both", ["menu.ref"] = "needs voice/de/1.bin", ["big.bin"] = stacks.noise(5000),
    ["voice/de/1.bin"] = stacks.noise(4000), ["voice/de/2.bin"] = stacks.noise(4000),
    ["voice/fr/1.bin"] = stacks.noise(100),
  }, LUA)
end

local function pack(folder, by, ...)
  return folder:json("-DBY=" .. by, "pack", "all", "-o", "out/g.kea", ...)
end

local function files(folder) return shell.lines(folder:sh "LC_ALL=C ls -A out") end

check.test("parts hold what only they select, and may be left unmounted", function()
  local folder = project()
  pack(folder, "lang")
  check.equal(files(folder), { "g.de.2.kea", "g.de.kea", "g.fr.kea", "g.kea" })
  check.equal(folder:lines("ls", "out/g.kea"), { "big.bin", "both.txt", "menu.ref" })
  check.equal(folder:lines("ls", "out/g.de.kea"), { "voice/de/1.bin", "voice/de/2.bin" })
  check.contains(stacks.dump(folder, { "out/g.kea" }), "holes " .. game.guid "voice/de/1.bin")
  folder:ok("verify", "out/g.kea")
  check.equal(pack(folder, "lang").changed, false)
  folder:ok("-DBY=lang", "pack", "german", "-o", "out/g.kea")
  check.equal(files(folder), { "g.de.2.kea", "g.de.kea", "g.kea" })
end)

check.test("without a patch's part, the old version is gone and not stale", function()
  local folder = project()
  pack(folder, "lang")
  folder:write { ["assets/voice/fr/1.bin"] = "new" }
  local patch = folder:json("-DBY=lang", "pack", "all", "--base", "out/g.kea", "-o", "p.kea")
  check.equal(stacks.mount({}, patch), { "p.kea", "p.fr.kea" })
  check.lacks(stacks.dump(folder, { "out/g.kea", "out/g.fr.kea", "p.kea" }), "voice/fr/1.bin")
  check.contains(folder:fails("-DBY=lang", "pack", "all", "--base", "out/g.kea", "-o",
    "out/g.fr.kea"), "one of the files of another pack")
  folder:sh "rm out/g.de.2.kea"
  check.contains(folder:fails("-DBY=lang", "pack", "all", "--base", "out/g.kea"), "g.de.2.kea")
end)

check.test("the size is exact, and a failure leaves the old files", function()
  local folder = project()
  local size = pack(folder, "none").pack_bytes
  check.equal(#pack(folder, "size", "-DSIZE=" .. size).files, 1)
  check.equal(#pack(folder, "size", "-DSIZE=" .. size - 1).files, 2)
  local before = folder:sh "cksum out/*"
  local function refusal(limit)
    return folder:fails("-DBY=size", "-DSIZE=" .. limit, "pack", "all", "-o", "out/g.kea")
  end
  local least = refusal "5kB":match "keapack.lua:6: error: 'big.bin' needs a file of (%d+) bytes"
  check.contains(refusal(least - 1), "'big.bin' needs")
  check.contains(refusal "100", "before any asset")
  check.equal(folder:sh "cksum out/*", before)
  for _, file in ipairs(pack(folder, "size", "-DSIZE=" .. least).files) do
    assert(#folder:read(file.path) <= tonumber(least))
  end
end)

check.test("only this pack's old files are removed or replaced", function()
  local folder = project()
  pack(folder, "lang")
  folder:ok("-DBY=size", "-DSIZE=12kB", "pack", "all", "-o", "out/g.old.kea")
  folder:write { ["out/g.3.kea"] = "notes" }
  pack(folder, "none")
  check.equal(files(folder), { "g.3.kea", "g.kea", "g.old.2.kea", "g.old.kea" })
  folder:sh "cp out/g.kea out/g.de.kea"
  check.contains(folder:fails("-DBY=lang", "pack", "all", "-o", "out/g.kea"), "would overwrite")
end)

check.test("code may name an asset of a part", function()
  local folder = game.new({ ["a.txt"] = "a", ["hd/b.txt"] = "b" },
    'sku "s" { split = { hd = "hd/**" } }')
  game.link(folder, { "FILE_A_TXT", "FILE_HD_B_TXT" }):ok("pack", "s", "--exe", "game")
  local verified = folder:json("verify", "build/s/game.kea", "--exe", "game")
  check.equal({ verified.assets, verified.holes }, { 1, 1 })
  local main, part = "build/s/game.kea", "build/s/game.hd.kea"
  check.contains(folder:ok("verify", main), "not checked: the part " .. part)
  check.lacks(folder:ok("verify", main, part), "not checked")
  check.contains(folder:ok("why", "s", "hd/b.txt"), " B in " .. part .. ".")
end)
