-- The #include of GLSL and HLSL. A game may set defines when it runs, so both branches of a
-- condition are followed, unless it is `0`, `1` or about __cplusplus.
local common = require "scanners.common"

---@type Format
local shader = {
  name = "a shader",
  shares = {
    ".glsl", ".glsli", ".vert", ".frag", ".geom", ".comp", ".tesc", ".tese", ".mesh", ".task",
    ".rgen", ".rint", ".rahit", ".rchit", ".rmiss", ".rcall", ".vs", ".fs", ".gs", ".ps", ".vsh",
    ".fsh", ".gsh", ".psh", ".hlsl", ".hlsli", ".fx", ".fxh", ".cginc", ".compute", ".shader",
    ".glslv", ".glslf", ".vshader", ".fshader", ".vertex", ".fragment", ".vp", ".fp", ".cg",
  },
  starts = { "#version " },
}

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

local function folder_of(asset)
  return "/" .. (asset.name:match "^.*/" or "")
end

---Where an include is sought.
---@return string[]
local function places(asset, name, is_quoted, folders)
  if not (folders[1] and common.is_relative(name)) then return { name } end
  local beside = folder_of(asset) .. name
  local names = { is_quoted and beside or nil }
  for _, folder in ipairs(folders) do names[#names + 1] = "/" .. folder .. name end
  -- The bare name is also sought at the top of the asset folder, which must not hide the file that
  -- a compiler takes.
  return asset:find(names) and names or { name }
end

---Calls `found` for each #include that can be compiled.
---@param found fun(name: string, is_quoted: boolean, line: integer)
local function each_include(text, asset, found)
  text = join_lines(text)
  if not text:find("include", 1, true) then return end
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
      found(quoted or angled, quoted ~= nil, line)
    end
  end
end

---HLSL seeks a quoted name beside the files that led to the includer, before the include folders.
---@param outer string[] the folders of those files
---@return string[] names each of which exists
local function beside_includers(file, name, outer)
  local names = {}
  if not common.is_relative(name) or file:find(folder_of(file) .. name) then return names end
  for _, folder in ipairs(outer) do
    names[#names + 1] = file:find(folder .. name) and folder .. name or nil
  end
  return names
end

local HLSL = { [".hlsl"] = true, [".fx"] = true, [".compute"] = true, [".shader"] = true }
local COMPILED = { ["\3\2\35\7"] = true, ["\7\35\2\3"] = true, DXBC = true }

function shader.text(text, asset, run)
  -- Several of the extensions are used for binary files too, such as meshes.
  local is_binary = text:find("\0", 1, true) and not text:find("#include", 1, true)
  if COMPILED[text:sub(1, 4)] or is_binary then return true end
  local function folders_of(file) return run.option(file, "include") or run.all_include_folders end
  local folders = folders_of(asset)
  local function is_covered(file)
    -- With other folders, a header's own scan may find other files than this shader does.
    local is_alike = table.concat(folders_of(file), "\0") == table.concat(folders, "\0")
    return is_alike and run.is_covered(file, shader)
  end
  local is_hlsl, outer, is_outer = HLSL[common.extension(asset.name)], {}, {}
  -- A shader's own scan offers its folder to all below it. So this scan can end at one that lies
  -- beside `asset`, unless it has passed through a folder that no other scan offers there.
  local can_hand_over = true
  local function scan(file_text, file, include)
    local is_ours = file.name == asset.name or not is_covered(file)
    local has_own_scan = not is_ours and HLSL[common.extension(file.name)]
    if folder_of(file) ~= folder_of(asset) then
      can_hand_over = can_hand_over and has_own_scan
    elseif has_own_scan and can_hand_over then
      return
    end
    each_include(file_text, file, function(name, is_quoted, line)
      if common.is_url(name) then return is_ours and file:url(name, line) end
      local nearer = is_hlsl and is_quoted and beside_includers(file, name, outer) or {}
      for _, found in ipairs(nearer) do
        file:needs(found, line)
        include(found)
        can_hand_over = can_hand_over and folder_of(file) == folder_of(asset) and #outer <= 1
      end
      local names = places(file, name, is_quoted, folders)
      if is_ours and (not nearer[1] or file:find(names)) then file:needs(names, line) end
      include(names)
    end)
    if not is_outer[folder_of(file)] then
      is_outer[folder_of(file)], outer[#outer + 1] = true, folder_of(file)
    end
  end
  common.scan_through(text, asset, scan,
    function(file) return not run.is_scanned(file) or not is_hlsl and is_covered(file) end)
  return true
end

return shader
