-- glTF, and its binary container GLB.
local common = require "scanners.common"
local documents = require "language.documents"

---@type Format
local gltf = {
  name = "a glTF model",
  owns = { ".gltf", ".glb" },
  shares = { ".json" },
  starts = { "glTF\1", "glTF\2" },
}

local has_buffers = common.has_keys("asset", "version", "bufferViews")
local has_textures = common.has_keys("asset", "version", "textures", "images", "uri")
local has_outer_buffer = common.has_keys("asset", "version", "buffers", "byteLength", "uri")

function gltf.markers(text)
  return has_buffers(text) or has_textures(text) or has_outer_buffer(text)
end

local AGAIN = "export the model again"

local function needs_uri(asset, uri)
  if type(uri) ~= "string" then
    asset:fail(("a uri is a %s, not a string"):format(type(uri)), nil, AGAIN)
  end
  local start = uri:find "[^\0- ]"
  if not start or uri:sub(start, start + 4):lower() == "data:" then return end
  uri = uri:match(".*[^\0- ]", start):gsub("[\t\r\n]", "")
  if common.is_url(uri) then return asset:url(uri) end
  -- Exporters forget to escape `%` and `#`, so the other readings are tried too.
  local names = { common.decode_percent(uri), uri }
  names[3] = common.decode_percent(uri:match "^([^?#]+)[?#]" or uri)
  asset:needs(names)
end

-- `extras` is an application's own, where a uri may mean anything.
local WITHOUT_PATHS = { extras = true }

local function scan_document(root, asset)
  -- In glTF 1 these are keyed by the author's IDs, of which "extras" may be one.
  for _, key in ipairs { "buffers", "images", "shaders" } do
    local named = common.table_at(asset, root, key).extras
    if type(named) == "table" and named.uri then needs_uri(asset, named.uri) end
  end
  for value in common.walk(root, WITHOUT_PATHS) do
    for _, key in ipairs { "uri", "schemaUri" } do
      -- A table here is a thing that happens to be named "uri".
      if value[key] and type(value[key]) ~= "table" then needs_uri(asset, value[key]) end
    end
  end
  return true
end

function gltf.json(root, asset)
  local is_gltf = common.extension(asset.name):find "^%.gl"
    or type(root.asset) == "table" and root.asset.version and (root.buffers or root.images)
  return is_gltf and scan_document(root, asset)
end

-- Both versions have the length of the JSON at byte 12, and the JSON at byte 20.
local HEADER_SIZE = 20
local JSON_TYPES = { [1] = "\0\0\0\0", [2] = "JSON" }

-- In version 1, what lies in the GLB's own body still has a uri, which loaders ignore.
local function drop_inner_uris(root)
  if type(root.buffers) == "table" then
    root.buffers.binary_glTF, root.buffers.KHR_binary_glTF = nil, nil
  end
  for value in common.walk(root, WITHOUT_PATHS) do
    if type(value.extensions) == "table" and value.extensions.KHR_binary_glTF then
      value.uri = nil
    end
  end
end

-- Where gltfpack cannot open a texture, it writes an empty image and still succeeds.
local function check_images(root, asset)
  local generator = type(root.asset) == "table" and root.asset.generator
  if type(generator) ~= "string" or not generator:find "^gltfpack" then return end
  for index, image in ipairs(common.table_at(asset, root, "images")) do
    if type(image) == "table" and not (image.uri or image.bufferView) then
      asset:fail(("gltfpack could not read image %d, and left it out"):format(index - 1), nil,
        "in the source, give each texture's path from the model's folder, with '/' and exact case")
    end
  end
end

function gltf.text(_, asset, run)
  local bytes = asset.bytes
  if bytes:sub(1, 4) ~= "glTF" then return false end
  if #bytes < HEADER_SIZE then asset:fail("the GLB is cut off in its header", nil, AGAIN) end
  local version, size, json_size, kind = string.unpack("<I4I4I4c4", bytes, 5)
  if not JSON_TYPES[version] then
    asset:fail(("GLB version %d is unknown"):format(version), nil, "export the model as glTF 2")
  elseif size > #bytes or HEADER_SIZE + json_size > #bytes then
    asset:fail(("the GLB is cut off: it has %d of %d bytes"):format(#bytes,
      math.max(size, HEADER_SIZE + json_size)), nil, AGAIN)
  elseif kind ~= JSON_TYPES[version] then
    asset:fail("the GLB does not start with its JSON", nil, AGAIN)
  end
  -- Some exporters pad with zeros, where spaces belong.
  local json = bytes:sub(HEADER_SIZE + 1, HEADER_SIZE + json_size):match "^.*[^\0]" or ""
  local root, cause, line = documents.parse_json(json)
  if type(root) ~= "table" then asset:fail(cause or "the GLB's JSON is no object", line, AGAIN) end
  if version == 1 then drop_inner_uris(root) end
  if run.is_cooked(asset) then check_images(root, asset) end
  return scan_document(root, asset)
end

return gltf
