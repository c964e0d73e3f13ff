-- Runs the groups of rows that are named, or all. Exits with 1 if a target is missed.
local measure = require "measure"
local shell = require "support.shell"

local GROUPS = { "games", "levels", "edits", "workspace", "watch", "maps", "scale", "growth",
  "servers", "huge", "runtime", "loading", "cold", "shards", "cookers", "team" }

local processor = shell.read "/proc/cpuinfo":match "model name%s*:%s*([^\n]*)" or "unknown"
print(("%d cores of %s"):format(shell.must "nproc", processor))
measure.print_heading()
for _, group in ipairs(#arg > 0 and arg or GROUPS) do
  if not package.searchpath("rows." .. group, package.path) then
    io.stderr:write(("there is no group '%s'; they are: %s\n"):format(group,
      table.concat(GROUPS, " ")))
    os.exit(2)
  end
  require("rows." .. group)
end
os.exit(measure.print_summary())
