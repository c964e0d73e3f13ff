-- Atlases of Aseprite and TexturePacker. The names of frames look like files, but are none.
local common = require "scanners.common"

---@type Format
local atlas = {
  name = "an atlas",
  shares = { ".json", ".xml", ".plist", ".atlas" },
  roots = { TextureAtlas = "", plist = "<key>frames</key>" },
}

local has_frames = common.has_keys("frames", "frame", "w", "h")
local is_easel = common.has_keys("images", "frames", "texturepacker")

function atlas.markers(text)
  return has_frames(text) and (text:find('"sourceSize"', 1, true) or text:find('"meta"', 1, true))
    or text:find '"app"%s*:%s*"https?:\\?/\\?/www%.aseprite'
    or text:find '"app"%s*:%s*"https?:\\?/\\?/www%.codeandweb'
    or is_easel(text)
end

function atlas.json(root, asset)
  if root.texturepacker and root.frames and root.images then
    for _, image in ipairs(common.table_at(asset, root, "images")) do common.needs(asset, image) end
    return true
  end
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
  if root.tag ~= "plist" then return end
  local key
  for element in root:each() do
    if key == "textureFileName" then
      common.needs(asset, common.trim(element.text), element.line)
    end
    key = element.tag == "key" and element.text
  end
end

-- In libGDX's form a page's name is followed by fields, and a blank line comes between pages.
local PAGE_FIELDS = { size = true, format = true, filter = true }

function atlas.text(text, asset)
  if common.extension(asset.name) ~= ".atlas" then return false end
  local number, may_start, page = 0, true, nil
  for line in text:gmatch "[^\n]*" do
    number, line = number + 1, common.trim(line)
    if page and PAGE_FIELDS[line:match "^(%a+)%s*:"] then common.needs(asset, page, number - 1) end
    page, may_start = may_start and line ~= "" and line, line == ""
  end
  return true
end

return atlas
