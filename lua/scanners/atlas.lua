-- Atlases of Aseprite, TexturePacker, cocos2d and libGDX. The names of frames are not files.
local common = require "scanners.common"

---@type Format
local atlas = {
  name = "an atlas",
  shares = { ".json", ".xml", ".plist", ".atlas" },
  roots = { TextureAtlas = { "" }, plist = { "<key>frames</key>", "<key>maxParticles</key>" } },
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

---@param dict Element?
---@return table<string, Element> values by their keys
local function entries(dict)
  local values = {}
  for index, element in ipairs(dict or {}) do
    if element.tag == "key" then values[element.text] = dict[index + 1] end
  end
  return values
end

local function text_of(element)
  local text = element and common.trim(element.text)
  return text ~= "" and text or nil
end

local function scan_plist(top, asset)
  local metadata = entries(top.metadata)
  local texture = metadata.textureFileName or top.textureFileName
  local frame = entries(top.frames and top.frames[2])
  if top.maxParticles and text_of(top.textureImageData) then
    -- A particle system falls back on its own copy of the image.
    common.needs_if_found(asset, text_of(texture))
  elseif text_of(texture) then
    common.needs(asset, text_of(texture), texture.line)
  elseif frame.frame or frame.textureRect or frame.offsetX then
    asset:needs("/" .. asset.name:gsub("%.[^.]*$", "") .. ".png", top.frames.line)
  end
  common.needs_if_found(asset, text_of(metadata.realTextureFileName))
  -- A file of animations lists the atlases that hold their frames.
  for _, sheet in ipairs(entries(top.properties).spritesheets or {}) do
    common.needs(asset, text_of(sheet), sheet.line)
  end
end

function atlas.xml(root, asset)
  if root.tag == "plist" then return scan_plist(entries(root[1]), asset) end
  common.needs(asset, root.attributes.imagePath, root.line)
end

local LIBGDX_FIELDS = {
  size = true, format = true, filter = true, ["repeat"] = true, pma = true,
  bounds = true, xy = true,
}

-- In libGDX's form the first page comes after any fields of the header, and every other page after
-- a blank line. Other programs use the extension too.
function atlas.text(text, asset)
  if common.extension(asset.name) ~= ".atlas" then return false end
  local pages, number, may_start, is_libgdx = {}, 0, true, false
  for line in text:gmatch "[^\n]*" do
    number, line = number + 1, common.trim(line)
    local is_header = not pages[1] and line:find(":", 1, true) and not line:find "^%a:[/\\]"
    if line == "" then
      may_start = true
    elseif may_start and not is_header then
      pages[#pages + 1], may_start = { name = line, line = number }, false
    elseif pages[1] then
      is_libgdx = is_libgdx or LIBGDX_FIELDS[line:match "^(%a+)%s*:"]
    end
  end
  for _, page in ipairs(pages) do
    if is_libgdx then
      common.needs(asset, page.name, page.line)
    else
      common.needs_if_found(asset, page.name)
    end
  end
  return true
end

return atlas
