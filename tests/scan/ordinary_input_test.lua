-- keapack.lua, a studio's own format and file names, as people really save them.
local check = require "support.check"
local game = require "support.game"

local function utf16(order)
  local function unit(character) return (order .. "I2"):pack(utf8.codepoint(character)) end
  return function(text) return (("\u{feff}" .. text):gsub(utf8.charpattern, unit)) end
end

local SAVES = {
  bom = function(text) return "\u{feff}" .. text end,
  utf16le = utf16 "<",
  utf16be = utf16 ">",
  windows = function(text) return (text:gsub("é", "\xe9"):gsub("\n", "\r\n")) end,
  backslashes = function(text) return (text:gsub("d/", "d\\")) end,
  decomposed = function(text) return (text:gsub("é", "e\u{301}")) end,
  unended = function(text) return text:sub(1, -2) end,
}

check.test("however keapack.lua and a scanned file are saved, the same assets ship", function()
  local REF, EXPECTED = "needs d/é b\n", { "d/é a.ref", "d/é b", "d/é c" }
  local folder = game.new({ ["d/é a.ref"] = REF, ["d/é b"] = "", ["d/é c"] = "", ["d/é d"] = "" },
    'import [[d/é a.ref]] { needs = [[d/é c]] }\n'
    .. 'sku "s" { code = false, keep = [[d/é *.ref]], exclude = [[d/é d]] }')
  local lua = folder:read "keapack.lua"
  for name, save in pairs(SAVES) do
    folder:write { ["keapack.lua"] = save(lua), ["assets/d/é a.ref"] = save(REF) }
    check.equal(game.shipped(folder, "s", "--strict"), EXPECTED, name)
  end
end)

local ODD = { "a b", "a#1", "a$b", "a%20b", "a&amp;b", "a*", "a{b}", "карта", "地図" }

check.test("odd names ship from a scanner and from assets.kesa, and are never globs", function()
  local assets, lines = { ["a*not"] = "", ["cafe\u{301}"] = "" }, { "needs café" }
  local expected = { "café", "z.REF", table.unpack(ODD) }
  for _, name in ipairs(ODD) do assets[name], lines[#lines + 1] = "", "needs " .. name end
  assets["z.REF"] = table.concat(lines, "\n")
  local folder = game.new(assets, 'sku "s" { code = false, keep = "z.ref" }')
  local function check_shipped()
    local names = game.shipped(folder, "s")
    table.sort(names)
    table.sort(expected)
    check.equal(names, expected)
  end
  check_shipped()
  folder:write { ["assets/z.REF"] = "",
    ["assets.kesa"] = "asset z.REF " .. assets["z.REF"]:gsub("needs ([^\n]+)\n?", 'needs="%1" ') }
  check_shipped()
end)

check.test("a name that was escaped or is absolute gets its cause", function()
  local folder = game.new({ ["a b&c"] = "", ["a.ref"] = "needs a%20b&amp;c\nneeds C:\\art\\a b&c" },
    'sku "s" { code = false, keep = "a.ref" }')
  check.contains(folder:fails("pack", "s"), "takes escapes such as %20", "is an absolute path",
    "did you mean 'a b&c'?")
end)
