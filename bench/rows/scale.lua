-- Ten times the assets, against the smaller project.
local data = require "data"
local measure = require "measure"
local shell = require "support.shell"

local small, large = data.graph(100000), data.graph(1000000)

for _, step in ipairs {
  { "ids", "ids -o build/ids", "rm -rf build" },
  { "pack", "pack all", "rm -rf build" },
  { "audit", "audit" },
} do
  local run = data.keapack .. " " .. step[2] .. " > /dev/null"
  local many, few = measure.sides(3, { dir = large, before = step[3], run = run },
    { dir = small, before = step[3], run = run })
  measure.ratio(step[1] .. ", 1,000,000 assets: at 100,000", "s", many.seconds, few.seconds, 12)
  measure.amount("  memory", "MB", many.megabytes, 500)
end
shell.must { "rm", "-rf", small .. "/build", large .. "/build" }
