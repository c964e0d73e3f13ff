-- Checks of the fields of an import that say how an asset is cooked.
local check = require "language.check"
local report = require "report"

local recipes = {}

local LONGEST_SIDE, MOST_SAMPLES, FARTHEST_ALIGNMENT = 32768, 1 << 40, 1000
local CONTRADICTIONS = {
  { "cut", "frames" }, { "margin", "frames" }, { "spacing", "frames" }, { "crop", "frames" },
  { "cut", "animations" }, { "cut", "pivot" }, { "align", "pivot" }, { "loop", "next" },
}

---@param least integer
---@param most integer
---@return Check
local function whole_number(least, most)
  return function(value, place, what)
    local number = type(value) == "number" and math.tointeger(value)
    if number and number >= least and number <= most then return number end
    local expected = ("a whole number from %d to %d"):format(least, most)
    return check.wrong_type(value, place, what, expected)
  end
end

recipes.page_size, recipes.extrude = whole_number(1, 16384), whole_number(0, 64)

---@type Check
local function fraction(value, place, what)
  if type(value) == "number" and math.abs(value) <= FARTHEST_ALIGNMENT then return value end
  return check.wrong_type(value, place, what, "a fraction of the size, such as 0.5")
end

---@param check_item Check
---@param shape string what it should look like
---@param fewest integer
---@return Check
local function pair_of(check_item, shape, fewest)
  return function(value, place, what)
    if type(value) ~= "table" then return check.wrong_type(value, place, what, shape) end
    local items = check.list_of(check_item)(value, place, what)
    if #value < fewest or #value > 2 or #items > 2 then
      return report.error(place, ("%s must be %s"):format(what, shape))
    end
    return items
  end
end

recipes.cut = pair_of(whole_number(1, LONGEST_SIDE), "{ width, height }", 2)
recipes.gap = whole_number(0, LONGEST_SIDE)
recipes.align = pair_of(fraction, "{ x, y }", 2)

local range = pair_of(whole_number(0, MOST_SAMPLES), "{ from, to } or { from }", 1)

---@type Check
function recipes.range(value, place, what)
  local ends = range(value, place, what)
  if ends and ends[2] and ends[2] <= ends[1] then
    return report.error(place, what .. " must end after it starts",
      "give the first sample, and the one after the last")
  end
  return ends
end

---@type Check
function recipes.frames(value, place, what)
  return value == true and "" or check.path(value, place, what)
end

---@type Check
function recipes.pivot(value, place, what)
  if type(value) == "boolean" then return value and "" end
  return check.text(value, place, what)
end

---@type Check
function recipes.color_key(value, place, what)
  if value == false then return false end
  local digits = type(value) == "string" and value:match "^#?(%x%x%x%x%x%x)$"
  if digits then return tonumber(digits, 16) end
  return check.wrong_type(value, place, what, 'a colour such as "#ff00ff", or false')
end

---Refuses fields that contradict each other.
---@param rule table
---@param place Place
function recipes.check_together(rule, place)
  for _, pair in ipairs(CONTRADICTIONS) do
    if rule[pair[1]] and rule[pair[2]] then
      report.error(place, ("'%s' and '%s' cannot both be given"):format(pair[1], pair[2]),
        "keep the one that is meant")
    end
  end
end

return recipes
