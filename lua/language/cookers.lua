-- The checks of a `cooker`, and of the fields that name one.
local check = require "language.check"
local order = require "sandbox.order"
local report = require "report"

---@class Cooker
---@field name string
---@field place Place

---@class CookerName
---@field name string
---@field place Place

---@class Replacement
---@field from string
---@field to string|false
---@field place Place

local cookers = {}

local function word(value, place, what)
  if math.type(value) == "integer" then return tostring(value) end
  return value == "" and value or check.string(value, place, what)
end

---@type Check
function cookers.command(value, place, what)
  if type(value) ~= "table" or #value == 0 then
    return check.wrong_type(value, place, what, "a list of words, the program first",
      'no shell reads it: write { "tool", "-o", "{out}", "{in}" }')
  end
  return check.list_of(word)(value, place, what)
end

cookers.extension = check.matching("^%.[%w_+-]+$", 'an extension with its dot, such as ".spv"')

---@return string[]? variables each NAME=VALUE
function cookers.environment(value, place, what)
  if not check.is_record(value) then
    return check.wrong_type(value, place, what, 'a table such as { NAME = "value" }')
  end
  local variables = {}
  check.each_field(value, place, what, function(name, item, item_place)
    if not name:find "^[%a_][%w_]*$" then
      return report.error(item_place, ("in %s, '%s' is no name for a variable"):format(what, name))
    end
    local text = word(item, item_place, ("'%s'"):format(name))
    variables[#variables + 1] = text and name .. "=" .. text
  end)
  return variables
end

---@return CookerName?
local function cooker_name(value, place, what)
  local name = check.text(value, place, what)
  return name and { name = name, place = place }
end

---@return CookerName[]
function cookers.steps(value, place, what)
  return value == false and {} or check.list_of(cooker_name)(value, place, what)
end

---@return Replacement[]?
function cookers.replacements(value, place, what)
  if type(value) ~= "table" or #value > 0 then
    return check.wrong_type(value, place, what, 'a table such as { bc = "astc" }')
  end
  local list = {}
  check.each_field(value, place, what, function(name, item, item_place)
    local to = item ~= false and check.text(item, item_place, ("'%s'"):format(name))
    list[#list + 1] = { from = name, to = to, place = item_place }
  end)
  return list
end

---@param name string
---@param place Place
---@param known table<string, any>
local function check_known(name, place, known)
  if known[name] then return end
  report.error(place, ("there is no cooker '%s'"):format(name),
    next(known) and report.choices(name, order.keys(known))
    or 'declare it with `cooker`, or the stock ones with require "keapack.cookers"')
end

---Checks every use of a cooker's name. A rule may use one that only SKUs give a meaning.
---@param declared Cooker[]
---@param rules Rule[]
---@param skus table[]
function cookers.check_names(declared, rules, skus)
  local real, replaced, used, seen = {}, {}, {}, {}
  for _, cooker in ipairs(declared) do real[cooker.name], replaced[cooker.name] = true, true end
  for _, rule in ipairs(rules) do
    for _, step in ipairs(rule.cook or {}) do used[step.name] = true end
  end
  for _, sku in ipairs(skus) do
    for _, item in ipairs(sku.cookers or {}) do
      replaced[item.from] = true
      if not seen[item] and item.to then check_known(item.to, item.place, real) end
      if not seen[item] and not used[item.from] then check_known(item.from, item.place, real) end
      seen[item] = true
    end
  end
  for _, rule in ipairs(rules) do
    for _, step in ipairs(rule.cook or {}) do check_known(step.name, step.place, replaced) end
  end
end

return cookers
