-- `keapack edit`, running beside a test. Declare it <close>: it must then quit without a leak.
local check = require "support.check"
local json = require "dkjson"
local shell = require "support.shell"

local Server = {}
Server.__index = Server

-- `words` follow `edit`, and `before` comes ahead of keapack on its command line.
function Server.start(folder, words, before)
  local pipe = assert(io.popen(("cd %s && exec timeout 200 %s %s edit %s 2> .said"):format(
    shell.quote(folder.path), before or "", shell.quote(shell.keapack), words or "--no-browser")))
  local address = pipe:read "l" or error(folder:read ".said")
  return setmetatable({ folder = folder, pipe = pipe, address = address }, Server)
end

-- Takes curl's arguments. Returns the status, the body and the headers.
function Server.curl(...)
  local out = shell.run { "curl", "-si", "--noproxy", "*", "--path-as-is", "-HExpect:", ... }.out
  local headers, body = out:match "^(.-\r\n)\r\n(.*)$"
  return tonumber(out:match "^HTTP/%S+ (%d+)"), body, headers
end

function Server.escape(text)
  return (text:gsub("%W", function(c) return ("%%%02X"):format(c:byte()) end))
end

-- A POST if there is a body, which is bytes or a table for JSON.
function Server:send(path, body, ...)
  if not body then return Server.curl(self.address .. path, ...) end
  self.folder:write { [".body"] = type(body) == "table" and json.encode(body) or body }
  return Server.curl(self.address .. path, "--data-binary", "@" .. self.folder.path .. "/.body",
    ...)
end

-- The JSON of a request that must succeed.
function Server:ask(path, body)
  local status, answer = self:send(path, body)
  check.equal(status, 200, path .. ": " .. (answer or self.folder:read ".said"))
  return assert(json.decode(answer))
end

function Server:about(path, name)
  return self:ask(path .. "?name=" .. Server.escape(name))
end

-- The first message of a request that must fail with that status.
function Server:refuses(expected, path, body)
  local status, answer = self:send(path, body)
  check.equal(status, expected, path .. ": " .. (answer or self.folder:read ".said"))
  return json.decode(answer).messages[1]
end

-- `verb` is "undo" or "redo". Returns the path and the body of the request.
function Server:step(verb)
  return verb, { id = self:ask("state")[verb].id }
end

-- Returns the first state of which `holds` is true.
function Server:await(holds)
  local state = self:ask "state"
  while not holds(state) do state = self:ask("state?after=" .. state.serial) end
  return state
end

function Server:build(sku)
  self:ask("build", { sku = sku })
  return self:await(function(state) return state.build.phase ~= "running" end).build
end

function Server:__close()
  self:send("quit", "{}")
  local ok = self.pipe:close()
  assert(ok, "the editor did not end well:\n" .. self.folder:read ".said")
end

return Server
