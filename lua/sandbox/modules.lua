-- Loads keapack.lua and the files that it requires.
local host = require "host"
local layout = require "source.layout"
local report = require "report"
local tokenize = require "source.tokens"
local vars = require "sandbox.vars"

local modules = { words = {} }

---keapack's own, by name. A file of the project comes first.
---@type table<string, function>
modules.built_in = {}

local globals ---@type table
local results = {} ---@type table<string, any> by path
local started = {} ---@type table<string, true> by path

modules.results = results

local function compiled(chunk, problem)
  if chunk then return chunk end
  report.raised(problem)
  report.stop()
end

local function run(path, ...)
  local file = host.locate(path)
  started[path] = true
  local source = host.decode(host.read_source(path) or report.stop())
  if not source then
    report.error({ file = file }, "this is not a text file", "save it as Lua source, in UTF-8")
    report.stop()
  end
  source = source:gsub("^#[^\n]*", "")
  local chunk_name = report.chunk_name(path)
  -- Syntax errors are to quote the file as it was written.
  compiled(load(source, chunk_name, "t"))
  local tokens = tokenize(source)
  vars.note_mentions(tokens)
  return compiled(layout.compile(file, tokens, chunk_name, globals))(...)
end

---@param path string
---@param project_globals table
function modules.run_main(path, project_globals)
  globals = project_globals
  run(path)
end

local function find(name)
  local stem = type(name) == "string" and name:gsub("[.\\]", "/")
  if not stem or ("/" .. stem .. "/"):find "//" or stem:find "%c" then
    report.fatal(("require takes the name of a file in the project, not '%s'"):format(name),
      'require "tools.levels" loads tools/levels.lua')
  end
  -- What a scanner is given must not depend on the disk.
  if report.in_script() and not started[stem .. ".lua"] and started[stem .. "/init.lua"] then
    return stem .. "/init.lua"
  end
  for _, path in ipairs { stem .. ".lua", stem .. "/init.lua" } do
    if started[path] or host.exists(path) then return path end
  end
  if modules.built_in[name] then return name end
  report.fatal(("cannot require '%s': there is no %s.lua"):format(name, stem),
    name:find "%.lua$" and "leave out the '.lua'" or "only the project's own files can be required")
end

local found = {} ---@type table<string, string> paths, by module name

---@param name string
---@return any
function modules.words.require(name)
  local path = found[name] or find(name)
  found[name] = path
  if results[path] == nil then
    if report.in_script() then
      -- The digest that cached results are keyed by is already fixed.
      report.fatal(("'%s' is first required while files are being read"):format(name),
        "require it at the top of the Lua file, outside any function")
    elseif started[path] then
      report.fatal(("%s is required again before it has finished loading"):format(path))
    end
    local result = (modules.built_in[path] or run)(path, name, path)
    results[path] = result == nil or result
  end
  return results[path]
end

return modules
