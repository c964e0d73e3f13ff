-- Selectors: globs, "!" take-backs, tables of tags, and `optional`.
local check = require "language.check"
local host = require "host"
local order = require "sandbox.order"
local report = require "report"
local tags = require "language.tags"

---@class Selector
---@field text string as messages quote it
---@field place Place
---@field glob string?
---@field only_match string? the name that a glob without wildcards stands for
---@field tags Tag[]?
---@field type integer?
---@field takes_back boolean?
---@field optional boolean?

local selectors = {}

local check_type = check.one_of(order.keys(host.types))

local optionals = check.optionals

---@param selection any
---@return table
function selectors.optional(selection, ...)
  if selection == nil or select("#", ...) > 0 then
    report.fatal("optional takes one selector or one list", 'write optional "glob"')
  end
  local marker = {}
  optionals[marker] = selection
  return marker
end

---@class SelectorStyle
---@field by_tags boolean? tables of tags are allowed
---@field keeps_root boolean? a leading "/" is part of the glob

---@param style SelectorStyle
---@return Selector?
local function by_glob(value, place, what, style)
  local text = check.path(value, place, what)
  if not text then return nil end
  local mark, glob = text:match "^(!?)(.*)"
  glob = glob:gsub("^%./", "")
  if not style.keeps_root then glob = glob:gsub("^/", "") end
  if glob == "" or glob:find "/$" then
    return report.error(place, ("the glob '%s' names no file"):format(text),
      ("for all that a folder holds, write '%s%s**'"):format(mark, glob))
  end
  local only_match, problem, cure = host.check_glob(glob)
  if problem then return report.error(place, problem, cure) end
  return {
    text = mark .. glob, place = place, glob = glob, only_match = only_match,
    takes_back = mark == "!",
  }
end

---@param tag Tag
local function show(tag)
  local quoted = {}
  for index, value in ipairs(tag.values) do quoted[index] = ("%q"):format(value) end
  local values = table.concat(quoted, ", ")
  return tag.key .. " = " .. (#quoted == 1 and values or "{ " .. values .. " }")
end

---@return Selector
local function by_tags(record, place, what)
  local selector, parts = { place = place, tags = {} }, {}
  check.each_field(record, place, what, function(key, value, key_place)
    if key == "type" then
      local name = check_type(value, key_place, "'type'")
      selector.type = host.types[name]
      parts[#parts + 1] = show { key = key, values = { name } }
      return
    end
    local tag = tags.one(key, value, key_place)
    if tag and type(value) == "table" and #tag.values == 0 then
      report.error(key_place, ("the tag '%s' has no values to select by"):format(key))
    elseif tag then
      selector.tags[#selector.tags + 1] = tag
      parts[#parts + 1] = show(tag)
    end
  end)
  selector.text = "{ " .. table.concat(parts, ", ") .. " }"
  return selector
end

local function is_selector(value)
  return optionals[value] ~= nil or check.is_record(value)
end

local function collect(into, value, place, what, style, is_optional)
  check.each(value, place, what, function(item, item_place)
    local selector
    if optionals[item] ~= nil then
      collect(into, optionals[item], item_place, what, style, true)
    elseif type(item) == "string" then
      selector = by_glob(item, item_place, what, style)
    elseif type(item) == "table" and style.by_tags then
      selector = by_tags(item, item_place, what)
    else
      check.wrong_type(item, item_place, what,
        style.by_tags and "a glob, a table of tags or a list" or "a glob or a list of globs")
    end
    if selector then
      selector.optional = is_optional
      into[#into + 1] = selector
    end
  end, is_selector)
  return into
end

---@param style SelectorStyle
---@return Check
local function reader(style)
  return function(value, place, what)
    return collect({}, value, place, what, style)
  end
end

selectors.assets = reader { by_tags = true }
selectors.names = reader {}
selectors.paths = reader { keeps_root = true }

---Reports take-backs that nothing precedes. A SKU's list is judged with what it inherits.
---@param selection Selector[]?
---@param what string
function selectors.check_take_backs(selection, what)
  local first = selection and selection[1]
  if not (first and first.takes_back) then return end
  for _, selector in ipairs(selection) do
    if not selector.takes_back then
      return report.warning(first.place,
        ("'%s' comes first in %s, so it takes nothing back"):format(first.text, what),
        "the last match wins: put it after the glob that it narrows")
    end
  end
  report.error(first.place, what .. " only takes back, so it selects nothing",
    ('for everything else, write { "**", "%s" }'):format(first.text))
end

---A selection that stands alone and must select something.
---@type Check
function selectors.whole(value, place, what)
  local selection = selectors.assets(value, place, what)
  if type(value) == "table" and next(value) == nil and not is_selector(value) then
    report.error(place, what .. " is an empty list, so it selects nothing")
  end
  selectors.check_take_backs(selection, what)
  return selection
end

return selectors
