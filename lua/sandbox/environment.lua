-- The globals of a project's Lua. Reading one that was never set is an error.
local library = require "sandbox.library"
local order = require "sandbox.order"
local report = require "report"

local environment = {}

-- As globals, these are fields that a misplaced brace has left outside their SKU.
local BARS = { exclude = true, omit = true, only = true }

local function names_in(...)
  local names = {}
  for _, words in ipairs { ... } do
    for _, name in ipairs(order.keys(words)) do
      if type(name) == "string" then names[#names + 1] = name end
    end
  end
  return names
end

---@param vocabularies table<string, any>[] keapack's own globals, which cannot be replaced
---@param later_words table<string, any> added after 1.0, so a project may have its own by that name
---@return table globals
function environment.new(vocabularies, later_words)
  local globals, reserved, assigned = {}, {}, {}
  local built_in = library.new(globals)
  for _, words in ipairs(vocabularies) do
    for name, value in next, words do built_in[name], reserved[name] = value, true end
  end

  for name, value in next, later_words do built_in[name] = value end

  local function read_undefined(_, name)
    if assigned[name] then return nil end
    if library.withheld[name] then
      report.fatal(("'%s' is not available"):format(name), library.WHY)
    end
    report.fatal(("undefined global '%s'"):format(name),
      report.suggest(name, names_in(built_in, assigned)))
  end

  local function assign(_, name, value)
    if reserved[name] then
      report.fatal(("'%s' belongs to keapack and cannot be assigned to"):format(name),
        "to declare something leave out the '='; for a variable, use 'local'")
    elseif BARS[name] then
      report.fatal(("'%s' is outside any sku, where it bars nothing"):format(name),
        "move it inside the SKU's braces; for a variable, use 'local'")
    elseif report.in_script() then
      report.fatal(("the global '%s' would carry over from one file to the next"):format(name),
        "declare it with 'local'")
    end
    assigned[name] = true
    if later_words[name] then built_in[name] = nil end
    rawset(globals, name, value)
  end

  setmetatable(built_in, { __index = read_undefined })
  return setmetatable(globals, { __index = built_in, __newindex = assign, __metatable = false })
end

return environment
