-- keapack.exe and the Linux program write the same bytes.
local check = require "support.check"
local Folder = require "support.folder"
local game = require "support.game"
local shell = require "support.shell"

-- Each has a state folder, and so a cache, of its own.
local function compare(folder, sku, ...)
  folder:sh { shell.linux_keapack, "-B", "build/linux", "pack", sku, "-o", "build/l.kea", ... }
  folder:ok("-B", "build/windows", "pack", sku, "-o", "build/w.kea", ...)
  folder:sh "cmp build/l.kea build/w.kea"
end

check.test("Lantern's four packs", function()
  local lantern = Folder.copy "examples/lantern"
  for _, sku in ipairs { "milestone", "demo", "qa", "master" } do
    local program = "build/" .. sku .. "/lantern"
    lantern:sh { shell.linux_keapack, "build", sku }
    compare(lantern, sku, "--exe", program, "--map", program .. ".map")
    lantern:sh { "cmp", "build/w.kea", program .. ".kea" }
  end
end)

check.test("Flare's two packs", function()
  if not shell.exists "/usr/share/games/flare/mods/empyrean_campaign/settings.txt" then
    check.skip "flare-game is not installed"
  end
  local flare = Folder.copy "examples/flare"
  -- Wine hides a link that leads nowhere, and Debian's Flare has one. Both get a copy without it.
  flare:sh "cp -rs /usr/share/games/flare/mods . && find mods -xtype l -delete"
  compare(flare, "demo", "-DMODS=mods")
  compare(flare, "master", "-DMODS=mods")
  flare:sh "rm -r build"
end)

check.test("packs with each codec, with sounds decoded and with images on an atlas", function()
  local mod = "/usr/share/games/flare/mods/fantasycore/"
  if not shell.exists(mod) then check.skip "flare-game is not installed" end
  local folder = game.new({ ["a.txt"] = ("some words "):rep(999) }, [[
import "**.ogg" { type = "sound" }
import "**.png" { type = "bitmap" }
atlas "icons" { from = "**.png" }
sku "zlib" { code = false, keep = "**", compression = "zlib" }
sku "zstd" { code = false, keep = "**", compression = "zstd" }]])
  folder:sh(("cp %ssoundfx/steps/*.ogg %simages/loot/c*.png assets"):format(mod, mod))
  compare(folder, "zlib")
  compare(folder, "zstd")
end)

check.test("Lua reads and spells numbers alike", function()
  local folder = game.new({}, [[
local words = { 2 ^ 53, 2 ^ 0.5, 10 ^ 15, 10 ^ -3, 1e100, 1 // 0.3, math.maxinteger, 5.5 % 0.7,
  tonumber "0x1p-2", ("%.17g %.17g %5.1f %.0f %e %g"):format(tonumber "2.2250738585072011e-308",
  tonumber "9007199254740993.0000001", 0.25, 2.5, 1e-7, 1e21), math.huge }
print(table.concat(words, " "))]]):write { ["assets/a"] = "" }
  check.equal(select(2, folder:ok "find"),
    shell.run({ shell.linux_keapack, "find" }, { dir = folder.path }).err)
end)
