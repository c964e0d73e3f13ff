-- examples/flare on the game that Debian installs.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local MODS = "/usr/share/games/flare/mods"

-- Packs the SKU, and compares what comes out of the pack with the installed files.
-- Returns the set of its names, and their total size.
local function pack_and_compare(sku)
  if not shell.exists(MODS .. "/empyrean_campaign/settings.txt") then
    check.skip "flare-game is not installed"
  end
  local flare = Folder.copy "examples/flare"
  flare:ok("pack", sku, "-o", "flare.kea")
  flare:ok("verify", "flare.kea")
  flare:ok("extract", "flare.kea", "-o", "out")
  local ships, bytes, count = {}, 0, 0
  for _, name in ipairs(flare:lines("ls", "flare.kea")) do
    local source = shell.read(MODS .. "/" .. name)
    assert(flare:read("out/" .. name) == source, name .. " differs from its source")
    ships[name], bytes, count = true, bytes + #source, count + 1
  end
  check.equal(#shell.lines(flare:sh "find out -type f"), count)
  flare:sh "rm -r out build flare.kea"
  return ships, bytes
end

local function expect(ships, wanted, names)
  for name in names:gmatch "%S+" do
    assert(shell.exists(MODS .. "/" .. name), name .. " is not part of Flare")
    check.equal(ships[name] or false, wanted, name)
  end
end

-- One file for each way of being reached: in every mod, through a link, by a hero, by an item's
-- look, and by an enemy's category.
local ALWAYS = [[
  default/engine/misc.txt fantasycore/engine/misc.txt empyrean_campaign/engine/misc.txt
  default/images/menus/logo.png empyrean_campaign/images/menus/logo.png
  default/fonts/LiberationSans-Regular.ttf
  fantasycore/images/avatar/female/head_long.png fantasycore/images/avatar/male/default_feet.png
  fantasycore/images/avatar/male/longsword.png
  fantasycore/images/enemies/goblin.png
]]
local NEVER = [[
  default/languages/engine.pot empyrean_campaign/enemies/docs/ranged_behavior.txt
  fantasycore/images/avatar/male/steel_armor.png centered_statbars/menus/hp.txt
]]
local LATER = [[
  empyrean_campaign/maps/underworld.txt fantasycore/music/boss_theme.ogg
  empyrean_campaign/maps/halls_of_infinity/halls_of_infinity_10.txt
]]

check.test("the master holds the whole campaign", function()
  local ships, bytes = pack_and_compare "master"
  expect(ships, true, ALWAYS .. LATER)
  expect(ships, false, NEVER)
  assert(bytes > 110e6 and bytes < 125e6, bytes .. " bytes")
end)

check.test("the demo holds the first maps and what they need", function()
  local ships, bytes = pack_and_compare "demo"
  expect(ships, true, ALWAYS)
  expect(ships, false, NEVER .. LATER)
  local maps = {}
  for name in pairs(ships) do maps[#maps + 1] = name:match "/maps/([^/]+)%.txt$" end
  table.sort(maps)
  check.equal(maps, { "arrival", "perdition_harbor", "river_trail", "spawn" })
  assert(bytes > 45e6 and bytes < 65e6, bytes .. " bytes")
end)
