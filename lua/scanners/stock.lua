-- Tells which format a file is in, and runs the stock scanner for it.
local assets = require "language.asset"
local common = require "scanners.common"
local documents = require "language.documents"

---A stock scanner. A file is offered to it by its extension or by how it starts.
---@class Format
---@field name string with its article, for messages
---@field owns string[]? extensions that nothing else uses: such a file must be in the format
---@field shares string[]? extensions of files that may be in it
---@field favours string[]? of those, the ones that only a file of another syntax takes from it
---@field starts string[]? first bytes that mark a file of any extension
---@field markers (fun(text: string): any)? whether JSON, well formed or not, is clearly in it
---@field json (fun(root: table, asset: Asset): boolean?)? true if the document was in the format
---@field roots table<string, string[]>? XML root tags, with patterns of which the text holds one
---@field xml fun(root: Element, asset: Asset)?
---@field text (fun(text: string, asset: Asset, run: Run): boolean?)? for all other contents

---One scan, with the files that it goes into.
---@class Run
---@field option fun(asset: Asset, field: string): string[]? as the last import to give it does
---@field all_include_folders string[] of every import
---@field is_scanned fun(asset: Asset): boolean it does not opt out
---@field is_cooked fun(asset: Asset): boolean it is a cooker's output
---@field is_covered fun(asset: Asset, format: Format): boolean it is scanned itself, or opts out

local FORMATS = {} ---@type Format[]
for _, name in ipairs {
  "tiled", "ldtk", "atlas", "bmfont", "gltf", "obj", "fbx", "collada", "shader", "script",
} do
  FORMATS[#FORMATS + 1] = require("scanners." .. name)
end

local owners = {} ---@type table<string, Format>
local favoured = {} ---@type table<string, Format>
local offered = {} ---@type table<string, table<Format, true>>
local extensions, starts = {}, {}
for _, format in ipairs(FORMATS) do
  for _, extension in ipairs(format.owns or {}) do owners[extension] = format end
  for _, extension in ipairs(format.favours or {}) do favoured[extension] = format end
  for _, list in ipairs { format.owns or {}, format.shares or {} } do
    for _, extension in ipairs(list) do
      if not offered[extension] then
        offered[extension], extensions[#extensions + 1] = {}, extension
      end
      offered[extension][format] = true
    end
  end
  table.move(format.starts or {}, 1, #(format.starts or {}), #starts + 1, starts)
end

---@return Format[]
local function candidates(asset, text)
  local by_extension, list = offered[common.extension(asset.name)] or {}, {}
  for _, format in ipairs(FORMATS) do
    local is_offered = by_extension[format]
    for _, start in ipairs(format.starts or {}) do
      is_offered = is_offered or text:sub(1, #start) == start
    end
    if is_offered then list[#list + 1] = format end
  end
  return list
end

---The tag of the first element, found without parsing, since the file may be malformed.
---@return string?
local function root_tag(text)
  local at = text:find "%S"
  while at and text:sub(at, at) == "<" do
    local tag = text:match("^<([%a_][%w_.:-]*)", at)
    if tag then return tag end
    local _, last = text:find(text:sub(at, at + 3) == "<!--" and "-->" or ">", at, true)
    at = last and text:find("<", last, true)
  end
  return nil
end

local function is_expected(format, asset)
  local extension = common.extension(asset.name)
  return owners[extension] == format or favoured[extension] == format
end

local function has_sign(text, signs)
  for _, sign in ipairs(signs) do
    if text:find(sign) then return true end
  end
  return false
end

local function scan_xml(text, asset, formats, owner)
  local tag = root_tag(text)
  -- Collada has a namespace, to which a writer may give any prefix.
  if tag and tag:find ":COLLADA$" then tag = "COLLADA" end
  for _, format in ipairs(formats) do
    local signs = format.roots and format.roots[tag]
    if signs and (is_expected(format, asset) or has_sign(text, signs)) then
      format.xml(asset:xml(), asset)
      return true
    end
  end
  -- Well-formed XML of another kind is somebody else's use of the extension.
  return owner and owner.roots and asset:xml() ~= nil
end

---Fails where junk before the root has hidden a format's document, and so made it malformed.
local function refuse_buried(text, asset, formats)
  local extension = common.extension(asset.name)
  for _, format in ipairs(formats) do
    local expected = is_expected(format, asset)
    for tag, signs in next, (expected or extension == ".xml") and format.roots or {} do
      -- TypeScript's .tsx may hold such tags too, but not as the outermost.
      local is_outermost = text:find("\n</" .. tag .. ">", 1, true)
        or text:find("</" .. tag .. ">%s*$")
      if is_outermost and has_sign(text, signs) then return asset:xml() end
    end
    if format.json and (expected or extension == ".json") and format.markers(text) then
      return asset:json()
    end
  end
end

local function scan_json(text, asset, formats)
  local root
  for _, format in ipairs(formats) do
    if format.json and (is_expected(format, asset) or format.markers(text)) then
      root = root or asset:json()
      if format.json(root, asset) then return true end
    end
  end
  -- Keys may be written with escapes, which hide them from the markers.
  root = not root and text:find('\\u00[67]') and documents.parse_json(text)
  for _, format in ipairs(root and formats or {}) do
    if format.json and format.json(root, asset) then return true end
  end
  return false
end

local function scan(text, asset, run)
  text = common.salvage(text)
  local formats, extension = candidates(asset, text), common.extension(asset.name)
  local opening = text:match "%S"
  local owner = owners[extension] or not opening and favoured[extension]
  -- A comment or a merge conflict makes JSON malformed, but no less a map or a model.
  local is_json = opening == "{" or text:find "^<<<<<<< [^\n]*\n%s*{"
    or opening == "/" and (extension == ".json" or text:find "^%s*/[/*]" and favoured[extension]
      and text:find "\n[ \t]*{")
  if opening == "<" and scan_xml(text, asset, formats, owner) then return end
  if is_json and scan_json(text, asset, formats) then return end
  for _, format in ipairs(formats) do
    if format.text and format.text(text, asset, run) then return end
  end
  if owner then
    asset:fail(("%s, where its extension promises %s"):format(
      opening and "the file holds something else" or "the file is empty", owner.name), 1,
      "export it again; or, if it is something else, import it with scan = false")
  end
  if not is_json then refuse_buried(text, asset, formats) end
end

---@param rules Rule[]
---@return Run
local function new_run(rules)
  local run = { all_include_folders = {} }
  local seen = {}
  for _, rule in ipairs(rules) do
    for _, folder in ipairs(rule.include or {}) do
      if not seen[folder] then table.insert(run.all_include_folders, folder) end
      seen[folder] = true
    end
  end
  function run.option(asset, field)
    local value
    for _, index in ipairs(assets.input(asset).rules) do
      -- The rules after Lua's own are records, which have no such options.
      value = rules[index] and rules[index][field] or value
    end
    return value
  end
  function run.is_scanned(asset)
    return assets.input(asset).is_scanned
  end
  function run.is_cooked(asset)
    return assets.input(asset).is_cooked
  end
  function run.is_covered(asset, format)
    local by_extension = offered[common.extension(asset.name)] or {}
    return by_extension[format] or not run.is_scanned(asset)
  end
  return run
end

local stock = {}

---What marks the files that are worth giving to the scanner.
---@return string[] extensions, string[] starts
function stock.signs()
  return extensions, starts
end

local run ---@type Run?

---@param rules Rule[]
---@return fun(text: string, asset: Asset)
function stock.scanner(rules)
  run = run or new_run(rules)
  return function(text, asset) scan(text, asset, run) end
end

return stock
