-- LDtk: projects, the levels that they keep in files of their own, and the Super Simple Export.
local common = require "scanners.common"
local order = require "sandbox.order"

---@type Format
local ldtk = { name = "a file of LDtk's", owns = { ".ldtk", ".ldtkl" }, shares = { ".json" } }

function ldtk.markers(text)
  return text:find '"fileType"%s*:%s*"LDtk' or text:find('"defaultGridSize"', 1, true)
    and text:find('"jsonVersion"', 1, true)
    or text:find('"uniqueIdentifer"', 1, true) -- LDtk's spelling
    or text:find('"__neighbours"', 1, true) and text:find('"layerInstances"', 1, true)
end

local WITHOUT_PATHS = { gridTiles = true, autoLayerTiles = true, intGridCsv = true }

local function needs(asset, written, base)
  local is_relative = type(written) == "string" and written ~= "" and common.is_relative(written)
  common.needs(asset, is_relative and base .. written or written)
end

local function scan_level(level, asset, base)
  needs(asset, level.bgRelPath, base)
  needs(asset, level.externalRelPath, base)
  local tilesets = {}
  for value, key in common.walk(level, WITHOUT_PATHS) do
    local tileset = value.__tilesetRelPath
    if tileset and not tilesets[tileset] then
      tilesets[tileset] = true
      needs(asset, tileset, base)
    elseif key == "fieldInstances" and value.__type == "FilePath" then
      needs(asset, value.__value, base)
    elseif key == "fieldInstances" and value.__type == "Array<FilePath>" then
      for _, path in ipairs(common.table_at(asset, value, "__value")) do
        needs(asset, path, base)
      end
    end
  end
end

local function scan_project(root, asset)
  for tileset in common.objects_at(asset, root.defs, "tilesets") do
    common.needs(asset, tileset.relPath)
  end
  -- The project holds the values too: only the editor reads this file.
  for enum in common.objects_at(asset, root.defs, "externalEnums") do
    local path = enum.externalRelPath
    if type(path) == "string" and path ~= "" then asset:weak(path) end
  end
  for level in common.objects_at(asset, root, "levels") do scan_level(level, asset, "") end
  for world in common.objects_at(asset, root, "worlds") do
    for level in common.objects_at(asset, world, "levels") do scan_level(level, asset, "") end
  end
end

-- The export writes these beside a level's data.json, which does not name them.
local COMPANIONS = { "^_composite%.png$", "^_bg%.png$", "%-int%.png$", "%.csv$" }

local function scan_simple_level(level, asset)
  for _, image in ipairs(common.table_at(asset, level, "layers")) do common.needs(asset, image) end
  for _, name in ipairs(asset:neighbors()) do
    for _, pattern in ipairs(COMPANIONS) do
      if name:lower():find(pattern) then asset:needs("./" .. name, 0) end
    end
  end
  -- Fields have lost their types. Their paths start at the project, above NAME/simplified/LEVEL.
  local function scan_fields(owner)
    for _, field in order.pairs(common.table_at(asset, owner, "customFields")) do
      for _, value in ipairs(type(field) == "table" and field or { field }) do
        if type(value) == "string" then
          common.needs_if_found(asset, common.folder_of(asset) .. "../../../" .. value)
        end
      end
    end
  end
  scan_fields(level)
  local entities = common.table_at(asset, level, "entities")
  for kind in order.pairs(entities) do
    for entity in common.objects_at(asset, entities, kind) do scan_fields(entity) end
  end
end

function ldtk.json(root, asset)
  if root.defs and (root.levels or root.worlds) then
    scan_project(root, asset)
  elseif root.identifier and root.pxWid then
    -- Its paths start at the project, and LDtk saves it one folder below that.
    scan_level(root, asset, "../")
  elseif root.uniqueIdentifer and root.layers then
    scan_simple_level(root, asset)
  else
    return false
  end
  return true
end

return ldtk
