-- A SKU's `budget`: a size for the whole, and { of = selectors, size = ... } for parts.
local check = require "language.check"
local report = require "report"
local selectors = require "language.selectors"
local sizes = require "language.sizes"

---@class Budget
---@field text string its selectors as messages quote them; "" for the whole
---@field selection Selector[]?
---@field size integer|false|nil false lifts the one that is inherited
---@field place Place

local budgets = {}

local SHAPE = 'write { "4.7 GB", { of = "music/**", size = "650 MiB" } }'

local function size_or_false(value, place, what)
  return value and sizes.bytes(value, place, what)
end

local part_fields = {
  of = { check = selectors.whole, required = true },
  size = { check = size_or_false, required = true },
}

---@return Budget?
local function one(value, place, what)
  if type(value) ~= "table" then
    return { text = "", size = size_or_false(value, place, what), place = place }
  end
  local part, texts = check.record(part_fields, value, place, "a budget"), {}
  for index, selector in ipairs(part.of or {}) do texts[index] = selector.text end
  return texts[1]
    and { text = table.concat(texts, ", "), selection = part.of, size = part.size, place = place }
end

local function is_part(value)
  return rawget(value, "of") ~= nil or rawget(value, "size") ~= nil
end

---@type Check
function budgets.check(value, place, what)
  if type(value) == "table" and not is_part(value) then
    for key in next, value do
      if type(key) == "string" then
        return report.error(place, what .. " is a size or a list, and has no such fields", SHAPE)
      end
    end
  end
  local list, seen = {}, {}
  for _, budget in ipairs(check.list_of(one, is_part)(value, place, what)) do
    if seen[budget.text] then
      report.error(budget.place, ("%s gives two sizes for %s"):format(what,
        budget.selection and "'" .. budget.text .. "'" or "the whole"), SHAPE)
    end
    seen[budget.text] = true
    if budget.size then list[#list + 1] = budget end
  end
  list.replaces = seen
  return list
end

---A budget replaces the parent's for the same selectors.
---@param parent Budget[]
---@param own Budget[]|{ replaces: table<string, true> } `replaces` also has those lifted
---@return Budget[]
function budgets.inherit(parent, own)
  local joined = {}
  for _, budget in ipairs(parent) do
    if not own.replaces[budget.text] then joined[#joined + 1] = budget end
  end
  return table.move(own, 1, #own, #joined + 1, joined)
end

return budgets
