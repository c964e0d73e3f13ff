-- What the stock scanners share.
local assets = require "language.asset"
local order = require "sandbox.order"

local common = {}

---@param name string
---@return string extension in lower case, with its dot; or ""
function common.extension(name)
  return (name:match "%.[^./]*$" or ""):lower()
end

---Whether it starts with a scheme. One letter is a drive, and `file:` is a path after all.
---@param written string
---@return boolean
function common.is_url(written)
  return written:find "^%a[%w+.-]+://" ~= nil and written:sub(1, 5):lower() ~= "file:"
end

---@param text string
---@return string
function common.trim(text)
  local start = text:find "%S"
  return start and text:match(".*%S", start) or ""
end

---Whether it starts neither at a root, nor with a drive or a scheme.
---@param written string
---@return boolean
function common.is_relative(written)
  return not (written:find "^[/\\]" or written:find "^%a[%w+.-]*:")
end

---Refers to a file, unless `written` is unset, or holds the contents itself.
---@param asset Asset
---@param written any
---@param line integer?
function common.needs(asset, written, line)
  if not written or written == "" then return end
  if type(written) ~= "string" then
    asset:fail(("a %s stands where a file's name belongs"):format(type(written)), line,
      "export the file again")
  end
  if written:find "^[dD][aA][tT][aA]:" then return end
  if common.is_url(written) then return asset:url(written, line) end
  asset:needs(written, line)
end

---Refers to the asset that `written` names, if there is one. For text that may be no path at all.
---@param asset Asset
---@param written any
function common.needs_if_found(asset, written)
  if type(written) == "string" and written:find "^%C+$" and asset:find(written) then
    asset:needs(written)
  end
end

---@param asset Asset
---@return string folder from the top of the asset folder, with a slash at each end
function common.folder_of(asset)
  return "/" .. (asset.name:match "^.*/" or "")
end

---@param uri string
---@return string
function common.decode_percent(uri)
  return (uri:gsub("%%(%x%x)", function(digits)
    return digits ~= "00" and string.char(tonumber(digits, 16))
  end))
end

---Modelling tools save paths from the artist's machine, so loaders also try a texture's path, and
---then its file name, from the model's folder.
---@param asset Asset
---@param paths string[] the likeliest first
---@param line integer?
function common.needs_texture(asset, paths, line)
  if common.is_url(paths[1]) then return asset:url(paths[1], line) end
  local names, is_listed = {}, {}
  local function add(name)
    if not is_listed[name] then names[#names + 1], is_listed[name] = name, true end
  end
  for _, path in ipairs(paths) do add(path) end
  for _, pattern in ipairs { "^[/\\](%.%.?[/\\].*)", "^.*[/\\](.+)" } do
    for _, path in ipairs(paths) do
      local ending = path:match(pattern)
      if ending then add(common.folder_of(asset) .. ending) end
    end
  end
  asset:needs(names, line)
end

---The value of a JSON field that must be an array or object if it is there.
---@param asset Asset
---@param owner any
---@param key string
---@return table
function common.table_at(asset, owner, key)
  local value = type(owner) == "table" and owner[key] or {}
  if type(value) == "table" then return value end
  return asset:fail(("'%s' is a %s, where a list or object belongs"):format(key, type(value)), nil,
    "export the file again")
end

---Goes through the objects of a JSON array.
---@param asset Asset
---@param owner any
---@param key string
---@return fun(): table?
function common.objects_at(asset, owner, key)
  local list, index = common.table_at(asset, owner, key), 0
  return function()
    repeat index = index + 1 until list[index] == nil or type(list[index]) == "table"
    return list[index]
  end
end

---Goes through `root` and every object and array inside it, each with the key that it, or the array
---around it, is under.
---@param root table
---@param skipped table<string, true>? keys not to go into
---@return fun(): table?, string?
function common.walk(root, skipped)
  local waiting, keys = { root }, { "" }
  return function()
    local value, key = table.remove(waiting), table.remove(keys)
    if not value then return nil end
    local names = value[1] == nil and order.keys(value)
    for index = #(names or value), 1, -1 do
      local name = names and names[index]
      local inner = value[name or index]
      if type(inner) == "table" and not (skipped and skipped[name]) then
        waiting[#waiting + 1], keys[#keys + 1] = inner, name or key
      end
    end
    return value, key
  end
end

---A test that JSON text has all of these keys.
---@param ... string
---@return fun(text: string): boolean
function common.has_keys(...)
  local keys = { ... }
  return function(text)
    for _, key in ipairs(keys) do
      if not text:find('"' .. key .. '"', 1, true) then return false end
    end
    return true
  end
end

---Turns positions in `text`, asked for in rising order, into line numbers.
---@param text string
---@return fun(position: integer): integer
function common.line_counter(text)
  local line, ending = 1, text:find("\n", 1, true)
  return function(position)
    while ending and ending < position do
      line, ending = line + 1, text:find("\n", ending + 1, true)
    end
    return line
  end
end

-- What a web page or a joining of files leaves behind, and an editor does not show.
local UNSEEN = { "\u{a0}", "\u{feff}", "\u{200b}", "\u{202f}", "\u{3000}" }
local IS_BLANK = { [" "] = true, ["\t"] = true }
for _, blank in ipairs(UNSEEN) do IS_BLANK[blank] = true end

---The position of the first character from `at` on that is no blank of any kind.
---@param text string
---@param at integer
---@return integer
function common.after_blanks(text, at)
  while true do
    local character = text:match("^.[\128-\191]?[\128-\191]?", at)
    if not IS_BLANK[character] then return at end
    at = at + #character
  end
end

local function with_plain_indents(text)
  for _, blank in ipairs(UNSEEN) do
    if text:find(blank, 1, true) then
      return (("\n" .. text):gsub("\n([ \t]*[\194-\239][^\n]*)", function(line)
        return "\n" .. line:sub(common.after_blanks(line, 1))
      end):sub(2))
    end
  end
  return text
end

---What can be read of a text file that does not pass for one, because it has a stray control
---character. Its references must not go unnoticed, nor must those on a line that starts with an
---unseen character.
---@param text string as a scanner is given it
---@return string
function common.salvage(text)
  text = text:sub(text:match "^\239\187\191()" or 1)
  return with_plain_indents(text:find("\r", 1, true) and text:gsub("\r\n?", "\n") or text)
end

---The assets that a reference may mean. A SKU takes the first that it allows.
---@param asset Asset
---@param names string|string[]
---@return string[]
function common.candidates(asset, names)
  local list, is_listed = {}, {}
  for _, written in ipairs(type(names) == "table" and names or { names }) do
    local name = asset:find(written)
    if name and not is_listed[name] then list[#list + 1], is_listed[name] = name, true end
  end
  return list
end

---Scans a file, and those that it includes but that nothing else would scan.
---@param text string
---@param asset Asset
---@param scan fun(text: string, file: Asset, include: fun(names: string|string[]))
---@param is_covered fun(file: Asset): boolean
function common.scan_through(text, asset, scan, is_covered)
  local seen, waiting = { [asset.name] = true }, { { text, asset } }
  for index, entry in ipairs(waiting) do
    local file = entry[2]
    waiting[index] = true
    scan(entry[1], file, function(names)
      local candidates = common.candidates(file, names)
      local is_candidate = entry[3] or #candidates > 1
      for _, name in ipairs(candidates) do
        if not seen[name] then
          seen[name] = true
          local inner_text, inner = assets.open(name, is_candidate)
          if not is_covered(inner) then
            waiting[#waiting + 1] = { common.salvage(inner_text), inner, is_candidate }
          end
        end
      end
    end)
  end
end

return common
