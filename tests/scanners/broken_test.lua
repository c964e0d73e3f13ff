-- Plain data is left alone; a known format that cannot be read is an error.
local check = require "support.check"
local footers = require "scanners.footers"

check.test("JSON and XML of no known format are plain data, even if malformed", function()
  footers.expect {
    ["a.json"] = { '{"image":"no.png", "frames":3, "layers":[{"image":"no.png"}]}' },
    ["b.json"] = { '{"image":"no.png",, // oops' },
    ["c.json"] = { "" },
    ["d.json"] = { '[{"uri":"no.png"}]' },
    ["e.json"] = { '{"asset":{"id":1}, "uri":"no?a\\u0026\\u0062", "pages":["no"], "chars":1}' },
    ["f.json"] = { '// settings\n{"maps":[{"fileName":"no"}],}' },
    ["a.xml"] = { '<map><image source="no.png"/></map>' },
    ["b.xml"] = { "<strings><s>a & b</strings>" },
    ["c.xml"] = { "\0\1\2" },
    ["view.tsx"] = { 'import x from "no"\nexport default <image source="no.png"/>' },
    ["memory.tmx"] = { '<tmx version="1.4"><body/></tmx>' },
    ["robot.world"] = { "<sdf><world/></sdf>" },
    ["code.obj"] = { "\x64\x86\0\0\1" },
    ["system.fnt"] = { "\0\3\1\1" },
  }
end)

-- `cases` maps a name to its contents, its line or false, and a part of the message.
local function expect_errors(cases, lua)
  local assets = {}
  for name, case in pairs(cases) do assets[name] = case[1] end
  local folder = footers.project(assets, lua)
  local errors = folder:fails("pack", "all")
  for name, case in pairs(cases) do
    local place = ("assets/%s%s: error:"):format(name, case[2] and ":" .. case[2] or "")
    check.contains(errors, place)
    check.contains(errors:match("[^\n]*", (errors:find(place, 1, true))), case[3] or "")
  end
  check.equal(folder:has "build/all/game.kea", false)
end

check.test("a broken XML or JSON format is an error with its line", function()
  local tileset = '{"tiledversion":"1.8", "type":"tileset", "image":"a.png"}\n'
  expect_errors {
    ["a.tmx"] = { "<map>\n<layer>\n</map>", 3, "XML" },
    ["cut.tsx"] = { '<?xml version="1.0"?>\n<tileset version="1.8" na', 2, "XML" },
    ["map.xml"] = { '<map tilewidth="8">\n<image source=a.png/></map>', 2, "XML" },
    ["xml.fnt"] = { '<font>\n<page file="r&d.png"/></font>', 2, "XML" },
    ["a.tmj"] = { '{\n"layers":[,]}', 2, "JSON" },
    ["cut.world"] = { '{\n"maps":[{"fileN', 2, "JSON" },
    ["cut.json"] = { '{"tiledversion":"1.8",\n\n"layers":[', 3, "JSON" },
    ["merged.json"] = { "<<<<<<< HEAD\n" .. tileset .. "=======\n" .. tileset .. ">>>>>>> b\n", 1 },
    ["noted.json"] = { "// by hand\n" .. tileset, 1, "JSON" },
    ["noted.world"] = { '// by hand\n{"maps":[]}', 1, "JSON" },
    ["a.ldtk"] = { '{"defs":{}\n"levels":[]}', 2, "JSON" },
    ["atlas.json"] = { '{"frames":[{"frame":{"w":1,"h":1}}],\n"meta":{"image":"a",}}', 2, "JSON" },
    ["a.gltf"] = { '{"asset":{},\n"images":[}', 2, "JSON" },
    ["number.tsj"] = { '{"type":"tileset", "image":5}', false, "a number stands where" },
    ["regex.world"] = { '{"patterns":[{"regexp":"("}]}', false, "the pattern '('" },
  }
end)

check.test("other broken files name their cause", function()
  expect_errors({
    ["empty.tmx"] = { "", 1, "empty" },
    ["empty.tsx"] = { "", 1, "empty" },
    ["other.gltf"] = { "PK\3\4", 1, "something else" },
    ["lfs.obj"] = { "version https://git-lfs.github.com/spec/v1\n", 1, "Git LFS" },
    ["cut.glb"] = { footers.glb("{}"):sub(1, -2), false, "cut off" },
    ["cut.fnt"] = { footers.binary_font("a.png"):sub(1, -2), false, "cut off" },
    ["short.fnt"] = { 'info face="a"\ncommon pages=1\n', false, "has 1 pages but names 0" },
    ["cut.fbx"] = { footers.fbx(7400, { "Video" }):sub(1, -14), false, "cut off" },
    ["open.fbx"] = { "; FBX 7.4.0\nObjects: {\nTexture: 1 {", 3, "cut off" },
    ["old.fbx"] = { "FBXHeaderExtension: {}", false, "no Objects" },
    ["cut.dae"] = { "<COLLADA>\n<library_images>", 2, "XML" },
    ["macro.frag"] = { "\n#include NAME\n", 2, "no file name" },
    ["open.frag"] = { '\n/*\n#include "a"', 2, "never closed" },
    ["open.lua"] = { '\nrequire "a\n', 2, "never closed" },
  }, 'import "*.lua" { lua_path = "?.lua" }')
end)

check.test("a missing file in JSON has its own line, however the name is escaped", function()
  expect_errors {
    ["a.tsj"] = { '{"type":"tileset", "name":"x.png",\n"tiles":[\n{"image":"b\\/x.png"}]}', 3 },
    ["b.tsj"] = { '{"type":"tileset", "name":"x.pngs",\n"image":"x.png"}', 2 },
    ["a.gltf"] = { '{"images":[\n{"uri":"a%20b.png"}]}', 2, "'a b.png'" },
  }
end)

check.test("an include after a comment that old GLSL does not continue must exist", function()
  expect_errors {
    ["330.frag"] = { '#version 330\n// \\\n#include "absent"', 3, "absent" },
  }
end)

check.test("scan = false leaves a broken file alone", function()
  footers.expect({ ["a.tmx"] = { "<map>" } }, 'import "a.tmx" { scan = false }')
end)
