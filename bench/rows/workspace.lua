-- A workspace that stays open, and Lua on all cores.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

---@param dir string
---@return number seconds from an edit that ships or drops one more asset, to the new plan
local function replan(dir)
  shell.must("echo spare > assets/spare.txt && rm -rf build", { dir = dir })
  local seconds = shell.must({ measure.programs .. "/replan", "all",
    "assets/z000/r01/level_0.level", 'use "/spare.txt"' }, { dir = dir })
  shell.must("rm -rf assets/spare.txt build", { dir = dir })
  return tonumber(seconds)
end

local large = data.graph(100000)
local small_seconds, large_seconds = replan(data.graph(10000)), replan(large)
local find = measure.sides(15,
  { dir = large, run = [[find assets -type f -printf '%s %T@\n' > /dev/null]] })
measure.ratio("100,000 assets, plan after an edit: find", "s", large_seconds, find.seconds, 0.15)
measure.ratio("  the same: at 10,000", "s", large_seconds, small_seconds, 2)

local SLOW = [[
project { name = "game" }
local function churn(text)
  local sum = 0
  for _ = 1, 20 do for word in text:gmatch "%w+" do sum = sum + #word:upper() end end
  return sum
end
%s
sku "all" { code = false, keep = "**" }
]]

for _, case in ipairs {
  { "scanners", 'scanner("**", function(text) churn(text) end)' },
  { "tag functions", 'import "**" { tags = function(text) return { n = churn(text) % 7 } end }' },
} do
  local dir = data.folder("slow-" .. case[1]:gsub(" ", "-"), function(folder)
    shell.must { "mkdir", folder .. "/assets" }
    for n = 1, 2000 do shell.write(folder .. "/assets/" .. n, (n .. " word "):rep(200)) end
    shell.write(folder .. "/keapack.lua", (SLOW:gsub("%%s", function() return case[2] end)))
  end)
  local function side(jobs)
    return { dir = dir, before = "rm -rf build", run = data.keapack .. " pack all -j" .. jobs }
  end
  local two, one = measure.sides(5, side(2), side(1))
  measure.ratio("Slow " .. case[1] .. ", 2 jobs: 1 job", "s", two.seconds, one.seconds, 0.625)
end
