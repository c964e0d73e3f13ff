local check = require "support.check"
local game = require "support.game"

local function project()
  return game.new({
    ["d/a.ref"] = "needs b\nneeds É/C\nweak gone\nall p/*\nneeds old\nfirst x b\nneeds p/on",
    ["d/b"] = "", ["É/c"] = "", ["p/one"] = "", ["p/two"] = "",
  }, 'project { name = "game", allow_missing = "old" }\nimport "d/a.ref" { needs = "p/two" }')
end

check.test("deps gives each reference with its place and its fate", function()
  local rows = {}
  for index, row in ipairs(project():json("deps", "d/a.ref")) do
    rows[index] = table.concat({ row.file, row.kind, row.written, row.status,
      table.unpack(row.assets) }, " ")
  end
  check.equal(rows, {
    "keapack.lua needs p/two found p/two",
    "assets/d/a.ref needs b found d/b",
    "assets/d/a.ref needs É/C wrong_case É/c",
    "assets/d/a.ref weak gone allowed_missing",
    "assets/d/a.ref needs_all p/* found p/one p/two",
    "assets/d/a.ref needs old allowed_missing",
    "assets/d/a.ref needs b found d/b",
    "assets/d/a.ref needs p/on missing",
  })
end)

check.test("a path and a name mean the same, and a missing reference is a warning", function()
  local folder = project()
  local text = folder:ok("deps", "assets/d/a.ref")
  check.contains(text, "assets/d/a.ref:1: needs b -> d/b\n",
    "assets/d/a.ref:7: needs p/on -> missing", "did you mean 'p/one'?")
  for _, typed in ipairs { "D\\A.REF", folder.path .. "/assets/d/../d/a.ref" } do
    check.equal(folder:ok("deps", typed), text)
  end
  check.contains(folder:fails("--strict", "deps", "d/a.ref"), "1 missing reference")
  check.equal(folder:json("--strict", "deps", "E\u{301}/c"), {})
end)

check.test("what is no asset is refused", function()
  local folder = project()
  check.contains(folder:fails("deps", "d/a.rfe"), "did you mean 'd/a.ref'?")
  check.contains(folder:fails("deps", "keapack.lua"), "is no asset")
end)
