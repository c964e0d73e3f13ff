-- The `require`, `dofile` and `loadfile` of a game's Lua scripts, where the name is a literal.
local common = require "scanners.common"
local each_call = require "scanners.calls"

---@type Format
local script = { name = "a Lua script", shares = { ".lua", ".luau" } }

local BUILT_IN = {}
for name in ("_G bit bit32 coroutine debug ffi io jit math os package string table utf8 \z
              jit.opt jit.profile jit.util table.new table.clear string.buffer"):gmatch "%S+" do
  BUILT_IN[name] = true
end

local LUAU_ENDINGS = { ".luau", ".lua", "/init.luau", "/init.lua" }

---Luau starts "./name" beside the script's module, and "@self/name" inside it. The module of an
---init file is its folder.
---@return string[]? names nil for a name that starts at neither
local function luau_names(module, asset)
  local own = "/" .. asset.name:gsub("%.[^./]*$", ""):gsub("%f[^/\0]init$", ".")
  local inner = module:match "^@self/(.*)"
  local stems
  if inner then
    stems = { own .. "/" .. inner }
  elseif module:find "^%.%.?/" then
    stems = { own .. "/../" .. module }
    -- Older versions treat an init file like any other.
    if own:find "/%.$" then stems[2] = own .. "/" .. module end
  else
    return nil
  end
  local names = {}
  for _, stem in ipairs(stems) do
    for _, ending in ipairs(LUAU_ENDINGS) do names[#names + 1] = stem .. ending end
  end
  return names
end

local function path_names(module, path)
  local names = {}
  for index, template in ipairs(path) do
    names[index] = "/" .. template:gsub("%?", function() return (module:gsub("%.", "/")) end)
  end
  return names
end

---@return string[][] lists each of which leads to one file
local function module_names(module, path, asset)
  local on_path, near = path_names(module, path), luau_names(module, asset)
  if not near then return { on_path } end
  local is_near, is_on_path = asset:find(near), asset:find(on_path)
  if common.extension(asset.name) == ".luau" then
    return { is_on_path and not is_near and on_path or near }
  end
  -- Either language may run a .lua file.
  return is_near and { near, is_on_path and on_path } or { on_path }
end

-- A game brings its own `utf8` or `bit` where its version of Lua has none.
local function is_built_in(module, path, asset)
  return BUILT_IN[module] and not asset:find(path_names(module, path))
end

local LOADERS = { require = true, dofile = true, loadfile = true }

local function scan(text, asset, path, include)
  if text:find "^\27L[uJ]" then
    asset:fail("compiled Lua cannot be searched for what it requires", nil,
      "keep the source; or import it with scan = false and list its `needs`")
  end
  each_call(text, asset, LOADERS, function(loader, name, is_optional, line)
    if common.is_url(name) then return asset:url(name, line) end
    if loader == "require" and is_built_in(name, path, asset) then return end
    for _, names in ipairs(loader == "require" and module_names(name, path, asset)
      or { common.is_relative(name) and { "/" .. name, name } or { name } }) do
      -- A script that may do without the file still uses it if it is there.
      local method = is_optional and not asset:find(names) and asset.weak or asset.needs
      method(asset, names, line)
      include(names)
    end
  end)
end

function script.text(text, asset, run)
  local path = run.option(asset, "lua_path")
  if not (path and path[1]) then return true end
  common.scan_through(text, asset,
    function(file_text, file, include) scan(file_text, file, path, include) end,
    function(file) return run.option(file, "lua_path") and run.is_covered(file, script) end)
  return true
end

return script
