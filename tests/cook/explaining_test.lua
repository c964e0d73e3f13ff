-- What the commands that explain and edit know of ingredients, outputs and new names.
local check = require "support.check"
local game = require "support.game"
local tools = require "cook.tools"

local function levels(lua)
  local folder = tools.project({
    ["a.src"] = "include b.inc\nuse c.bin\nsay far.txt\n", ["b.inc"] = "include d.inc\n",
    ["d.inc"] = "use x.txt\nsee b.inc\nsee far.bin\n", ["c.src"] = "say two\n", ["far.src"] = "",
    ["x.txt"] = "x", ["far.txt"] = "", ["m/1"] = "1",
  }, tools.LUA:gsub('ext = ".bin"', '%0, rename = true, reads = "m/*"')
    .. 'sku "all" { code = false, keep = "a.bin" }\n' .. (lua or ""))
  folder:ok("pack", "all")
  return folder
end

local function column(list, field)
  local values = {}
  for index, item in ipairs(list) do values[index] = item[field] end
  table.sort(values)
  return values
end

check.test("`why` says what an ingredient is cooked into, and takes either name", function()
  local folder = levels()
  check.contains(folder:ok("why", "all", "d.inc"),
    "d.inc does not ship in all: it is an ingredient",
    "cooked into: a.src", "a.src ships by way of:\nkeep 'a.bin'")
  check.equal(folder:json("why", "all", "m/1").cooked_into, { "a.src", "c.src" })
  local why = folder:json("why", "all", "a.bin")
  check.equal({ why.name, why.new_name, why.guid, why.ingredients },
    { "a.src", "a.bin", game.guid "a.bin", { "b.inc", "d.inc", "m/1" } })
  check.equal(folder:json("find", "c.bin")[1].new_name, "c.bin")
end)

check.test("`deps` lists ingredients, and cooks only for a SKU", function()
  local folder = levels 'sku "bare" { inherits = "all", exclude = "d.inc" }'
  check.contains(folder:ok("deps", "a.bin", "--sku", "all"),
    "ingredient d.inc", "needs x.txt -> x.txt")
  check.contains(folder:fails("deps", "a.src", "--sku", "bare"), "ingredient 'd.inc' is barred")
  folder:write { ["tools/compile"] = "#!/bin/sh\necho broken; exit 1" }
  local listed = folder:json("deps", "a.src")
  check.equal(column(listed, "written"), { "b.inc", "d.inc", "m/*" })
  check.equal(column(listed, "kind"), { "ingredient", "ingredient", "ingredient" })
  check.contains(folder:fails("deps", "a.src", "--sku", "all"), "broken")
end)

check.test("`audit` keeps ingredients, and its suspects come from the output", function()
  local folder = levels [[
    cooker "idle" { run = { "cp" }, reads = "far.txt" }]]
  local found = folder:json "audit"
  check.equal(column(found.unused, "name"), { "far.src", "far.txt" })
  check.equal(column(found.kept, "name"), { "b.inc", "d.inc", "m/1" })
  check.equal(column(found.stranded, "field"), { "reads" })
  local suspects = folder:run("audit", "--suspects").out
  check.contains(suspects, "far.src")
  check.lacks(suspects, "b.inc", "d.inc")
  folder:write { trace = ("name miss %s c.src\n"):format(game.guid "c.src") }
  check.equal(folder:json("audit", "--trace", "trace", "--sku", "all").unshipped[1].reason,
    "it ships as 'c.bin'")
end)

check.test("a scanner for outputs is stranded with the last file that has a cooker", function()
  local folder = tools.project({ ["a.src"] = "", x = "" },
    tools.LUA .. 'sku "all" { code = false, keep = "x" }')
  folder:ok("pack", "all")
  check.equal(column(folder:json "audit".stranded, "name"), { "**.bin", "**.src", "**.src" })
end)

check.test("`mv` lists what breaks in sources, `reads` and outputs", function()
  local folder = levels()
  check.contains(folder:ok("mv", "x.txt", "y.txt"), "output a.src")
  check.contains(folder:ok("mv", "d.inc", "e.inc"), "reference d.inc (assets/b.inc:1)")
  check.contains(folder:ok("mv", "m/1", "n/1"), "selector reads 'm/*'")
end)

check.test("records, bars and moves follow a renamed asset by either name", function()
  local folder = levels 'sku "demo" { inherits = "all", exclude = "c.bin" }'
  check.contains(folder:fails("verify", tools.pack, "--sku", "demo"), "exclude 'c.bin'")
  folder:ok("add", "c.bin", "--type", "bitmap")
  folder:ok("add", "x.txt", "--needs", "c.bin")
  check.contains(folder:ok("mv", "c.bin", "e.bin"), "moved assets/c.src to assets/e.src",
    "+ asset e.src type=bitmap", "+ asset x.txt needs=e.bin", "selector exclude 'c.bin'",
    "output a.src")
  folder:ok("mv", "e.src", "c.src")
  check.contains(folder:ok("rm", "c.bin"), "- asset c.src")
  check.contains(folder:ok("mv", "far.bin", "near.bin"), "FILE_FAR_BIN, now FILE_NEAR_BIN")
end)

check.test("IDs, weak IDs and sets have the new name, and a bar by the old one holds", function()
  local folder = levels [[
    set "some" { "far.bin", "c.src" }
    sku "coded" {} sku "demo" { omit = "far.src" }]]
  game.link(folder, { "ASSETSET_SOME", "WEAK_FILE_A_BIN" })
  check.equal(game.shipped(folder, "coded", "--exe", "game"), { "c.bin", "far.bin" })
  check.equal(game.shipped(folder, "demo", "--exe", "game"), { "c.bin" })
  check.contains(folder:ok("why", "coded", "FILE_A_BIN"), "weakly named by: WEAK_FILE_A_BIN")
end)

check.test("tags for the new name alone are not dropped in silence", function()
  local folder = tools.project({ ["a.src"] = "", ["b.bin"] = "" },
    tools.LUA:gsub('ext = ".bin"', "%0, rename = true")
    .. 'import "*.bin" { tags = { lang = "de" } }')
  check.contains(folder:run("find").err, "gives no tags to 'a.bin', whose file is 'a.src'")
end)

check.test("a base cannot rename what an add-on that it supports needs", function()
  local folder = tools.project({ ["a.src"] = "", ["x.ref"] = "needs a.src" },
    tools.LUA:gsub('ext = ".bin"', '%0, rename = var("LATER", "") ~= ""') .. [[
    sku "all" { code = false, keep = "a.src",
      supports = var("LATER", "") ~= "" and vars.LATER or nil }
    sku "more" { code = false, keep = "x.ref", base = "all" }]])
  folder:ok("pack", "all")
  folder:ok("pack", "more", "-o", "more.kea")
  check.contains(folder:fails("pack", "all", "-D", "LATER=more.kea"), "which now ships as 'a.bin'")
end)
