-- From saving a file to the running game.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local NAME = "z000/r01/script_12.txt"

---@param dir string
---@return number save, number refresh, number stat in seconds
local function play(dir)
  local script = [[
    rm -rf build && mkdir build && cp assets/NAME build/saved
    KEAPACK watch all --json > build/events & watcher=$!
    until [ -s build/events ]; do kill -0 $watcher || exit 1; sleep 0.1; done
    PROGRAMS/reload build/all/game.kea assets/NAME NAME; status=$?
    kill $watcher; wait; cp build/saved assets/NAME; rm -rf build; exit $status]]
  local out = shell.must((script:gsub("%u+",
    { NAME = NAME, KEAPACK = data.keapack, PROGRAMS = shell.quote(measure.programs) })),
    { dir = dir })
  local save, refresh, stat = out:match "(%S+) (%S+) (%S+)"
  return tonumber(save), tonumber(refresh), tonumber(stat)
end

local large = data.graph(100000)
local small_save = play(data.graph(10000))
local save, refresh, stat = play(large)
local find = measure.sides(15,
  { dir = large, run = [[find assets -type f -printf '%s %T@\n' > /dev/null]] })
measure.ratio("100,000 assets, from save to game: find", "s", save, find.seconds, 0.3)
measure.ratio("  the same: at 10,000", "s", save, small_save, 2)
measure.ratio("A refresh with nothing new: stat", "s", refresh, stat, 1.5)
