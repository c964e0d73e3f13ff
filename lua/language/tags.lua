-- Tables of tags: each key with one value or a list of them.
local check = require "language.check"
local report = require "report"

---@class Tag
---@field key string
---@field values string[]
---@field place Place

local tags = {}

local function check_value(value, place, what)
  if type(value) == "string" then return check.text(value, place, what) end
  local integer = type(value) == "number" and math.tointeger(value)
  if integer then return tostring(integer) end
  return check.wrong_type(value, place, what, "a string, an integer or a list of them")
end

---@param key string
---@param value any
---@param place Place
---@return Tag?
function tags.one(key, value, place)
  if key == "type" then
    return report.error(place, "'type' is no tag key", "use another key, such as 'kind'")
  end
  local tag, seen = { key = check.text(key, place, "a tag key"), values = {}, place = place }, {}
  local what = ("the tag '%s'"):format(key)
  if value == nil then return check.unexpected_nil(place, what) end
  check.each(value, place, what, function(item, item_place)
    local text = check_value(item, item_place, what)
    if text and not seen[text] then
      seen[text] = true
      tag.values[#tag.values + 1] = text
    end
  end)
  return tag.key and tag
end

local function read(value, place, what, is_filter)
  if type(value) ~= "table" then
    return check.wrong_type(value, place, what, 'a table such as { lang = "en" }')
  end
  local list = {}
  check.each_field(value, place, what, function(key, values, key_place)
    local tag = (is_filter or values ~= nil) and tags.one(key, values, key_place)
    if tag and (is_filter or #tag.values > 0) then list[#list + 1] = tag end
  end)
  return list
end

---Tags to give to assets. A key without values gives none.
---@type Check
function tags.given(value, place, what)
  return read(value, place, what, false)
end

---The values that `only` allows. A key without values allows none.
---@type Check
function tags.allowed(value, place, what)
  return read(value, place, what, true)
end

return tags
