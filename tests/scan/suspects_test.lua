local check = require "support.check"
local game = require "support.game"
local small_game = require "support.small_game"

local function utf16(text, order)
  return (text:gsub(utf8.charpattern, function(character)
    local code = utf8.codepoint(character) - 0x10000
    if code < 0 then return (order .. "I2"):pack(code + 0x10000) end
    return (order .. "I2I2"):pack(0xd800 | code >> 10, 0xdc00 | code & 0x3ff)
  end))
end

-- Ships a file for each case, { bytes, what it should be suspected of... }.
local function expect(cases)
  local assets, expected, actual = { ["in/twin.png"] = "", ["in/sub/twin.png"] = "" }, {}, {}
  for name in ("art/hero.png,art/twin.png,art/é & b.png,絵/🦜.png,README,x/one.ogg,y/one.ogg")
      :gmatch "[^,]+" do
    assets[name] = ""
  end
  assets["z/later.png"] = ""
  for name, case in pairs(cases) do
    assets["in/" .. name], expected["in/" .. name] = case[1], { table.unpack(case, 2) }
    actual["in/" .. name] = {}
  end
  local folder = game.new(assets, 'sku "s" { code = false, keep = "in/*", omit = "z/*" }')
  folder:ok("pack", "s")
  for _, suspect in ipairs(folder:json("audit", "--suspects").suspects) do
    table.insert(actual[suspect.from],
      suspect.match .. " " .. suspect.name .. (suspect.line and ":" .. suspect.line or "")
        .. (suspect.comment and " in a comment" or ""))
  end
  for name in pairs(expected) do check.equal(actual[name], expected[name], name) end
end

check.test("a name is found in text however it is written", function()
  expect {
    twice = { "\n\nart/hero.png art/hero.png", "name art/hero.png:3" },
    remark = { "\n  // see art/hero.png", "name art/hero.png:2 in a comment" },
    both = { '# art/hero.png\n#include "art/hero.png"', "name art/hero.png:2" },
    windows = { 'a\r\n"C:\\\\Game\\\\ART\\\\Hero.PNG"', "name art/hero.png:2" },
    relative = { "./sub/twin.png", "relative in/sub/twin.png:1" },
    climbing = { "../art/twin.png", "name art/twin.png:1" },
    bare = { "play=one.ogg.", "ending x/one.ogg:1", "ending y/one.ogg:1" },
    formatted = { "%s/hero.png", "ending art/hero.png:1" },
    escaped = { "art/e\u{301}%20&amp;%20b.png", "name art/é & b.png:1" },
    latin = { "art/\xe9 & b.png", "name art/é & b.png:1" },
    wide = { utf16("\u{feff}\n絵/🦜.png", "<"), "name 絵/🦜.png:2" },
  }
end)

check.test("and in binary data, at any offset", function()
  local cases = { packed = { "\0\1Aart/hero.pngB\0", "name art/hero.png" } }
  for _, order in ipairs { "<", ">" } do
    for _, offset in ipairs { 8, 9, 65527, 65528, 65529, 65530 } do
      cases[order:byte() .. "-" .. offset] =
        { ("\0"):rep(offset) .. utf16("絵\\🦜.PNG", order), "name 絵/🦜.png" }
    end
  end
  for offset = 65520, 65537 do
    cases[offset] = { ("\0"):rep(offset) .. "art/hero.png", "name art/hero.png" }
  end
  expect(cases)
end)

check.test("look-alikes and known references are no suspects", function()
  expect {
    longer = { "superhero.png hero.png2 hero.png.txt anti-hero.png" },
    elsewhere = { "other/hero.png" },
    shipped = { "twin.png in/twin.png" },
    omitted = { "z/later.png" },
    word = { "see the README" },
    ["known.ref"] = { "weak art/hero.png" },
  }
end)

check.test("a file name that crept back into code is found, SKU by SKU", function()
  local folder = small_game.new('game { sources = "src/*.c" }\nsku "s" {}\n'
    .. 'sku "all" { code = false, keep = "*" }',
    { ["src/main.c"] = small_game.main:gsub("fputs", 'puts("assets/b.txt"); fputs') })
  check.contains(folder:fails("audit", "--suspects"), "SKU 's' has not been packed")
  folder:ok "build"
  check.equal(folder:json("audit", "--suspects").suspects,
    { { name = "b.txt", sku = "s", file = "build/s/g", match = "name", comment = false } })
  check.contains(folder:fails("--strict", "audit", "--suspects"), "SKU 's' has 1 suspect")
end)
