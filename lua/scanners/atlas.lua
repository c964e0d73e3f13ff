-- Atlases of Aseprite and TexturePacker. The names of frames look like files, but are none.
local common = require "scanners.common"

---@type Format
local atlas = { name = "an atlas", shares = { ".json", ".xml" }, roots = { TextureAtlas = "" } }

local has_frames = common.has_keys("frames", "frame", "w", "h")

function atlas.markers(text)
  return has_frames(text) and (text:find('"sourceSize"', 1, true) or text:find('"meta"', 1, true))
    or text:find '"app"%s*:%s*"https?:\\?/\\?/www%.aseprite'
    or text:find '"app"%s*:%s*"https?:\\?/\\?/www%.codeandweb'
end

function atlas.json(root, asset)
  local first = type(root.textures) == "table" and root.textures[1]
  local is_phaser = type(first) == "table" and first.frames
  if not (root.frames and type(root.meta) == "table" or is_phaser) then return false end
  local meta = common.table_at(asset, root, "meta")
  common.needs(asset, meta.image)
  common.needs(asset, meta.normalMap)
  for _, sibling in ipairs(common.table_at(asset, meta, "related_multi_packs")) do
    common.needs(asset, sibling)
  end
  for texture in common.objects_at(asset, root, "textures") do
    common.needs(asset, texture.image)
    common.needs(asset, texture.normalMap)
  end
  return true
end

function atlas.xml(root, asset)
  common.needs(asset, root.attributes.imagePath, root.line)
end

return atlas
