-- Finds the files that GLSL and HLSL include. Every compiler first seeks a quoted name beside the
-- including file. glslang and dxc then try beside each file that led to it, innermost first, and
-- last the include folders. glslc goes straight to those folders, so both results ship.
local assets = require "language.asset"
local common = require "scanners.common"
local host = require "host"
local read_includes = require "scanners.includes"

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

local folder_of = common.folder_of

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

---A file that the shader leads to.
---@class Source
---@field file Asset
---@field is_ours boolean no scan of its own finds what this one does in the include folders
---@field is_candidate boolean? a SKU may pass it over, or a file on the way to it
---@field includers Source[]
---@field searches Search[] those that have passed its folder in vain
---@field has_met table<Source|Search, true> the members of both lists, and searches that ended here

---An include that does not lie beside its file.
---@class Search
---@field source Source
---@field include Include
---@field is_found boolean? beside an includer

---The walk from one shader. A file is read once, however many routes lead to it.
---@class Walk
---@field asset Asset
---@field run Run
---@field folders string[]
---@field folder_lines string the same, each with a line feed
---@field sources table<string, Source|false>
---@field steps fun()[] still to be taken; a list, since includes may nest deeper than calls can
---@field unresolved Search[]

local function folders_of(run, file)
  return run.option(file, "include") or run.all_include_folders
end

-- With other folders, a header's own scan may find other files than this shader does.
local function is_covered(walk, file)
  return walk.run.is_covered(file, shader)
    and table.concat(folders_of(walk.run, file), "\0") == table.concat(walk.folders, "\0")
end

local follow

---Tries a search in the folder of `source`, and then in those of its includers.
local function seek(walk, search, source)
  if source.has_met[search] then return end
  source.has_met[search] = true
  table.insert(walk.steps, function()
    local name, file = folder_of(source.file) .. search.include.name, search.source.file
    if file:find(name) then
      search.is_found = true
      file:needs(name, search.include.line)
      return follow(walk, search.source, file:find(name), search.source.is_candidate)
    end
    table.insert(source.searches, search)
    for _, includer in ipairs(source.includers) do seek(walk, search, includer) end
  end)
end

local function scan_include(walk, source, include)
  local file, name = source.file, include.name
  if common.is_url(name) then return source.is_ours and file:url(name, include.line) end
  local names = places(file, name, include.is_quoted, walk.folders)
  local search = { source = source, include = include }
  if include.is_quoted and common.is_relative(name) and not file:find(folder_of(file) .. name) then
    seek(walk, search, source)
  end
  local candidates = common.candidates(file, names)
  local is_candidate = source.is_candidate or #candidates > 1
  if candidates[1] then
    -- The plan counts what a candidate includes only if this scan has a reference that leads to it.
    if source.is_ours or is_candidate then file:needs(names, include.line) end
    for _, found in ipairs(candidates) do follow(walk, source, found, is_candidate) end
  elseif not include.is_doubtful then
    table.insert(walk.unresolved, search)
  end
end

---@return Source
local function add_source(walk, text, file, is_ours, is_candidate)
  local source = { file = file, is_ours = is_ours, is_candidate = is_candidate,
    includers = {}, searches = {}, has_met = {} }
  table.insert(walk.steps, function()
    for _, include in ipairs(read_includes(text, file)) do scan_include(walk, source, include) end
  end)
  return source
end

function follow(walk, includer, name, is_candidate)
  local known = walk.sources[name]
  -- A candidate has turned out to be certain. Its own includes all have references already.
  if known and known.is_candidate and not is_candidate then assets.open(name) end
  if known == nil then
    local text, file = assets.open(name, is_candidate)
    local is_ours = not is_covered(walk, file)
    walk.sources[name] = walk.run.is_scanned(file) and text:find("#", 1, true) ~= nil
      and (is_ours or not host.is_self_contained(name, walk.folder_lines))
      and add_source(walk, common.salvage(text), file, is_ours, is_candidate)
  end
  local source = walk.sources[name]
  if not source or source.has_met[includer] then return end
  source.has_met[includer] = true
  table.insert(source.includers, includer)
  for _, search in ipairs(source.searches) do seek(walk, search, includer) end
end

---A header cannot be judged alone if one of its includers has the file. The scans of its other
---includers then answer for it.
local function report_unresolved(walk, search)
  local include, file = search.include, search.source.file
  local function is_left_to_includers(header)
    return include.is_quoted and common.is_relative(include.name)
      and host.has_includer_beside(header.name, walk.folder_lines .. include.name:gsub("\\", "/"))
  end
  if not (search.source.is_ours or is_left_to_includers(file)) then return end
  local refer = is_left_to_includers(walk.asset) and file.weak or file.needs
  refer(file, include.name, include.line)
end

local COMPILED = { ["\3\2\35\7"] = true, ["\7\35\2\3"] = true, DXBC = true }

function shader.text(text, asset, run)
  -- Several of the extensions are used for binary files too, such as meshes.
  local is_binary = text:find("\0", 1, true) and not text:find("#include", 1, true)
  if COMPILED[text:sub(1, 4)] or is_binary then return true end
  local walk = { asset = asset, run = run, folders = folders_of(run, asset), sources = {},
    steps = {}, unresolved = {} }
  walk.folder_lines = table.concat(walk.folders, "\n") .. "\n"
  walk.sources[asset.name] = add_source(walk, text, asset, true)
  for index, step in ipairs(walk.steps) do
    step()
    walk.steps[index] = true
  end
  for _, search in ipairs(walk.unresolved) do
    if not search.is_found then report_unresolved(walk, search) end
  end
  return true
end

return shader
