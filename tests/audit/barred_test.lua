-- What `verify` learns from the project: what a SKU bars, and the names of missing assets.
local check = require "support.check"
local game = require "support.game"

local function project()
  return game.new({ a = ("a"):rep(6000), ["boss/b"] = ("b"):rep(6000), ["de/c"] = "c" }, [[
import "de/*" { tags = { lang = "de" } }
sku "all" { code = false, keep = "**", compression = "none" }
sku "demo" { code = false, keep = "a", exclude = optional "boss/**" }
sku "cut" { code = false, keep = "a", omit = optional "boss/**" }
sku "plain" { code = false, keep = "a", only = { lang = {} } }
sku "volumes" { inherits = "all", names = false, split = "9 kB" }
sku "parts" { inherits = "all", names = false, split = { extra = "boss/**" } }]])
end

check.test("verify --sku finds what is barred in any file of a pack", function()
  local folder = project()
  for _, sku in ipairs { "all", "volumes", "parts" } do
    folder:ok("pack", sku, "-o", sku .. ".kea")
    check.contains(folder:ok("verify", sku .. ".kea", "--sku", sku), "nothing that " .. sku)
    check.contains(folder:fails("verify", sku .. ".kea", "--sku", "demo"),
      "that SKU 'demo' bars", "'boss/b': exclude 'boss/**' (keapack.lua:4)")
  end
  check.equal({ folder:has "volumes.2.kea", folder:has "parts.extra.kea" }, { true, true })
  check.contains(folder:fails("verify", "all.kea", "--sku", "cut"), "'boss/b': omit")
  check.contains(folder:fails("verify", "all.kea", "--sku", "plain"), "'de/c': only")
  check.contains(folder:fails("verify", "all.kea", "--sku", "dmeo"), "did you mean 'demo'?")
  check.contains(folder:fails("-C", "assets", "verify", "../all.kea", "--sku", "demo"),
    "keapack.lua")

  folder:ok("pack", "demo", "--base", "all.kea", "-o", "patch.kea")
  folder:ok("verify", "patch.kea", "--sku", "demo")
  check.contains(folder:fails("verify", "all.kea", "patch.kea", "--sku", "demo"), "'boss/b'")

  folder:sh "mv parts.extra.kea away.kea"
  check.contains(folder:fails("verify", "parts.kea", "--sku", "all"), "extra.kea", "is missing")
  folder:ok("verify", "parts.kea", "away.kea", "--sku", "all")

  folder:sh "rm -r assets/boss && sed -i /extra/d keapack.lua"
  check.contains(folder:fails("verify", "all.kea", "--sku", "demo"), "'boss/b': exclude")
  check.contains(folder:fails("--strict", "verify", "volumes.kea", "--sku", "demo"),
    "1 asset that the project does not have")
end)

check.test("verify names a missing asset if a pack or the project can", function()
  local folder = game.link(project(), { "FILE_BOSS_B" })
  folder:ok("pack", "all", "-o", "all.kea")
  folder:ok("pack", "demo", "-o", "demo.kea")
  folder:write { ["keapack.lua"] = folder:read "keapack.lua"
    .. 'sku "less" { code = false, keep = "a", base = "all.kea", patch = true }' }
  folder:ok("pack", "less", "-o", "patch.kea")
  local guid = "GUID " .. game.guid "boss/b"
  check.contains(folder:fails("verify", "demo.kea", "--exe", "game"), "'boss/b', " .. guid)
  folder:sh "rm keapack.lua"
  check.contains(folder:fails("verify", "all.kea", "patch.kea", "--exe", "game"), "'boss/b', ")
  local message = folder:fails("verify", "demo.kea", "--exe", "game")
  check.contains(message, guid)
  check.lacks(message, "boss", "keapack.lua")
end)

check.test("verify --sku finds barred content under another name", function()
  local linked = game.new({ ["secret/a"] = "a" }, [[
    sku "all" { code = false, keep = "public/**" }
    sku "demo" { code = false, exclude = "secret/**" }]])
  linked:sh "ln -s secret assets/public"
  linked:ok("pack", "all", "-o", "all.kea")
  check.contains(linked:fails("verify", "all.kea", "--sku", "demo"),
    "'public/a' is linked to 'secret/a': exclude")
end)
