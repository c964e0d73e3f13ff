-- Reads the #include lines of GLSL and HLSL. A game may set defines when it runs, so both branches
-- of a condition are followed, unless it is `0`, `1` or about __cplusplus.
local common = require "scanners.common"

---Joins continued lines, and puts the line breaks back after the joined line.
local function join_lines(text)
  if not text:find("\\\n", 1, true) then return text end
  local owed = 0
  return ((text .. "\n"):gsub("(\\?)\n", function(backslash)
    local breaks = backslash == "" and ("\n"):rep(owed + 1) or ""
    owed = backslash == "" and 0 or owed + 1
    return breaks
  end))
end

---Turns each comment into a space. Lines keep their numbers, but for what follows a comment of
---several lines on its last.
local function without_comments(text, asset)
  local parts, at, owed = {}, 1, 0
  while true do
    local start = text:find(owed > 0 and '["/\n]' or '["/]', at)
    if not start then return table.concat(parts) .. text:sub(at) end
    parts[#parts + 1] = text:sub(at, start - 1)
    local pair = text:sub(start, start + 1)
    if pair == "//" then
      at = text:find("\n", start, true) or #text + 1
    elseif pair == "/*" then
      local _, last = text:find("*/", start + 2, true)
      if not last then
        asset:fail("a comment is never closed", common.line_counter(text)(start), "end it with */")
      end
      owed = owed + select(2, text:sub(start, last):gsub("\n", ""))
      parts[#parts + 1], at = " ", last + 1
    elseif pair:find "^\n" then
      parts[#parts + 1], at, owed = ("\n"):rep(owed + 1), start + 1, 0
    else
      parts[#parts + 1] = text:match('^"[^"\n]*"?', start) or "/"
      at = start + #parts[#parts]
    end
  end
end

local CONSTANTS = {
  ["0"] = false, ["1"] = true, ["__cplusplus"] = false, ["defined__cplusplus"] = false,
  ["!defined__cplusplus"] = true,
}

---@return boolean? truth nil where only the game can tell
local function truth_of(directive, rest)
  local sense = directive:match "n?def$"
  local condition = (sense == "ndef" and "!defined" or sense and "defined" or "") .. rest
  return CONSTANTS[condition:gsub("[%s()]", "")]
end

---Keeps track of the conditions. Returns whether what follows the directive can be compiled.
---@param open { is_settled: boolean?, is_live: boolean }[] the outermost stands for the file
local function step(open, directive, rest)
  if directive == "if" or directive == "ifdef" or directive == "ifndef" then
    open[#open + 1] = { is_settled = not open[#open].is_live }
  elseif #open == 1 or not (directive:find "^el" or directive == "endif") then
    return open[#open].is_live
  end
  local branch = open[#open]
  if directive == "endif" then
    open[#open] = nil
  else
    local truth = directive == "else" or truth_of(directive, rest)
    branch.is_live = not branch.is_settled and truth ~= false
    branch.is_settled = branch.is_settled or truth
  end
  return open[#open].is_live
end

---@class Include
---@field name string
---@field is_quoted boolean
---@field line integer
---@field is_doubtful boolean? only some versions of the language see it

---@return Include[] list those that can be compiled
local function read(text, asset)
  local list = {}
  text = join_lines(text)
  if not text:find("include", 1, true) then return list end
  text = "\n" .. without_comments(text, asset)
  local line_of, open = common.line_counter(text), { { is_live = true } }
  for at, directive, rest in text:gmatch "\n[ \t\f\v]*()#[ \t]*(%a+)([^\n]*)" do
    if step(open, directive, rest) and directive == "include" then
      local line = line_of(at) - 1
      rest = rest:gsub("^_with_pragmas", "") -- Unity's
      local quoted, angled = rest:match '^%s*"([^"]+)"', rest:match "^%s*<([^>]+)>"
      if not (quoted or angled) then
        asset:fail("this #include has no file name that can be read without compiling", line,
          "write the name in quotes; or import the shader with scan = false and list its `needs`")
      end
      list[#list + 1] = { name = quoted or angled, is_quoted = quoted ~= nil, line = line }
    end
  end
  return list
end

local HLSL = {
  [".hlsl"] = true, [".hlsli"] = true, [".fx"] = true, [".fxh"] = true, [".cginc"] = true,
}

---A backslash continues a // comment in HLSL, and from GLSL 4.20 and ES 3.00 on.
---@return boolean? continues nil if the file does not tell
local function continues_comments(text, asset)
  if HLSL[common.extension(asset.name)] then return true end
  local version, profile = ("\n" .. text):match "\n[ \t]*#[ \t]*version[ \t]+(%d+)[ \t]*(%a*)"
  if not version then return nil end
  if tonumber(version) >= 420 or profile == "es" then return true end
  if text:find("GL_ARB_shading_language_420pack", 1, true) then return nil end
  return false
end

local function with_comments_ended(text)
  return (text:gsub("//[^\n]*", function(comment)
    return comment:sub(-1) == "\\" and comment .. " "
  end))
end

---@param text string
---@param asset Asset
---@return Include[]
return function(text, asset)
  local continues = not text:find("\\\n", 1, true) or continues_comments(text, asset)
  local list = read(continues == false and with_comments_ended(text) or text, asset)
  if continues ~= nil then return list end
  local is_listed = {}
  for _, include in ipairs(list) do is_listed[include.line] = true end
  for _, include in ipairs(read(with_comments_ended(text), asset)) do
    if not is_listed[include.line] then list[#list + 1], include.is_doubtful = include, true end
  end
  return list
end
