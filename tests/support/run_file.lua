-- Runs one test file, Lua or cmocka, and prints its report in one piece, then a COUNTS line for
-- scripts/test to add up.
local check = require "support.check"
local shell = require "support.shell"
local wine = require "support.wine"

local path = arg[1]
local counts = { passed = 0, failed = 0, skipped = 0 }
local lines = {}

local function record(outcome, name, text)
  counts[outcome] = counts[outcome] + 1
  if outcome ~= "passed" then
    local word = outcome == "failed" and "FAIL" or "skip"
    lines[#lines + 1] = ("%s  %s: %s: %s"):format(word, path, name, (text:gsub("\n", "\n      ")))
  end
end

local function run_lua()
  local loaded, problem = xpcall(dofile, debug.traceback, path)
  if not loaded and type(problem) == "table" then
    return record("skipped", "all of it", problem.skip)
  elseif not loaded then
    return record("failed", "loading", tostring(problem))
  end
  for _, case in ipairs(check.cases) do
    if case.name:find(os.getenv "ONLY" or "", 1, true) then
      local passed, reason = xpcall(function()
        wine.skip_if_listed(path, case.name)
        case.body()
      end, debug.traceback)
      if passed then
        record("passed")
      elseif type(reason) == "table" then
        record("skipped", case.name, reason.skip)
      else
        record("failed", case.name, (reason:gsub("\n%s*%[C%]: in function 'xpcall'.*", "")))
      end
    end
  end
end

local function run_cmocka()
  local program = os.getenv("KEAPACK"):gsub("keapack$", "") .. path:gsub("%.c$", "")
  local command = shell.wine and { "timeout", "600", shell.wine, wine.program(path) } or { program }
  local result = shell.run(command, { env = { CMOCKA_MESSAGE_OUTPUT = "TAP" } })
  local reason
  for line in result.out:gmatch "[^\r\n]+" do
    reason = line:match "^# reason: (.*)" or reason
    if line:find "^%l[%l ]* %d+ # SKIP" then
      record("skipped", line:match "SKIP (.*)", reason or "not possible here")
    elseif line:find "^ok %d" then
      record("passed")
    elseif line:find "^not ok %d" then
      record("failed", line:match "%- (.*)", result.out .. result.err)
    end
  end
  if result.status ~= 0 and counts.failed == 0 then
    record("failed", "exit status " .. result.status, result.out .. result.err)
  end
end

local start = os.time()
local unfit = wine.reason_to_skip(path)
if unfit then
  record("skipped", "all of it", unfit)
elseif path:find "%.c$" then
  run_cmocka()
else
  run_lua()
end
if counts.passed + counts.failed + counts.skipped == 0 and not os.getenv "ONLY" then
  record("failed", "loading", "the file has no tests")
end
if counts.failed == 0 and not unfit then
  lines[#lines + 1] = ("ok    %s (%d in %d s)"):format(path, counts.passed, os.time() - start)
end
lines[#lines + 1] = ("COUNTS %d %d %d\n"):format(counts.passed, counts.failed, counts.skipped)
io.write(table.concat(lines, "\n"))
