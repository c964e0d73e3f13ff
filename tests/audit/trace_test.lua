-- `audit --trace` on traces as games and crashes leave them. docs/audit.md plays a real game.
local check = require "support.check"
local game = require "support.game"

local folder = game.new({
  ["a.ref"] = "needs part.txt", ["part.txt"] = "p", ["idle.txt"] = "i", ["boss.txt"] = "b",
  ["forgot.txt"] = "f",
}, [[
sku "demo" { code = false, keep = { "a.ref", "idle.txt" }, exclude = "boss.txt" }
sku "full" { code = false, keep = { "a.ref", "boss.txt" } }]])
folder:ok("pack", "demo")
folder:ok("pack", "full")

local function line(start, name, shown)
  return ("%s %s%s\n"):format(start, game.guid(name), shown and " " .. name or "")
end

local TRACE = line("get hit", "a.ref", true) .. line("guid miss", "forgot.txt"):rep(2)
  .. line("probe miss", "boss.txt") .. line("name miss", "café au lait.txt", true)
  .. "tags miss 0000000000000000 \n"

local function audit(text)
  return folder:write { trace = text }:json("audit", "--trace", "trace")
end

check.test("lists the absent and the idle, in the one SKU that fits", function()
  local found = audit(TRACE)
  check.equal({ found.sku, found.lookups, found.empty_queries }, { "demo", 6, 1 })
  check.equal(found.absent, {
    { name = "forgot.txt", guid = game.guid "forgot.txt", count = 2,
      reason = "nothing that ships needs it" },
    { name = "café au lait.txt", guid = game.guid "café au lait.txt", count = 1,
      reason = "no such asset" },
  })
  check.equal(found.probed, { { name = "boss.txt", guid = game.guid "boss.txt", count = 1,
    reason = "exclude 'boss.txt' (keapack.lua:2)" } })
  check.equal({ #found.never_loaded, found.never_loaded[1].name }, { 1, "idle.txt" })
  check.equal({ #found.only_needed, found.only_needed[1].name }, { 1, "part.txt" })
  check.contains(folder:fails("audit", "--trace", "trace", "--fail-on", "absent"), "found 2")

  folder:write { second = line("get hit", "idle.txt") }
  check.equal(folder:json("audit", "--trace", "trace", "--trace", "second").never_loaded, {})
end)

check.test("only a miss of what exists and is not barred is unshipped", function()
  local expected = line("get hit", "a.ref") .. line("name miss", "mods/part.txt", true)
    .. line("get miss", "boss.txt") .. line("probe miss", "forgot.txt")
  folder:write { trace = expected }:ok("audit", "--trace", "trace", "--fail-on", "unshipped")
  check.equal(audit(TRACE).unshipped, { { name = "forgot.txt", guid = game.guid "forgot.txt",
    count = 2, reason = "nothing that ships needs it" } })
  check.contains(folder:fails("audit", "--trace", "trace", "--fail-on", "unshipped"), "found 1")
end)

check.test("the way that a trace was saved or cut off changes nothing", function()
  local clean, wide = audit(TRACE), "\xff\xfe"
  for _, point in utf8.codes(TRACE) do wide = wide .. ("<I2"):pack(point) end
  for _, text in ipairs { "\xef\xbb\xbf" .. TRACE:gsub("\n", "\r\n"), TRACE:sub(1, -2), wide,
    wide .. "g\0e", TRACE .. "get miss 12ab", TRACE .. "\0\0\0\0", TRACE .. "sku de",
    TRACE .. line("name miss", "é", true):sub(1, -3) } do
    check.equal(audit(text), clean, text)
  end
  check.contains(select(2, folder:ok("audit", "--trace", "trace")), "the last line is cut off")
end)

check.test("doubt about the SKU or a line is said", function()
  local function fails(text)
    return folder:write { trace = text }:fails("audit", "--trace", "trace")
  end
  check.contains(fails(line("get hit", "a.ref")), "it fits demo, full", "--sku")
  check.contains(fails "sku demo\nsku full\n", "trace:2: error: this is a trace of SKU 'full'")
  check.contains(fails(TRACE .. "get hit 12ab\n"), "trace:7: error: this is not a line of a trace")
  check.equal(audit("sku full\n" .. line("get hit", "a.ref")).sku, "full")
  folder:write { trace = TRACE }
  check.contains(folder:fails("--strict", "audit", "--trace", "trace", "--sku", "full"),
    "disagree about 1 asset")
end)
