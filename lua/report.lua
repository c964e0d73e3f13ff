-- Errors and warnings, each with the place in the project's Lua that caused it.
local host = require "host"

---@class Place
---@field file string?
---@field line integer?

local report = {}

-- Raised to end a run whose error is already reported.
local STOPPED = setmetatable({}, { __tostring = function() return "stopped by an error" end })

local files = {} ---@type table<string, string> paths, by the name that Lua's messages use
local paths = {} ---@type table<string, string> the same, by the name that each is loaded under
local said = {} ---@type table<string, true>
local errors = 0
local fallback ---@type Place
local subject ---@type string? the file that a scanner or tag function is reading

---Makes a file of the project known, and returns the name to load it under.
---@param path string from the project's root
---@return string
function report.chunk_name(path)
  local name = "@" .. path
  paths[name] = host.locate(path)
  files[debug.getinfo(load("", name), "S").short_src] = paths[name]
  return name
end

---The innermost line of the project's own Lua that is running.
---@return Place
function report.here()
  for level = 2, 200 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then break end
    if paths[frame.source] then return { file = paths[frame.source], line = frame.currentline } end
  end
  return fallback
end

---@param place Place
---@return string
function report.where(place)
  return place.line and place.file .. ":" .. place.line or place.file
end

local function add(is_error, place, cause, cure)
  cause = (subject and "while reading " .. subject .. ": " .. cause or cause):gsub("\0", "\\0")
  host.report(is_error, place.file, place.line, cause, cure)
end

-- A list that several SKUs share has its slip reported once.
local function add_once(is_error, place, cause, cure)
  if not subject then
    local key = report.where(place) .. cause
    if said[key] then return end
    said[key] = true
  end
  add(is_error, place, cause, cure)
end

---Reports an error and carries on, so that independent slips are reported together.
---@param place Place
---@param cause string
---@param cure string?
---@return nil
function report.error(place, cause, cure)
  errors = errors + 1
  add_once(true, place, cause, cure)
  return nil
end

---@param place Place
---@param cause string
---@param cure string?
function report.warning(place, cause, cure)
  add_once(false, place, cause, cure)
end

---@param text string
function report.print(text)
  add(false, report.here(), "print: " .. text)
end

---Ends the run, after an error has been reported.
function report.stop()
  errors = errors + 1
  error(STOPPED)
end

---Reports an error at the running line and ends the run. `pcall` cannot take the error back.
---@param cause string
---@param cure string?
function report.fatal(cause, cure)
  report.error(report.here(), cause, cure)
  report.stop()
end

---The same for a fault of the file being read.
---@param place Place
---@param cause string
---@param cure string?
function report.fatal_in(place, cause, cure)
  host.report(true, place.file, place.line, (cause:gsub("\0", "\\0")), cure)
  report.stop()
end

---@param word any
---@param candidates string[]
---@return string? cure
function report.suggest(word, candidates)
  local near = type(word) == "string" and host.nearest(word, candidates)
  return near and "did you mean '" .. near .. "'?" or nil
end

---The near spelling, or else all the choices.
---@param word any
---@param candidates string[]
---@return string cure
function report.choices(word, candidates)
  return report.suggest(word, candidates) or "choose from: " .. table.concat(candidates, ", ")
end

---Reports an error that Lua or the project's code raised.
---@param problem any
function report.raised(problem)
  if rawequal(problem, STOPPED) then return end
  if type(problem) ~= "string" then
    local meta = debug.getmetatable(problem)
    local has_text = type(problem) == "number" or meta and rawget(meta, "__tostring")
    problem = has_text and tostring(problem) or "an error was raised with a " .. type(problem)
  end
  local source, line, cause = problem:match "^(.-):(%d+): (.*)"
  if files[source] then
    report.error({ file = files[source], line = math.tointeger(tonumber(line)) }, cause)
  else
    report.error(report.here(), source and source:find "^lua/" and cause or problem)
  end
end

---Whether a scanner or tag function is running, rather than the project being loaded.
---@return boolean
function report.in_script()
  return subject ~= nil
end

---Returns what `work(...)` does, or nil if there was any error.
---@param place Place for errors that have no better one
---@param path string? the file being read
---@param work function
function report.guard(place, path, work, ...)
  fallback, subject, errors = place, path, 0
  local finished, result = xpcall(work, report.raised, ...)
  if not finished and errors == 0 then
    -- Lua calls no handler when memory runs out.
    report.error(place, type(result) == "string" and result or "stopped by an earlier error")
  end
  return errors == 0 and result or nil
end

return report
