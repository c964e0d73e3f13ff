-- Which SKUs and packs `audit`, `why` and `report` describe, and where they can do so.
local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.game"

check.test("a SKU with audit = false makes no file used, packed or not", function()
  local folder = game.new({ a = "a", idle = "i" }, [[
sku "editor" { code = false, keep = "**", audit = false }
sku "s" { code = false, keep = "a" }]])
  for _, sku in ipairs { "s", "editor" } do
    folder:ok("pack", sku)
    local found = folder:json "audit"
    check.equal({ found.skus, #found.unused, found.unused[1].name, found.one_sku },
      { { "s" }, 1, "idle", {} })
    check.equal(folder:json("report").packs[1].sku, sku)
  end
  folder:write { trace = "get hit " .. game.guid "a" .. "\n" }
  check.equal(folder:json("audit", "--trace", "trace").sku, "s")
  folder:sh "sed -i /^sku..s/d keapack.lua"
  check.contains(folder:fails "audit", "no SKU to judge from", "audit = false")
end)

check.test("they say which pack, and what has become of it", function()
  local folder = game.new({ a = "a", b = "b", c = "c" }, [[
sku "s" { code = false, keep = "a" }
sku "twin" { code = false, keep = "b", audit = false }
sku "dlc" { code = false, keep = "c", base = "s", audit = false }]])
  local function check_state(state, remark)
    for _, command in ipairs { { "audit" }, { "why", "s", "a" }, { "report" } } do
      check.equal(folder:json(table.unpack(command)).packs[1],
        { sku = "s", path = "a|b.kea", state = state })
      local out, err = folder:ok("--strict", table.unpack(command))
      check.lacks(out, "a|b.kea")
      check.contains(err, "s's last pack, a|b.kea" .. remark .. "\n")
    end
  end
  folder:ok("pack", "s")
  folder:ok("pack", "s", "-o", "a|b.kea")
  check_state("present", "")
  check.contains(folder:ok("pack", "dlc"), "; over a|b.kea")
  local size = #folder:read "a|b.kea"
  folder:ok("pack", "twin", "-o", "a|b.kea")
  check.equal(#folder:read "a|b.kea", size)
  check_state("replaced", ", which has since been replaced")
  check.contains(folder:fails("pack", "dlc"), "a|b.kea", "is gone or has changed")
  folder:sh "rm 'a|b.kea'"
  check_state("removed", ", which has since been removed")
end)

check.test("a tree is judged by its own contents, wherever it is put", function()
  local built = game.link(game.new({ a = "a" }, 'sku "s" {}'), { "FILE_A" })
  local top = Folder.new()
  top:sh(("mkdir -p old/out && cp -r %s old/p && cp old/p/game old/out"):format(built.path))
  local function at(path) return top.path .. "/" .. path end
  local function pack_of(...)
    local pack = top:json("audit", ...).packs[1]
    return pack.path .. " " .. pack.state
  end
  top:ok("-C", "old/p", "pack", "s", "--exe", at "old/p/game", "-o", at "old/p/g.kea")
  top:ok("-C", "old/p", "-B", at "old/out/state", "pack", "s", "--exe", at "old/out/game")

  top:sh "cp -r old new && echo >>old/p/game && echo >>old/out/game"
  check.equal(pack_of("-C", "new/p"), "g.kea present")
  check.contains(top:fails("-C", "old/p", "audit"), "game has changed")
  check.equal(pack_of("-C", "new/p", "-B", "../out/state"), "../out/state/s/game.kea present")

  top:sh "rm -r old && mv new/out moved && mkdir clone && cd new/p && \z
          cp -r assets keapack.lua build ../../clone"
  check.equal(pack_of("-C", "clone", "-B", "../moved/state"), "../moved/state/s/game.kea present")
  check.contains(top:fails("-C", "clone", "audit"), "game has changed", "that file is gone")

  top:sh "cp new/p/game clone/build/s"
  top:ok("-C", "clone", "pack", "s", "--exe", at "clone/build/s/game")
  top:sh "mv clone/build new/p/restored && rm -r clone"
  check.equal(pack_of("-C", "new/p", "-B", "restored"), "restored/s/game.kea present")
  top:write { ["new/p/assets/a"] = "b" }
  check.contains(top:fails("-C", "new/p", "-B", "restored", "audit"), "an asset that it ships")
end)

check.test("pack gives each hole once, or counts them", function()
  local many = ""
  for number = 1, 11 do many = many .. "needs lost" .. number .. "\n" end
  local folder = game.new({ ["a.ref"] = "needs lost", ["b.ref"] = "needs lost", ["c.ref"] = many },
    [[project { name = "game", allow_missing = "lost*" }
sku "few" { code = false, keep = { "a.ref", "b.ref" } }
sku "many" { code = false, keep = "*.ref" }]])
  check.equal({ table.unpack(folder:lines("pack", "few"), 2) },
    { "  hole (allow_missing): lost, named by a.ref (2 references in all)" })
  check.equal(#folder:json("pack", "few").holes, 2)
  check.equal({ table.unpack(folder:lines("pack", "many"), 2) },
    { "  12 deliberate holes; --json lists them" })
end)
