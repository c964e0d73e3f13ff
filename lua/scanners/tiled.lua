-- Tiled: maps, tilesets and templates as XML or JSON, and worlds.
local common = require "scanners.common"
local host = require "host"
local order = require "sandbox.order"

---@type Format
local tiled = {
  name = "a file of Tiled's",
  owns = { ".tmx", ".tmj", ".tsj", ".tj" },
  shares = { ".tsx", ".tx", ".world", ".json", ".xml" },
  favours = { ".tsx", ".tx", ".world" },
  roots = { map = { "tilewidth%s*=" }, tileset = { "tilewidth%s*=" }, template = { "<object" } },
}

-- "." is how an unset file is saved, and ":/" starts what is built into the editor.
local function needs(asset, written, line)
  local is_built_in = type(written) == "string" and (written:find "^:/" or written:find "^qrc:/")
  if written ~= "." and not is_built_in then common.needs(asset, written, line) end
end

local PATH_ATTRIBUTES = { tileset = "source", image = "source", object = "template" }

function tiled.xml(root, asset)
  for element in root:each() do
    local tag, attributes = element.tag, element.attributes
    if PATH_ATTRIBUTES[tag] then
      needs(asset, attributes[PATH_ATTRIBUTES[tag]], element.line)
    elseif (tag == "property" or tag == "item") and attributes.type == "file" then
      needs(asset, attributes.value or common.trim(element.text), element.line)
    end
  end
end

local is_map = common.has_keys("tilewidth", "layers", "orientation")
local is_tileset = common.has_keys("tilewidth", "tilecount", "spacing")
local is_sheet = common.has_keys("tilewidth", "image", "imagewidth")
local is_world = common.has_keys("maps", "fileName", "x", "y")
local is_patterned = common.has_keys("patterns", "regexp", "multiplierX")

function tiled.markers(text)
  return is_map(text) or is_tileset(text) or is_sheet(text) or is_world(text) or is_patterned(text)
    or text:find('"tiledversion"', 1, true)
    or text:find('"tilewidth"', 1, true) and text:find '"type"%s*:%s*"tileset"'
    or text:find '"type"%s*:%s*"template"' and text:find('"object"', 1, true)
    or text:find('"layers"', 1, true) and text:find '"type"%s*:%s*"tilelayer"'
end

---Tiled tries each pattern on the names of the files beside the world.
local function scan_patterns(root, asset)
  for pattern in common.objects_at(asset, root, "patterns") do
    if type(pattern.regexp) == "string" then
      local names, cause = host.filter_by_regex(pattern.regexp, asset:neighbors())
      if not names then
        asset:fail(("the pattern '%s' cannot be used: %s"):format(pattern.regexp, cause), nil,
          "write it as a Perl-style regular expression")
      end
      for _, name in ipairs(names) do asset:needs("./" .. name, 0) end
    end
  end
end

-- The field that holds a path, by the key that its object is under.
local PATH_FIELDS = {
  tilesets = { "source", "image" }, tileset = { "source", "image" }, tiles = { "image" },
  layers = { "image" }, objects = { "template" }, maps = { "fileName" }, [""] = { "image" },
}
local WITHOUT_PATHS = {
  data = true, chunks = true, polygon = true, polyline = true,
  properties = true, tileproperties = true, tilepropertytypes = true,
}

-- Before Tiled 1.2, properties and their types were two objects, and tiles were keyed by number.
local function scan_old_properties(properties, kinds, asset)
  if type(properties) ~= "table" or type(kinds) ~= "table" then return end
  for name, kind in order.pairs(kinds) do
    if kind == "file" then needs(asset, properties[name]) end
  end
end

local function scan_old_forms(value, asset)
  scan_old_properties(value.properties, value.propertytypes, asset)
  if not value.tilepropertytypes then return end
  for tile, kinds in order.pairs(common.table_at(asset, value, "tilepropertytypes")) do
    scan_old_properties(common.table_at(asset, value, "tileproperties")[tile], kinds, asset)
  end
end

-- Members have the user's names, so they are kept apart from Tiled's own keys. JSON drops their
-- types, so any string there that names an asset may be a file. The items of a list keep theirs.
local function scan_properties(properties, asset)
  local waiting = { properties }
  local function add(value)
    if type(value) == "table" then waiting[#waiting + 1] = value end
  end
  for _, group in ipairs(waiting) do
    for key, entry in (group[1] == nil and order.pairs or ipairs)(group) do
      if type(key) == "string" or type(entry) ~= "table" then
        common.needs_if_found(asset, entry)
        add(entry)
      elseif entry.type == "file" then
        needs(asset, entry.value)
      else
        add(entry.value)
      end
    end
  end
end

local function is_tiled(root)
  return root.tilewidth and (root.layers and root.tilesets or root.tilecount or root.image)
    or root.type == "map" and root.layers and root.tilewidth
    or root.type == "template" and root.object or root.type == "tileset" or root.type == "world"
    or type(root.maps) == "table" and type(root.maps[1]) == "table" and root.maps[1].fileName
      and root.maps[1].x
    or type(root.patterns) == "table" and type(root.patterns[1]) == "table"
      and root.patterns[1].regexp
end

function tiled.json(root, asset)
  local is_named_world = common.extension(asset.name) == ".world" and (root.maps or root.patterns)
  if not (is_named_world or is_tiled(root)) then return false end
  for _, key in ipairs { "layers", "tilesets", "maps" } do common.table_at(asset, root, key) end
  for value, key in common.walk(root, WITHOUT_PATHS) do
    for _, field in ipairs(PATH_FIELDS[key:find "^%d+$" and "tiles" or key] or {}) do
      needs(asset, value[field])
    end
    if type(value.properties) == "table" and value.properties[1] then
      scan_properties(value.properties, asset)
    end
    scan_old_forms(value, asset)
  end
  scan_patterns(root, asset)
  return true
end

return tiled
