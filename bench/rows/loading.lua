-- Every asset of a real game, found by name and read; see reading.c.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

for _, name in ipairs(data.games) do
  local source = data.game(name)
  local kept = data.folder("loading-" .. name, function(dir)
    shell.must({ "zip", "-qr", dir .. "/game.zip", "." }, { dir = source .. "/assets" })
  end)
  for _, case in ipairs { { "zlib", 0.5 }, { "zstd", 0.17 } } do
    local codec = case[1]
    shell.must({ shell.keapack, "-B", kept .. "/build", "pack", codec }, { dir = source })
    measure.race(("Load all of %s, %s: PhysicsFS"):format(name, codec), case[2], "reading", "load",
      ("%s/build/%s/game.kea"):format(kept, codec), kept .. "/game.zip")
  end
end
