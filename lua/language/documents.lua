-- JSON and XML as Lua tables.
local host = require "host"
local report = require "report"

---Its child elements are its list items.
---@class Element
---@field tag string
---@field attributes table<string, string>
---@field text string what lies directly inside it
---@field line integer
---@field parent Element?
local Element = {}

local ELEMENT = { __index = Element, __metatable = false }

---Goes through this element and all inside it, in the order written.
---@param tag string? only those with it
---@return fun(): Element?
function Element:each(tag)
  local waiting = { self }
  return function()
    while #waiting > 0 do
      local element = table.remove(waiting)
      for index = #element, 1, -1 do waiting[#waiting + 1] = element[index] end
      if not tag or element.tag == tag then return element end
    end
  end
end

local function expect_text(text, caller)
  if type(text) ~= "string" then
    report.fatal(("%s takes a string, not a %s"):format(caller, type(text)))
  end
  return text
end

local documents = {}

---A null is left out of an object, and is false in an array.
---@param text string
---@return any? value, string? cause, integer? line
function documents.parse_json(text)
  return host.parse_json(expect_text(text, "parse_json"))
end

---@param text string
---@return Element? root, string? cause, integer? line
function documents.parse_xml(text)
  return host.parse_xml(expect_text(text, "parse_xml"), ELEMENT)
end

return documents
