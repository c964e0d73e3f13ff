-- Runs scanners and tag functions.
local assets = require "language.asset"
local report = require "report"
local tags = require "language.tags"

local scripts = {}

---@param input Input
---@param references Reference[]?
local function run(script, input, references)
  local result, problem = script(assets.text(input), assets.begin(input, references))
  -- Lua's usual way to fail. Passing over it would lose references or tags.
  if not result and type(problem) == "string" then report.fatal(problem) end
  return result
end

---@param scanner Scanner
---@param input Input
---@return Reference[]
function scripts.scan(scanner, input)
  local found = {}
  if type(run(scanner.run, input, found)) == "table" then
    report.error(scanner.place, "the scanner returned a table, which would be ignored",
      "call asset:needs(name) for each reference")
  end
  return found
end

---@param rule Rule
---@param input Input
---@return Tag[]?
function scripts.tag(rule, input)
  local result = run(rule.tag_function, input, nil)
  return result == nil and {} or tags.given(result, rule.place, "the tag function's result")
end

return scripts
