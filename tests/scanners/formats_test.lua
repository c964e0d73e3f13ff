-- Where each format keeps its references, and what only looks like one.
local check = require "support.check"
local footers = require "scanners.footers"

check.test("Tiled as XML", function()
  footers.expect {
    ["maps/a.tmx"] = { [[<?xml version="1.0"?><!DOCTYPE map SYSTEM "map.dtd">
<map tilewidth="8"><editorsettings><export target="out.json"/></editorsettings>
 <properties>
  <property name="a" type="file" value="../music.ogg"/><property name="b" value="no.png"/>
  <property name="c" type="file" value=""/><property name="d" type="file" value="."/>
  <property name="e" type="file"> text.txt </property>
  <property name="f" type="class"><properties>
   <property name="g" type="file" value="member.txt"/></properties></property>
  <property name="h" type="list"><item type="file" value="item.txt"/><item value="no"/></property>
 </properties>
 <tileset source="../sets/s.tsx"/><tileset source=":/automap-tiles.tsx"/>
 <tileset><image source="p%20q.png"/></tileset>
 <tileset><image format="png"><data encoding="base64">AAAA</data></image></tileset>
 <group><group><imagelayer visible="0"><image source="sky.png"/></imagelayer></group></group>
 <!-- <tileset source="no.tsx"/> -->
 <objectgroup><object template="../sets/t.tx"/></objectgroup>
</map>]], "music.ogg", "maps/text.txt", "maps/member.txt", "maps/item.txt", "sets/s.tsx",
      "maps/p%20q.png", "maps/sky.png", "sets/t.tx" },
    ["sets/s.tsx"] = { '<tileset><tile><image source="one.png"/></tile>\z
      <tile><image source="../maps/a.tmx"/></tile></tileset>', "sets/one.png", "maps/a.tmx" },
    ["sets/t.tx"] = { '<template><tileset source="s.tsx"/><object/></template>', "sets/s.tsx" },
    ["map.xml"] = { '<map tilewidth="8"><tileset source="sets/s.tsx"/></map>', "sets/s.tsx" },
  }
end)

check.test("Tiled as JSON, old and new, and worlds", function()
  local map = [[{"tilewidth":8, "orientation":"orthogonal",
    "tilesets":[{"source":"s.tsj"}, {"image":"art\/inline.png"}],
    "layers":[{"layers":[{"image":"sky.png"}, {"objects":[{"template":"t.tj", "type":"file"}]}]}],
    "properties":[{"type":"file", "value":"a.ogg"}, {"type":"string", "value":"one.png"},
      {"type":"class", "value":{"word":"no", "none":"", "inner":{"step":"step.ogg"}}},
      {"type":"list", "value":[{"type":"file", "value":"item.txt"}]},
      {"type":"class", "value":{"loot":[{"type":"file", "value":"member.txt"}]}}]}]]
  local needs = { "s.tsj", "art/inline.png", "sky.png", "t.tj", "a.ogg", "item.txt", "member.txt",
    "step.ogg" }
  footers.expect({
    ["a.tmj"] = { map, table.unpack(needs) },
    ["a.json"] = { map, table.unpack(needs) },
    ["s.tsj"] = { '{"type":"tileset", "tiles":[{"image":"one.png"}]}', "one.png" },
    ["s.json"] = { '{"type":"tileset", "tilewidth":8, "image":"one.png"}', "one.png" },
    ["t.tj"] = { '{"type":"template", "object":{}, "tileset":{"source":"s.tsj"}}', "s.tsj" },
    ["old.json"] = { [[{"tilewidth":8, "tilecount":1, "spacing":0,
      "tiles":{"0":{"image":"one.png"}},
      "properties":{"a":"a.ogg", "b":"no"}, "propertytypes":{"a":"file", "b":"string"},
      "tileproperties":{"0":{"step":"step.ogg", "image":"no"}},
      "tilepropertytypes":{"0":{"step":"file", "image":"string"}}}]],
      "one.png", "a.ogg", "step.ogg" },
    ["list.world"] = { '{"maps":[{"fileName":"a.tmj"}]}', "a.tmj" },
    ["w/grid.world"] = { [[{"patterns":[{"regexp":"m-(\\d+)-(\\d+)\\.map"}]}]],
      "w/m-0-0.map", "w/m-10-2.map" },
  }, nil, { "w/m-a-0.map", "w/deeper/m-1-1.map", "m-2-2.map" })
end)

check.test("LDtk", function()
  local level = [[{"identifier":"L", "pxWid":8, "bgRelPath":"bg.png", "externalRelPath":null,
    "fieldInstances":[{"__type":"FilePath", "__value":"a.ogg"},
      {"__type":"String", "__value":"no"}],
    "layerInstances":[{"__tilesetRelPath":"tiles.png", "entityInstances":[{"fieldInstances":[
      {"__type":"Array<FilePath>", "__value":[null, "b.txt"]}, {"__type":"FilePath"}]}]}]}]]
  local needs = { "p/bg.png", "p/a.ogg", "p/tiles.png", "p/b.txt" }
  footers.expect({
    ["p/one.ldtk"] = { [[{"backupRelPath":"no", "levels":[{"externalRelPath":"one/L.ldtkl"}],
      "defs":{"tilesets":[{"relPath":"../t.aseprite"}, {"relPath":null}],
              "externalEnums":[{"externalRelPath":"enums.txt"}]}}]],
      "p/one/L.ldtkl", "t.aseprite" },
    ["p/one/L.ldtkl"] = { level, table.unpack(needs) },
    ["p/many.ldtk"] = { '{"defs":{}, "levels":[], "worlds":[{"levels":[' .. level .. "]}]}",
      table.unpack(needs) },
  }, nil, { "p/one/bg.png", "p/enums.txt" })
end)

check.test("atlases and bitmap fonts", function()
  local frame = '"frame":{"x":0, "y":0, "w":1, "h":1}'
  footers.expect {
    ["hash.json"] = { '{"frames":{"no.png":{' .. frame .. '}}, "meta":{"image":"a.png", \z
      "normalMap":"n.png", "related_multi_packs":["list.json"]}}', "a.png", "n.png", "list.json" },
    ["list.json"] = { '{"frames":[{"filename":"no.png", ' .. frame .. '}], \z
      "meta":{"image":"b.png", "related_multi_packs":["hash.json"]}}', "b.png", "hash.json" },
    ["phaser.json"] = { '{"textures":[{"image":"a.png", "frames":[{' .. frame .. '}]}, \z
      {"image":"b.png", "frames":[]}], "meta":{}}', "a.png", "b.png" },
    ["bare.json"] = { '{"frames":[{' .. frame .. '}], "meta":{}}' },
    ["inline.json"] = { '{"frames":[{' .. frame .. '}], "meta":{"image":"data:image/png,A"}}' },
    ["flash.xml"] = { '<TextureAtlas imagePath="a.png"><SubTexture name="no.png"/></TextureAtlas>',
      "a.png" },
    ["text.txt"] = { 'info face="no.ttf"\ncommon pages=2\npage id=0 file="a.png"\n\z
      page id=1 file=b.png\n', "a.png", "b.png" },
    ["xml.fnt"] = { '<font><pages><page file="a.png"/></pages></font>', "a.png" },
    ["font.json"] = { '{"pages":["a.png"], "chars":[{"xadvance":1}], "common":{"lineHeight":1}}',
      "a.png" },
    ["font.bin"] = { footers.binary_font("a.png", "b.png"), "a.png", "b.png" },
    ["old.fnt"] = { "BMF\2" .. string.pack("<BI4z", 3, 10, "a.png"), "a.png" },
  }
end)

check.test("glTF and GLB", function()
  local model = [[{"asset":{"version":"2.0"}, "bufferViews":[], "extras":{"uri":"no"},
    "buffers":[{"uri":"a%20b+c.bin"}, {"uri":"data:application/octet-stream;base64,AA=="}, {}],
    "images":[{"uri":"no.png", "\u0075ri":" caf%C3%A9.png "}, {"uri":"100%2520.png"},
      {"uri":"q.png?v=2"}, {"bufferView":0}],
    "extensions":{"EXT_structural_metadata":{"schemaUri":"schema"}, "X":{"s":[{"uri":"x.dat"}]}}}]]
  local needs = { "a b+c.bin", "café.png", "100%20.png", "q.png", "schema", "x.dat" }
  footers.expect({
    ["m.gltf"] = { model, table.unpack(needs) },
    ["m.json"] = { model, table.unpack(needs) },
    ["m.glb"] = { footers.glb(model), table.unpack(needs) },
    ["m.vrm"] = { footers.glb(model), table.unpack(needs) },
    ["flat.json"] = { '{"asset":{"version":"2.0"}, "textures":[], "images":[{"uri":"q.png"}]}',
      "q.png" },
  }, nil, { "100 .png" })
end)

check.test("OBJ and MTL", function()
  footers.expect {
    ["m.obj"] = { "# mtllib no.mtl\nmtllib a.mtl \\\n  b.mtl # two\nmtllib with space.mtl\n\z
      mtllib odd.mat\nusemtl no\ncsh touch no\nshadow_obj s.obj\ncall c.obj 1 2\nmaplib l.map\n",
      "a.mtl", "b.mtl", "with space.mtl", "odd.mat", "odd.png", "s.obj", "c.obj", "l.map" },
    ["odd.mat"] = { "map_Kd odd.png\n" },
    ["a.mtl"] = { [[
map_Kd -o 0.5 -s 1 -2 3 -clamp on 1.png
	map_ks -mm 0 1 2 b.png
bump 3.png -bm 0.5
refl -type cube_top 4.png
decal "5 e.png" # note
Kd spectral 6.rfl 1.0
map_aat on
map_d .
map_Ns -bm 1
Kd 1 1 1
]], "1.png", "2 b.png", "3.png", "4.png", "5 e.png", "6.rfl" },
  }
end)

check.test("shaders", function()
  footers.expect({
    ["s/a.frag"] = { [[
// #include "no"
/* #include "no"
*/ # /**/ include /**/ "one.txt"
#if 0
#if 1
#include "no"
#endif
#elif defined(__cplusplus)
#include <glm/glm.hpp>
#elif FAST
#inc\
lude "fast.glsl"
#else
#include <slow.glsl>
#endif
// goes on \
#include "no"
]], "s/one.txt", "s/two.h", "lib/fast.glsl", "lib/slow.glsl" },
    ["s/one.txt"] = { '#include "two.h"\n#include "one.txt"\n' },
    ["b.hlsl"] = { '#include "s\\two.h"', "s/two.h" },
    ["notes.task"] = { "# tidy levels/*\n" },
  }, 'import "s/*.frag" { include = "lib" }', { "fast.glsl", "s/slow.glsl" })
end)

check.test("a shared header is read with the include folders of each shader", function()
  local needs = footers.read(footers.project({
    ["gl.frag"] = '#include "h.glsl"', ["vk.frag"] = '#include "h.glsl"',
    ["h.glsl"] = "#include <api.glsl>", ["gl/api.glsl"] = "", ["vk/api.glsl"] = "",
  }, 'import "gl.frag" { include = "gl" } import "vk.frag" { include = "vk" }'))
  check.equal(footers.closure(needs, "gl.frag")["gl/api.glsl"], true)
  check.equal(footers.closure(needs, "vk.frag")["vk/api.glsl"], true)
end)

check.test("Lua scripts", function()
  footers.expect({
    ["s/main.lua"] = { [==[
local a, b = require "ui.menu", require('pkg') -- require "no"
--[[ require "no" ]] print("require 'no'", [=[require "no"]=])
require "math"; other.require "no"; other:require "no"; require("no" .. a)
::again:: dofile [[data/x.cfg]]
pcall(require, "absent"); pcall(require, "extra"); _G.require "global"
]==], "s/ui/menu.lua", "s/pkg/init.lua", "data/x.cfg", "s/deep.lua",
      "s/extra.lua", "s/global.lua" },
    ["data/x.cfg"] = { 'require "deep"' },
    ["unlisted.lua"] = { 'require "no"' },
  }, 'import "s/**.lua" { lua_path = "s/?.lua;s/?/init.lua" }')
end)

check.test("a game's own copy of a standard module, xpcall and Luau's relative names", function()
  footers.expect({
    ["s/a.lua"] = { 'require "utf8" require "bit" xpcall(require, debug.traceback, "x")\n'
      .. 'xpcall(require, print, "absent")', "s/utf8.lua", "s/x.lua" },
    ["s/ui/b.luau"] = { 'require("./x") require("../y")', "s/ui/x.luau", "s/y/init.luau" },
  }, 'import "s/**" { lua_path = "s/?.lua" }')
end)

check.test("TexturePacker's forms for cocos2d, libGDX and EaselJS", function()
  local texture = "<key>textureFileName</key>\n<string>%s</string>"
  footers.expect {
    ["a.plist"] = { "<plist><dict><key>frames</key><dict><key>no.png</key><dict/></dict>"
      .. "<key>metadata</key><dict>" .. texture:format "a.png" .. "</dict></dict></plist>",
      "a.png" },
    ["other.plist"] = { "<plist><dict>" .. texture:format "no.png" .. "</dict></plist>" },
    ["old.atlas"] = { "\r\na.png\r\nformat: RGBA8888\r\nno\r\n  size: 1, 1\r\n"
      .. "\r\nb c.png\r\nsize: 8,8", "a.png", "b c.png" },
    ["new.atlas"] = { "a.png\n\tsize: 8, 8\nno.png\n\tbounds: 0, 0, 1, 1\n", "a.png" },
    ["other.atlas"] = { "Europe\ncapital: none\n" },
    ["easel.json"] = { '{"images":["a.png"],"frames":[[0,0,1,1]],"texturepacker":[]}', "a.png" },
  }
end)

check.test("a font or shader under a comment, and a glTF of buffers alone", function()
  footers.expect {
    ["a.fnt"] = { '# by hand\ninfo face="a"\npage id=0 file="a.png"\n', "a.png" },
    ["a.glslv"] = { '// Licence\n#version 330\n#include "a.h"\n', "a.h" },
    ["a.json"] = { '{"asset":{"version":"2.0"},"buffers":[{"uri":"a.bin","byteLength":1}]}',
      "a.bin" },
  }
end)

check.test("a header's include is also sought beside the shader", function()
  footers.expect({
    ["water/a.hlsl"] = { '#include "light.hlsli"', "lib/light.hlsli", "water/config.hlsli" },
    ["fire/a.hlsl"] = { '#include_with_pragmas "light.hlsli"', "lib/light.hlsli" },
    ["ice/a.hlsl"] = { '#include "../lib/x.inc"', "lib/x.inc", "ice/own.inc" },
    ["water/a.frag"] = { '#include "light.hlsli"', "lib/light.hlsli", "water/config.hlsli" },
    ["lib/light.hlsli"] = { '#include "config.hlsli"', "default/config.hlsli" },
    ["lib/x.inc"] = { '#include "own.inc"' },
  }, 'import "**" { include = { "lib", "default" } }')
end)

check.test("an HLSL shader beside its includer still sees the folders between them", function()
  local needs = footers.read(footers.project {
    ["a/main.hlsl"] = '#include "../b/middle.hlsli"',
    ["b/middle.hlsli"] = '#include "../a/last.hlsl"',
    ["a/last.hlsl"] = '#include "config.hlsli"',
    ["b/config.hlsli"] = "", ["config.hlsli"] = "",
  })
  check.equal(footers.closure(needs, "a/main.hlsl")["b/config.hlsli"], true)
end)
