-- The `needs` and `weak` of an import.
local report = require "report"
local selectors = require "language.selectors"

---Either candidates for one name, or a selection of which everything is needed.
---@class Reference
---@field names string[]?
---@field weak boolean?
---@field url boolean?
---@field within string|false|nil the opened asset that it is written in
---@field selection Selector[]?
---@field place Place?

local references = {}

---Each name and each glob is a reference of its own, so that each must be found.
---@type Check
function references.needs(value, place, what)
  local list, sets = {}, {}
  for _, selector in ipairs(selectors.assets(value, place, what)) do
    if selector.takes_back then
      if #sets == 0 then
        report.error(selector.place,
          ("'%s' follows no glob in %s, so it takes nothing back"):format(selector.text, what))
      end
      for _, selection in ipairs(sets) do selection[#selection + 1] = selector end
    elseif selector.only_match and not selector.optional then
      list[#list + 1] = { names = { selector.only_match }, place = selector.place }
    else
      sets[#sets + 1] = { selector }
      list[#list + 1] = { selection = sets[#sets], place = selector.place }
    end
  end
  return list
end

---@type Check
function references.weak(value, place, what)
  local list = {}
  for _, selector in ipairs(selectors.names(value, place, what)) do
    if selector.only_match and not selector.takes_back then
      list[#list + 1] = { names = { selector.only_match }, weak = true, place = selector.place }
    else
      report.error(selector.place,
        ("%s takes names, not the glob '%s'"):format(what, selector.text),
        "list each name; {*}, {{} and {!} stand for those characters")
    end
  end
  return list
end

return references
