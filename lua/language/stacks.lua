-- The fields that make a SKU a patch, an add-on or several files.
local check = require "language.check"
local order = require "sandbox.order"
local report = require "report"
local selectors = require "language.selectors"
local sizes = require "language.sizes"

---@class Base
---@field place Place
---@field path string? of a pack
---@field sku string? where it has no path

---@class Part
---@field name string
---@field selection Selector[]

local stacks = {}

---@return Base?
local function one_base(value, place, what)
  local path = check.disk_path(value, place, what)
  if not path then return nil end
  if path:lower():find "%.kea$" then return { place = place, path = path } end
  return { place = place, sku = check.text(value, place, what) }
end

stacks.base = check.list_of(one_base)

stacks.supports = check.list_of(function(value, place, what)
  local addon = one_base(value, place, what)
  if not addon or addon.path then return addon end
  return report.error(place, ("%s takes files that end in .kea, not '%s'"):format(what, value),
    "give the add-on as it was shipped")
end)

---@param taken table<string, string> by name in lower case
---@return Part?
local function one_part(key, value, place, taken)
  local name = check.file_name(key, place, "the name of a part,")
  if not name then return nil end
  if name:find "^%d+$" or name:find(".", 1, true) then
    return report.error(place, ("a part cannot be called '%s'"):format(name),
      "use a name that has no dot and is not a number, as those mark the files of a split by size")
  elseif taken[name:lower()] then
    return report.error(place,
      ("the parts '%s' and '%s' differ only in letter case"):format(taken[name:lower()], name))
  end
  taken[name:lower()] = name
  return { name = name, selection = selectors.whole(value, place, ("the part '%s'"):format(name)) }
end

---@type Check
local function limit(value, place, what)
  local size = sizes.bytes(value, place, what)
  if size ~= 0 then return size end
  return report.error(place, what .. " cannot be 0 bytes", "for one file, write split = {}")
end

---@return { place: Place, size: integer?, parts: Part[]? }
function stacks.split(value, place, what)
  if type(value) ~= "table" then return { place = place, size = limit(value, place, what) } end
  local split, taken = { place = place, parts = {} }, {}
  check.each_field(value, place, what, function(key, item, item_place)
    if item == nil then
      check.unexpected_nil(item_place, ("'%s' in %s"):format(key, what))
    elseif key == "size" then
      split.size = limit(item, item_place, "'size'")
    else
      split.parts[#split.parts + 1] = one_part(key, item, item_place, taken)
    end
  end)
  return split
end

---Goes depth first from `start` through the SKUs that it is based on.
---@param state table<table, integer|true> a SKU's depth on the trail, or true once it is done with
local function check_for_cycle(start, by_name, state)
  local trail, followed = { start }, { 0 }
  state[start] = 1
  while #trail > 0 do
    local depth = #trail
    followed[depth] = followed[depth] + 1
    local base = (trail[depth].base or {})[followed[depth]]
    local sku = base and by_name[base.sku]
    if not base then
      state[table.remove(trail)] = true
    elseif sku and not state[sku] then
      trail[depth + 1], followed[depth + 1], state[sku] = sku, 0, depth + 1
    elseif sku and state[sku] ~= true then
      local names = {}
      for at = state[sku], depth do names[#names + 1] = trail[at].name end
      report.error(base.place, ("SKUs are based on one another in a cycle: %s -> %s")
        :format(table.concat(names, " -> "), sku.name))
    end
  end
end

---@param skus table[] with all that they inherit
function stacks.check_bases(skus)
  local by_name, state, reported = {}, {}, {}
  for _, sku in ipairs(skus) do by_name[sku.name] = sku end
  for _, sku in ipairs(skus) do
    for _, base in ipairs(sku.base or {}) do
      if base.sku and not by_name[base.sku] and not reported[base] then
        reported[base] = true
        report.error(base.place,
          ("the base '%s' is neither a SKU nor a file that ends in .kea"):format(base.sku),
          report.choices(base.sku, order.keys(by_name)))
      end
    end
    if sku.any_base and sku.patch then
      report.error(sku.place, ("SKU '%s' has both `any_base` and `patch`"):format(sku.name),
        "a patch fits only the packs that it was made from; set one of the two to false")
    end
    if not state[sku] then check_for_cycle(sku, by_name, state) end
  end
end

return stacks
