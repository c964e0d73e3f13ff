-- Wavefront OBJ models and their MTL materials.
local common = require "scanners.common"

---@type Format
local obj = { name = "an OBJ model", shares = { ".obj", ".mtl" } }

local trim = common.trim

---Goes through the statements that start with a letter, with continued lines joined.
---@param text string
---@param first string a pattern for the start of the keywords that matter
---@return fun(): string?, string?, integer? keyword in lower case, the rest, the line
local function statements(text, first)
  text = "\n" .. text
  local line_of, at = common.line_counter(text), 1
  local pattern = "\n[ \t]*()(" .. first .. "[%w_]*)[ \t\194-\239]"
  return function()
    local _, last, start, keyword = text:find(pattern, at)
    if not last then return nil end
    local parts = {}
    last = common.after_blanks(text, last) - 1
    repeat
      local part, after = text:match("^([^\n]*)()", last + 1)
      local continued = trim(part):match "^(.*)\\$"
      parts[#parts + 1], last = continued or part, after
    until not continued or last >= #text
    at = last
    return keyword:lower(), trim(table.concat(parts, " ")), line_of(start) - 1
  end
end

---What a name may be, given that tools differ on quotes and comments. The likeliest comes first.
---@return string[]
local function readings(rest)
  local bare = trim(rest:match "^(.-)%s#" or rest)
  local names = { bare:match '^"(.+)"$' or bare }
  if names[1] ~= rest then names[2] = rest end
  return names
end

-- Blender writes "." for an image that has no file.
local function needs(asset, names, line)
  if names[1] == "" or names[1] == "." then return end
  if names[1]:find "^#" and not asset:find(names) then return end
  if common.is_url(names[1]) then return asset:url(names[1], line) end
  asset:needs(names, line)
end

-- How many arguments each takes. Those with 3 take one to three numbers.
local OPTIONS = {
  blendu = 1, blendv = 1, cc = 1, clamp = 1, bm = 1, boost = 1, texres = 1, imfchan = 1, type = 1,
  colorspace = 1, mm = 2, o = 3, s = 3, t = 3,
}

local function without_options(rest)
  local at = 1
  while true do
    local option, after = rest:match("^%-(%a+)%s+()", at)
    local count = OPTIONS[option and option:lower()]
    if not count then return rest:sub(at) end
    at = after
    for index = 1, count do
      local word, following = rest:match("^(%S+)%s*()", at)
      if not word or index > 1 and not tonumber(word) then break end
      at = following
    end
  end
end

local TEXTURES = { bump = true, decal = true, disp = true, refl = true, norm = true }
local COLOURS = { ka = true, kd = true, ks = true, ke = true, tf = true }

local function scan_materials(text, asset)
  for keyword, rest, line in statements(text, "%a") do
    if TEXTURES[keyword] or keyword:find "^map_" and keyword ~= "map_aat" then
      local names = readings(without_options(rest))
      -- Some exporters put the options last.
      local before, option = names[1]:match "^(.-%S)%s+%-(%a+)%s"
      if OPTIONS[option] then table.insert(names, 1, before) end
      needs(asset, names, line)
    elseif COLOURS[keyword] and rest:find "^spectral%s" then
      local name = readings(trim(rest:sub(#"spectral " + 1)))[1]
      needs(asset, { name:match "^(.*%S)%s+[%d.+-]+$" or name, name }, line)
    end
  end
end

---The libraries of one `mtllib`, where a space may be part of a name or lie between two.
---@return string[][]
local function libraries(asset, rest)
  local whole = readings(rest)
  if not whole[1]:find "%s" or asset:find(whole) then return { whole } end
  local list, words = {}, {}
  for word in trim(rest:match "^(.-)%s#" or rest):gmatch "%S+" do
    words[#words + 1] = word
    if word:lower():find '%.mtl"?$' or #words == 1 and asset:find(word) then
      list[#list + 1], words = readings(table.concat(words, " ")), {}
    end
  end
  list[#list + 1] = words[1] and { table.concat(words, " ") }
  return list
end

local function scan_model(text, asset, include, include_model)
  for keyword, rest, line in statements(text, "[mMcCsStT][tTaAhHrR]") do
    if keyword == "mtllib" then
      for _, names in ipairs(libraries(asset, rest)) do
        needs(asset, names, line)
        if names[1] ~= "" and common.extension(names[1]) ~= ".mtl" then include(names) end
      end
    elseif keyword == "maplib" then
      for _, names in ipairs(libraries(asset, rest)) do needs(asset, names, line) end
    elseif keyword == "shadow_obj" or keyword == "trace_obj" then
      needs(asset, readings(rest), line)
      include_model(readings(rest))
    elseif keyword == "call" then
      needs(asset, { rest:match "^%S*", rest }, line)
      include_model { rest:match "^%S*", rest }
    end
  end
end

function obj.text(text, asset, run)
  local is_model = {}
  common.scan_through(text, asset, function(file_text, file, include)
    if not is_model[file.name] and common.extension(file.name) ~= ".obj" then
      return scan_materials(file_text, file)
    end
    scan_model(file_text, file, include, function(names)
      if names[1] == "" then return end
      for _, name in ipairs(common.candidates(file, names)) do is_model[name] = true end
      include(names)
    end)
  end, function(file) return run.is_covered(file, obj) end)
  return true
end

return obj
