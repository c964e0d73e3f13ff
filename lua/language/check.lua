-- Checks of the values that a project writes. Each takes the value, its place and what to call it
-- in a message, and returns the clean value, or nil once it has reported an error.
local host = require "host"
local layout = require "source.layout"
local order = require "sandbox.order"
local report = require "report"

---@alias Check fun(value: any, place: Place, what: string): any

---@class Field
---@field check Check
---@field default any
---@field required boolean?
---@field bars boolean? an accidental nil would ship too much
---@field selects boolean? a list of selectors, whose take-backs are judged after inheriting
---@field inherit? fun(parent: any, own: any): any how a SKU's value joins its parent's

local check = {}

local DEEPEST_LIST = 16

-- What each result of `optional` stands for. Only selectors take one. To any other check it must
-- not pass for an empty table.
check.optionals = setmetatable({}, { __mode = "k" })

local function describe(value)
  if check.optionals[value] ~= nil then return "`optional`, which is only for selectors" end
  local kind = type(value)
  if kind == "string" then return ('the string "%s"'):format(value) end
  if kind == "number" then return "the number " .. value end
  return (kind == "nil" or kind == "boolean") and tostring(value) or "a " .. kind
end

---@param expected string
---@param cure string?
---@return nil
function check.wrong_type(value, place, what, expected, cure)
  local cause = ("%s must be %s, not %s"):format(what, expected, describe(value))
  return report.error(place, cause, cure)
end

---@type Check
function check.boolean(value, place, what)
  if type(value) == "boolean" then return value end
  return check.wrong_type(value, place, what, "true or false")
end

---A string that C can hold, byte for byte.
---@type Check
function check.string(value, place, what)
  if type(value) ~= "string" then return check.wrong_type(value, place, what, "a string") end
  if value == "" then return report.error(place, what .. " is an empty string") end
  if value:find("\0", 1, true) then
    return report.error(place, ("%s holds a NUL byte: '%s'"):format(what, value))
  end
  return value
end

---A string as NFC UTF-8. One cut from a binary file may be in Windows-1252.
---@type Check
function check.text(value, place, what)
  if not check.string(value, place, what) then return nil end
  if not value:find "[\128-\255]" then return value end
  local decoded = utf8.len(value) and value or host.decode(value)
  return decoded and host.compose(decoded) or report.error(place, what .. " is not text")
end

---Text with `/` for `\`.
---@type Check
function check.path(value, place, what)
  local text = check.text(value, place, what)
  return text and (text:gsub("\\", "/"))
end

---A path on disk, with `/` for `\`. It keeps its bytes: NFC could make it another file.
---@type Check
function check.disk_path(value, place, what)
  return check.string(value, place, what) and (value:gsub("\\", "/"))
end

---@param pattern string
---@param expected string
---@return Check
function check.matching(pattern, expected)
  return function(value, place, what)
    if type(value) == "string" and value:find(pattern) then return value end
    return check.wrong_type(value, place, what, expected)
  end
end

---@param names string[]
---@return Check
function check.one_of(names)
  return function(value, place, what)
    if not check.string(value, place, what) then return nil end
    for _, name in ipairs(names) do
      if name == value then return value end
    end
    return report.error(place, ("%s cannot be '%s'"):format(what, value),
      report.choices(value, names))
  end
end

local DEVICES = { con = true, prn = true, aux = true, nul = true }

---A name that every system takes for a file or folder.
---@type Check
function check.file_name(value, place, what)
  local name = check.text(value, place, what)
  if not name then return nil end
  local stem = name:lower():match "^[^.]*"
  if name:find '[%c/\\:*?"<>|]' or name:find "^[-. ]" or name:find "[. ]$" or #name > 100
    or DEVICES[stem] or stem:find "^com%d$" or stem:find "^lpt%d$" then
    return report.error(place, ("%s '%s' is not safe as the name of a file"):format(what, name),
      "use up to 100 letters, digits, '_' and '-', starting with a letter or digit")
  end
  return name
end

---Whether a table has fields, written or real, and no list items.
---@param value any
---@return boolean
function check.is_record(value)
  if type(value) ~= "table" or rawget(value, 1) ~= nil then return false end
  for key in next, value do
    if type(key) == "string" then return true end
  end
  local written = layout.of(value)
  return written ~= nil and #written.fields > 0
end

---@return boolean
local function refuse_optional(value, place, what)
  if check.optionals[value] == nil then return false end
  report.error(place, what .. " cannot be `optional`", "remove that word: only a selector takes it")
  return true
end

local function visit_list(list, place, what, visit, is_item, depth)
  if refuse_optional(list, place, what) then return end
  if depth > DEEPEST_LIST then
    report.error(place, ("%s has lists nested more than %d deep"):format(what, DEEPEST_LIST))
    report.stop()
  end
  local hole, expected = layout.nil_item(list), 1
  for _, key in ipairs(order.keys(list)) do
    local item, item_place = rawget(list, key), layout.place(list, key, place)
    if math.type(key) ~= "integer" or key < 1 then
      report.error(item_place, ("%s is a list, and cannot have the field '%s'"):format(what, key),
        "check the braces around it")
    else
      if key ~= expected then hole = hole or expected end
      expected = key + 1
      if type(item) ~= "table" or is_item and is_item(item) then
        visit(item, item_place)
      else
        visit_list(item, item_place, what, visit, is_item, depth + 1)
      end
    end
  end
  if hole then
    report.error(layout.place(list, hole, place),
      ("%s has a hole: item %d is nil"):format(what, hole),
      "write {} for an item that adds nothing")
  end
end

---Visits the items of a list and of the lists in it. One item may stand for a list of one.
---@param visit fun(item: any, place: Place)
---@param is_item? fun(value: table): boolean tells the tables that are items, not lists
function check.each(value, place, what, visit, is_item)
  if type(value) ~= "table" or is_item and is_item(value) then
    visit(value, place)
  else
    visit_list(value, place, what, visit, is_item, 1)
  end
end

---@param check_item Check
---@param is_item? fun(value: table): boolean
---@return Check
function check.list_of(check_item, is_item)
  return function(value, place, what)
    local items = {}
    check.each(value, place, what, function(item, item_place)
      items[#items + 1] = check_item(item, item_place, what)
    end, is_item)
    return items
  end
end

---Visits a table's fields in order, then those written whose value turned out to be nil.
---@param record table
---@param visit fun(key: string, value: any, place: Place)
function check.each_field(record, place, what, visit)
  if refuse_optional(record, place, what) then return end
  if getmetatable(record) ~= nil then
    report.error(place, what .. " has a metatable, whose fields would be ignored",
      "copy them into a plain table; one SKU takes another's with 'inherits'")
  end
  for _, key in ipairs(order.keys(record)) do
    local value, field_place = rawget(record, key), layout.place(record, key, place)
    if type(key) == "string" then
      visit(key, value, field_place)
    else
      report.error(field_place, ("%s has %s without a field name"):format(what, describe(value)),
        "write name = value, and put a list in braces")
    end
  end
  local written = layout.of(record)
  if not written then return end
  for _, again in ipairs(written.repeats) do
    report.error({ file = written.file, line = again.line },
      ("'%s' is given twice in %s"):format(again.key, what), "Lua would drop the first; join them")
  end
  for _, key in ipairs(written.fields) do
    if rawget(record, key) == nil and not written.says_nil[key] then
      visit(key, nil, layout.place(record, key, place))
    end
  end
end

---@return nil
function check.unexpected_nil(place, what)
  return report.error(place, what .. " is nil", "if that may happen, end the value with 'or nil'")
end

---Checks a table against its fields. Defaults are left to the caller.
---@param fields table<string, Field>
---@return table values, table<string, Place> places
function check.record(fields, record, place, what)
  local values, places = {}, {}
  if type(record) ~= "table" then
    check.wrong_type(record, place, what, "a table in braces")
    return values, places
  end
  check.each_field(record, place, what, function(key, value, field_place)
    local field = fields[key]
    if not field then
      report.error(field_place, ("unknown field '%s' in %s"):format(key, what),
        report.choices(key, order.keys(fields)))
    elseif value ~= nil then
      values[key], places[key] = field.check(value, field_place, "'" .. key .. "'"), field_place
    elseif field.bars then
      check.unexpected_nil(field_place, "'" .. key .. "'")
    end
  end)
  for key, field in order.pairs(fields) do
    if field.required and not places[key] then
      report.error(place, ("%s needs the field '%s'"):format(what, key))
    end
  end
  return values, places
end

---@param fields table<string, Field>
---@param values table
---@return table values
function check.fill_defaults(fields, values)
  for key, field in next, fields do
    if values[key] == nil then values[key] = field.default end
  end
  return values
end

return check
