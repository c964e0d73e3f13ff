-- golden/ holds packs that version 1.0.0 made of game/. Never write them again.
local check = require "support.check"
local game = require "release.game"
local shell = require "support.shell"

local folder = game.pack_all(game.link())
folder:ok("-DEDITION=2", "pack", "zlib", "--exe", "game", "-o", "patch.kea",
  "--base", game.here .. "golden/zlib.kea")
folder:sh { "cp", "-r", game.here .. "golden", "golden" }
folder:sh [[mkdir fresh && cp patch.kea fresh && cd build && for file in */*.kea; do
              cp "$file" "../fresh/${file%/*}.${file#*/game.}"; done]]

local WHOLE = shell.read(game.here .. "expected.txt")
local HAT = "8b263b0ecf585f08 <bonus/hat.txt> text size 6 61206861740a"
local LONG = "dd142dd1379b9a19 <bonus/long.txt> text size 320000 sum f555d9c0"

local function play(place, way, ...)
  return shell.run({ "../game", way, ... }, { dir = folder.path .. "/" .. place })
end

local function reads(...)
  return shell.expect(0, play(...)).out
end

local function lines_lacking(text, other)
  local lines = {}
  for line in text:gmatch "[^\n]+" do
    if not other:find(line .. "\n", 1, true) then lines[#lines + 1] = line end
  end
  return lines
end

local function changes(text)
  return { gone = lines_lacking(WHOLE, text), new = lines_lacking(text, WHOLE) }
end

for _, place in ipairs { "golden", "fresh" } do
  check.test(place .. " packs hold the same, however they are stored or opened", function()
    for _, way in ipairs { "path", "memory", "io" } do
      for _, pack in ipairs { "zlib.kea", "zstd.kea", "none.kea" } do
        check.equal(reads(place, way, pack), WHOLE, way .. " " .. pack)
      end
    end
    check.equal(reads(place, "path", "nameless.kea"), (WHOLE:gsub("<.->", "<>")))
    check.equal(reads(place, "path", "split.kea", "split.de.kea"), WHOLE)
  end)

  -- The fresh ones stand on the golden base: a later version can patch what an earlier one shipped.
  check.test(place .. " patches and add-ons mount", function()
    check.equal(changes(reads(place, "io", "../golden/zlib.kea", "patch.kea")), {
      gone = { "23548809e11e6f7a <news/old.txt> text size 4 6f6c640a",
               "a9a0981530247362 <news/today.txt> text size 10 6669727374206461790a" },
      new = { "7983d1dfe1a0c59d <news/new.txt> text size 4 6e65770a",
              "a9a0981530247362 <news/today.txt> text size 11 7365636f6e64206461790a" },
    })
    check.equal(changes(reads(place, "memory", "zlib.kea", "addon.kea")),
      { gone = {}, new = { HAT, LONG } })
    check.equal(changes(reads(place, "path", "zlib.kea", "long.kea")),
      { gone = {}, new = { LONG } })
    check.contains(play(place, "path", "patch.kea").err, "status 14:")
  end)
end

check.test("the golden volume and part mount by hand, and the part is optional", function()
  check.equal(reads("golden", "memory", "split.kea", "split.2.kea", "split.de.kea"), WHOLE)
  local without = changes(reads("golden", "path", "split.kea"))
  check.equal({ #without.gone, without.new }, { 1, {} })
  check.contains(without.gone[1], "<voice/de/hi.txt>")
end)

check.test("the golden packs verify, and have all nine types", function()
  for _, stack in ipairs {
    { "zstd" }, { "none" }, { "nameless" }, { "split", "split.de" },
    { "zlib", "addon", "long", "patch" },
  } do
    for index, name in ipairs(stack) do stack[index] = "golden/" .. name .. ".kea" end
    check.equal(folder:json("verify", table.unpack(stack)).whole, true)
  end
  check.contains(WHOLE, "> bitmap ", "> sound ", "> spritesheet ", "> sprite ", "> tileset ",
    "> tile ", "> text ", "> binary ", "> sswm ")
end)

check.test("kea.h keeps its signatures, values and layouts", function()
  shell.must("gcc -std=c11 -Werror -Iruntime -fsyntax-only tests/release/binary_interface.c",
    { dir = shell.root })
end)
