-- The part of Lua's standard library that a project gets: all whose results depend only on their
-- arguments.
local order = require "sandbox.order"
local report = require "report"

local library = {}

local HAS_ADDRESS = { table = true, ["function"] = true, thread = true, userdata = true }
local raw_format = string.format

local function without_address(value)
  if not HAS_ADDRESS[type(value)] then return value end
  local meta = debug.getmetatable(value)
  return meta and rawget(meta, "__tostring") and value or type(value)
end

local function plain_tostring(value)
  return tostring(without_address(value))
end

local function format(template, ...)
  local arguments, index = table.pack(...), 0
  for conversion in string.gmatch(template, "%%[-+ #%d.]*(.)") do
    if conversion == "p" then
      report.fatal "'%p' is not available: an address differs from run to run"
    end
    if conversion ~= "%" then index = index + 1 end
    if conversion == "s" then arguments[index] = without_address(arguments[index]) end
  end
  return raw_format(template, table.unpack(arguments, 1, arguments.n))
end

local function print_as_warning(...)
  local words = table.pack(...)
  for index = 1, words.n do words[index] = plain_tostring(words[index]) end
  report.print(table.concat(words, " "))
end

local function checked_setmetatable(value, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") or rawget(meta, "__mode")) then
    report.fatal "__gc and __mode are not available: their effects differ from run to run"
  end
  return setmetatable(value, meta)
end

local function copy(original)
  local result = {}
  for key, value in next, original do result[key] = value end
  return result
end

local function withhold(module, module_name, name, reason)
  module[name] = function()
    report.fatal(module_name .. "." .. name .. " is not available", reason)
  end
end

library.WHY = "a project's Lua must give the same result on every run; pass values in with -D"

---Names that are left out on purpose.
---@type table<string, true>
library.withheld = {
  os = true, io = true, debug = true, package = true, dofile = true, loadfile = true,
  collectgarbage = true, warn = true,
}

---@param globals table what `load` gives to its chunks
---@return table<string, any>
function library.new(globals)
  local words = {
    _G = globals, _VERSION = _VERSION, assert = assert, error = error, getmetatable = getmetatable,
    ipairs = ipairs, pcall = pcall, rawequal = rawequal, rawget = rawget, rawlen = rawlen,
    rawset = rawset, select = select, tonumber = tonumber, type = type, xpcall = xpcall,
    next = order.next, pairs = order.pairs, print = print_as_warning,
    setmetatable = checked_setmetatable, tostring = plain_tostring,
    coroutine = copy(coroutine), math = copy(math), string = copy(string), table = copy(table),
    utf8 = copy(utf8),
  }
  function words.load(chunk, _, _, own_globals)
    return load(chunk, "=(load)", "t", own_globals or globals)
  end
  words.table.sort = order.sort
  words.string.format = format
  withhold(words.string, "string", "dump", "keapack loads only Lua source")
  withhold(words.math, "math", "random", library.WHY)
  withhold(words.math, "math", "randomseed", library.WHY)
  -- Methods of strings are the project's too, or ("%p"):format would be a way round.
  getmetatable("").__index = words.string
  return words
end

return library
