-- Files that many scans read, and those that only some SKUs take.
local check = require "support.check"
local footers = require "scanners.footers"
local game = require "support.game"

local function shipped(folder, sku)
  folder:ok("pack", sku)
  local names = {}
  for index, asset in ipairs(folder:json("ls", "build/" .. sku .. "/game.kea")) do
    names[index] = asset.name
  end
  table.sort(names)
  return table.concat(names, " ")
end

check.test("each SKU gets what its own candidate includes, and no more", function()
  for _, case in ipairs {
    { "m.frag", "#include <x.h>", "x.h", '#include "%s"' },
    { "m.lua", 'require "x"', "x.txt", 'dofile "%s"' },
  } do
    local main, text, leaf, include = table.unpack(case)
    local folder = game.new({
      [main] = text, ["a/" .. leaf] = include:format "first", ["a/first"] = "",
      ["b/" .. leaf] = include:format "second", ["b/second"] = "",
    }, [[import "m.*" { include = { "a", "b" }, lua_path = { "a/?.txt", "b/?.txt" } }
      sku "full" { code = false, keep = "m.*" }
      sku "demo" { code = false, keep = "m.*", exclude = "a/**" }]])
    check.equal(shipped(folder, "full"), ("a/first a/%s %s"):format(leaf, main))
    check.equal(shipped(folder, "demo"), ("b/second b/%s %s"):format(leaf, main))
  end
end)

check.test("a deep header that starts to need its includer is noticed", function()
  local folder = game.new({
    ["m/a.frag"] = '#include "../lib/all.glsl"', ["lib/all.glsl"] = '#include "deep.glsl"',
    ["lib/deep.glsl"] = "", ["inc/config.h"] = "", ["m/config.h"] = "",
  }, 'import "**" { include = "inc" } sku "all" { code = false, keep = "m/a.frag" }')
  check.equal(shipped(folder, "all"), "lib/all.glsl lib/deep.glsl m/a.frag")
  folder:write { ["assets/lib/deep.glsl"] = '#include "config.h"' }
  check.equal(shipped(folder, "all"), "inc/config.h lib/all.glsl lib/deep.glsl m/a.frag m/config.h")
end)

check.test("a header may include what lies only beside its includers, if each has it", function()
  local folder = footers.project {
    ["m/a.frag"] = '#include "../lib/all.glsl"', ["m/config.h"] = "",
    ["lib/all.glsl"] = '#include "deep.glsl"', ["lib/deep.glsl"] = '#include "config.h"',
  }
  check.equal(footers.read(folder)["m/a.frag"], { "lib/all.glsl", "m/config.h" })
  for _, change in ipairs {
    { ["assets/lib/b.frag"] = '#include "all.glsl"' },
    { ["assets/lib/b.frag"] = "", ["assets/m/a.frag"] = "" },
  } do
    folder:write(change)
    check.contains(folder:fails("pack", "all"), "assets/lib/deep.glsl:1: error")
  end
end)

check.test("a document that many scans parse is new to each", function()
  for _, change in ipairs { "", "list[1], root.tag = 'no', 'no'" } do
    local assets = { ["t.json"] = '{"list": ["x"]}', ["t.xml"] = "<a><b>y</b></a>", x = "", y = "" }
    for n = 1, 30 do assets[n .. ".level"] = "" end
    local needs, warnings = footers.read(footers.project(assets, [[
      scanner("*.level", function(_, asset)
        local list = select(2, asset:open "t.json"):json().list
        local root = select(2, asset:open "t.xml"):xml()
        for _, name in pairs(list) do asset:needs(name) end
        for b in root:each "b" do asset:needs(b.parent.tag == "a" and #root == 1 and b.text) end
        ]] .. change .. " end)"))
    check.equal(warnings, "")
    for n = 1, 30 do check.equal(needs[n .. ".level"], { "x", "y" }) end
  end
end)

check.test("aliases of require", function()
  local warnings = footers.expect({
    ["1.lua"] = { 'local use = require; local again <const> = use\nagain "a"', "a.lua" },
    ["2.lua"] = { 'local floor, use = math.floor, _G.require\nuse("a") floor "no"', "a.lua" },
    ["3.lua"] = { 'local use = require\nuse "a"\nlocal function f(use) use "absent" end', "a.lua" },
    ["4.lua"] = { 'local use = require "a"\nuse "no" env = { require = require }', "a.lua" },
    ["5.lua"] = { '\nimport = require\nimport "a"', "a.lua" },
  }, 'import "**" { lua_path = "?.lua" }', { "no.lua" })
  check.equal(warnings:match "^[^:]*:%d+", "assets/5.lua:2")
  check.equal(select(2, warnings:gsub("require is passed on", "")), 1)
end)
