-- Every asset of a real game, found by name and read; see reading.c.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local GAMES = { { "Flare", "/usr/share/games/flare" },
  { "Wesnoth", "/usr/share/games/wesnoth/1.16" } }

for _, game in ipairs(GAMES) do
  local name = game[1]
  local source = data.game(name, game[2])
  local kept = data.folder("loading-" .. name, function(dir)
    shell.must({ "zip", "-qr", dir .. "/game.zip", "." }, { dir = source .. "/assets" })
  end)
  for _, case in ipairs { { "zlib", 0.5 }, { "zstd", 0.17 } } do
    local codec = case[1]
    shell.must({ shell.keapack, "-B", kept .. "/build", "pack", codec }, { dir = source })
    local ours, peer = shell.must { measure.programs .. "/reading", "load",
      ("%s/build/%s/game.kea"):format(kept, codec), kept .. "/game.zip" }:match "(%S+) (%S+)"
    measure.ratio(("Load all of %s, %s: PhysicsFS"):format(name, codec), "s", tonumber(ours),
      tonumber(peer), case[2])
  end
end
