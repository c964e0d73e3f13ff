-- Collada 1.4 and 1.5: images, and what a document takes from other documents.
local common = require "scanners.common"

---@type Format
local collada = {
  name = "a Collada model", owns = { ".dae" }, shares = { ".xml" }, roots = { COLLADA = { "" } },
}

---Exporters write `file://` before relative paths too, and forget to escape `%`.
---@return string[]
local function readings(uri)
  local path = uri:gsub("^[fF][iI][lL][eE]://", ""):gsub("^/(%a:)", "%1")
  return { common.decode_percent(path), path }
end

local function needs_image(asset, uri, line)
  uri = common.trim(uri or "")
  if uri == "" or uri:find "^[dD][aA][tT][aA]:" then return end
  common.needs_texture(asset, readings(uri), line)
end

---@return string tag without the prefix of its namespace
local function tag_of(element) return element.tag:match "[^:]*$" end

-- An `init_from` elsewhere holds the ID of an image.
local function scan_image(image, asset)
  needs_image(asset, image.attributes.source, image.line)
  for element in image:each() do
    if tag_of(element) == "init_from" or tag_of(element) == "ref" then
      needs_image(asset, element.text, element.line)
    end
  end
end

-- Some exporters leave the `#` off an ID, so a document is known by its extension.
local function scan_link(element, uri, asset)
  local document, mark = common.trim(uri):match "^([^#]*)(#?)"
  local extension = common.extension(document)
  local is_file = extension == ".dae" or mark ~= "" and extension:find "^%.%a%w*$"
    or tag_of(element) == "include" and document ~= ""
  if not is_file then return end
  if common.is_url(document) then return asset:url(document, element.line) end
  asset:needs(readings(document), element.line)
end

local LINKS = { "url", "source", "target", "proxy" }

function collada.xml(root, asset)
  for element in root:each() do
    local tag = tag_of(element)
    if tag == "image" then
      scan_image(element, asset)
    elseif tag == "skeleton" then
      scan_link(element, element.text, asset)
    elseif tag ~= "channel" then
      for _, name in ipairs(LINKS) do
        if element.attributes[name] then scan_link(element, element.attributes[name], asset) end
      end
    end
  end
end

return collada
