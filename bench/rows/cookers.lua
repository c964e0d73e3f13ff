-- Cookers against the same commands under Ninja, and how much of a real game a demo cooks.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local RUNS, FLARE = 200, "/usr/share/games/flare/mods"

-- Squares of Flare's art, for the stock cooker `astc`.
local dir = data.folder("cookers", function(dir)
  local ninja = { "rule astc\n  command = astcenc -cs $in $out 6x6 -medium -j 1" }
  shell.must({ "/usr/bin/python3", "-c", [[
import os, sys
from PIL import Image
os.mkdir("assets")
image = Image.open(sys.argv[1])
for n in range(int(sys.argv[2])):
    x, y = n % 20 * (image.width - 128) // 20, n // 20 * (image.height - 128) // 10
    image.crop((x, y, x + 128, y + 128)).save(f"assets/{n}.png")
]], FLARE .. "/fantasycore/images/tilesets/tileset_grassland.png", RUNS }, { dir = dir })
  for number = 0, RUNS - 1 do
    ninja[#ninja + 1] = ("build out/%d.astc: astc assets/%d.png"):format(number, number)
  end
  shell.write(dir .. "/build.ninja", table.concat(ninja, "\n") .. "\n")
  shell.write(dir .. "/keapack.lua", [[
require "keapack.cookers"
project { name = "game" }
import "*" { cook = "astc" }
sku "all" { code = false, keep = "*", compression = "none" }
]])
end)

local ours, ninja = measure.sides(3,
  { dir = dir, before = "rm -rf build", run = data.keapack .. " pack all" },
  { dir = dir, before = "rm -rf out", run = "ninja -j $(nproc) > /dev/null" })
measure.ratio(RUNS .. " runs of astcenc: Ninja", "s", ours.seconds, ninja.seconds, 1.05)
measure.ratio("  processor time", "s", ours.processor, ninja.processor, 1.05)

-- The cooker lists its runs, so that the count does not rest on keapack's word. It only copies,
-- since these rows are not timed.
local flare = data.folder("cookers-flare", function(folder)
  shell.must("cp examples/flare/*.lua " .. shell.quote(folder), { dir = shell.root })
  shell.write(folder .. "/keapack.lua", shell.read(folder .. "/keapack.lua") .. [[
cooker "texture" {
  run = { "sh", "-c", 'echo "$1" >> "$LOG" && cp "$1" "$2"', "-", "{in}", "{out}" },
  ext = ".texture", env = { LOG = vars.LOG },
}
import "**.png" { cook = "texture" }
]])
end)

local function lines(command)
  return shell.lines(shell.must(command, { dir = flare }))
end

local pack = (': > log && %s -D LOG="$PWD/log" pack demo > /dev/null && sort log')
  :format(data.keapack)
local cooked = lines("rm -rf build && " .. pack)
local shipped = lines(data.keapack .. " ls build/demo/flare.kea | grep '[.]png$' | sort")
assert(table.concat(cooked, "\n") == table.concat(shipped, "\n"), "it cooked what does not ship")
local all = lines("find " .. FLARE .. " -name '*.png'")
measure.ratio("Flare's demo, textures cooked: all of them", "", #cooked, #all)
measure.amount("  cooked but not shipped", "", #cooked - #shipped, 0)
-- Without the memo, the answer has to come from the cache.
measure.amount("  cooked by a rerun", "", #lines("rm -r build/demo && " .. pack), 0)
