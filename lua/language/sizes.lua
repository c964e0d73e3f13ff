-- Sizes as people write them: "4.7 GB", "650MiB", or a number of bytes.
local check = require "language.check"
local host = require "host"
local report = require "report"

local sizes = {}

local EXAMPLES = 'write it as "4.7 GB" or "650 MiB"'

---A whole number of bytes, not negative.
---@type Check
function sizes.bytes(value, place, what)
  if type(value) == "number" then
    local bytes = math.tointeger(value)
    if bytes and bytes >= 0 then return bytes end
    return check.wrong_type(value, place, what, "a whole number of bytes", EXAMPLES)
  end
  if type(value) ~= "string" then
    return check.wrong_type(value, place, what, "a size", EXAMPLES)
  end
  if not check.string(value, place, what) then return nil end
  local bytes, problem = host.parse_size(value)
  return bytes
    or report.error(place, ("in %s, the size '%s' %s"):format(what, value, problem), EXAMPLES)
end

return sizes
