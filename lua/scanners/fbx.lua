-- FBX models, binary and text: the textures and other media that they do not hold themselves.
local common = require "scanners.common"

local MAGIC = "Kaydara FBX Binary"

---@type Format
local fbx = { name = "an FBX model", owns = { ".fbx" }, starts = { MAGIC, "; FBX " } }

---Its children are its list items.
---@class Node
---@field key string in lower case
---@field value string? its first string
---@field line integer?

local AGAIN = "export the model again"
local MEDIA = { texture = true, video = true, audio = true }
local VERSION_AT, FIRST_WIDE_VERSION = 24, 7500

local function damaged(asset, at)
  asset:fail(("the FBX is cut off or damaged at byte %d"):format(at - 1), nil, AGAIN)
end

---Reads the records from `at` up to an empty one, and goes into those that lead to media.
---@param header string the format of a record's numbers and name length
---@param limit integer the position after the list's last byte
---@return Node[]
local function read_records(asset, header, at, limit, depth)
  local bytes, nodes = asset.bytes, {}
  while depth == 1 or at < limit do
    if at + header:packsize() > limit then damaged(asset, at) end
    local last, _, size, key_size, key_at = header:unpack(bytes, at)
    if last == 0 then break end
    local values_at = key_at + key_size
    if last < 0 or last >= limit or size < 0 or size > last + 1 - values_at then
      damaged(asset, at)
    end
    local key = bytes:sub(key_at, values_at - 1):lower()
    local is_entered = depth == 1 and key == "objects" or depth == 2 and MEDIA[key]
    local node = is_entered and read_records(asset, header, values_at + size, last + 1, depth + 1)
      or {}
    if depth == 3 and size >= 5 and bytes:find("^[SR]", values_at) then
      local length, start = ("<I4"):unpack(bytes, values_at + 1)
      if length > size - 5 then damaged(asset, at) end
      node.value = bytes:sub(start, start + length - 1)
    end
    node.key, nodes[#nodes + 1], at = key, node, last + 1
  end
  return nodes
end

local function read_binary(asset)
  if #asset.bytes < VERSION_AT + 3 then damaged(asset, #asset.bytes + 1) end
  local version, at = ("<I4"):unpack(asset.bytes, VERSION_AT)
  local header = version < FIRST_WIDE_VERSION and "<I4I4I4B" or "<i8i8i8B"
  return read_records(asset, header, at, #asset.bytes + 1, 1)
end

---@return Node[]
local function read_text(text, asset)
  local open, node, line_of = { {} }, {}, common.line_counter(text)
  local at = 1
  while true do
    local start, last = text:find('[%a";{}]', at)
    if not start then break end
    local sign = text:sub(start, start)
    if sign == ";" then
      last = text:find("\n", start, true) or #text
    elseif sign == '"' then
      last = text:find('"', start + 1, true)
        or asset:fail("a string is never closed", line_of(start), AGAIN)
      node.value = node.value or text:sub(start + 1, last - 1):gsub("&quot;", '"')
    elseif sign == "{" then
      open[#open + 1] = node
    elseif sign == "}" then
      if #open == 1 then asset:fail("this } closes nothing", line_of(start), AGAIN) end
      open[#open], node = nil, {}
    else
      last = select(2, text:find("^[%w_]+", start))
      if text:find("^[ \t]*:", last + 1) then
        node = { key = text:sub(start, last):lower(), line = line_of(start) }
        table.insert(open[#open], node)
      end
    end
    at = last + 1
  end
  if #open > 1 then
    asset:fail("the FBX is cut off: a { is never closed", open[#open].line, AGAIN)
  end
  return open[1]
end

---@param object Node
---@return { names: string[], line: integer?, is_embedded: boolean? }
local function medium_of(object)
  local medium = { names = {} }
  for _, field in ipairs(object) do
    if field.value and field.value ~= "" then
      if field.key == "relativefilename" then
        table.insert(medium.names, 1, field.value)
        medium.line = field.line
      elseif field.key == "filename" then
        table.insert(medium.names, field.value)
        medium.line = medium.line or field.line
      end
      medium.is_embedded = medium.is_embedded or field.key == "content"
    end
  end
  return medium
end

local function scan_objects(objects, asset)
  -- A file is named by a texture and by a video. One of its videos may hold its bytes.
  local media, is_done = {}, {}
  for _, object in ipairs(objects) do
    local medium = MEDIA[object.key] and medium_of(object)
    if medium and medium.names[1] then
      media[#media + 1] = medium
      if medium.is_embedded then is_done[medium.names[1]] = true end
    end
  end
  for _, medium in ipairs(media) do
    if not is_done[medium.names[1]] then common.needs_texture(asset, medium.names, medium.line) end
    is_done[medium.names[1]] = true
  end
end

function fbx.text(text, asset)
  local is_binary = asset.bytes:sub(1, #MAGIC) == MAGIC
  if not (is_binary or text:find("FBXHeaderExtension", 1, true) or text:find "%f[%w]Objects:") then
    return false
  end
  local has_objects = false
  for _, node in ipairs(is_binary and read_binary(asset) or read_text(text, asset)) do
    if node.key == "objects" then
      has_objects = true
      scan_objects(node, asset)
    end
  end
  return has_objects
    or asset:fail("the FBX has no Objects, so it is cut off or older than version 6", nil, AGAIN)
end

return fbx
