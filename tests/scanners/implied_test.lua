-- References that follow from how a format's own loader works, and those of FBX and Collada.
local check = require "support.check"
local footers = require "scanners.footers"

check.test("an include is sought beside the innermost includer, on each route", function()
  footers.expect({
    ["top/a.frag"] = { '#include "../mid/m.h"', "mid/m.h", "lib/fog.glsl", "mid/config.h" },
    ["top/b.ps"] = { '#include "../lib/fog.glsl"\n#include "../far/f.h"', "lib/fog.glsl",
      "top/config.h", "far/f.h", "mid/m.h", "mid/config.h" },
    ["far/f.h"] = { '#include "../mid/m.h"' },
    ["mid/m.h"] = { '#include "../lib/fog.glsl"' },
    ["lib/fog.glsl"] = { '#include "config.h"', "inc/config.h" },
  }, 'import "**" { include = "inc" }', { "far/config.h" })
end)

check.test("an unscanned header's folder is tried from below the shader's neighbour", function()
  local needs = footers.read(footers.project({
    ["a/main.frag"] = '#include "../b/middle.h"', ["b/middle.h"] = '#include "../a/last.glsl"',
    ["a/last.glsl"] = '#include "config.h"', ["b/config.h"] = "",
  }, 'project { name = "game", allow_missing = "config.h" }'))
  check.equal(footers.closure(needs, "a/main.frag")["b/config.h"], true)
end)

check.test("a backslash continues a comment only in the versions that have it", function()
  local rest = '\n// D:\\art\\\n#include "a.h"\n'
  footers.expect {
    ["330.frag"] = { "#version 330" .. rest, "a.h" },
    ["100.frag"] = { "#version 100" .. rest, "a.h" },
    ["unknown.glsl"] = { rest .. '// \\\n#include "absent.h"', "a.h" },
    ["420.frag"] = { "#version 420" .. rest },
    ["es.frag"] = { "#version 300 es" .. rest },
    ["a.hlsl"] = { rest },
  }
end)

check.test("each way to give require a literal", function()
  local cases = {}
  for index, source in ipairs {
    'xpcall(require, function(e) local x, y = f(e, "no") end, "a")', 'pcall(_G.require, "a")',
    'xpcall(require, handlers[1], ("a"))', 'require((("a")))', '_ENV["require"] "a"',
    '(require)("a")', '(require :: any)("a" :: string)', 'require("" .. ("a"))', "require(`a`)",
    'print(`{f({}, `}`)} require "no" \\{ {require("a")}`)',
    'require(x == "no" and "a" or "absent")',
    'require(if "no" then "a" else name)', 'dofile "\\97.l\\x75a"', 'dofile "a\\.lua"',
    'require "a" require(`no{x}`) require("no" .. x) t["require"] "no" require "jit.util"',
  } do
    cases[index .. ".luau"] = { source, "a.lua" }
  end
  footers.expect(cases, 'import "**" { lua_path = "?.lua" }', { "no.lua" })
end)

check.test("Luau's init file stands for its folder", function()
  footers.expect({
    ["s/a/init.luau"] = { 'require "./util" require "../top"', "s/util.luau", "top.luau" },
    ["s/b/init.luau"] = { 'require "@self/util" require "./own"', "s/b/util.luau", "s/b/own.luau" },
    ["s/c/init.lua"] = { 'require "./util"', "s/util.luau" },
    ["s/reinit.luau"] = { 'require "./util" require "@self/x"', "s/util.luau", "s/reinit/x.luau" },
  }, 'import "s/**" { lua_path = "s/?.luau" }', { "s/a/util.luau", "s/top.luau" })
end)

check.test("names that the author chose are not taken for the format's keys", function()
  footers.expect {
    ["a.tsj"] = { [[{"type":"tileset", "properties":[{"type":"class", "value":{
      "data":[{"type":"file", "value":"a.ogg"}, {"type":"string", "value":"a.tsj"},
        {"type":"class", "value":{"polygon":"b.ogg"}}], "chunks":{"properties":"c.ogg"},
      "tiles":{"image":"no"}, "objects":{"template":"no"}, "x":{"type":"file", "value":"no"}}}]}]],
      "a.ogg", "b.ogg", "c.ogg" },
    ["a.gltf"] = { [[{"buffers":{"extras":{"uri":"a.bin"}, "accessors":{"uri":"b.bin"}},
      "bufferViews":[{"extensions":{"X":{"uri":"c.bin"}}}]}]], "a.bin", "b.bin", "c.bin" },
    ["a.glb"] = { ("<c4I4I4I4I4"):pack("glTF", 1, 60, 40, 0)
      .. '{"buffers":{"binary_glTF":{"uri":"no"}}}' },
  }
end)

check.test("libGDX's pages, whatever follows them", function()
  footers.expect {
    ["a.atlas"] = { "header: 1\na.png\npma:true\nno\nbounds:0,0,1,1\n\nb.png\nno\n\n\nc.png",
      "a.png", "b.png", "c.png" },
    ["bare.atlas"] = { "a.png\n", "a.png" },
  }
end)

check.test("cocos2d's atlases, particles and animations", function()
  local function plist(text)
    return "<plist><dict>" .. text:gsub("(%w+)=", "<key>%1</key>"):gsub("{", "<dict>")
      :gsub("}", "</dict>"):gsub("'(.-)'", "<string>%1</string>") .. "</dict></plist>"
  end
  footers.expect {
    ["s/a.b.plist"] = { plist "frames={walk={frame='0'}}", "s/a.b.png" },
    ["blank.plist"] = { plist "frames={a={frame='0'}} metadata={textureFileName=''}", "blank.png" },
    ["fire.plist"] = { plist "maxParticles='1' textureFileName='fire.tga'", "fire.tga" },
    ["inline.plist"] = { plist "maxParticles='1' textureFileName='no' textureImageData='AA'" },
    ["walk.plist"] = { plist "animations={a={frames=''}} properties={spritesheets=\z
      <array>'blank.plist'</array>}", "blank.plist" },
    ["film.plist"] = { plist "frames='24'" },
  }
end)

check.test("LDtk's simple export, and a level saved as .json", function()
  local level = "p/world/simplified/L/"
  footers.expect({
    [level .. "data.json"] = { [[{"uniqueIdentifer":"1", "layers":["Walls.png"],
      "customFields":{"music":"a.ogg", "title":"no"},
      "entities":{"Door":[{"customFields":{"sounds":[null, "b.ogg"]}}]}}]], "p/a.ogg", "p/b.ogg",
      level .. "Walls.png", level .. "_composite.png", level .. "_bg.png", level .. "Solid.csv" },
    ["p/world/L.json"] = { [[{"identifier":"L", "pxWid":8, "bgRelPath":"bg.png", "__neighbours":[],
      "layerInstances":[]}]], "p/bg.png" },
  }, nil, { level .. "notes.txt" })
end)

check.test("a model that an OBJ calls, and a font with no metrics", function()
  footers.expect {
    ["a.obj"] = { "call part.mod 1\n", "part.mod", "part.mtl" },
    ["part.mod"] = { "mtllib part.mtl\n" },
    ["font.xml"] = { '<font><pages><page id="0" file="a.png"/></pages></font>', "a.png" },
  }
end)

check.test("FBX, binary and text", function()
  local objects = {
    { "Texture", "FileName", "C:/art/no.png", "RelativeFilename", "..\\t\\a.png" },
    { "Video", "Filename", "C:\\art\\b.png", "RelativeFilename", "", "Content", "" },
    { "Texture", "RelativeFilename", "held.png" }, { "Video", "RelativeFilename", "held.png" },
    { "Video", "RelativeFilename", "held.png", "Content", "AAAA" },
    { "Audio", "RelativeFilename", "c;{.wav" }, { "Model", "FileName", "no.png" },
  }
  local text = '; FBX 7.4.0 "{\nTakes: { Take: "a" { FileName: "no.tak" } }\nObjects:  {\n'
  for _, object in ipairs(objects) do
    text = text .. object[1] .. ': 1, "name" {\n'
      .. ('%s: ,\n "%s"\n'):rep(#object // 2):format(table.unpack(object, 2)) .. "}\n"
  end
  local needs = { "t/a.png", "m/b.png", "m/c;{.wav" }
  footers.expect({
    ["m/text.fbx"] = { text .. "}", table.unpack(needs) },
    ["m/narrow.FBX"] = { footers.fbx(7400, table.unpack(objects)), table.unpack(needs) },
    ["m/wide.model"] = { footers.fbx(7500, table.unpack(objects)), table.unpack(needs) },
  }, nil, { "m/no.png", "m/held.png" })
end)

check.test("Collada", function()
  footers.expect {
    ["m/a.dae"] = { [[<COLLADA><image><init_from> a%20b.png </init_from></image>
      <image><init_from><ref>file://..\c.png</ref></init_from></image>
      <image><init_from>file:///C:/art/d.png</init_from></image>
      <image><init_from><hex format="png">00</hex></init_from></image>
      <surface><init_from>no.png</init_from></surface><channel target="no.dae"/>
      <instance_node url="../b.xml#n"/><instance_geometry url="#no.dae"/><include url="e.inc"/>
      <instance_material target="Material #2"/></COLLADA>]],
      "m/a b.png", "c.png", "m/d.png", "b.xml", "m/e.inc" },
    ["n.dae"] = { '<c:COLLADA xmlns:c="c"><c:image source="c.png"/></c:COLLADA>', "c.png" },
    ["b.xml"] = { '<COLLADA><skin source="m/a.dae#g"/></COLLADA>', "m/a.dae" },
  }
end)
