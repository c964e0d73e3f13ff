-- One of Flare's levels, loaded with a cold page cache; see cold.c.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local LEVEL = "empyrean_campaign/maps/perdition_harbor.txt"

-- The ways to other maps are holes, so what a map needs is its level and not the whole game.
local SKUS = ([[
sku "unordered" { code = false, keep = { %q }, omit = { "*/maps/*.txt", %q } }
sku "whole" { inherits = "unordered", keep = { "**", "!*/maps/*.txt", %q } }
sku "zlib" { inherits = "whole", order = "level.trace" }
sku "zstd" { inherits = "zlib", compression = "zstd" }
]]):format(LEVEL, "!" .. LEVEL, LEVEL)

local mods = "/usr/share/games/flare/mods"
local dir = data.folder("cold", function(dir)
  shell.must("cp " .. shell.quote(shell.root) .. "/examples/flare/*.lua .", { dir = dir })
  shell.write(dir .. "/keapack.lua", shell.read(dir .. "/keapack.lua") .. SKUS)
end)

local function pack(sku)
  shell.must({ shell.keapack, "-DMODS=" .. mods, "pack", sku }, { dir = dir })
  return ("%s/build/%s/flare.kea"):format(dir, sku)
end

local trace = dir .. "/level.trace"
shell.write(trace, shell.must { measure.programs .. "/cold", "play", pack "whole", LEVEL })

local function compare(work, way, sku, most)
  measure.race(work, most, "cold", way, pack(sku), mods, trace)
end

for _, codec in ipairs { "zlib", "zstd" } do
  compare(("Flare, a cold level, %s: loose files"):format(codec), "plain", codec, 0.5)
  compare("  kea_prefetch: loose files with fadvise", "ahead", codec)
end
compare("  zlib without `order`: loose files", "plain", "whole")
compare("  the same with kea_prefetch: with fadvise", "ahead", "whole")
