-- Timing commands side by side, and printing the rows.
local shell = require "support.shell"

local measure = { programs = shell.root .. "/build/release/bench" }

---@class Side
---@field dir string
---@field run string for the shell
---@field before string? not timed

---@class Figures
---@field seconds number the median
---@field processor number the median of user and system seconds
---@field megabytes number the highest peak of any run

---@param side Side
---@return number seconds, number megabytes, number processor
local function run_once(side)
  -- What earlier runs left to be written must not be charged to this one.
  shell.must((side.before or ":") .. " && sync", { dir = side.dir })
  local out = shell.must({ measure.programs .. "/stopwatch", side.run }, { dir = side.dir })
  local processor, seconds, bytes = out:match "(%S+) (%S+) (%S+)\n$"
  return tonumber(seconds), tonumber(bytes) / 1e6, tonumber(processor)
end

---Runs the sides in turn, `runs` times over, so that a slow spell hits all alike.
---@param runs integer odd
---@param ... Side
---@return Figures ...
function measure.sides(runs, ...)
  local sides, figures = { ... }, {}
  for index = 1, #sides do figures[index] = { times = {}, loads = {}, megabytes = 0 } end
  for run = 1, runs do
    for index, side in ipairs(sides) do
      local seconds, megabytes, processor = run_once(side)
      figures[index].times[run], figures[index].loads[run] = seconds, processor
      figures[index].megabytes = math.max(figures[index].megabytes, megabytes)
    end
  end
  for _, each in ipairs(figures) do
    table.sort(each.times)
    table.sort(each.loads)
    each.seconds, each.processor = each.times[(runs + 1) // 2], each.loads[(runs + 1) // 2]
  end
  return table.unpack(figures)
end

---@param value number
---@param unit string
local function worded(value, unit)
  for _, smaller in ipairs { "ms", "us", "ns" } do
    if unit:find "s$" and value < 1 then value, unit = value * 1000, smaller end
  end
  return (value < 100 and "%.3g %s" or "%.0f %s"):format(value, unit)
end

local missed, met = 0, 0
local ROW = "%-46s %10s %10s %6s %9s  %s"

function measure.print_heading()
  print(ROW:format("WORK", "KEAPACK", "PEER", "RATIO", "TARGET", ""))
end

---@param is_met boolean? nil for a row without a target
local function print_row(work, ours, peer, ratio, target, is_met)
  if is_met then met = met + 1 elseif is_met == false then missed = missed + 1 end
  print(ROW:format(work, ours, peer, ratio, target,
    is_met and "met" or is_met == false and "MISSED" or ""))
  io.stdout:flush()
end

---@param work string
---@param unit string "s" or "MB"
---@param ours number
---@param peer number
---@param most number? the highest ratio that meets the target
function measure.ratio(work, unit, ours, peer, most)
  print_row(work, worded(ours, unit), worded(peer, unit), ("%.3f"):format(ours / peer),
    most and "<= " .. most or "", most and ours / peer <= most)
end

---Runs one of the benchmark's programs, which prints our seconds and then the peer's.
---@param work string
---@param most number?
---@param program string
---@param ... string its arguments
function measure.race(work, most, program, ...)
  local ours, peer = shell.must { measure.programs .. "/" .. program, ... }:match "(%S+) (%S+)"
  measure.ratio(work, "s", tonumber(ours), tonumber(peer), most)
end

---@param work string
---@param unit string
---@param value number
---@param most number
function measure.amount(work, unit, value, most)
  print_row(work, worded(value, unit), "", "", "<= " .. most, value <= most)
end

---@return boolean all_met
function measure.print_summary()
  print(("%d met, %d missed"):format(met, missed))
  return missed == 0
end

return measure
