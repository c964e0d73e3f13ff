-- The fields of each declaration. A new one is a row here, a line in packager/project/copy.c and a
-- row in docs/lua.md.
local budgets = require "language.budgets"
local check = require "language.check"
local cookers = require "language.cookers"
local host = require "host"
local recipes = require "language.recipes"
local levels = require "language.levels"
local references = require "language.references"
local report = require "report"
local selectors = require "language.selectors"
local sizes = require "language.sizes"
local stacks = require "language.stacks"
local tags = require "language.tags"

---@type table<string, table<string, Field>>
local fields = {}

local identifier = check.matching("^[%a_][%w_]*$", "made of letters, digits and '_', as in C")
local strings = check.list_of(check.string)

local function define(value, place, what)
  if not check.string(value, place, what) then return nil end
  if value:find "^[%a_][%w_]*$" or value:find "^[%a_][%w_]*[=(]" then return value end
  return check.wrong_type(value, place, what, "NAME or NAME=VALUE",
    value:find "^%-D" and "leave out the -D" or nil)
end

---@type Check
local function trace_file(value, place, what)
  local path = check.disk_path(value, place, what)
  return path and { place = place, path = path }
end

---@param names string[]
local function asset_type(names)
  local check_name = check.one_of(names)
  return function(value, place, what)
    return host.types[check_name(value, place, what)]
  end
end

local function tags_or_function(value, place, what)
  return type(value) == "function" and value or tags.given(value, place, what)
end

local function folder_path(value, place, what)
  local path = check.disk_path(value, place, what)
  return path and (path:gsub("(.)/+$", "%1"))
end

local function name_prefix(value, place, what)
  local path = value == "" and "" or check.path(value, place, what)
  local prefix = ""
  for part in (path or ""):gmatch "[^/]+" do
    if part == ".." then
      return report.error(place, what .. " starts the names of assets, so it cannot hold '..'")
    end
    if part ~= "." then prefix = prefix .. part .. "/" end
  end
  return prefix
end

local function lua_path(value, place, what)
  local templates = {}
  for _, text in ipairs(check.list_of(check.path)(value, place, what)) do
    for template in text:gmatch "[^;]+" do
      if not template:find("?", 1, true) then
        report.error(place, ("in %s, '%s' has no '?' for the module's name"):format(what, template),
          'write it as for package.path: "scripts/?.lua"')
      end
      templates[#templates + 1] = template
    end
  end
  return templates
end

fields.folder = {
  dir = { check = folder_path, required = true },
  at = { check = name_prefix, default = "" },
}

local function folder(value, place, what)
  local result = type(value) == "table" and check.record(fields.folder, value, place, what)
    or { dir = folder_path(value, place, what) }
  result.place = place
  return check.fill_defaults(fields.folder, result)
end

local function folders(value, place, what)
  local list = check.list_of(folder, check.is_record)(value, place, what)
  return #list > 0 and list or report.error(place, what .. " names no folder")
end

---A list of globs that nothing is added to later.
---@param read Check
local function closed(read)
  return function(value, place, what)
    local selection = read(value, place, what)
    selectors.check_take_backs(selection, what)
    return selection
  end
end

local function append(parent, own)
  return table.move(own, 1, #own, #parent + 1, table.move(parent, 1, #parent, 1, {}))
end

---@param parent Tag[]
---@param own Tag[]
local function replace_by_key(parent, own)
  local replaced, kept = {}, {}
  for _, tag in ipairs(own) do replaced[tag.key] = true end
  for _, tag in ipairs(parent) do
    if not replaced[tag.key] then kept[#kept + 1] = tag end
  end
  return append(kept, own)
end

local function seconds(value, place, what)
  if type(value) == "number" and value > 0 then return value end
  return check.wrong_type(value, place, what, "a number of seconds above 0")
end

local function memory(value, place, what)
  local bytes = sizes.bytes(value, place, what)
  if bytes ~= 0 then return bytes end
  return check.wrong_type(value, place, what, "a size above 0")
end

fields.project = {
  name = { check = check.file_name, required = true },
  assets = { check = folders },
  ignore = { check = closed(selectors.names) },
  allow_missing = { check = closed(selectors.paths) },
  prefix = { check = identifier, default = "FILE_" },
  tag_prefix = { check = identifier, default = "TAG_" },
  tagkey_prefix = { check = identifier, default = "TAGKEY_" },
  type_prefix = { check = identifier, default = "ASSETTYPE_" },
  set_prefix = { check = identifier, default = "ASSETSET_" },
  ignore_symbols = { check = check.list_of(identifier) },
  lua_seconds = { check = seconds },
  lua_memory = { check = memory },
}

fields.cooker = {
  run = { check = cookers.command, required = true },
  ext = { check = cookers.extension },
  rename = { check = check.boolean },
  reads = { check = closed(selectors.assets) },
  tools = { check = check.list_of(folder_path) },
  version = { check = cookers.command },
  env = { check = cookers.environment },
  seconds = { check = seconds, default = 600 },
  same_references = { check = check.boolean },
  package = { check = check.text },
}

fields.import = {
  cook = { check = cookers.steps },
  type = { check = asset_type(host.importable_types) },
  cut = { check = recipes.cut },
  margin = { check = recipes.gap },
  spacing = { check = recipes.gap },
  crop = { check = check.boolean },
  frames = { check = recipes.frames },
  animations = { check = check.boolean },
  pivot = { check = recipes.pivot },
  align = { check = recipes.align },
  premultiply = { check = check.boolean },
  color_key = { check = recipes.color_key },
  range = { check = recipes.range },
  loop = { check = check.boolean },
  loop_points = { check = check.boolean },
  next = { check = check.path },
  unique = { check = check.list_of(check.text) },
  needs = { check = references.needs },
  weak = { check = references.weak },
  ids = { check = check.boolean },
  scan = { check = check.boolean },
  include = { check = check.list_of(name_prefix) },
  lua_path = { check = lua_path },
  tags = { check = tags_or_function },
}

fields.atlas = {
  from = { check = selectors.whole, required = true },
  size = { check = recipes.page_size, default = 2048 },
  extrude = { check = recipes.extrude, default = 1 },
  trim = { check = check.boolean },
  cook = { check = cookers.steps },
}

fields.game = {
  sources = { check = selectors.paths, inherit = append, selects = true },
  defines = { check = check.list_of(define), inherit = append },
  cflags = { check = strings, inherit = append },
  ldflags = { check = strings, inherit = append },
  libs = { check = strings, inherit = append },
  cc = { check = check.string },
  cxx = { check = check.string },
}

fields.sku = {
  cookers = { check = cookers.replacements, inherit = append },
  inherits = { check = check.text, bars = true },
  compression = { check = check.one_of { "zlib", "zstd", "none" }, default = "zlib" },
  level = { check = levels.check },
  order = { check = check.list_of(trace_file) },
  names = { check = check.boolean, default = true },
  code = { check = check.boolean, default = true },
  programs = { check = check.list_of(check.text) },
  allow_unstripped = { check = check.boolean, default = false },
  audit = { check = check.boolean, default = true },
  keep = { check = selectors.assets, inherit = append, selects = true },
  exclude = { check = selectors.assets, inherit = append, selects = true, bars = true },
  omit = { check = selectors.assets, inherit = append, selects = true, bars = true },
  budget = { check = budgets.check, inherit = budgets.inherit },
  only = { check = tags.allowed, inherit = replace_by_key, bars = true },
  base = { check = stacks.base },
  patch = { check = check.boolean },
  any_base = { check = check.boolean, default = false },
  supports = { check = stacks.supports },
  split = { check = stacks.split },
  split_reach = { check = check.boolean, default = false },
}
for name, field in next, fields.game do fields.sku[name] = field end

return fields
