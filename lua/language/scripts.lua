-- Runs scanners and tag functions, and gives them their `asset`.
local check = require "language.check"
local report = require "report"
local selectors = require "language.selectors"
local tags = require "language.tags"

local scripts = {}

---@class Asset
---@field name string
---@field bytes string
local Asset = {}

local MEMBERS = { "needs", "needs_all", "weak", "name", "bytes" }
local LAST_LINE = 0xffffffff

local current ---@type Asset
local found ---@type Reference[]? nil in a tag function

local function add(asset, method, reference, line, extra)
  if not rawequal(asset, current) then
    report.fatal(("%s must be called on the asset being read"):format(method),
      ("write asset:%s(...), with a colon"):format(method))
  elseif not found then
    report.fatal(("a tag function cannot call asset:%s"):format(method), "use a scanner")
  end
  if extra ~= nil or line ~= nil and (math.type(line) ~= "integer" or line < 0 or line > LAST_LINE)
  then
    report.fatal(("asset:%s takes one name or list, then at most a line number"):format(method),
      "put several names in braces")
  end
  reference.place = line and { line = line }
  found[#found + 1] = reference
end

local function is_clean(name)
  return type(name) == "string" and name ~= "" and not name:find "[\0\\\128-\255]"
end

local check_names = check.list_of(check.path)

-- Finding the running line is slow, so names that need no cleaning go without.
local function candidates(value, method)
  if is_clean(value) then return { value } end
  local place, what = report.here(), "the name given to asset:" .. method
  local names = check_names(value, place, what)
  if #names > 0 then return names end
  if type(value) == "table" and next(value) == nil then
    report.error(place, what .. " is an empty list")
  end
  report.stop()
end

---@param names string|string[] the first that exists is meant
---@param line integer? in the asset
function Asset:needs(names, line, extra)
  local reference = {}
  add(self, "needs", reference, line, extra)
  reference.names = candidates(names, "needs")
end

---@param names string|string[]
---@param line integer?
function Asset:weak(names, line, extra)
  local reference = { weak = true }
  add(self, "weak", reference, line, extra)
  reference.names = candidates(names, "weak")
end

---@param selection string|table
---@param line integer?
function Asset:needs_all(selection, line, extra)
  local reference = {}
  add(self, "needs_all", reference, line, extra)
  reference.selection = selectors.whole(selection, report.here(), "what asset:needs_all is given")
end

setmetatable(Asset, {
  __index = function(_, key)
    report.fatal(("an asset has no '%s'"):format(key), report.choices(key, MEMBERS))
  end,
})

local ASSET_META = {
  __index = Asset,
  __newindex = function(_, key)
    report.fatal(("asset.%s cannot be set"):format(key),
      "a scanner calls asset:needs(name), and a tag function returns its tags")
  end,
  __metatable = false,
}

local function run(script, name, bytes, text)
  current = setmetatable({ name = name, bytes = bytes }, ASSET_META)
  local result, problem = script(text or bytes, current)
  -- Lua's usual way to fail. Passing over it would lose references or tags.
  if not result and type(problem) == "string" then report.fatal(problem) end
  return result
end

---@param scanner Scanner
---@param name string
---@param bytes string
---@param text string? nil if the file is not text
---@return Reference[]
function scripts.scan(scanner, name, bytes, text)
  found = {}
  local result = run(scanner.run, name, bytes, text)
  if type(result) == "table" then
    report.error(scanner.place, "the scanner returned a table, which would be ignored",
      "call asset:needs(name) for each reference")
  end
  return found
end

---@param rule Rule
---@param name string
---@param bytes string
---@param text string?
---@return Tag[]?
function scripts.tag(rule, name, bytes, text)
  found = nil
  local result = run(rule.tag_function, name, bytes, text)
  return result == nil and {} or tags.given(result, rule.place, "the tag function's result")
end

return scripts
