-- What a project's own scanner is given.
local check = require "support.check"
local game = require "support.game"

local function project(body, files)
  files["d/a.x"] = files["d/a.x"] or ""
  return game.new(files, 'scanner("**.x", function(text, asset)\n' .. body .. "\nend)\n"
    .. 'sku "s" { code = false, keep = "d/a.x" }')
end

local function rows(folder)
  local list = {}
  for index, row in ipairs(folder:json("deps", "d/a.x")) do
    list[index] = ("%s:%s %s %s"):format(row.file, row.line, row.kind, row.assets[1] or row.written)
  end
  return list
end

check.test("each kind of reference keeps its line, and only strong ones ship", function()
  local folder = project([[
    asset:needs("b", 1)
    asset:needs("/b", 2)
    asset:needs({ "gone", "..\\c" }, 3)
    asset:weak("w", 4)
    asset:needs_all("p/*", 5)
    asset:url("https://example.invalid/a", 6)]],
    { b = "", ["d/b"] = "", c = "", w = "", ["p/q"] = "" })
  check.equal(rows(folder), {
    "assets/d/a.x:1 needs d/b", "assets/d/a.x:2 needs b", "assets/d/a.x:3 needs c",
    "assets/d/a.x:4 weak w", "assets/d/a.x:5 needs_all p/q",
    "assets/d/a.x:6 url https://example.invalid/a",
  })
  check.equal(game.shipped(folder, "s"), { "b", "c", "d/a.x", "d/b", "p/q" })
  check.contains(folder:fails("--strict", "pack", "s"), "assets/d/a.x:6", "is a URL")
end)

check.test("find, neighbors and open look around without shipping", function()
  local folder = project([[
    assert(asset:find { "gone", "B" } == "d/b" and asset:find "gone" == nil)
    assert(table.concat(asset:neighbors(), " ") == "a.x b" and asset:open "gone" == nil)
    local list, opened = asset:open "sub/list"
    assert(list == "c\n" and opened.name == "d/sub/list" and opened.bytes == "c\r\n")
    opened:needs("c", 1)]], { ["d/b"] = "", ["d/sub/list"] = "c\r\n", ["d/sub/c"] = "", c = "" })
  check.equal(rows(folder), { "assets/d/sub/list:1 needs d/sub/c" })
  check.equal(game.shipped(folder, "s"), { "d/a.x", "d/sub/c" })
end)

check.test("JSON and XML become tables", function()
  local folder = project([[
    local json = asset:json()
    assert(json.gone == nil and json.list[1] == false and math.type(json.list[2]) == "integer")
    assert(json.list[3] == 0.5 and json.list[4] == "é")
    local root = parse_xml '<a k="&amp;">x<b/>\n<c><b n="2"/></c></a>'
    assert(root.tag == "a" and root.attributes.k == "&" and #root == 2 and not root.parent)
    local seen = ""
    for element in root:each() do seen = seen .. element.tag .. element.line end
    for element in root:each "b" do seen = seen .. element.parent.tag end
    assert(seen == "a1b1c2b2ac" and parse_xml "<a>t</a>".text == "t")
    for parse, broken in pairs { parse_json = "[1,\n?]", parse_xml = "<a>\n</b>" } do
      local value, cause, line = _G[parse](broken)
      assert(value == nil and #cause > 0 and line == 2)
    end
    asset:needs "b"]], {
    b = "", ["d/a.x"] = '\u{feff}{ "gone": null, "list": [null, 2, 0.5, "\\u00e9"] }',
  })
  check.equal(game.shipped(folder, "s"), { "b", "d/a.x" })
end)

check.test("a failure is blamed on the asset's line", function()
  for body, message in pairs {
    ["asset:json()"] = "assets/d/a.x:2: error",
    ["asset:xml()"] = "assets/d/a.x:2: error",
    ['asset:fail("no good", 7, "mend it")'] = "assets/d/a.x:7: error: no good\n  fix: mend it",
    ['pcall(asset.fail, asset, "no good")'] = "assets/d/a.x: error: no good",
    ["parse_json(nil)"] = "parse_json takes a string",
  } do
    check.contains(project(body, { ["d/a.x"] = "\n?" }):fails("pack", "s"), message)
  end
end)

check.test("a record's references go with those of a stock scanner that takes options", function()
  local folder = game.new({ ["a.glsl"] = '#include "b.glsl"', ["b.glsl"] = "",
    ["c.lua"] = "require 'd'", ["d.lua"] = "", x = "" }, [[
    import "*.lua" { lua_path = "?.lua" }
    sku "all" { code = false, keep = { "a.glsl", "c.lua" } }]])
  folder:write { ["assets.kesa"] =
    "asset a.glsl needs=x\nasset b.glsl needs=x\nasset c.lua weak=x\n" }
  check.equal(game.shipped(folder, "all"), { "a.glsl", "b.glsl", "c.lua", "d.lua", "x" })
end)
