-- Holds the tree to what docs/architecture.md says of it.
local check = require "support.check"
local shell = require "support.shell"

local function search(pattern)
  return shell.lines(shell.must({ "grep", "-rnE", "--include=*.[ch]", pattern, "runtime", "base",
    "mapparse", "deps", "packager" }, { dir = shell.root }))
end

local function folder_of(path)
  return path:match "^packager/(%l+)/" or path:match "^(%l+)/"
end

check.test("includes run one way", function()
  local allowed = {}
  for folder, others in shell.read(shell.root .. "/docs/architecture.md")
    :gmatch "\n| `(%l+)` |[^|]*|([^|]*)|" do
    allowed[folder] = { [folder] = true }
    for other in others:gmatch "`(%l+)`" do
      for each in pairs(assert(allowed[other], other .. " must come first")) do
        allowed[folder][each] = true
      end
    end
  end
  local wrong = {}
  for _, line in ipairs(search '^#include "') do
    local header = line:match '"(.*)"'
    local from, to = folder_of(line), folder_of(header) or "runtime"
    if not assert(allowed[from], from .. " is not in the table")[to] then
      wrong[#wrong + 1] = line
    end
  end
  check.equal(table.concat(wrong, "\n"), "")
end)

check.test("only the command layer prints or exits", function()
  local wrong = {}
  local pattern = [[\b(v?f?printf|f?puts|putchar|perror|_?[Ee]xit)\(|\bstd(out|err)\b]]
  for _, line in ipairs(search(pattern)) do
    local is_failed_child = line:find "^base/posix/process%.c:%d+: *_exit%("
    if folder_of(line) ~= "cli" and not is_failed_child then wrong[#wrong + 1] = line end
  end
  check.equal(table.concat(wrong, "\n"), "")
end)
