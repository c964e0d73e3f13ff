-- A SKU's `level`, whose meaning depends on its `compression`.
local check = require "language.check"
local report = require "report"

local levels = {}

local HIGHEST = { zlib = 12, zstd = 22 }

---@type Check
function levels.check(value, place, what)
  if value == false then return false end
  return type(value) == "number" and math.tointeger(value)
    or check.wrong_type(value, place, what, "a whole number, or false for the default")
end

---@param values table<string, any>
---@return string
local function codec_of(values)
  return values.compression or "zlib"
end

---Checks the SKU's own level against its codec, and drops one inherited from another codec.
---@param values table<string, any> with all that the SKU inherits
---@param parent table<string, any>
---@param sku DeclaredSku
---@return table<string, any> values
function levels.settle(values, parent, sku)
  local level, codec = sku.values.level, codec_of(values)
  if not level then
    if codec ~= codec_of(parent) then values.level = nil end
  elseif not HIGHEST[codec] then
    report.error(sku.places.level, ("SKU '%s' has a 'level', but no compression"):format(sku.name),
      'remove the level, or set `compression` to "zlib" or "zstd"')
  elseif level < 1 or level > HIGHEST[codec] then
    local fits_zstd = level >= 1 and level <= HIGHEST.zstd
    report.error(sku.places.level,
      ("'level' must be from 1 to %d for %s, not %d"):format(HIGHEST[codec], codec, level),
      fits_zstd and 'lower it, or set `compression = "zstd"`' or nil)
  end
  return values
end

return levels
