local check = require "support.check"
local json = require "dkjson"
local session = require "release.session"
local shell = require "support.shell"

local folder = session.folder()

local function printed_lines(result)
  local lines = {}
  for line in result.out:gmatch "[^\n]+" do lines[line] = true end
  for _, fact in ipairs(result.facts or {}) do
    lines[fact.path .. " is " .. fact.kind] = true
    if fact.kind ~= "array" and fact.kind ~= "object" and fact.kind ~= "null" then
      lines[fact.path .. " = " .. json.encode(fact.value)] = true
    end
  end
  return lines
end

check.test("every command keeps its options, exit status and JSON", function()
  local held, printed = {}, {}
  for _, step in ipairs(session.steps()) do
    local result = shell.expect(step.status, session.run(folder, step))
    local lines = printed_lines(result)
    local command = step.command:match "keapack (%l+)" or ""
    for _, line in ipairs(step.lines) do
      assert(lines[line], ("%s\nno longer gives %s in:\n%s"):format(step.command, line, result.out))
      held[command .. " " .. line:match "%S*"] = true
    end
    for _, fact in ipairs(result.facts or {}) do
      if fact.kind ~= "array" and fact.kind ~= "object" then
        printed[command .. " " .. fact.path] = true
      end
    end
  end
  for key in pairs(held) do printed[key] = nil end
  check.equal(printed, {}, "JSON keys to add to commands.txt")
end)
