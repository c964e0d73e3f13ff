-- One fixture of each format, saved again in the ways that people do.
local check = require "support.check"
local footers = require "scanners.footers"

local function plain(name) return name end
local function xml(name) return (name:gsub("&", "&amp;")) end
local function quoted(name) return (name:gsub("\\", "\\\\")) end

-- Each has the way that it writes a name, and names one file, at "@" on its line 2.
local FIXTURES = {
  ["map.tmx"] = { xml, '<?xml version="1.0" encoding="UTF-8"?>\n<map><image source="@"/></map>\n' },
  ["set.tsx"] = { xml, '<tileset tilewidth="8">\n<image source="@"/></tileset>\n' },
  ["thing.tx"] = { xml, '<template>\n<tileset source="@"/><object/></template>\n' },
  ["map.tmj"] = { quoted, '{"tilewidth":8, "tilesets":[],\n"layers":[{"image":"@"}]}\n' },
  ["set.json"] = { quoted, '{"tiledversion":"1", "type":"tileset",\n"image":"@"}\n' },
  ["thing.tj"] = { quoted, '{"type":"template", "object":{},\n"tileset":{"source":"@"}}\n' },
  ["all.world"] = { quoted, '{"maps":[\n{"fileName":"@", "x":0, "y":0}]}\n' },
  ["game.ldtk"] = { quoted, '{"levels":[],\n"defs":{"tilesets":[{"relPath":"@"}]}}\n' },
  ["game/one.ldtkl"] = { quoted, '{"identifier":"L", "pxWid":8,\n"bgRelPath":"@"}\n' },
  ["atlas.json"] = { quoted, '{"frames":[{"frame":{"w":1, "h":1}}],\n"meta":{"image":"@"}}\n' },
  ["atlas.xml"] = { xml, '<!-- é -->\n<TextureAtlas imagePath="@"/>\n' },
  ["text.fnt"] = { plain, 'info face="é"\npage id=0 file="@"\n' },
  ["font.txt"] = { plain, 'info face="é"\npage id=0 file="@"\n' },
  ["xml.fnt"] = { xml, '<font><pages>\n<page file="@"/></pages></font>\n' },
  ["binary.fnt"] = { plain, "@", wrap = footers.binary_font },
  ["model.gltf"] = { quoted, '{"asset":{"version":"2.0"},\n"images":[{"uri":"@"}]}\n' },
  ["model.glb"] = { quoted, '{"images":[{"uri":"@"}]}', wrap = footers.glb },
  ["model.obj"] = { plain, "# é\nmtllib @\n" },
  ["model.mtl"] = { plain, "newmtl é\nmap_Kd -bm 1 @\n" },
  ["light.frag"] = { plain, '#version 450\n#include "@"\n' },
  ["light.hlsl"] = { plain, '// é\n#include "@"\n' },
  ["main.lua"] = { quoted, '-- é\ndofile "@"\n' },
}
local IMPORT = 'import "**.lua" { lua_path = "?.lua" }'

local function fill(fixture, written)
  local text = fixture[2]:gsub("@", function() return fixture[1](written) end)
  return fixture.wrap and fixture.wrap(text) or text
end

-- Each way has a folder. It may give the `file`, how it is `written`, and how to `save` the text.
local function expect_same(ways)
  local cases = {}
  for folder, way in pairs(ways) do
    local file = way.file or "art/café.png"
    for name, fixture in pairs(FIXTURES) do
      local bytes = fill(fixture, way.written or file)
      if way.save and not fixture.wrap then bytes = way.save(bytes) end
      cases[folder .. "/" .. (way.rename or plain)(name)] = { bytes, folder .. "/" .. file }
    end
  end
  return footers.expect(cases, IMPORT)
end

local function crlf(text) return (text:gsub("\n", "\r\n")) end

check.test("encodings and line ends", function()
  check.lacks(expect_same {
    clean = {},
    mark = { save = function(text) return "\u{feff}" .. text end },
    little = { save = function(text) return footers.widen("\u{feff}" .. crlf(text), "<I2") end },
    big = { save = function(text) return footers.widen("\u{feff}" .. text, ">I2") end },
    unmarked = { save = function(text) return footers.widen(text, "<I2") end },
    windows = { file = "art/€ é.png",
      save = function(text) return (text:gsub("é", "\xe9"):gsub("€", "\x80")) end },
    crlf = { save = crlf },
    cr = { save = function(text) return (text:gsub("\n", "\r")) end },
    unended = { save = function(text) return text:sub(1, -2) end },
  }, "warning")
end)

check.test("names", function()
  check.lacks(expect_same {
    backslash = { written = ".\\art\\café.png" },
    upper = { rename = string.upper },
    spaces = { file = "my art/a  b.png" },
    percent = { file = "a%20b.png" },
    ampersand = { file = "r&d.png" },
    decomposed = { written = "art/cafe\u{301}.png" },
    scripts = { file = "画像/герой.png" },
    signs = { file = "a #1 $x *{y}.png" },
    hash = { file = "#1.png" },
  }, "warning")
end)

check.test("the wrong letter case is found, with a warning for each file", function()
  local warnings = expect_same { case = { file = "art/hero.png", written = "Art/HERO.png" } }
  for name in pairs(FIXTURES) do check.contains(warnings, "assets/case/" .. name .. ":") end
  check.contains(warnings, "differs in letter case from the file 'case/art/hero.png'")
end)

local function project(written, file, save)
  local assets = { [file] = "" }
  for name, fixture in pairs(FIXTURES) do
    assets[name] = (not fixture.wrap and save or plain)(fill(fixture, written))
  end
  return footers.project(assets, IMPORT)
end

-- The message about one fixture, with the lines that belong to it.
local function message(text, name)
  local place = "assets/" .. name .. (FIXTURES[name].wrap and ":" or ":2:")
  check.contains(text, place)
  return (text:sub((text:find(place, 1, true))) .. "\n."):match "^.-\n%S"
end

check.test("a name decomposed on disk is the same name", function()
  local needs = footers.read(project("café.png", "cafe\u{301}.png"))
  for name in pairs(FIXTURES) do check.equal(needs[name], { "café.png" }, name) end
end)

check.test("an artist's absolute path is missing, and the file of that name is offered", function()
  for _, path in ipairs { "C:\\art\\hero.png", "/Users/art/hero.png", "\\\\nas\\hero.png" } do
    local errors = project(path, "sprites/hero.png"):fails("pack", "all")
    for name in pairs(FIXTURES) do
      check.contains(message(errors, name), "absolute path", "did you mean 'sprites/hero.png'?")
    end
  end
end)

check.test("%20 is an escape only in glTF, and elsewhere the error says so", function()
  local errors = project("a%20b.png", "a b.png"):fails("pack", "all")
  for name in pairs(FIXTURES) do
    if name:find "%.gl" then
      check.lacks(errors, name)
    else
      check.contains(message(errors, name), "literally", "did you mean 'a b.png'?")
    end
  end
end)

check.test("&amp; that stays after reading is named as the cause", function()
  local errors = project("r&amp;d.png", "r&d.png"):fails("pack", "all")
  for name in pairs(FIXTURES) do
    check.contains(message(errors, name), "literally", "did you mean 'r&d.png'?")
  end
end)

check.test("a URL is reported, and ships nothing", function()
  local needs, warnings = footers.read(project("https://example.invalid/a.png", "a.png"))
  for name in pairs(FIXTURES) do
    check.equal(needs[name], {}, name)
    check.contains(message(warnings, name), "'https://example.invalid/a.png' is a URL")
  end
end)

check.test("text that cannot be decoded never loses its references in silence", function()
  for _, save in ipairs {
    function(text) return footers.widen("\u{feff}" .. text, "<I4") end,
    function(text) return footers.widen("\u{feff}" .. text, "<I2"):sub(1, -2) end,
    function(text) return "\u{feff}" .. crlf(text) .. "\0" end,
  } do
    local assets = {}
    for _, name in ipairs { "set.json", "set.tsx", "atlas.xml", "text.fnt", "model.obj",
                            "model.mtl", "light.frag" } do
      assets[name] = save(fill(FIXTURES[name], "gone.png"))
    end
    local errors = footers.project(assets):fails("pack", "all")
    for name in pairs(assets) do
      check.contains(errors, "assets/" .. name .. ": error: the file is not whole UTF-8, UTF-16")
    end
  end
end)
