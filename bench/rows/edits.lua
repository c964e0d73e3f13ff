-- Packing again, after nothing and after one edit.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local dir = data.graph(100000)
local PACK = data.keapack .. " pack all"
local FIND = { dir = dir, run = [[find assets -type f -printf '%s %T@\n' > /dev/null]] }

local function state()
  return shell.lines(shell.must([[find build -printf '%p %i %s %C@\n' | sort]], { dir = dir }))
end

shell.must("rm -rf build && " .. PACK, { dir = dir })
local before = state()
local ours, find = measure.sides(15, { dir = dir, run = PACK }, FIND)
measure.ratio("100,000 assets, nothing changed: find", "s", ours.seconds, find.seconds, 1.0)
local written = 0
for index, line in ipairs(state()) do written = written + (line == before[index] and 0 or 1) end
measure.amount("  written", "", written, 0)

local copy
ours, find, copy = measure.sides(9,
  { dir = dir, before = "echo '# edited' >> assets/z001/r01/level_0.level", run = PACK }, FIND,
  { dir = dir, before = "rm -f copy.kea",
    run = "cp --reflink=never build/all/game.kea copy.kea && sync copy.kea" })
measure.ratio("100,000 assets, one changed: find + cp", "s", ours.seconds,
  find.seconds + copy.seconds, 1.5)
shell.must("sed -i '/^# edited/d' assets/z001/r01/level_0.level && rm -rf build copy.kea",
  { dir = dir })
