-- The `require`, `dofile` and `loadfile` of a game's Lua scripts, where the name is a literal. It
-- reads tokens rather than running anything, so any version of Lua will do.
local common = require "scanners.common"

---@type Format
local script = { name = "a Lua script", shares = { ".lua", ".luau" } }

local BUILT_IN = {}
for name in ("_G bit bit32 coroutine debug ffi io jit math os package string table utf8 \z
              jit.opt jit.profile jit.util table.new table.clear string.buffer"):gmatch "%S+" do
  BUILT_IN[name] = true
end

---@class Token
---@field kind "name"|"string"|"sign"
---@field text string as written
---@field at integer

---@return integer? last the position of its end
local function end_of_quoted(text, at)
  local stops = "[\\\n" .. text:sub(at, at) .. "]"
  repeat
    at = text:find(stops, at + 1)
    local stop = at and text:sub(at, at)
    if stop == "\n" then return nil end
    if stop == "\\" then at = select(2, text:find("^z%s*", at + 1)) or at + 1 end
  until stop ~= "\\"
  return at
end

---@return fun(): Token?
local function tokens(text, asset)
  local after = text:match "^#[^\n]*()" or 1
  local function closed(last, at, what)
    return last or asset:fail(("a %s is never closed"):format(what), common.line_counter(text)(at),
      "mend the script")
  end
  local function end_of_long(at, equals, what)
    return closed(select(2, text:find("]" .. equals .. "]", at, true)), at, what)
  end
  return function()
    local at = text:find("%S", after)
    while at and text:sub(at, at + 1) == "--" do
      local equals = text:match("^%[(=*)%[", at + 2)
      at = text:find("%S", equals and end_of_long(at, equals, "comment") + 1
        or text:match("^[^\n]*()", at))
    end
    if not at then return nil end
    local kind, equals = "string", text:match("^%[(=*)%[", at)
    local last
    if equals then
      last = end_of_long(at, equals, "string")
    elseif text:find("^[\"'`]", at) then
      last = closed(end_of_quoted(text, at), at, "string")
    else
      last = select(2, text:find("^[%w_]+", at))
      kind, last = last and "name" or "sign", last or select(2, text:find("^%.+", at)) or at
    end
    after = last + 1
    return { kind = kind, text = text:sub(at, last), at = at }
  end
end

---@param token Token?
---@return string?
local function literal(token)
  local chunk = token and token.kind == "string" and load("return " .. token.text, "=", "t", {})
  local value = chunk and chunk()
  return value and value ~= "" and not value:find "\0" and value or nil
end

---The literal that `list[index]`, a function's name, is called with, and whether through pcall.
---@param list Token[]
---@return string?, boolean?
local function argument(list, index)
  local function is(offset, text) return (list[index + offset] or {}).text == text end
  local is_method = is(-1, ":") and not is(-2, ":") -- two colons end a label
  if is_method or is(-1, ".") and not is(-2, "_G") or is(-1, "function") then return nil end
  if is(-2, "xpcall") and is(-1, "(") and is(1, ",") then
    local at = 3 -- past the handler's name, which may have dots
    while is(at, ".") do at = at + 2 end
    return is(at, ",") and (is(at + 2, ")") or is(at + 2, ",")) and literal(list[index + at + 1])
      or nil, true
  end
  local is_guarded = is(-2, "pcall") and is(-1, "(") and is(1, ",")
  if (is_guarded or is(1, "(")) and (is(3, ")") or is(3, ",")) then
    return literal(list[index + 2]), is_guarded
  end
  return literal(list[index + 1]), false
end

-- Luau starts "./name" at the script's own folder.
local RELATIVE_ENDINGS = { ".luau", ".lua", "/init.luau", "/init.lua" }

local function module_names(module, path, asset)
  local names = {}
  if module:find "^%.%.?/" then
    for index, ending in ipairs(RELATIVE_ENDINGS) do
      names[index] = "/" .. (asset.name:match "^.*/" or "") .. module:gsub("^%./", "") .. ending
    end
    if common.extension(asset.name) == ".luau" and asset:find(names) then return names end
    names = {}
  end
  for index, template in ipairs(path) do
    names[index] = "/" .. template:gsub("%?", function() return (module:gsub("%.", "/")) end)
  end
  return names
end

-- A game brings its own `utf8` or `bit` where its version of Lua has none.
local function is_built_in(module, path, asset)
  return BUILT_IN[module] and not asset:find(module_names(module, path, asset))
end

local LOADERS = { require = true, dofile = true, loadfile = true }

local function scan(text, asset, path, include)
  if text:find "^\27L[uJ]" then
    asset:fail("compiled Lua cannot be searched for what it requires", nil,
      "keep the source; or import it with scan = false and list its `needs`")
  end
  local list, line_of = {}, common.line_counter(text)
  for token in tokens(text, asset) do list[#list + 1] = token end
  for index, token in ipairs(list) do
    local name, is_guarded
    if LOADERS[token.text] then name, is_guarded = argument(list, index) end
    local is_module = token.text == "require"
    if name and common.is_url(name) then
      asset:url(name, line_of(token.at))
    elseif name and not (is_module and is_built_in(name, path, asset)) then
      local names = is_module and module_names(name, path, asset)
        or common.is_relative(name) and { "/" .. name, name } or { name }
      -- A script that catches the failure can do without the file, but uses it if it is there.
      local method = is_guarded and not asset:find(names) and asset.weak or asset.needs
      method(asset, names, line_of(token.at))
      include(names)
    end
  end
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
