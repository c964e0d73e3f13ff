-- Folds `game` and each SKU's ancestors into it.
local check = require "language.check"
local fields = require "language.fields"
local levels = require "language.levels"
local order = require "sandbox.order"
local report = require "report"
local selectors = require "language.selectors"

---@class DeclaredSku
---@field name string
---@field place Place
---@field values table<string, any> its own fields
---@field places table<string, Place>

---@param parent table<string, any>
---@param own table<string, any>
local function fold(parent, own)
  local values = {}
  for key, field in next, fields.sku do
    if own[key] == nil then
      values[key] = parent[key]
    elseif field.inherit and parent[key] then
      values[key] = field.inherit(parent[key], own[key])
    else
      values[key] = own[key]
    end
  end
  return values
end

---@param chain DeclaredSku[] whose last inherits from the one at `first`
local function report_cycle(chain, first)
  local names = {}
  for at = first, #chain do names[#names + 1] = chain[at].name end
  report.error(chain[#chain].places.inherits, ("SKUs inherit from one another in a cycle: %s -> %s")
    :format(table.concat(names, " -> "), names[1]))
end

---`sku` and its ancestors that are not folded yet, then the values that the eldest starts from.
---@return DeclaredSku[] chain, table|false base false if the chain is broken
local function climb(sku, by_name, folded, game)
  local chain, position = {}, {}
  while folded[sku] == nil do
    if position[sku] then
      report_cycle(chain, position[sku])
      return chain, false
    end
    chain[#chain + 1], position[sku] = sku, #chain + 1
    local parent = sku.values.inherits
    if not parent then return chain, game end
    if not by_name[parent] then
      report.error(sku.places.inherits, ("there is no SKU '%s' to inherit from"):format(parent),
        report.choices(parent, order.keys(by_name)))
      return chain, false
    end
    sku = by_name[parent]
  end
  return chain, folded[sku]
end

---@param declared DeclaredSku[]
---@param game table<string, any>
---@return table[] skus
return function(declared, game)
  local by_name, folded, skus = {}, {}, {}
  for _, sku in ipairs(declared) do by_name[sku.name] = sku end
  for _, sku in ipairs(declared) do
    local chain, values = climb(sku, by_name, folded, game)
    for at = #chain, 1, -1 do
      values = values and levels.settle(fold(values, chain[at].values), values, chain[at])
      folded[chain[at]] = values
    end
    if values then
      values.name, values.place = sku.name, sku.place
      skus[#skus + 1] = check.fill_defaults(fields.sku, values)
      for key, field in order.pairs(fields.sku) do
        if field.selects then selectors.check_take_backs(values[key], "'" .. key .. "'") end
      end
    end
  end
  return skus
end
