-- Characters that an editor does not show must not hide a reference.
local check = require "support.check"
local footers = require "scanners.footers"

check.test("a statement after a non-breaking space or a byte-order mark is read", function()
  footers.expect {
    ["a.mtl"] = { "newmtl a\n\u{a0}\u{a0}map_Kd a.png\n\u{feff}map_Ks b.png\n \u{3000}bump c.png\n"
      .. "map_d\u{a0}d.png\nnorm e\u{a0}f.png\n",
      "a.png", "b.png", "c.png", "d.png", "e\u{a0}f.png" },
    ["latin.mtl"] = { "newmtl a\r\n\160map_Kd a.png\r\n", "a.png" },
    ["a.obj"] = { "v 0 0 0\n\u{feff}mtllib a.mtl\n", "a.mtl" },
    ["a.frag"] = { '// one\n\u{feff}#include "a.glsl"\n\u{a0} #include "b.glsl"',
      "a.glsl", "b.glsl" },
  }
end)

check.test("junk before a document's root is an error", function()
  local tileset = '<tileset tilewidth="8"><image source="a.png"/></tileset>\n'
  local cases = {
    ["a.tsx"] = "x" .. tileset,
    ["b.tsx"] = "<br>Warning\n" .. tileset,
    ["c.tsx"] = "\u{a0}" .. tileset,
    ["d.tx"] = 'x<template><tileset source="a.tsx"/><object/></template>',
    ["e.xml"] = 'x<TextureAtlas imagePath="a.png">\n</TextureAtlas>\ny',
    ["f.json"] = 'x{"tiledversion":"1.8","tilewidth":8,"tilesets":[{"source":"a.tsx"}]}',
  }
  local errors = footers.project(cases):fails("pack", "all")
  for name in pairs(cases) do check.contains(errors, "assets/" .. name .. ":") end
  footers.expect { ["view.tsx"] = { "const v = <template><object/></template>;\n" } }
end)
